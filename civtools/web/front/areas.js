/** The tiles that a line, a brush or a rectangle covers. The world wraps east to west. */

import { ROWS, wrap } from "viewer/camera.js";
/** @import {Place} from "viewer/types.js" */

/**
 * Return the tiles from a western one to an eastern one.
 * @param {Place} from
 * @param {Place} to
 */
export function line([fromX, fromY], [toX, toY]) {
  const across = wrap(toX - fromX);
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
 * Return the tiles in a rectangle, starting at its northwest corner.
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
 * Return the tiles between a western and an eastern corner.
 * @param {Place} west
 * @param {Place} east
 */
export function between([westX, westY], [eastX, eastY]) {
  const top = Math.min(westY, eastY);
  return rectangle([westX, top], wrap(eastX - westX) + 1, Math.abs(eastY - westY) + 1);
}

/**
 * Return each tile that is within `reach` of any of the given tiles, once.
 * @param {Place[]} tiles
 * @param {number} reach
 */
export function widened(tiles, reach) {
  const side = 2 * reach + 1;
  const all = tiles.flatMap(([x, y]) => rectangle([x - reach, y - reach], side, side));
  return [...new Map(all.map((tile) => [String(tile), tile])).values()];
}
