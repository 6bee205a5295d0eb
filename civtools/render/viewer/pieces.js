/** Drawing cities, units, names and highlights. Their text keeps its size at any zoom. */

import { FATES, INK } from "viewer/art.js";
import { standsOn } from "viewer/atlas.js";
import { clamp } from "viewer/camera.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Camera} from "./camera.js" */
/** @import {City, Place, Split} from "./types.js" */

const MARK = "#ffb347",
  NAME_SIZE = 12;

export class Pieces {
  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Atlas} atlas */
  constructor(pen, camera, atlas) {
    this.pen = pen;
    this.camera = camera;
    this.atlas = atlas;
    this.radius = clamp(camera.scale * 0.52, 6, 18);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  }

  /** @type {(build: () => void, fill: string | null, stroke: string, width: number, dashes?: number[]) => void} */
  #shape(build, fill, stroke, width, dashes = []) {
    const { pen } = this;
    pen.beginPath();
    build();
    Object.assign(pen, { fillStyle: fill ?? INK, strokeStyle: stroke, lineWidth: width });
    pen.setLineDash(dashes);
    if (fill) pen.fill();
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @type {(text: string, at: Place, size: number, color: string, outlined?: boolean) => void} */
  #write(text, [x, y], size, color, outlined) {
    Object.assign(this.pen, {
      font: `600 ${size}px system-ui, sans-serif`,
      fillStyle: color,
      strokeStyle: INK,
      lineWidth: 3,
    });
    if (outlined) this.pen.strokeText(text, x, y + size * 0.05);
    this.pen.fillText(text, x, y + size * 0.05);
  }

  /** @type {(at: Place, radius: number, fill: string | null, stroke: string, width: number, dashes?: number[]) => void} */
  #circle([x, y], radius, ...style) {
    this.#shape(() => this.pen.arc(x, y, radius, 0, 2 * Math.PI), ...style);
  }

  units() {
    const { pen, atlas, camera } = this,
      size = clamp(camera.scale * 0.36, 3, 14),
      drawn = new Set();
    for (const unit of atlas.world.units) {
      const place = /** @type {Place} */ ([unit.x, unit.y]),
        [x, y] = camera.middleOf(place),
        civ = atlas.civ(unit.civ);
      if (drawn.has(String(place)) || atlas.world.cities.some(standsOn(place))) continue;
      drawn.add(String(place));
      if (unit.changed && size > 4) this.#circle([x, y], size * 1.7, null, MARK, 1.5, [3, 2]);
      this.#shape(
        () => {
          for (const [dx, dy] of [
            [-1, -1],
            [1, -1],
            [1, 0.4],
            [0, 1.25],
            [-1, 0.4],
          ])
            pen.lineTo(x + dx * size, y + dy * size);
          pen.closePath();
        },
        civ.fill,
        INK,
        1,
      );
      if (size >= 5) this.#write(civ.letter, [x, y], size * 1.5, civ.ink);
    }
  }

  /** @param {City} city */
  #city(city) {
    const { radius } = this,
      [x, y] = this.camera.middleOf([city.x, city.y]),
      civ = this.atlas.ownerOf(city);
    const isRuin = this.atlas.world.ruins.includes(city);
    const outline = () =>
      this.pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, city.capital ? 1 : radius);
    if (isRuin) this.#shape(outline, "#14182088", "#fff", 1.5, [3, 3]);
    else this.#shape(outline, civ.fill, INK, 1.5);
    this.#write(civ.letter, [x, y], radius * 1.4, isRuin ? "#fff" : civ.ink);
    const sign = FATES[city.fate] ?? (city.disorder ? "!" : "");
    if (!sign) return;
    const corner = /** @type {Place} */ ([x + radius + 2, y - radius]);
    this.#circle(corner, 6.5, MARK, INK, 1);
    this.#write(sign, corner, 10, INK);
  }

  /** Capitals and large cities are named first. A name that finds no room waits for a closer zoom. */
  cities() {
    const { world } = this.atlas,
      { radius } = this;
    const cities = [...world.ruins, ...world.cities];
    cities.forEach((city) => this.#city(city));
    const taken = cities.map((city) => [...this.camera.middleOf([city.x, city.y]), radius, radius]);
    this.pen.font = `600 ${NAME_SIZE}px system-ui, sans-serif`;
    for (const city of cities.toSorted((a, b) => +b.capital - +a.capital || b.size - a.size)) {
      const text = city.size ? `${city.name} ${city.size}` : city.name,
        [x, y] = this.camera.middleOf([city.x, city.y]);
      const wide = this.pen.measureText(text).width / 2,
        tall = NAME_SIZE / 2 + 1,
        far = radius + 1.5;
      const spot = [
        [x, y + far + tall],
        [x, y - far - tall],
        [x + far + wide + 6, y],
        [x - far - wide, y],
      ].find(([left, top]) =>
        taken.every(
          ([a, b, across, down]) =>
            Math.abs(a - left) >= across + wide || Math.abs(b - top) >= down + tall,
        ),
      );
      if (!spot) continue;
      taken.push([...spot, wide, tall]);
      this.#write(text, [spot[0], spot[1]], NAME_SIZE, "#fff", true);
    }
  }

  /** Ring the cities that would break away, and tie them to their capital. @param {Split[]} splits */
  splits(splits) {
    for (const { capital, rebels } of splits) {
      const [x, y] = this.camera.middleOf(capital),
        reach = this.camera.scale * 40;
      for (const at of rebels.map((place) => this.camera.middleOf(place))) {
        if (Math.abs(at[0] - x) < reach)
          this.#shape(
            () => [[x, y], at].forEach(([a, b]) => this.pen.lineTo(a, b)),
            null,
            "#fff9",
            1,
            [2, 4],
          );
        this.#circle(at, this.radius + 4, "#b3261e", "#fff", 2, [4, 3]);
      }
    }
  }

  /** @type {(places: Place[], color: string, margin: number) => void} */
  frames(places, color, margin) {
    const half = margin
      ? Math.max(this.camera.scale / 2, this.radius) + margin
      : this.camera.scale / 2;
    const build = () =>
      places.forEach((place) => {
        const [x, y] = this.camera.middleOf(place);
        this.pen.roundRect(x - half, y - half, 2 * half, 2 * half, margin);
      });
    if (margin) this.#shape(build, null, INK, 5);
    this.#shape(build, margin ? null : "#ffffff40", color, margin ? 2.5 : 1);
  }
}
