/** The ways to mark tiles on the map: by a free stroke, or from one corner to another. */

/** @import {Place} from "viewer/types.js" */

/** A tool that collects the tiles at which a drag is seen. A quick one skips some. */
export class Stroke {
  /** @type {Place[]} */
  #tiles = [];

  /**
   * @param {(tiles: Place[]) => void} preview
   * @param {(tiles: Place[]) => void} finish
   */
  constructor(preview, finish) {
    this.preview = preview;
    this.finish = finish;
  }

  /** @param {Place} tile */
  hover(tile) {
    if (!this.#tiles.length) this.preview([tile]);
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
    if (String(tile) !== String(this.#tiles.at(-1))) this.#tiles.push(tile);
    this.preview(this.#tiles);
  }

  release() {
    const tiles = this.#tiles;
    this.cancel();
    if (tiles.length) this.finish(tiles);
  }

  abandon() {
    this.cancel();
  }

  cancel() {
    this.#tiles = [];
    this.preview([]);
  }
}

/** A tool that takes two tiles: the ends of a drag, or two clicks, which the keyboard needs. */
export class Span {
  /** The tile of the first click. @type {Place | null} */
  #anchor = null;
  /** @type {Place[]} */
  #ends = [];

  /**
   * @param {(ends: Place[]) => void} preview Takes two tiles, or none.
   * @param {(ends: Place[]) => void} finish
   */
  constructor(preview, finish) {
    this.preview = preview;
    this.finish = finish;
  }

  /** @param {Place} tile */
  hover(tile) {
    this.preview([this.#anchor ?? tile, tile]);
  }

  /** @param {Place} tile */
  grab(tile) {
    this.#ends = [this.#anchor ?? tile, tile];
    return true;
  }

  /** @param {Place} tile */
  drag(tile) {
    this.#ends = [this.#ends[0], tile];
    this.preview(this.#ends);
  }

  /** @param {Place} tile */
  pick(tile) {
    if (this.#anchor) {
      this.#ends = [this.#anchor, tile];
      this.release();
    } else {
      this.#anchor = tile;
      this.hover(tile);
    }
  }

  release() {
    const ends = this.#ends;
    this.cancel();
    this.finish(ends);
  }

  cancel() {
    this.#anchor = null;
    this.#ends = [];
    this.preview([]);
  }
}
