/** Finding a city, a civ or a unit by its name. */

import { badge, byId, inputById, make } from "viewer/dom.js";
/** @import {WorldMap} from "./map.js" */
/** @import {Place, World} from "./types.js" */

/** @typedef {{kind: string, slot: number, civ: number, name: string, note: string, places: Place[], opens?: boolean}} Find */

const MOST_FINDS = 40;
/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
/** @type {(piece: {x: number, y: number}) => Place} */
const placeOf = ({ x, y }) => [x, y];

/** @type {(world: World) => Find[]} */
function everything({ civs, cities, units }) {
  const owner = (/** @type {number} */ slot) => civs[slot]?.name ?? "";
  return [
    ...civs
      .filter((civ) => civ.alive)
      .map(({ slot, name, opens }) => ({
        kind: "civ",
        opens,
        slot,
        civ: slot,
        name,
        note: "civ",
        places: cities.filter((city) => city.owner === slot).map(placeOf),
      })),
    ...cities.map((city) => ({
      kind: "city",
      ...city,
      civ: city.owner,
      note: `city, ${owner(city.owner)}`,
      places: [placeOf(city)],
    })),
    ...units.map((unit) => ({
      kind: "unit",
      ...unit,
      note: `unit at ${placeOf(unit)}, ${owner(unit.civ)}`,
      places: [placeOf(unit)],
    })),
  ];
}

/** @param {WorldMap} map */
export function offerFinder(map) {
  const input = inputById("find"),
    list = byId("found"),
    box = /** @type {HTMLElement} */ (input.parentElement);
  /** @param {Find} find */
  const choose = (find) => {
    input.value = "";
    list.hidden = true;
    map.light(find.places, true);
    map.canvas.focus({ preventScroll: true });
    map.onfind(find);
  };
  input.addEventListener("input", () => {
    const { atlas } = map,
      words = folded(input.value).split(/\s+/).filter(Boolean);
    list.hidden = !words.length;
    if (!atlas || list.hidden) return;
    const starts = (/** @type {Find} */ find) => +folded(find.name).startsWith(words[0]);
    const finds = everything(atlas.world).filter((find) =>
      words.every((word) => folded(`${find.name} ${find.note}`).includes(word)),
    );
    const buttons = finds
      .sort((a, b) => starts(b) - starts(a))
      .slice(0, MOST_FINDS)
      .map((find) =>
        make(
          "button",
          { className: "item", onclick: () => choose(find) },
          badge(atlas.civ(find.civ)),
          ` ${find.name} `,
          make("small", { className: "soft" }, find.note),
        ),
      );
    const rest =
      finds.length > MOST_FINDS
        ? "Type more to see the rest."
        : finds.length
          ? ""
          : "Nothing has that name.";
    list.replaceChildren(...buttons, ...(rest ? [make("p", { className: "soft" }, rest)] : []));
  });
  box.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("button")],
      now = stops.findIndex((stop) => stop === event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[now + step]?.focus();
    else if (event.key === "Enter" && now === 0 && !list.hidden) stops[1]?.click();
    else if (event.key === "Escape") list.hidden = true;
    else return;
    event.preventDefault();
  });
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(box)) list.hidden = true;
  });
}
