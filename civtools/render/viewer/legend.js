/** The legend under the map. It lists only what the map shows. */

import { badge, byId, make } from "viewer/dom.js";
/** @import {Civ, Split, World} from "./types.js" */

/** The sign for each thing that can become of a city. @type {Record<string, string>} */
export const FATE_SIGNS = {
  founded: "+",
  "changed hands": "⇄",
  grown: "▲",
  shrunk: "▼",
  lost: "✕",
};

/** Fill the legend for a world. @param {World} world @param {Split[]} splits */
export function showLegend(world, splits) {
  const civs = civsOnMap(world).map((civ) => make("span", {}, badge(civ), ` ${civ.name}`));
  const signs = signsOnMap(world, splits).map((text) => make("span", {}, text));
  byId("legend").replaceChildren(...civs, ...signs);
}

/** List the owners of cities, units and ruins. @param {World} world */
function civsOnMap({ civs, cities, ruins, units }) {
  const slots = new Set([...cities.map((city) => city.owner), ...units.map((unit) => unit.civ)]);
  const owners = civs.filter((civ) => slots.has(civ.slot));
  for (const ruin of ruins) {
    if (ruin.lastOwner) owners.push(ruin.lastOwner);
  }
  // A ruin's owner and its successor share a slot, but not a letter.
  /** @type {Map<string, Civ>} */
  const distinct = new Map();
  for (const civ of owners) distinct.set(`${civ.letter}${civ.slot}`, civ);
  return [...distinct.values()];
}

/** @param {World} world @param {Split[]} splits */
function signsOnMap(world, splits) {
  const cities = [...world.cities, ...world.ruins];
  const signs = ["■ capital", "● city"];
  if (world.units.length) signs.push("▽ units");
  if (cities.some((city) => city.disorder && !city.fate)) signs.push("! riots next turn");
  for (const [fate, sign] of Object.entries(FATE_SIGNS)) {
    if (cities.some((city) => city.fate === fate)) signs.push(`${sign} ${fate}`);
  }
  if (world.units.some((unit) => unit.changed)) signs.push("◌ units changed");
  if (splits.length) signs.push("◌ would break away");
  return signs;
}
