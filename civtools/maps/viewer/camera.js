/** Which part of the world the canvas shows. The world wraps east to west. */

/** @import {Place, Point} from "./types.js" */

export const COLUMNS = 80;
export const ROWS = 50;

/** The factor for one step of zooming in. */
export const ZOOM_STEP = 1.5;
/** The factor that zooms out as far as the camera goes. */
export const WHOLE_WORLD = 0;
/** In pixels per tile. */
const MAX_SCALE = 72;
/** In pixels. */
const LABEL_MARGIN = 40;

/** Return a value limited to a range. @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Return a column wrapped around the date line. @param {number} x */
export function wrap(x) {
  return ((x % COLUMNS) + COLUMNS) % COLUMNS;
}

/** A view of the world. `x` and `y` are in tiles; `left` and `top` are in CSS pixels. */
export class Camera {
  /** The world coordinates of the center of the view. */
  x = COLUMNS / 2;
  y = ROWS / 2;
  /** Pixels per tile. */
  scale = 0;
  /** The size of the canvas. */
  width = 1;
  height = 1;

  /** The column, without wrapping, at which the world is cut open. Each tile is drawn only once. */
  get westmost() {
    return Math.floor(this.x - COLUMNS / 2 + 0.5);
  }

  /**
   * Center on a point, as closely as the poles and the zoom limits allow.
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  aim(x, y, scale) {
    const wholeWorldScale = Math.min(this.width / COLUMNS, this.height / ROWS);
    this.scale = clamp(scale, wholeWorldScale, MAX_SCALE);
    this.x = wrap(x);
    const rowsInView = this.height / this.scale;
    if (rowsInView >= ROWS) this.y = ROWS / 2;
    else this.y = clamp(y, rowsInView / 2, ROWS - rowsInView / 2);
  }

  /** Move the world by some pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.aim(this.x - dx / this.scale, this.y - dy / this.scale, this.scale);
  }

  /** Zoom, keeping one point of the canvas fixed. @param {number} factor */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.pointAt(left, top);
    this.aim(this.x, this.y, this.scale * factor);
    const tilesEast = (left - this.width / 2) / this.scale;
    const tilesSouth = (top - this.height / 2) / this.scale;
    this.aim(x - tilesEast, y - tilesSouth, this.scale);
  }

  /**
   * Return the world coordinates of a point on the canvas, without wrapping.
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
   * Return the tile under a point of the canvas, or null if none is drawn there.
   * @param {number} left
   * @param {number} top
   * @returns {Place | null}
   */
  tileAt(left, top) {
    const [x, y] = this.pointAt(left, top);
    const isOnMap = y >= 0 && y < ROWS && x >= this.westmost && x < this.westmost + COLUMNS;
    return isOnMap ? this.nearestTile(left, top) : null;
  }

  /**
   * Return the drawn tile that is nearest to a point, which may be beyond the canvas.
   * @param {number} left
   * @param {number} top
   * @returns {Place}
   */
  nearestTile(left, top) {
    const [x, y] = this.pointAt(clamp(left, 0, this.width - 1), clamp(top, 0, this.height - 1));
    const column = clamp(Math.floor(x), this.westmost, this.westmost + COLUMNS - 1);
    return [wrap(column), clamp(Math.floor(y), 0, ROWS - 1)];
  }

  /** Return a tile's center on the canvas. @param {Place} place @returns {Point} */
  middleOf([x, y]) {
    const tilesEast = this.westmost + wrap(x - this.westmost) + 0.5 - this.x;
    const tilesSouth = y + 0.5 - this.y;
    return [this.width / 2 + tilesEast * this.scale, this.height / 2 + tilesSouth * this.scale];
  }

  /** Return tiles in their order on the screen, from west to east. @param {Place[]} places */
  westFirst(places) {
    return places.toSorted((one, other) => this.middleOf(one)[0] - this.middleOf(other)[0]);
  }

  /** Return whether a tile is fully visible. @param {Place} place */
  shows(place) {
    const [left, top] = this.middleOf(place);
    // Slightly less than half a tile, so that a tile at the very edge counts.
    const margin = this.scale * 0.49;
    const fitsAcross = left > margin && left < this.width - margin;
    const fitsDown = top > margin && top < this.height - margin;
    return fitsAcross && fitsDown;
  }

  /** Return whether a tile, or a label beside it, may be visible. @param {Place} place */
  isNear(place) {
    const [left, top] = this.middleOf(place);
    const isNearAcross = Math.abs(left - this.width / 2) < this.width / 2 + LABEL_MARGIN;
    return isNearAcross && Math.abs(top - this.height / 2) < this.height / 2 + LABEL_MARGIN;
  }

  /**
   * Bring some tiles into view, with a margin around them.
   * @param {Place[]} places
   * @param {number} maxScale
   */
  frame(places, maxScale) {
    const { west, columns } = columnSpan(places);
    const ys = places.map(([, y]) => y);
    const north = Math.min(...ys);
    const rows = Math.max(...ys) - north + 1;
    const scale = Math.min(this.width / (columns + 6), this.height / (rows + 5), maxScale);
    this.aim(west + columns / 2, north + rows / 2, scale);
  }
}

/**
 * Return the narrowest range of columns that contains some tiles. It starts after the widest gap.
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
  const firstColumn = Math.max(Math.floor(west), camera.westmost);
  const endColumn = Math.min(east, camera.westmost + COLUMNS);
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
export function neighborIndex({ x, y }, [dx, dy]) {
  return (y + dy) * COLUMNS + wrap(x + dx);
}
