/** The report: a read-only map, a switch between two games, and items that light up their places. */

import { placeOf } from "viewer/atlas.js";
import { all, byId, dataOf } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
/** @import {Place, World} from "../viewer/types.js" */

/** @type {World[]} */
const worlds = dataOf("worlds");
const map = new WorldMap();
/** The layer to go back to, while an item shows its own. @type {string | null} */
let usualLayer = null;

/** Read tiles that are written as "x,y x,y". */
function parsePlaces(text = "") {
  /** @type {Place[]} */
  const places = [];
  for (const word of text.split(" ")) {
    if (!word) continue;
    const [x, y] = word.split(",");
    places.push([Number(x), Number(y)]);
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

/** Show an item's own layer, or without one go back to the usual. @param {string} [layer] */
function showLayer(layer) {
  if (layer) {
    if (usualLayer === null) usualLayer = map.layer;
    map.layer = layer;
  } else if (usualLayer !== null) {
    map.layer = usualLayer;
    usualLayer = null;
  }
}

/** Light up the places of an item, or of none. @param {HTMLElement} [item] */
function chooseItem(item) {
  for (const other of all("[data-places]")) other.ariaPressed = String(other === item);
  showLayer(item?.dataset.layer);
  map.light(parsePlaces(item?.dataset.places));
  // The list stays beside or below the map, while the tables lie further down the page.
  if (item && !item.closest("#list")) byId("world").scrollIntoView({ block: "nearest" });
}

for (const item of all("[data-places]")) {
  item.onclick = () => chooseItem(item);
}
for (const button of all("[data-show]")) {
  button.onclick = () => showGame(Number(button.dataset.show));
}
map.onescape = () => chooseItem();
map.tool = { pick: (/** @type {Place} */ tile) => map.light([tile]) };

const latest = worlds.length - 1;
showGame(latest);
const focus = parsePlaces(byId("world").dataset.focus);
if (focus.length) map.start(focus);
else map.start(worlds[latest].cities.map(placeOf), true);
