/** The search field, which results a city, a civ or a unit by name. */

import { placeOf } from "viewer/atlas.js";
import { badge, byId, inputById, make } from "viewer/dom.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {WorldMap} from "./map.js" */
/** @import {Place, World} from "./types.js" */

/**
 * A search result. Its `note` is shown beside its name, and is also searched.
 * @typedef {object} Find
 * @property {"civ" | "city" | "unit"} kind
 * @property {number} slot
 * @property {number} civ
 * @property {string} name
 * @property {string} note
 * @property {Place[]} places
 * @property {boolean} [opens]
 */

const MAX_RESULTS = 40;

/** Attach the search field to a map. @param {WorldMap} map */
export function attachSearch(map) {
  const input = inputById("find");
  const list = byId("found");
  const finder = /** @type {HTMLElement} */ (input.parentElement);

  /** @param {Find} find */
  function choose(find) {
    input.value = "";
    list.hidden = true;
    map.highlight(find.places, true);
    map.canvas.focus({ preventScroll: true });
    map.onfind(find);
  }

  input.addEventListener("input", () => {
    const words = normalize(input.value).match(/\S+/g) ?? [];
    list.hidden = !words.length;
    if (!map.atlas || !words.length) return;
    const results = search(map.atlas.world, words);
    list.replaceChildren(...listItems(results, map.atlas, choose));
  });

  finder.addEventListener("keydown", (event) => {
    const buttons = [...list.querySelectorAll("button")];
    const focusable = [input, ...buttons];
    const focused = focusable.findIndex((element) => element === event.target);
    if (event.key === "ArrowDown") focusable[focused + 1]?.focus();
    else if (event.key === "ArrowUp") focusable[focused - 1]?.focus();
    else if (event.key === "Enter" && event.target === input && !list.hidden) buttons[0]?.click();
    else if (event.key === "Escape") list.hidden = true;
    else return;
    event.preventDefault();
  });

  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(finder)) list.hidden = true;
  });
}

/** Return a text in lowercase, without accents. @param {string} text */
function normalize(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Return the records that contain all the words: exact names first, then prefix matches.
 * @param {World} world
 * @param {string[]} words
 */
export function search(world, words) {
  const exact = [];
  const best = [];
  const others = [];
  for (const find of allRecords(world)) {
    const text = normalize(`${find.name} ${find.note}`);
    if (!words.every((word) => text.includes(word))) continue;
    const name = normalize(find.name);
    if (name === words.join(" ")) exact.push(find);
    else if (name.startsWith(words[0])) best.push(find);
    else others.push(find);
  }
  return [...exact, ...best, ...others];
}

/** @param {World} world */
function allRecords({ civs, cities, units }) {
  /** @param {number} slot */
  const nameOfCiv = (slot) => civs[slot]?.name ?? "";
  /** @type {Find[]} */
  const results = [];
  for (const { slot, name, opens, alive } of civs) {
    if (!alive) continue;
    const places = cities.filter((city) => city.owner === slot).map(placeOf);
    results.push({ kind: "civ", slot, civ: slot, name, note: "civ", places, opens });
  }
  for (const city of cities) {
    const { slot, owner, name, opens } = city;
    const note = `city, ${nameOfCiv(owner)}`;
    results.push({ kind: "city", slot, civ: owner, name, note, places: [placeOf(city)], opens });
  }
  for (const unit of units) {
    const { slot, civ, name, opens } = unit;
    const note = `unit at ${unit.x},${unit.y}, ${nameOfCiv(civ)}`;
    results.push({ kind: "unit", slot, civ, name, note, places: [placeOf(unit)], opens });
  }
  return results;
}

/**
 * Return a button for each of the first results, and a note if there are none or too many.
 * @param {Find[]} results
 * @param {Atlas} atlas
 * @param {(find: Find) => void} choose
 */
function listItems(results, atlas, choose) {
  if (!results.length) return [make("p", { className: "soft" }, "No matches.")];
  const items = [];
  for (const find of results.slice(0, MAX_RESULTS)) {
    const properties = { className: "item", onclick: () => choose(find) };
    const note = make("small", { className: "soft" }, find.note);
    items.push(make("button", properties, badge(atlas.civ(find.civ)), ` ${find.name} `, note));
  }
  if (results.length > MAX_RESULTS) {
    items.push(make("p", { className: "soft" }, "Keep typing to narrow the results."));
  }
  return items;
}
