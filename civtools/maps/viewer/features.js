/** Drawing rivers, roads, and the icons of terrain, improvements and resources. */

import { CORNERS, neighborIndex, SIDES } from "viewer/camera.js";
import { ART, KEY } from "viewer/key.js";
import { spriteOf } from "viewer/painter.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Cell, Step} from "./camera.js" */
/** @import {Icon, Route} from "./types.js" */

/** The features of the visible tiles, drawn at `size` device pixels per tile. */
export class Features {
  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Atlas} atlas
   * @param {Cell[]} cells
   * @param {number} size
   */
  constructor(ctx, atlas, cells, size) {
    this.ctx = ctx;
    this.atlas = atlas;
    this.cells = cells;
    this.size = size;
  }

  /** Draw the rivers, which continue into the ocean. */
  drawRivers() {
    const { terrain } = this.atlas;
    /** @param {number} index */
    const isWater = (index) => terrain[index] === KEY.river || terrain[index] === KEY.ocean;
    /** @param {Cell} cell */
    const stepsOf = (cell) => SIDES.filter((step) => isWater(neighborIndex(cell, step)));
    const rivers = this.cells.filter((cell) => terrain[cell.index] === KEY.river);
    this.#drawRoute(ART.river, rivers, stepsOf);
  }

  /** Draw the icons of the terrain, then the roads, and then the other marks. */
  drawIcons() {
    const { terrain } = this.atlas;
    for (const cell of this.cells) {
      const icon = ART.terrain[terrain[cell.index]];
      if (icon) this.#drawIcon(icon, cell);
    }
    this.#drawRoute(ART.road, this.#cellsWith("road"), (cell) => this.#roadSteps(cell));
    this.#drawRoute(ART.railroad, this.#cellsWith("railroad"), (cell) => this.#roadSteps(cell));
    for (const [name, icon] of Object.entries(ART.marks)) {
      for (const cell of this.#cellsWith(name)) this.#drawIcon(icon, cell);
    }
    for (const cell of this.#cellsWith("resource")) {
      this.#drawIcon(ART.resources[terrain[cell.index]], cell);
    }
  }

  /** @param {string} mark */
  #cellsWith(mark) {
    const indexes = this.atlas.marks[mark];
    return this.cells.filter((cell) => indexes.has(cell.index));
  }

  /** @param {Icon} icon @param {Cell} cell */
  #drawIcon(icon, cell) {
    this.ctx.drawImage(spriteOf(icon, this.size), cell.left, cell.top);
  }

  /** @param {Cell} cell */
  #roadSteps(cell) {
    const { road, railroad } = this.atlas.marks;
    /** @param {Step} step */
    const isPaved = (step) =>
      road.has(neighborIndex(cell, step)) || railroad.has(neighborIndex(cell, step));
    // Omit a diagonal next to a straight segment, as it would only add clutter.
    const diagonals = CORNERS.filter(
      ([dx, dy]) => isPaved([dx, dy]) && !isPaved([dx, 0]) && !isPaved([0, dy]),
    );
    return [...SIDES.filter(isPaved), ...diagonals];
  }

  /**
   * Draw lines from the center of each tile toward its connected neighbors.
   * @param {Route} route
   * @param {Cell[]} cells
   * @param {(cell: Cell) => Step[]} stepsOf
   */
  #drawRoute(route, cells, stepsOf) {
    const { ctx } = this;
    const pixelsPerUnit = this.size / ART.grid;
    ctx.strokeStyle = route.color;
    ctx.lineWidth = Math.max(route.width * pixelsPerUnit, 1);
    ctx.lineCap = "round";
    ctx.beginPath();
    for (const cell of cells) {
      const half = (cell.right - cell.left) / 2;
      const x = cell.left + half;
      const y = (cell.top + cell.bottom) / 2;
      const steps = stepsOf(cell);
      for (const [dx, dy] of steps) {
        ctx.moveTo(x, y);
        ctx.lineTo(x + dx * half, y + dy * half);
      }
      if (!steps.length) {
        const reach = ART.loneRouteReach * pixelsPerUnit;
        ctx.moveTo(x - reach, y);
        ctx.lineTo(x + reach, y);
      }
    }
    ctx.stroke();
  }
}
