/** The tiles in view, as squares of device pixels. */

import { COLUMNS, ROWS, wrap } from "viewer/camera.js";
/** @import {Camera} from "./camera.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {Box & {x: number, y: number, index: number}} Cell A tile, and where it is drawn. */
/** @typedef {[dx: number, dy: number]} Step The offset from a tile to a neighbor. */

/** @type {Step[]} */
export const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
/** Clockwise from the top left, as `roundRect` takes its radii. @type {Step[]} */
export const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

/**
 * Return the visible tiles, row by row. Their edges are on whole pixels, to avoid seams.
 * @param {Camera} camera
 * @param {number} pixelRatio Device pixels per CSS pixel.
 * @returns {Cell[]}
 */
export function cellsInView(camera, pixelRatio) {
  const [west, north] = camera.pointAt(0, 0);
  const [east, south] = camera.pointAt(camera.width, camera.height);
  const size = camera.scale * pixelRatio;
  // A canvas that is wider than the world still shows it only once.
  const firstColumn = Math.floor(Math.max(west, camera.x - COLUMNS / 2 + 0.5));
  const endColumn = Math.min(east, firstColumn + COLUMNS);
  const firstRow = Math.max(Math.floor(north), 0);
  const endRow = Math.min(south, ROWS);
  const cells = [];
  for (let y = firstRow; y < endRow; y++) {
    for (let x = firstColumn; x < endColumn; x++) {
      cells.push({
        x: wrap(x),
        y,
        index: y * COLUMNS + wrap(x),
        left: Math.round((x - west) * size),
        top: Math.round((y - north) * size),
        right: Math.round((x + 1 - west) * size),
        bottom: Math.round((y + 1 - north) * size),
      });
    }
  }
  return cells;
}

/**
 * Return the index of a tile's neighbor. Beyond a pole, the index is out of range.
 * @param {Cell} cell
 * @param {Step} step
 */
export function beside({ x, y }, [dx, dy]) {
  return (y + dy) * COLUMNS + wrap(x + dx);
}
