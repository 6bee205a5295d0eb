/** A world's layers unpacked, and what there is to say of a tile. */

import { COLUMNS } from "viewer/camera.js";
import { fromBase64 } from "viewer/dom.js";
import { COLORS, KEY } from "viewer/key.js";
/** @import {City, Civ, Place, World} from "./types.js" */

/** Stands for an owner that a damaged save names, but does not have. @type {Civ} */
const UNKNOWN_CIV = {
  slot: -1,
  name: "unknown civ",
  letter: "?",
  fill: COLORS.unknown,
  ink: "#fff",
  alive: false,
};

/**
 * Make a test of whether a city or a unit stands on a tile.
 * @param {Place} place
 * @returns {(piece: {x: number, y: number}) => boolean}
 */
export function standsOn([x, y]) {
  return (piece) => piece.x === x && piece.y === y;
}

/**
 * Give the tile of a city or a unit.
 * @param {{x: number, y: number}} piece
 * @returns {Place}
 */
export function placeOf({ x, y }) {
  return [x, y];
}

/** A world, ready for looking things up. A tile's `index` counts row by row. */
export class Atlas {
  /** @param {World} world */
  constructor(world) {
    const { ground } = world;
    this.world = world;
    this.terrain = fromBase64(ground?.terrain ?? "");
    this.continent = fromBase64(ground?.continent ?? "");
    this.sites = fromBase64(ground?.site_score ?? "");
    this.lands = fromBase64(world.lands);
    this.explored = fromBase64(world.explored);
    /** The indexes of the tiles with each mark. @type {Record<string, Set<number>>} */
    this.marks = {};
    for (const [name, indexes] of Object.entries(ground?.marks ?? {})) {
      this.marks[name] = new Set(indexes);
    }
  }

  /** Find the civ in a slot. @param {number} slot */
  civ(slot) {
    return this.world.civs[slot] ?? UNKNOWN_CIV;
  }

  /** Find the civ that has a city, or that had a ruin. @param {City} city */
  ownerOf(city) {
    return city.lastOwner ?? this.civ(city.owner);
  }

  /** Say whether a tile is land. Without a MAP, none is. @param {number} index */
  isLand(index) {
    const terrain = this.terrain[index];
    return terrain !== undefined && terrain !== KEY.ocean;
  }

  /** Say whether a civ has explored a tile. @param {number} index @param {number} slot */
  isExplored(index, slot) {
    return Boolean(this.explored[index] & (1 << slot));
  }

  /** Tell in one line what is on a tile. @param {Place} place */
  describe(place) {
    const [x, y] = place;
    const { cities, ruins, units } = this.world;
    const citiesHere = [...cities, ...ruins].filter(standsOn(place));
    const unitsHere = units.filter(standsOn(place));
    const sentences = citiesHere.map((city) => this.#describeCity(city));
    sentences.push(this.#describeGround(y * COLUMNS + x));
    if (unitsHere.length) {
      const owner = this.civ(unitsHere[0].civ);
      const names = unitsHere.map((unit) => unit.name);
      sentences.push(`${owner.name}: ${names.join(", ")}`);
    }
    return `${x},${y}: ${sentences.join(". ")}`;
  }

  /** @param {City} city */
  #describeCity(city) {
    const rank = city.capital ? "capital" : "city";
    const facts = [city.name, `${rank} of the ${this.ownerOf(city).name}`];
    if (city.size) facts.push(`size ${city.size}`);
    if (city.disorder) facts.push("riots next turn");
    if (city.fate) facts.push(city.fate);
    return facts.join(", ");
  }

  /** @param {number} index */
  #describeGround(index) {
    if (!this.world.ground) return "No map";
    const facts = [KEY.terrainNames[this.terrain[index]] ?? "Unknown terrain"];
    for (const [name, indexes] of Object.entries(this.marks)) {
      if (indexes.has(index)) facts.push(name);
    }
    if (this.isLand(index)) facts.push(`continent ${this.continent[index]}`);
    return facts.join(", ");
  }
}
