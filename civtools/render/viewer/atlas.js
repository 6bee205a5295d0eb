/** A world's layers unpacked, and what there is to say of a tile. */

import { COLUMNS } from "viewer/camera.js";
import { dataOf, fromBase64 } from "viewer/dom.js";
/** @import {City, Civ, Place, World} from "./types.js" */

/** @type {{ocean: number, terrain: Record<number, string[]>, continents: string[], sites: string[]}} */
export const KEY = dataOf("map-key");
/** @type {Civ} */
const STRANGER = {
  slot: -1,
  name: "unknown civ",
  letter: "?",
  fill: "#783c8c",
  ink: "#fff",
  alive: false,
};

/** @type {(place: Place) => (piece: {x: number, y: number}) => boolean} */
export const standsOn =
  ([x, y]) =>
  (piece) =>
    piece.x === x && piece.y === y;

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
    this.marks = Object.entries(ground?.marks ?? {}).map(([name, tiles]) => ({
      name,
      tiles: new Set(tiles),
    }));
  }

  /** @param {number} slot */
  civ(slot) {
    return this.world.civs[slot] ?? STRANGER;
  }

  /** A ruin keeps the civ that had it, though another may hold that slot now. @param {City} city */
  ownerOf(city) {
    return city.lastOwner ?? this.civ(city.owner);
  }

  /** @param {number} index */
  isLand(index) {
    return (this.terrain[index] ?? KEY.ocean) !== KEY.ocean;
  }

  /** @param {number} index */
  terrainName(index) {
    return (
      KEY.terrain[this.terrain[index]]?.[0] ?? (this.world.ground ? "Unknown terrain" : "No map")
    );
  }

  /** @param {Place} place */
  describe(place) {
    const index = place[1] * COLUMNS + place[0],
      here = standsOn(place);
    const towns = [...this.world.cities, ...this.world.ruins]
      .filter(here)
      .map((city) =>
        [
          `${city.name}, ${city.capital ? "capital" : "city"} of the ${this.ownerOf(city).name}`,
          city.size && `size ${city.size}`,
          city.disorder && "in disorder",
          city.fate,
        ]
          .filter(Boolean)
          .join(", "),
      );
    const works = this.marks.filter((mark) => mark.tiles.has(index)).map((mark) => mark.name);
    const numbers = this.isLand(index) ? [`continent ${this.continent[index]}`] : [];
    const units = this.world.units.filter(here);
    const army = units.length
      ? [`${this.civ(units[0].civ).name}: ${units.map((unit) => unit.name).join(", ")}`]
      : [];
    return `${place}: ${[...towns, [this.terrainName(index), ...works, ...numbers].join(", "), ...army].join(". ")}`;
  }
}
