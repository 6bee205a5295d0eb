/** A world's decoded layers, and the description of a tile. */

import { COLUMNS } from "viewer/camera.js";
import { fromBase64 } from "viewer/dom.js";
import { COLORS, KEY } from "viewer/key.js";
/** @import {City, Civ, Place, Unit, World} from "./types.js" */

/** A placeholder for an owner that does not exist, in a damaged save. @type {Civ} */
const UNKNOWN_CIV = {
  slot: -1,
  name: "unknown civ",
  letter: "?",
  fill: COLORS.unknown,
  ink: "#fff",
  alive: false,
};

/**
 * Return a predicate for whether a city or a unit is on a tile.
 * @param {Place} place
 * @returns {(piece: {x: number, y: number}) => boolean}
 */
export function standsOn([x, y]) {
  return (piece) => piece.x === x && piece.y === y;
}

/**
 * Return the tile of a city or a unit.
 * @param {{x: number, y: number}} piece
 * @returns {Place}
 */
export function placeOf({ x, y }) {
  return [x, y];
}

/** A world, indexed for lookups. A tile's `index` counts row by row. */
export class Atlas {
  /**
   * @param {World} world
   * @param {number | null} viewer The slot of a civ, to hide what it has not seen.
   */
  constructor(world, viewer = null) {
    const { ground } = world;
    /** @type {World} */
    this.world = world;
    this.viewer = viewer;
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
    if (viewer !== null) this.world = this.#worldSeenBy(viewer);
  }

  /** @param {number} viewer @returns {World} */
  #worldSeenBy(viewer) {
    const { cities, ruins, units } = this.world;
    /** @param {{x: number, y: number}} piece */
    const isInSight = ({ x, y }) => !this.isHidden(y * COLUMNS + x);
    /** @param {Unit} unit */
    const isSeen = (unit) => unit.civ === viewer || unit.seen_by & (1 << viewer);
    const seen = { cities: cities.filter(isInSight), ruins: ruins.filter(isInSight) };
    return { ...this.world, ...seen, units: units.filter(isInSight).filter(isSeen) };
  }

  /** Return a tile's base color. @param {number} index */
  colorAt(index) {
    if (this.isHidden(index)) return COLORS.unexplored;
    return COLORS.terrain[this.terrain[index]] ?? COLORS.fadedLand;
  }

  /** Return the civ in a slot. @param {number} slot */
  civ(slot) {
    return this.world.civs[slot] ?? UNKNOWN_CIV;
  }

  /** Return the owner of a city, or the last owner of a ruin. @param {City} city */
  ownerOf(city) {
    return city.lastOwner ?? this.civ(city.owner);
  }

  /** Return whether a tile is land. Without a MAP, no tile is. @param {number} index */
  isLand(index) {
    const terrain = this.terrain[index];
    return terrain !== undefined && terrain !== KEY.ocean;
  }

  /** Return whether the viewing civ has not explored a tile. @param {number} index */
  isHidden(index) {
    return this.viewer !== null && !(this.explored[index] & (1 << this.viewer));
  }

  /**
   * Return a line that describes a tile's contents, and its value in a layer.
   * @param {Place} place
   * @param {string} layer
   */
  describe(place, layer) {
    const [x, y] = place;
    const index = y * COLUMNS + x;
    if (this.viewer !== null && this.isHidden(index)) {
      return `${x},${y}: Not explored by the ${this.civ(this.viewer).name}`;
    }
    const { cities, ruins, units } = this.world;
    const citiesHere = [...cities, ...ruins].filter(standsOn(place));
    const unitsHere = units.filter(standsOn(place));
    const sentences = citiesHere.map((city) => this.#describeCity(city));
    sentences.push([...this.#describeGround(index), ...this.#valueOf(layer, index)].join(", "));
    if (unitsHere.length) {
      const owner = this.civ(unitsHere[0].civ);
      const names = unitsHere.map((unit) => unit.name);
      sentences.push(`${owner.name}: ${names.join(", ")}`);
    }
    return `${x},${y}: ${sentences.join(". ")}`;
  }

  /** Return a short name for a tile: its city, or else its unit or terrain. @param {Place} place */
  nameOf(place) {
    const { cities, ruins, units, ground } = this.world;
    const city = [...cities, ...ruins].find(standsOn(place));
    if (city) return city.name;
    const index = place[1] * COLUMNS + place[0];
    const isKnown = ground && (this.viewer === null || !this.isHidden(index));
    const terrain = isKnown ? KEY.terrainNames[this.terrain[index]] : undefined;
    return `${units.find(standsOn(place))?.name ?? terrain ?? "Tile"} ${place}`;
  }

  /** @param {City} city */
  #describeCity(city) {
    const rank = city.capital ? "capital" : "city";
    const facts = [city.name, `${rank} of the ${this.ownerOf(city).name}`];
    if (city.size) facts.push(`size ${city.size}`);
    if (city.disorder) facts.push("disorder next turn");
    if (city.fate) facts.push(city.fate);
    facts.push(...city.badges.filter((badge) => badge !== "capital"));
    return facts.join(", ");
  }

  /** @param {number} index */
  #describeGround(index) {
    if (!this.world.ground) return ["No map"];
    const terrain = this.terrain[index];
    const facts = [KEY.terrainNames[terrain] ?? "Unknown terrain"];
    for (const [name, indexes] of Object.entries(this.marks)) {
      if (indexes.has(index)) facts.push(name === "resource" ? KEY.resourceNames[terrain] : name);
    }
    return facts;
  }

  /**
   * @param {string} layer
   * @param {number} index
   */
  #valueOf(layer, index) {
    const owner = this.world.civs[this.lands[index]];
    if (layer === "owners" && owner) return [`land of the ${owner.name}`];
    if (!this.isLand(index)) return [];
    if (layer === "continents") return [`continent ${this.continent[index]}`];
    if (layer !== "sites") return [];
    return [this.sites[index] ? `site score ${this.sites[index]}` : "not a city site"];
  }
}
