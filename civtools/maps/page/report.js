/** The report: a read-only map, a switch between two games, and text that highlights its tiles. */

import { placeOf } from "viewer/atlas.js";
import { COLUMNS, ROWS } from "viewer/camera.js";
import { all, badge, byId, dataOf } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
/** @import {Place, World} from "../viewer/types.js" */

/** @type {World[]} */
const worlds = dataOf("worlds");
const map = new WorldMap();
/** The layer to restore, while a step shows a different one. @type {string | null} */
let previousLayer = null;

/** Parse tiles written as "x,y x,y", and skip any that are outside the map. */
function parsePlaces(text = "") {
  /** @type {Place[]} */
  const places = [];
  for (const word of text.split(" ")) {
    const [x, y] = word.split(",").map(Number);
    if (x >= 0 && x < COLUMNS && y >= 0 && y < ROWS) places.push([x, y]);
  }
  return places;
}

/** Show one of the games, on the map and in the tables. @param {number} index */
function showGame(index) {
  map.show(worlds[index]);
  for (const part of all("[data-view]")) {
    part.hidden = Number(part.dataset.view) !== index;
  }
  for (const button of all("[data-show]")) {
    button.ariaPressed = String(Number(button.dataset.show) === index);
  }
}

/** Show a layer temporarily, or restore the previous one. @param {string} [layer] */
function showLayer(layer) {
  if (layer) {
    if (previousLayer === null) previousLayer = map.layer;
    map.layer = layer;
  } else if (previousLayer !== null) {
    map.layer = previousLayer;
    previousLayer = null;
  }
}

/** Return the layer that a step of a replay asks for, if any. @param {HTMLElement} span */
function layerOf(span) {
  const layers = span.closest(".steps")?.getAttribute("data-layers")?.split(",");
  return layers?.[span.closest("tr")?.sectionRowIndex ?? -1];
}

/** Highlight the tiles of a span, or clear the highlight. @param {HTMLElement} [span] */
function select(span) {
  for (const other of all("[data-places][aria-pressed=true]")) other.ariaPressed = "false";
  showLayer(span && layerOf(span));
  map.highlight(parsePlaces(span?.dataset.places));
  if (!span) return;
  span.ariaPressed = "true";
  // The sidebar is next to the map, but the tables are further down the page.
  if (!span.closest("#list")) byId("world").scrollIntoView({ block: "nearest" });
}

/** Make a span with `data-places` work as a button. @param {HTMLElement} span */
function makeSelectable(span) {
  Object.assign(span, { role: "button", tabIndex: 0, ariaPressed: "false" });
  const target = span.closest(".steps tr") ?? span;
  target.addEventListener("click", () => select(span));
  span.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    select(span);
  };
}

/** Put a civ's badge before a span with `data-civ`. @param {HTMLElement} span */
function addBadge(span) {
  const view = span.closest("[data-view]")?.getAttribute("data-view");
  // The sidebar covers both games, and a slot can hold a different civ in each.
  const candidates = view ? [worlds[Number(view)]] : worlds;
  const civs = candidates.map((world) => world.civs[Number(span.dataset.civ)]);
  const civ =
    civs.find((each) => each?.name === span.textContent) ?? civs.find((each) => each?.alive);
  if (civ) span.prepend(badge(civ));
}

all("[data-places]").forEach(makeSelectable);
all("[data-civ]").forEach(addBadge);
for (const button of all("[data-show]")) {
  button.onclick = () => showGame(Number(button.dataset.show));
}
map.onescape = () => select();
map.tool = { pick: (/** @type {Place} */ tile) => map.highlight([tile]) };

const latest = worlds.length - 1;
showGame(latest);
const focus = parsePlaces(byId("world").dataset.focus);
if (focus.length) map.start(focus);
else map.start(worlds[latest].cities.map(placeOf), true);
