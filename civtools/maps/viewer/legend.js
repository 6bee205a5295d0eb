/** The legend under the map, which lists only what is visible, and the key to all symbols. */

import { badge, byId, make } from "viewer/dom.js";
import { colorIcon, iconElement, markIcon, terrainIcon, unitIcon } from "viewer/icons.js";
import { ART, COLORS, KEY } from "viewer/key.js";
import { withBadges } from "viewer/painter.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Civ, Split, World} from "./types.js" */

/** The symbol for each way in which a city can change. @type {Record<string, string>} */
export const FATE_SIGNS = {
  founded: "+",
  "changed hands": "⇄",
  grown: "▲",
  shrunk: "▼",
  lost: "✕",
};

/**
 * Fill the legend for a world and a layer.
 * @param {Atlas} atlas
 * @param {string} layer
 * @param {Split[]} splits
 */
export function showLegend(atlas, layer, splits) {
  const { world } = atlas;
  const civs = civsOnMap(world).map((civ) => entry(badge(civ), civ.name));
  const signs = signsOnMap(world, splits).map((text) => make("span", {}, text));
  byId("legend").replaceChildren(...keyOf(layer, atlas), ...civs, ...signs);
}

/**
 * @param {HTMLElement} sample
 * @param {string} text
 */
function entry(sample, text) {
  return make("span", {}, sample, ` ${text}`);
}

/**
 * Return the entries that explain a layer's colors.
 * @param {string} layer
 * @param {Atlas} atlas
 */
function keyOf(layer, atlas) {
  switch (layer) {
    case "terrain":
      return Object.entries(KEY.terrainNames).map(([id, name]) => {
        return entry(terrainIcon(Number(id)), name);
      });
    case "continents": {
      const numbers = new Set(atlas.continent.filter((_, index) => atlas.isLand(index)));
      const sorted = [...numbers].sort((number, other) => number - other);
      return scale("Continent:", sorted, COLORS.continents);
    }
    case "sites": {
      const scores = [...COLORS.sites.keys()].slice(KEY.lowestSiteScore);
      return scale("City site score, from worst to best:", scores, COLORS.sites);
    }
    case "explored":
      return [entry(colorIcon(COLORS.unexplored), "Not explored")];
    default:
      return [make("span", {}, "Territory:")];
  }
}

/**
 * @param {string} title
 * @param {number[]} numbers
 * @param {string[]} colors
 */
function scale(title, numbers, colors) {
  const entries = numbers.map((each) => entry(colorIcon(colors[each % colors.length]), `${each}`));
  return [make("span", {}, title), ...entries];
}

/** Return the owners of cities, units and ruins. @param {World} world */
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
  const signs = [];
  if (cities.some((city) => city.disorder && !city.fate)) signs.push("! disorder next turn");
  for (const [fate, sign] of Object.entries(FATE_SIGNS)) {
    if (cities.some((city) => city.fate === fate)) signs.push(`${sign} ${fate}`);
  }
  if (world.units.some((unit) => unit.changed)) signs.push("◌ units changed");
  if (splits.some((split) => split.rebels.length)) signs.push("◌ joins the rebels");
  return signs;
}

/** @typedef {[icon: HTMLElement, name: string]} Entry */

/**
 * @param {string} title
 * @param {Entry[]} entries
 */
function section(title, entries) {
  const items = entries.map(([icon, name]) => {
    return make("span", {}, icon, name[0].toUpperCase() + name.slice(1));
  });
  return [make("b", {}, title), make("div", {}, ...items)];
}

/** @returns {Entry[]} */
function resources() {
  // Forest and Tundra both have Game.
  const terrains = new Map(Object.entries(KEY.resourceNames).map(([id, name]) => [name, id]));
  terrains.delete("");
  return [...terrains].map(([name, id]) => {
    const terrain = Number(id);
    const icon = iconElement(name, ART.resources[terrain], { ground: COLORS.terrain[terrain] });
    return [icon, name];
  });
}

/** @returns {Entry[]} */
function badges() {
  return Object.keys(ART.badges).map((name) => {
    const piece = ART.cityBadges.includes(name) ? ART.city : ART.plainUnit;
    return [iconElement(name, withBadges(piece, [name])), name];
  });
}

/** Show or hide the key to all symbols, which covers the map. @param {World} world */
export function toggleSymbols(world) {
  const sheet = byId("symbols");
  sheet.hidden = !sheet.hidden;
  byId("show-symbols").ariaExpanded = String(!sheet.hidden);
  const terrains = Object.entries(KEY.terrainNames);
  const marks = ["road", "railroad", ...Object.keys(ART.marks)];
  sheet.replaceChildren(
    ...section(
      "Terrain",
      terrains.map(([id, name]) => [terrainIcon(Number(id)), name]),
    ),
    ...section(
      "Tile features",
      marks.map((name) => [markIcon(name), name]),
    ),
    ...section("Resources", resources()),
    ...section("Cities and units", badges()),
    ...section(
      "Units",
      world.unit_types.map((name, type) => [unitIcon(type), name]),
    ),
  );
}
