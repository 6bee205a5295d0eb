/** Drawing the city screen's tiles and people. */

import { Camera } from "viewer/camera.js";
import { make, penOf } from "viewer/dom.js";
import { drawGround } from "viewer/ground.js";
import { iconElement } from "viewer/icons.js";
import { ART } from "viewer/key.js";
import { Pieces } from "viewer/pieces.js";
import { button } from "page/controls.js";
/** @import {Controls} from "./controls.js" */
/** @import {CitizensBlock, LandBlock, Plot} from "./protocol.js" */
/** @import {Atlas} from "viewer/atlas.js" */

const TILES_ACROSS = 5;
/** In CSS pixels. */
const TILE_SIZE = 64;
/** More than so many of one yield are written as a number. */
const MOST_ICONS = 4;

/** @param {string} name */
function icon(name) {
  return iconElement(name, ART.cityScreen[name]);
}

/** @param {Plot} plot */
function yieldsOf({ food, shields, trade }) {
  const amounts = Object.entries({ food, shields, trade }).filter(([, count]) => count > 0);
  return amounts.map(([name, count]) => {
    if (count > MOST_ICONS) return make("span", {}, icon(name), String(count));
    return make("span", {}, ...Array.from({ length: count }, () => icon(name)));
  });
}

/**
 * @param {LandBlock} block
 * @param {Controls} controls
 */
export function drawLand({ at, plots }, controls) {
  const land = make("div", { className: "land" }, make("canvas", { "data-land": String(at) }));
  for (const plot of plots) {
    const { step, offset, tone, text } = plot;
    const words = { text: "", label: text, key: String(offset) };
    const tile = button(words, async () => step && controls.edit(step, null), `plot ${tone}`);
    tile.ariaDisabled = String(!step);
    tile.style.gridArea = `${offset[1] + 3} / ${offset[0] + 3}`;
    tile.append(...yieldsOf(plot));
    land.append(tile);
  }
  const key = ["food", "shields", "trade"].flatMap((name) => [icon(name), ` ${name} `]);
  const advice = make("p", { className: "soft centered" }, ...key, "· Click a tile to work it.");
  return make("div", {}, land, advice);
}

/**
 * Paint the land behind a city's tiles, as the map has it.
 * @param {HTMLCanvasElement} canvas
 * @param {Atlas} atlas
 */
export function paintLand(canvas, atlas) {
  const [x, y] = (canvas.dataset.land ?? "").split(",").map(Number);
  const side = TILES_ACROSS * TILE_SIZE;
  const camera = Object.assign(new Camera(), { x: x + 0.5, y: y + 0.5, scale: TILE_SIZE });
  camera.width = camera.height = side;
  canvas.width = canvas.height = Math.round(side * devicePixelRatio);
  const pen = penOf(canvas);
  drawGround(pen, atlas, camera, "terrain");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const pieces = new Pieces(pen, camera, atlas);
  pieces.cityRadius = TILE_SIZE * 0.3;
  pieces.drawCities({ withNames: false });
}

/**
 * @param {CitizensBlock} block
 * @param {Controls} controls
 */
export function drawCitizens({ people }, controls) {
  const drawn = people.map(({ icon: name, text, step }, index) => {
    if (!step) return make("span", { title: text, role: "img", ariaLabel: text }, icon(name));
    const words = { text: "", label: text, key: `citizen ${index}` };
    const specialist = button(words, () => controls.edit(step, null));
    specialist.append(icon(name));
    return specialist;
  });
  return make("div", { className: "citizens" }, ...drawn);
}
