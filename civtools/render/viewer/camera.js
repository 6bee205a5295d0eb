/** Which part of the world the canvas shows. The world wraps east to west. */

/** @import {Place} from "./types.js" */

export const COLUMNS = 80,
  ROWS = 50;
const CLOSEST = 72;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @param {number} x */
export const wrap = (x) => ((x % COLUMNS) + COLUMNS) % COLUMNS;

export class Camera {
  x = COLUMNS / 2;
  y = ROWS / 2;
  /** Pixels per tile. */
  scale = 0;
  width = 1;
  height = 1;

  /** @type {(x: number, y: number, scale: number) => void} */
  aim(x, y, scale) {
    this.scale = clamp(scale, Math.min(this.width / COLUMNS, this.height / ROWS), CLOSEST);
    const half = this.height / this.scale / 2;
    this.x = wrap(x);
    this.y = half >= ROWS / 2 ? ROWS / 2 : clamp(y, half, ROWS - half);
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.aim(this.x - dx / this.scale, this.y - dy / this.scale, this.scale);
  }

  /** Zoom, and keep what lies under a point of the canvas in its place. */
  zoom(/** @type {number} */ factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.pointAt(left, top);
    this.aim(this.x, this.y, this.scale * factor);
    this.aim(
      x - (left - this.width / 2) / this.scale,
      y - (top - this.height / 2) / this.scale,
      this.scale,
    );
  }

  /** @type {(left: number, top: number) => Place} */
  pointAt(left, top) {
    return [
      this.x + (left - this.width / 2) / this.scale,
      this.y + (top - this.height / 2) / this.scale,
    ];
  }

  /** @type {(left: number, top: number) => Place | null} */
  tileAt(left, top) {
    const [x, y] = this.pointAt(left, top);
    return y >= 0 && y < ROWS && Math.abs(x - this.x) <= COLUMNS / 2
      ? [wrap(Math.floor(x)), Math.floor(y)]
      : null;
  }

  /** @type {(place: Place) => Place} */
  middleOf([x, y]) {
    const east = wrap(x + 0.5 - this.x + COLUMNS / 2) - COLUMNS / 2;
    return [this.width / 2 + east * this.scale, this.height / 2 + (y + 0.5 - this.y) * this.scale];
  }

  /** @param {Place} place */
  shows(place) {
    const [left, top] = this.middleOf(place),
      margin = this.scale * 0.49;
    return (
      left > margin && left < this.width - margin && top > margin && top < this.height - margin
    );
  }

  /** Bring some tiles into view, at a scale of at most `closest`. @type {(places: Place[], closest: number) => void} */
  frame(places, closest) {
    const columns = [...new Set(places.map(([x]) => x))].sort((a, b) => a - b);
    const gaps = columns.map(
      (x, index) => wrap(x - /** @type {number} */ (columns.at(index - 1))) || COLUMNS,
    );
    const widest = Math.max(...gaps),
      west = columns[gaps.indexOf(widest)],
      across = COLUMNS - widest + 1;
    const rows = places.map(([, y]) => y),
      north = Math.min(...rows),
      down = Math.max(...rows) - north + 1;
    this.aim(
      west + across / 2,
      north + down / 2,
      Math.min(this.width / (across + 6), this.height / (down + 5), closest),
    );
  }
}
