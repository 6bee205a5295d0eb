/** Small maps of the whole world: the minimap, and the thumbnails of saves. */

import { COLUMNS, ROWS, wrap } from "viewer/camera.js";
import { byId, contextOf } from "viewer/dom.js";
import { COLORS } from "viewer/key.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {WorldMap} from "./map.js" */

/** The minimap is hidden once this share of the world is visible. */
const MAX_VISIBLE_SHARE = 0.8;

/**
 * Fill a canvas with a world, with a dot for each city.
 * @param {HTMLCanvasElement} canvas
 * @param {(index: number) => string} colorAt
 * @param {{x: number, y: number, owner: number}[]} cities
 */
export function paintSmallMap(canvas, colorAt, cities) {
  const ctx = contextOf(canvas);
  const size = canvas.width / COLUMNS;
  // The western edge is usually ocean or fog, like most tiles, so fill with its color first.
  const background = colorAt((COLUMNS * ROWS) / 2);
  ctx.fillStyle = background;
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  for (let index = 0; index < COLUMNS * ROWS; index++) {
    if (colorAt(index) === background) continue;
    ctx.fillStyle = colorAt(index);
    ctx.fillRect((index % COLUMNS) * size, Math.floor(index / COLUMNS) * size, size, size);
  }
  for (const { x, y, owner } of cities) {
    ctx.fillStyle = COLORS.civs[owner] ?? COLORS.unknown;
    ctx.fillRect((x - 0.5) * size, (y - 0.5) * size, 2 * size, 2 * size);
  }
}

/** The small map in the corner of the large one. A click or a drag on it moves the view. */
export class Minimap {
  #canvas = /** @type {HTMLCanvasElement} */ (byId("minimap"));
  #picture = /** @type {HTMLCanvasElement} */ (this.#canvas.cloneNode());
  /** The world that the picture shows. @type {Atlas | null} */
  #painted = null;

  /** @param {WorldMap} map */
  constructor(map) {
    this.camera = map.camera;
    /** @param {PointerEvent} event */
    const look = (event) => {
      if (!event.buttons) return;
      const box = this.#canvas.getBoundingClientRect();
      const x = (COLUMNS * (event.clientX - box.left)) / box.width;
      const y = (ROWS * (event.clientY - box.top)) / box.height;
      map.camera.aim(x, y, map.camera.scale);
      map.redraw();
    };
    this.#canvas.onpointerdown = this.#canvas.onpointermove = look;
  }

  /** @param {Atlas} atlas */
  draw(atlas) {
    const { camera } = this;
    const columns = camera.width / camera.scale;
    const rows = camera.height / camera.scale;
    this.#canvas.hidden = columns > MAX_VISIBLE_SHARE * COLUMNS && rows > MAX_VISIBLE_SHARE * ROWS;
    if (this.#canvas.hidden) return;
    if (atlas !== this.#painted) {
      paintSmallMap(this.#picture, (index) => atlas.colorAt(index), atlas.world.cities);
      this.#painted = atlas;
    }
    const ctx = contextOf(this.#canvas);
    const size = this.#canvas.width / COLUMNS;
    ctx.drawImage(this.#picture, 0, 0);
    ctx.strokeStyle = "#fff";
    ctx.lineWidth = size;
    const west = wrap(camera.x - columns / 2);
    // A view across the date line shows at both edges.
    for (const left of [west, west - COLUMNS]) {
      ctx.strokeRect(left * size, (camera.y - rows / 2) * size, columns * size, rows * size);
    }
  }
}
