/** Which part of the world the canvas shows. The world wraps east to west. */

/** @import {Place, Point} from "./types.js" */

export const COLUMNS = 80;
export const ROWS = 50;

/** The factor of one step of zooming in. */
export const ZOOM_STEP = 1.5;
/** The factor that zooms out as far as the camera goes. */
export const WHOLE_WORLD = 0;
/** In pixels per tile. */
const LARGEST_SCALE = 72;
/** In pixels. */
const NEAR = 40;

/** Keep a value within bounds. @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Bring a column from beyond the date line back onto the map. @param {number} x */
export function wrap(x) {
  return ((x % COLUMNS) + COLUMNS) % COLUMNS;
}

/** A view of the world. `x` and `y` count tiles, and `left` and `top` the canvas's CSS pixels. */
export class Camera {
  /** The point of the world that is in the middle. */
  x = COLUMNS / 2;
  y = ROWS / 2;
  /** Pixels per tile. */
  scale = 0;
  /** The size of the canvas. */
  width = 1;
  height = 1;

  /**
   * Look at a point, as nearly as the poles and the limits of the zoom allow.
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  aim(x, y, scale) {
    const wholeWorldScale = Math.min(this.width / COLUMNS, this.height / ROWS);
    this.scale = clamp(scale, wholeWorldScale, LARGEST_SCALE);
    this.x = wrap(x);
    const rowsInView = this.height / this.scale;
    if (rowsInView >= ROWS) this.y = ROWS / 2;
    else this.y = clamp(y, rowsInView / 2, ROWS - rowsInView / 2);
  }

  /** Drag the world by some pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.aim(this.x - dx / this.scale, this.y - dy / this.scale, this.scale);
  }

  /** Zoom, and keep what lies under a point of the canvas in its place. @param {number} factor */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.pointAt(left, top);
    this.aim(this.x, this.y, this.scale * factor);
    const tilesEast = (left - this.width / 2) / this.scale;
    const tilesSouth = (top - this.height / 2) / this.scale;
    this.aim(x - tilesEast, y - tilesSouth, this.scale);
  }

  /**
   * Find the point of the world under a point of the canvas. It is not wrapped.
   * @param {number} left
   * @param {number} top
   * @returns {Point}
   */
  pointAt(left, top) {
    const x = this.x + (left - this.width / 2) / this.scale;
    const y = this.y + (top - this.height / 2) / this.scale;
    return [x, y];
  }

  /**
   * Find the tile under a point of the canvas, if one is drawn there.
   * @param {number} left
   * @param {number} top
   * @returns {Place | null}
   */
  tileAt(left, top) {
    const [x, y] = this.pointAt(left, top);
    const isOnMap = y >= 0 && y < ROWS && Math.abs(x - this.x) <= COLUMNS / 2;
    if (!isOnMap) return null;
    return [wrap(Math.floor(x)), Math.floor(y)];
  }

  /** Find the middle of a tile on the canvas. @param {Place} place @returns {Point} */
  middleOf([x, y]) {
    const tilesEast = wrap(x + 0.5 - this.x + COLUMNS / 2) - COLUMNS / 2;
    const tilesSouth = y + 0.5 - this.y;
    return [this.width / 2 + tilesEast * this.scale, this.height / 2 + tilesSouth * this.scale];
  }

  /** Say whether all of a tile is in view. @param {Place} place */
  shows(place) {
    const [left, top] = this.middleOf(place);
    // Just under half a tile, so that one at the very edge counts.
    const margin = this.scale * 0.49;
    const fitsAcross = left > margin && left < this.width - margin;
    const fitsDown = top > margin && top < this.height - margin;
    return fitsAcross && fitsDown;
  }

  /** Say whether a tile is in view, or so near it that its name may be. @param {Place} place */
  isNear(place) {
    const [left, top] = this.middleOf(place);
    const isNearAcross = Math.abs(left - this.width / 2) < this.width / 2 + NEAR;
    return isNearAcross && Math.abs(top - this.height / 2) < this.height / 2 + NEAR;
  }

  /**
   * Bring some tiles into view, with a few more around them.
   * @param {Place[]} places
   * @param {number} largestScale
   */
  frame(places, largestScale) {
    const { west, columns } = columnSpan(places);
    const ys = places.map(([, y]) => y);
    const north = Math.min(...ys);
    const rows = Math.max(...ys) - north + 1;
    const scale = Math.min(this.width / (columns + 6), this.height / (rows + 5), largestScale);
    this.aim(west + columns / 2, north + rows / 2, scale);
  }
}

/**
 * Find the narrowest run of columns that holds some tiles. It starts behind their widest gap.
 * @param {Place[]} places
 */
function columnSpan(places) {
  const xs = places.map(([x]) => x).sort((x, other) => x - other);
  let previous = xs[xs.length - 1] - COLUMNS;
  let widestGap = 0;
  let west = 0;
  for (const x of xs) {
    if (x - previous > widestGap) {
      widestGap = x - previous;
      west = x;
    }
    previous = x;
  }
  return { west, columns: COLUMNS - widestGap + 1 };
}
