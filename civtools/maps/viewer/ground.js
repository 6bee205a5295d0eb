/** Drawing land and sea, with one layer over them. */

import { beside, cellsInView, CORNERS, SIDES } from "viewer/cells.js";
import { Features } from "viewer/features.js";
import { COLORS, KEY } from "viewer/key.js";
import { numberEachContinent, numberEachTile } from "viewer/numbers.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Box, Cell, Step} from "./cells.js" */

// In CSS pixels per tile. At smaller scales, icons and numbers are illegible.
const SMALLEST_ICON = 7;
const SMALLEST_NUMBER = 17;

// In tiles.
const COAST_RADIUS = 0.42;
const SHALLOWS_WIDTH = 0.3;
const SHORE_WIDTH = 0.07;
const BORDER_WIDTH = 0.09;

const NO_MAP_COLOR = "#3a4150";

/**
 * Draw everything beneath the cities and units.
 * @param {CanvasRenderingContext2D} pen
 * @param {Atlas} atlas
 * @param {Camera} camera
 * @param {string} layer
 */
export function drawGround(pen, atlas, camera, layer) {
  const view = new GroundView(pen, atlas, camera);
  pen.save();
  view.drawSea();
  view.drawLand();
  if (layer === "continents") {
    view.drawContinents();
  } else if (layer === "sites") {
    view.drawSites();
  } else {
    view.drawFeatures();
    if (layer === "owners") view.drawBorders();
    view.drawFog();
  }
  pen.restore();
}

/** The visible part of the ground, with a method for each drawing pass. */
class GroundView {
  /** @param {CanvasRenderingContext2D} pen @param {Atlas} atlas @param {Camera} camera */
  constructor(pen, atlas, camera) {
    this.pen = pen;
    this.atlas = atlas;
    this.scale = camera.scale;
    this.pixelRatio = pen.canvas.width / camera.width;
    /** The side of a tile in device pixels. */
    this.size = Math.max(Math.round(camera.scale * this.pixelRatio), 1);
    this.cells = cellsInView(camera, this.pixelRatio);
    this.land = this.cells.filter((cell) => atlas.isLand(cell.index));
    this.coast = this.#findCoast();
  }

  /** Return the corner radii of each coastal tile. Convex corners are rounded. */
  #findCoast() {
    /** @type {Map<Cell, number[]>} */
    const coast = new Map();
    for (const cell of this.land) {
      /** @param {Step} step */
      const isSea = (step) => this.atlas.terrain[beside(cell, step)] === KEY.ocean;
      if (!SIDES.some(isSea)) continue;
      const radii = CORNERS.map(([dx, dy]) => {
        const jutsOut = isSea([dx, 0]) && isSea([0, dy]);
        return jutsOut ? this.size * COAST_RADIUS : 0;
      });
      coast.set(cell, radii);
    }
    return coast;
  }

  drawSea() {
    const { pen, cells } = this;
    const { left, top } = cells[0];
    const { right, bottom } = cells[cells.length - 1];
    const color = this.atlas.world.ground ? COLORS.terrain[KEY.ocean] : NO_MAP_COLOR;
    pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
    // Clip, or the shallows would extend beyond the poles.
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    fillBox(pen, { left, top, right, bottom }, color);
  }

  drawLand() {
    const { pen, coast, size } = this;
    for (const [cell, radii] of coast) {
      fillBox(pen, cell, COLORS.shallows, radii, size * SHALLOWS_WIDTH);
    }
    for (const [cell, radii] of coast) {
      fillBox(pen, cell, COLORS.shore, radii, size * SHORE_WIDTH);
    }
    for (const cell of this.land) {
      const color = COLORS.terrain[this.atlas.terrain[cell.index]] ?? COLORS.unknown;
      fillBox(pen, cell, color, coast.get(cell));
    }
  }

  drawFeatures() {
    if (!this.atlas.world.ground) return;
    const features = new Features(this.pen, this.atlas, this.cells, this.size);
    features.drawRivers();
    if (this.scale >= SMALLEST_ICON) features.drawIcons();
  }

  /** Draw each border just inside its territory, so that adjacent borders are both visible. */
  drawBorders() {
    const { world, lands } = this.atlas;
    const width = Math.max(Math.round(this.size * BORDER_WIDTH), Math.round(1.5 * this.pixelRatio));
    for (const cell of this.cells) {
      const owner = world.civs[lands[cell.index]];
      if (!owner) continue;
      const { left, top, right, bottom } = cell;
      // In the order of SIDES.
      const edges = [
        { left, top, right, bottom: top + width },
        { left: right - width, top, right, bottom },
        { left, top: bottom - width, right, bottom },
        { left, top, right: left + width, bottom },
      ];
      for (const [side, edge] of edges.entries()) {
        if (lands[beside(cell, SIDES[side])] !== owner.slot) fillBox(this.pen, edge, owner.fill);
      }
    }
  }

  drawContinents() {
    const { pen, land, pixelRatio } = this;
    const { continent, world } = this.atlas;
    const colors = COLORS.continents;
    this.#tint(land, COLORS.tintShare, (index) => colors[continent[index] % colors.length]);
    if (this.scale >= SMALLEST_NUMBER) numberEachTile(pen, continent, land, pixelRatio);
    else numberEachContinent(pen, continent, land, pixelRatio, world.cities);
  }

  drawSites() {
    const { pen, land, pixelRatio } = this;
    const { sites } = this.atlas;
    this.#tint(land, COLORS.tintShare, (index) => {
      if (!sites[index]) return COLORS.fadedLand;
      return COLORS.sites[sites[index] % COLORS.sites.length];
    });
    if (this.scale >= SMALLEST_NUMBER) numberEachTile(pen, sites, land, pixelRatio);
  }

  drawFog() {
    for (const cell of this.cells) {
      if (this.atlas.isHidden(cell.index)) fillBox(this.pen, cell, COLORS.unexplored);
    }
  }

  /**
   * @param {Cell[]} cells
   * @param {number} opacity
   * @param {(index: number) => string | undefined} colorAt
   */
  #tint(cells, opacity, colorAt) {
    this.pen.globalAlpha = opacity;
    for (const cell of cells) {
      const color = colorAt(cell.index);
      if (color) fillBox(this.pen, cell, color, this.coast.get(cell));
    }
    this.pen.globalAlpha = 1;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {string} color
 * @param {number[]} radii The radius of each corner.
 * @param {number} margin How far to expand the box on every side.
 */
function fillBox(pen, box, color, radii = [], margin = 0) {
  const left = box.left - margin;
  const top = box.top - margin;
  const width = box.right - box.left + 2 * margin;
  const height = box.bottom - box.top + 2 * margin;
  pen.fillStyle = color;
  if (radii.every((radius) => radius === 0)) {
    pen.fillRect(left, top, width, height);
    return;
  }
  const grownRadii = radii.map((radius) => (radius ? radius + margin : 0));
  pen.beginPath();
  pen.roundRect(left, top, width, height, grownRadii);
  pen.fill();
}
