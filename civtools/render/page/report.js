/** The report: a read-only map, a switch between two games, and items that light up their places. */

import { all, byId, dataOf } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
/** @import {Place, World} from "../viewer/types.js" */

/** @type {World[]} */
const worlds = dataOf("worlds");
const map = new WorldMap();
let usualLayer = "";

/** @type {(text?: string) => Place[]} */
const placesOf = (text = "") =>
  text
    .split(" ")
    .filter(Boolean)
    .map((place) => /** @type {Place} */ (place.split(",").map(Number)));

/** @param {number} index */
function show(index) {
  map.show(worlds[index]);
  for (const part of all("[data-view]")) part.hidden = Number(part.dataset.view) !== index;
  for (const button of all("[data-show]"))
    button.ariaPressed = String(Number(button.dataset.show) === index);
}

/** @param {HTMLElement} [button] */
function choose(button) {
  for (const other of all("[data-places]")) other.ariaPressed = String(other === button);
  const layer = button?.dataset.layer;
  if (layer) usualLayer ||= map.layer;
  map.layer = layer || usualLayer || map.layer;
  if (!layer) usualLayer = "";
  map.light(placesOf(button?.dataset.places));
  // The list stays beside or below the map, while the tables lie further down the page.
  if (button && !button.closest("#list")) byId("world").scrollIntoView({ block: "nearest" });
}

for (const button of all("[data-places]")) button.onclick = () => choose(button);
for (const button of all("[data-show]")) button.onclick = () => show(Number(button.dataset.show));
map.onescape = choose;
map.tool = { pick: (/** @type {Place} */ tile) => map.light([tile]) };
show(worlds.length - 1);
const focus = placesOf(byId("world").dataset.focus);
map.start(
  focus.length ? focus : worlds[worlds.length - 1].cities.map(({ x, y }) => [x, y]),
  !focus.length,
);
