/** The Paint tool. */

import { COLUMNS, ROWS, wrap } from "viewer/camera.js";
import { inputById } from "viewer/dom.js";
/** @import {Step} from "./protocol.js" */
/** @import {Place} from "viewer/types.js" */

/**
 * List the tiles from one to another, the short way round the world.
 * @param {Place} from
 * @param {Place} to
 */
function line([fromX, fromY], [toX, toY]) {
  const across = wrap(toX - fromX + COLUMNS / 2) - COLUMNS / 2;
  const down = toY - fromY;
  const length = Math.max(Math.abs(across), Math.abs(down), 1);
  /** @type {Place[]} */
  const tiles = [];
  for (let step = 0; step <= length; step++) {
    const x = fromX + Math.round((across * step) / length);
    const y = fromY + Math.round((down * step) / length);
    tiles.push([wrap(x), y]);
  }
  return tiles;
}

/**
 * List the tiles of the map that lie within so many steps of one.
 * @param {Place} middle
 * @param {number} reach
 */
function square([x, y], reach) {
  /** @type {Place[]} */
  const tiles = [];
  for (let row = Math.max(y - reach, 0); row <= Math.min(y + reach, ROWS - 1); row++) {
    for (let column = x - reach; column <= x + reach; column++) tiles.push([wrap(column), row]);
  }
  return tiles;
}

/** A tool that gathers the tiles of one stroke, and paints them as one edit. */
export class Brush {
  /** The stroke's tiles, by their place as a path has it. @type {Map<string, Place>} */
  #stroke = new Map();
  /** @type {Place | null} */
  #last = null;

  /**
   * @param {(tiles: Place[]) => void} aim Shows which tiles will be painted.
   * @param {(step: Step) => void} edit
   */
  constructor(aim, edit) {
    this.aim = aim;
    this.edit = edit;
  }

  /** @param {Place} tile */
  grab(tile) {
    this.drag(tile);
    return true;
  }

  /** @param {Place} tile */
  pick(tile) {
    this.drag(tile);
    this.release();
  }

  /** @param {Place} tile */
  drag(tile) {
    const reach = Number(inputById("brush-size").value);
    // The pointer skips tiles in a quick stroke.
    for (const middle of line(this.#last ?? tile, tile)) {
      for (const place of square(middle, reach)) this.#stroke.set(String(place), place);
    }
    this.#last = tile;
    this.aim([...this.#stroke.values()]);
  }

  release() {
    const settings = inputById("brush").value.split(" ");
    const edits = [];
    for (const place of this.#stroke.keys()) {
      for (const setting of settings) edits.push(`tiles.${place}.${setting}`);
    }
    this.cancel();
    if (edits.length) this.edit(["paint", ...edits]);
  }

  cancel() {
    this.#stroke = new Map();
    this.#last = null;
    this.aim([]);
  }
}
