/** The tiles that a line, a brush or a rectangle covers. The world wraps east to west. */

import { COLUMNS, ROWS, wrap } from "viewer/camera.js";
/** @import {Place} from "viewer/types.js" */

/**
 * List the tiles from one to another, the short way round the world or else eastward.
 * @param {Place} from
 * @param {Place} to
 */
export function line([fromX, fromY], [toX, toY], isEastward = false) {
  const shortWay = wrap(toX - fromX + COLUMNS / 2) - COLUMNS / 2;
  const across = isEastward ? wrap(toX - fromX) : shortWay;
  const down = toY - fromY;
  const length = Math.max(Math.abs(across), Math.abs(down));
  /** @type {Place[]} */
  const tiles = [[fromX, fromY]];
  for (let step = 1; step <= length; step++) {
    const x = fromX + Math.round((across * step) / length);
    const y = fromY + Math.round((down * step) / length);
    tiles.push([wrap(x), y]);
  }
  return tiles;
}

/**
 * List the tiles of the map in a rectangle, from its northwest corner on.
 * @param {Place} corner
 * @param {number} width
 * @param {number} height
 */
export function rectangle([x, y], width, height) {
  /** @type {Place[]} */
  const tiles = [];
  for (let row = Math.max(y, 0); row < Math.min(y + height, ROWS); row++) {
    for (let column = x; column < x + width; column++) tiles.push([wrap(column), row]);
  }
  return tiles;
}

/**
 * List the tiles between a western and an eastern corner.
 * @param {Place} west
 * @param {Place} east
 */
export function between([westX, westY], [eastX, eastY]) {
  const top = Math.min(westY, eastY);
  return rectangle([westX, top], wrap(eastX - westX) + 1, Math.abs(eastY - westY) + 1);
}

/**
 * List the tiles within so many steps of any of some tiles, each once.
 * @param {Place[]} tiles
 * @param {number} reach
 */
export function widened(tiles, reach) {
  const side = 2 * reach + 1;
  const all = tiles.flatMap(([x, y]) => rectangle([x - reach, y - reach], side, side));
  return [...new Map(all.map((tile) => [String(tile), tile])).values()];
}
