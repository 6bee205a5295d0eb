/** Writing the numbers of continents and the scores of city sites on the land. */

import { ROWS } from "viewer/camera.js";
import { COLORS } from "viewer/key.js";
/** @import {Cell} from "./cells.js" */
/** @import {City} from "./types.js" */

/** In tiles. At this distance from every city, a number does not overlap their names. */
const ENOUGH_ROOM = 3;
/** One tile of clearance outweighs this many tiles of distance from a continent's center. */
const WORTH_OF_ROOM = 20;

/**
 * Write each tile's number on it, unless that is 0.
 * @param {CanvasRenderingContext2D} pen
 * @param {Uint8Array} numbers By the index of the tile.
 * @param {Cell[]} land
 * @param {number} pixelRatio
 */
export function numberEachTile(pen, numbers, land, pixelRatio) {
  setFont(pen, 11 * pixelRatio);
  for (const cell of land) {
    const number = numbers[cell.index];
    if (number) pen.fillText(String(number), ...middleOf(cell));
  }
}

/**
 * Write each continent's number once, for when the tiles are too small to hold one.
 * @param {CanvasRenderingContext2D} pen
 * @param {Uint8Array} numbers By the index of the tile.
 * @param {Cell[]} land
 * @param {number} pixelRatio
 * @param {City[]} cities
 */
export function numberEachContinent(pen, numbers, land, pixelRatio, cities) {
  setFont(pen, 18 * pixelRatio);
  pen.strokeStyle = "#fffc";
  pen.lineWidth = 3 * pixelRatio;
  pen.lineJoin = "round";
  const numbersInView = new Set(land.map((cell) => numbers[cell.index]));
  numbersInView.delete(0);
  for (const number of numbersInView) {
    const continent = land.filter((cell) => numbers[cell.index] === number);
    const at = middleOf(bestCellForNumber(continent, cities));
    pen.strokeText(String(number), ...at);
    pen.fillText(String(number), ...at);
  }
}

/**
 * Return a tile near the center of a continent that is clear of cities and their names.
 * @param {Cell[]} continent
 * @param {City[]} cities
 */
function bestCellForNumber(continent, cities) {
  const offThePoles = continent.filter((cell) => cell.y > 1 && cell.y < ROWS - 2);
  if (!offThePoles.length) return continent[0];
  const middle = offThePoles[Math.floor(offThePoles.length / 2)];

  /** @param {Cell} cell */
  function scoreOf({ x, y }) {
    // A name is wider than it is high, so horizontal distance counts half.
    const distances = cities.map((city) => Math.hypot((city.x - x) / 2, city.y - y));
    const room = Math.min(ENOUGH_ROOM, ...distances);
    return WORTH_OF_ROOM * room - Math.hypot(x - middle.x, y - middle.y);
  }

  let best = middle;
  for (const cell of offThePoles) {
    if (scoreOf(cell) > scoreOf(best)) best = cell;
  }
  return best;
}

/** @param {CanvasRenderingContext2D} pen @param {number} size */
function setFont(pen, size) {
  pen.font = `600 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = COLORS.ink;
}

/** @param {Cell} cell @returns {[x: number, y: number]} */
function middleOf({ left, top, right, bottom }) {
  return [(left + right) / 2, (top + bottom) / 2];
}
