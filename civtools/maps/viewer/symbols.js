/** The key to all of the map's symbols, which a button lays over the map. */

import { byId, make } from "viewer/dom.js";
import { iconElement, markIcon, terrainIcon, unitIcon } from "viewer/icons.js";
import { ART, COLORS, KEY } from "viewer/key.js";
import { withBadges } from "viewer/painter.js";
/** @import {World} from "./types.js" */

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
