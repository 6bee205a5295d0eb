/** Drawing land and sea, with one layer over them. */

import { cellsInView, CORNERS, neighborIndex, ROWS, SIDES } from "viewer/camera.js";
import { Features } from "viewer/features.js";
import { COLORS, KEY } from "viewer/key.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Box, Camera, Cell, Step} from "./camera.js" */
/** @import {City} from "./types.js" */

// In CSS pixels per tile. At smaller scales, icons and numbers are illegible.
const MIN_ICON_SCALE = 7;
const MIN_NUMBER_SCALE = 17;

// In tiles.
const COAST_RADIUS = 0.42;
const SHALLOWS_WIDTH = 0.3;
const SHORE_WIDTH = 0.07;
const BORDER_WIDTH = 0.09;

const NO_MAP_COLOR = "#3a4150";

/**
 * Draw everything beneath the cities and units.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Atlas} atlas
 * @param {Camera} camera
 * @param {string} layer
 */
export function drawGround(ctx, atlas, camera, layer) {
  const view = new GroundView(ctx, atlas, camera);
  ctx.save();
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
  ctx.restore();
}

/** The visible part of the ground, with a method for each drawing pass. */
class GroundView {
  /** @param {CanvasRenderingContext2D} ctx @param {Atlas} atlas @param {Camera} camera */
  constructor(ctx, atlas, camera) {
    this.ctx = ctx;
    this.atlas = atlas;
    this.scale = camera.scale;
    this.pixelRatio = ctx.canvas.width / camera.width;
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
      const isSea = (step) => this.atlas.terrain[neighborIndex(cell, step)] === KEY.ocean;
      if (!SIDES.some(isSea)) continue;
      const radii = CORNERS.map(([dx, dy]) => {
        const isConvex = isSea([dx, 0]) && isSea([0, dy]);
        return isConvex ? this.size * COAST_RADIUS : 0;
      });
      coast.set(cell, radii);
    }
    return coast;
  }

  drawSea() {
    const { ctx, cells } = this;
    const { left, top } = cells[0];
    const { right, bottom } = cells[cells.length - 1];
    const color = this.atlas.world.ground ? COLORS.terrain[KEY.ocean] : NO_MAP_COLOR;
    ctx.clearRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    // Clip, or the shallows would extend beyond the poles.
    ctx.beginPath();
    ctx.rect(left, top, right - left, bottom - top);
    ctx.clip();
    fillBox(ctx, { left, top, right, bottom }, color);
  }

  drawLand() {
    const { ctx, coast, size } = this;
    for (const [cell, radii] of coast) {
      fillBox(ctx, cell, COLORS.shallows, radii, size * SHALLOWS_WIDTH);
    }
    for (const [cell, radii] of coast) {
      fillBox(ctx, cell, COLORS.shore, radii, size * SHORE_WIDTH);
    }
    for (const cell of this.land) {
      const color = COLORS.terrain[this.atlas.terrain[cell.index]] ?? COLORS.unknown;
      fillBox(ctx, cell, color, coast.get(cell));
    }
  }

  drawFeatures() {
    if (!this.atlas.world.ground) return;
    const features = new Features(this.ctx, this.atlas, this.cells, this.size);
    features.drawRivers();
    if (this.scale >= MIN_ICON_SCALE) features.drawIcons();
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
        if (lands[neighborIndex(cell, SIDES[side])] !== owner.slot)
          fillBox(this.ctx, edge, owner.fill);
      }
    }
  }

  drawContinents() {
    const { ctx, land, pixelRatio } = this;
    const { continent, world } = this.atlas;
    const colors = COLORS.continents;
    this.#tint(land, COLORS.tintShare, (index) => colors[continent[index] % colors.length]);
    if (this.scale >= MIN_NUMBER_SCALE) numberEachTile(ctx, continent, land, pixelRatio);
    else numberEachContinent(ctx, continent, land, pixelRatio, world.cities);
  }

  drawSites() {
    const { ctx, land, pixelRatio } = this;
    const { sites } = this.atlas;
    this.#tint(land, COLORS.tintShare, (index) => {
      if (!sites[index]) return COLORS.fadedLand;
      return COLORS.sites[sites[index] % COLORS.sites.length];
    });
    if (this.scale >= MIN_NUMBER_SCALE) numberEachTile(ctx, sites, land, pixelRatio);
  }

  drawFog() {
    for (const cell of this.cells) {
      if (this.atlas.isHidden(cell.index)) fillBox(this.ctx, cell, COLORS.unexplored);
    }
  }

  /**
   * @param {Cell[]} cells
   * @param {number} opacity
   * @param {(index: number) => string | undefined} colorAt
   */
  #tint(cells, opacity, colorAt) {
    this.ctx.globalAlpha = opacity;
    for (const cell of cells) {
      const color = colorAt(cell.index);
      if (color) fillBox(this.ctx, cell, color, this.coast.get(cell));
    }
    this.ctx.globalAlpha = 1;
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Box} box
 * @param {string} color
 * @param {number[]} radii The radius of each corner.
 * @param {number} margin How far to expand the box on every side.
 */
function fillBox(ctx, box, color, radii = [], margin = 0) {
  const left = box.left - margin;
  const top = box.top - margin;
  const width = box.right - box.left + 2 * margin;
  const height = box.bottom - box.top + 2 * margin;
  ctx.fillStyle = color;
  if (radii.every((radius) => radius === 0)) {
    ctx.fillRect(left, top, width, height);
    return;
  }
  const grownRadii = radii.map((radius) => (radius ? radius + margin : 0));
  ctx.beginPath();
  ctx.roundRect(left, top, width, height, grownRadii);
  ctx.fill();
}

/** In tiles. At this distance from every city, a number does not overlap their names. */
const CLEARANCE = 3;
/** One tile of clearance outweighs this many tiles of distance from a continent's center. */
const CLEARANCE_WEIGHT = 20;

/**
 * Write each tile's number on it, unless that is 0.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Uint8Array} numbers By the index of the tile.
 * @param {Cell[]} land
 * @param {number} pixelRatio
 */
function numberEachTile(ctx, numbers, land, pixelRatio) {
  setFont(ctx, 11 * pixelRatio);
  for (const cell of land) {
    const number = numbers[cell.index];
    if (number) ctx.fillText(String(number), ...middleOf(cell));
  }
}

/**
 * Write each continent's number once, for when the tiles are too small to hold one.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Uint8Array} numbers By the index of the tile.
 * @param {Cell[]} land
 * @param {number} pixelRatio
 * @param {City[]} cities
 */
function numberEachContinent(ctx, numbers, land, pixelRatio, cities) {
  setFont(ctx, 18 * pixelRatio);
  ctx.strokeStyle = "#fffc";
  ctx.lineWidth = 3 * pixelRatio;
  ctx.lineJoin = "round";
  const numbersInView = new Set(land.map((cell) => numbers[cell.index]));
  numbersInView.delete(0);
  for (const number of numbersInView) {
    const continent = land.filter((cell) => numbers[cell.index] === number);
    const at = middleOf(bestCellForNumber(continent, cities));
    ctx.strokeText(String(number), ...at);
    ctx.fillText(String(number), ...at);
  }
}

/**
 * Return a tile near the center of a continent that is clear of cities and their names.
 * @param {Cell[]} continent
 * @param {City[]} cities
 */
function bestCellForNumber(continent, cities) {
  const offThePoles = continent.filter((cell) => cell.y > 1 && cell.y < ROWS - 2);
  if (!offThePoles.length) return continent[0];
  const middle = offThePoles[Math.floor(offThePoles.length / 2)];

  /** @param {Cell} cell */
  function scoreOf({ x, y }) {
    // A name is wider than it is high, so horizontal distance counts half.
    const distances = cities.map((city) => Math.hypot((city.x - x) / 2, city.y - y));
    const room = Math.min(CLEARANCE, ...distances);
    return CLEARANCE_WEIGHT * room - Math.hypot(x - middle.x, y - middle.y);
  }

  let best = middle;
  for (const cell of offThePoles) {
    if (scoreOf(cell) > scoreOf(best)) best = cell;
  }
  return best;
}

/** @param {CanvasRenderingContext2D} ctx @param {number} size */
function setFont(ctx, size) {
  ctx.font = `600 ${size}px system-ui, sans-serif`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.fillStyle = COLORS.ink;
}

/** @param {Cell} cell @returns {[x: number, y: number]} */
function middleOf({ left, top, right, bottom }) {
  return [(left + right) / 2, (top + bottom) / 2];
}
