/** Drawing cities, units, names and highlights. Their text keeps its size at any zoom. */

import { placeOf } from "viewer/atlas.js";
import { clamp, COLUMNS } from "viewer/camera.js";
import { ART, COLORS } from "viewer/key.js";
import { FATE_SIGNS } from "viewer/legend.js";
import { paintIcon, withBadges } from "viewer/painter.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Camera} from "./camera.js" */
/** @import {City, Place, Point, Split, Unit} from "./types.js" */

/** @typedef {{fill?: string, stroke: string, width: number, dashes?: number[]}} Style */
/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Area Around x, y. */

const WHITE = "#fff";
const AMBER = "#ffb347";

/** @type {Record<string, Style>} */
const STYLES = {
  changedUnit: { stroke: AMBER, width: 1.5, dashes: [3, 2] },
  ruin: { fill: "#14182088", stroke: WHITE, width: 1.5, dashes: [3, 3] },
  citySign: { fill: AMBER, stroke: COLORS.ink, width: 1 },
  rebelCity: { fill: "#b3261e", stroke: WHITE, width: 2, dashes: [4, 3] },
  lineToCapital: { stroke: "#fff9", width: 1, dashes: [2, 4] },
  label: { fill: WHITE, stroke: COLORS.ink, width: 1.5 },
  shadedTile: { fill: "#ffffff40", stroke: WHITE, width: 1 },
};

// In CSS pixels.
const NAME_SIZE = 12;
const LABEL_SIZE = 13;
const MIN_SIZE_FOR_RING = 13;
const MIN_SIZE_FOR_BADGES = 17;

/** Everything that is drawn over the ground in one animation frame. */
export class Pieces {
  /** @param {CanvasRenderingContext2D} ctx @param {Camera} camera @param {Atlas} atlas */
  constructor(ctx, camera, atlas) {
    this.ctx = ctx;
    this.camera = camera;
    this.atlas = atlas;
    // A city is a little larger than a tile, so that its size fits.
    this.cityRadius = clamp(camera.scale * 0.6, 8, 34);
    this.unitSize = clamp(camera.scale * 1.02, 10, 64);
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    ctx.lineJoin = "round";
  }

  /** Draw one unit for each tile that has no city. */
  drawUnits() {
    const { cities, units } = this.atlas.world;
    const taken = new Set(cities.map((city) => String(placeOf(city))));
    for (const unit of units) {
      const place = placeOf(unit);
      if (unit.badges && !taken.has(String(place)) && this.camera.isNear(place)) {
        this.#drawUnit(unit, unit.badges);
      }
    }
  }

  /**
   * Draw the ruins and the cities, and then their names.
   * @param {{withNames?: boolean, highlighted?: Place[]}} options
   */
  drawCities({ withNames = true, highlighted = [] } = {}) {
    const { world } = this.atlas;
    const cities = world.cities.filter((city) => this.camera.isNear(placeOf(city)));
    const { ruins } = world;
    for (const ruin of ruins) this.#drawRuin(ruin);
    for (const city of cities) this.#drawCity(city);
    if (withNames) this.#drawNames([...ruins, ...cities], highlighted.map(String));
  }

  /** Draw a tile's name on a plate above it, or else below it. @param {Place} place */
  drawLabel(place) {
    const { ctx, camera } = this;
    if (!camera.shows(place)) return;
    const text = this.atlas.nameOf(place);
    ctx.font = fontOf(LABEL_SIZE);
    const [width, height] = [ctx.measureText(text).width + 14, LABEL_SIZE + 9];
    const [left, top] = camera.middleOf(place);
    const gap = Math.max(camera.scale / 2, this.cityRadius) + 7 + height / 2;
    const x = clamp(left, width / 2, camera.width - width / 2);
    const y = top > gap + height / 2 ? top - gap : top + gap;
    ctx.beginPath();
    ctx.roundRect(x - width / 2, y - height / 2, width, height, 6);
    this.#paintPath(STYLES.label);
    this.#write(text, [x, y], LABEL_SIZE, COLORS.ink);
  }

  /** Circle the rebel cities, and link them to the capital. @param {Split[]} splits */
  drawSplits(splits) {
    const { ctx, camera } = this;
    const halfTheWorld = (camera.scale * COLUMNS) / 2;
    for (const { capital, rebels } of splits) {
      const [capitalX, capitalY] = camera.middleOf(capital);
      for (const rebel of rebels) {
        const [x, y] = camera.middleOf(rebel);
        // A longer line would go the wrong way around the world.
        if (Math.abs(x - capitalX) < halfTheWorld) {
          ctx.beginPath();
          ctx.moveTo(capitalX, capitalY);
          ctx.lineTo(x, y);
          this.#paintPath(STYLES.lineToCapital);
        }
        this.#drawCircle([x, y], this.cityRadius + 4, STYLES.rebelCity);
      }
    }
  }

  /** Draw a bold frame around each of a few tiles. @param {Place[]} places */
  frameTiles(places) {
    this.#drawFrames(places, WHITE, 3);
  }

  /** Lighten some tiles. Unlike frames, this stays legible when there are many. @param {Place[]} places */
  shadeTiles(places) {
    this.#traceSquares(places, this.camera.scale / 2, 0);
    this.#paintPath(STYLES.shadedTile);
  }

  /** Draw the keyboard's cursor. @param {Place} place */
  drawCursor(place) {
    this.#drawFrames([place], AMBER, 1);
  }

  /** @param {Unit} unit @param {string[]} badges */
  #drawUnit(unit, badges) {
    const size = this.unitSize;
    const middle = this.camera.middleOf(placeOf(unit));
    const civ = this.atlas.civ(unit.civ);
    if (unit.changed && size >= MIN_SIZE_FOR_RING) {
      this.#drawCircle(middle, size * 0.62, STYLES.changedUnit);
    }
    const icon = ART.units[unit.type] ?? ART.plainUnit;
    const shown = size >= MIN_SIZE_FOR_BADGES ? withBadges(icon, badges) : icon;
    paintIcon(this.ctx, shown, middle, size, civ.fill);
  }

  /** @param {City} city */
  #drawCity(city) {
    const middle = this.camera.middleOf(placeOf(city));
    const civ = this.atlas.ownerOf(city);
    const size = 2 * this.cityRadius;
    const isSmall = size < MIN_SIZE_FOR_BADGES;
    const badges = city.badges.filter((badge) => !isSmall || badge === "capital");
    paintIcon(this.ctx, withBadges(ART.city, badges), middle, size, civ.fill);
    // A frame built from the event log has no city sizes.
    this.#write(String(city.size || civ.letter), middle, Math.max(size * 0.44, 9.5), civ.ink);
    this.#drawSign(city, middle);
  }

  /** @param {City} ruin */
  #drawRuin(ruin) {
    const middle = this.camera.middleOf(placeOf(ruin));
    this.#drawCircle(middle, this.cityRadius * 0.85, STYLES.ruin);
    this.#write(this.atlas.ownerOf(ruin).letter, middle, this.cityRadius, WHITE);
    this.#drawSign(ruin, middle);
  }

  /** Mark a city's change, or else its disorder. @param {City} city @param {Point} middle */
  #drawSign(city, [x, y]) {
    if (!city.fate && !city.disorder) return;
    const sign = city.fate ? FATE_SIGNS[city.fate] : "!";
    /** @type {Point} */
    const corner = [x + this.cityRadius * 0.85, y - this.cityRadius * 0.85];
    this.#drawCircle(corner, 6.5, STYLES.citySign);
    this.#write(sign, corner, 10, COLORS.ink);
  }

  /**
   * Name highlighted cities, capitals and large cities first. A name that does not fit is omitted.
   * @param {City[]} cities
   * @param {string[]} highlighted
   */
  #drawNames(cities, highlighted) {
    /** @param {City} city */
    const rank = (city) => Number(!highlighted.includes(String(placeOf(city))));
    const taken = cities.map((city) => this.#areaOf(city));
    /** @param {Area} area */
    const isFree = (area) => !taken.some((other) => overlap(area, other));
    for (const city of cities.toSorted(
      (one, other) => rank(one) - rank(other) || byImportance(one, other),
    )) {
      // A single highlighted tile has a label instead.
      if (highlighted.length === 1 && !rank(city)) continue;
      const text = city.name;
      const area = this.#areasForName(city, text).find(isFree);
      if (!area) continue;
      taken.push(area);
      this.#write(text, [area.x, area.y], NAME_SIZE, WHITE, COLORS.ink);
    }
  }

  /** Return the area inside a city's outline. @param {City} city @returns {Area} */
  #areaOf(city) {
    const [x, y] = this.camera.middleOf(placeOf(city));
    const half = this.cityRadius - 0.75;
    return { x, y, halfWidth: half, halfHeight: half };
  }

  /**
   * Return the candidate areas for a name: below its city, above, right and left.
   * @param {City} city
   * @param {string} text
   * @returns {Area[]}
   */
  #areasForName(city, text) {
    const [x, y] = this.camera.middleOf(placeOf(city));
    this.ctx.font = fontOf(NAME_SIZE);
    const halfWidth = this.ctx.measureText(text).width / 2;
    const halfHeight = NAME_SIZE / 2 + 1;
    const gap = this.cityRadius + 0.75;
    const roomForSign = 6;
    return [
      { x, y: y + gap + halfHeight, halfWidth, halfHeight },
      { x, y: y - gap - halfHeight, halfWidth, halfHeight },
      { x: x + gap + halfWidth + roomForSign, y, halfWidth, halfHeight },
      { x: x - gap - halfWidth, y, halfWidth, halfHeight },
    ];
  }

  /** @param {Place[]} places @param {string} color @param {number} margin */
  #drawFrames(places, color, margin) {
    const halfSide = Math.max(this.camera.scale / 2, this.cityRadius) + margin;
    this.#traceSquares(places, halfSide, margin);
    this.#paintPath({ stroke: COLORS.ink, width: 5 });
    this.#paintPath({ stroke: color, width: 2.5 });
  }

  /** @param {Place[]} places @param {number} halfSide @param {number} cornerRadius */
  #traceSquares(places, halfSide, cornerRadius) {
    this.ctx.beginPath();
    for (const place of places) {
      const [x, y] = this.camera.middleOf(place);
      this.ctx.roundRect(x - halfSide, y - halfSide, 2 * halfSide, 2 * halfSide, cornerRadius);
    }
  }

  /** @param {Point} middle @param {number} radius @param {Style} style */
  #drawCircle([x, y], radius, style) {
    this.ctx.beginPath();
    this.ctx.arc(x, y, radius, 0, 2 * Math.PI);
    this.#paintPath(style);
  }

  /** @param {Style} style */
  #paintPath({ fill, stroke, width, dashes = [] }) {
    const { ctx } = this;
    if (fill) {
      ctx.fillStyle = fill;
      ctx.fill();
    }
    ctx.strokeStyle = stroke;
    ctx.lineWidth = width;
    ctx.setLineDash(dashes);
    ctx.stroke();
    ctx.setLineDash([]);
  }

  /**
   * @param {string} text
   * @param {Point} middle
   * @param {number} size
   * @param {string} color
   * @param {string} [outline]
   */
  #write(text, [x, y], size, color, outline) {
    const { ctx } = this;
    // Uppercase letters look centered when they are slightly lower.
    const lowered = y + size * 0.05;
    ctx.font = fontOf(size);
    if (outline) {
      ctx.strokeStyle = outline;
      ctx.lineWidth = 3;
      ctx.strokeText(text, x, lowered);
    }
    ctx.fillStyle = color;
    ctx.fillText(text, x, lowered);
  }
}

/** @param {number} size */
function fontOf(size) {
  return `600 ${size}px system-ui, sans-serif`;
}

/** Sort capitals first, and then the larger cities. @param {City} city @param {City} other */
function byImportance(city, other) {
  if (city.capital !== other.capital) return city.capital ? -1 : 1;
  return other.size - city.size;
}

/** @param {Area} area @param {Area} other */
function overlap(area, other) {
  const overlapsAcross = Math.abs(area.x - other.x) < area.halfWidth + other.halfWidth;
  const overlapsDown = Math.abs(area.y - other.y) < area.halfHeight + other.halfHeight;
  return overlapsAcross && overlapsDown;
}
