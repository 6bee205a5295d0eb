/** The map's icons as elements, for the key, the tools and the panels. */

import { make, contextOf } from "viewer/dom.js";
import { ART, COLORS, KEY } from "viewer/key.js";
import { paintIcon } from "viewer/painter.js";
/** @import {Icon, Route} from "./types.js" */

/** In device pixels. This is large enough to be sharp at every size that the pages use. */
const SIZE = 72;
export const GRASS = COLORS.terrain[KEY.river];
/** The color of a sample city or unit, which has no owner. */
export const ANY_OWNER = COLORS.civs[COLORS.civs.length - 1];
const styles = document.head.appendChild(make("style"));
/** The CSS class that has each picture as its background. @type {Map<string, string>} */
const classes = new Map();

/**
 * Create an element that shows an icon. The icon is painted once per `name` and color.
 * @param {string} name
 * @param {Icon} icon
 * @param {{owner?: string, ground?: string}} colors
 */
export function iconElement(name, icon, { owner = ANY_OWNER, ground = "transparent" } = {}) {
  const key = `${name} ${owner} ${ground}`;
  if (!classes.has(key)) {
    const canvas = make("canvas", { width: SIZE, height: SIZE });
    paintIcon(contextOf(canvas), icon, [SIZE / 2, SIZE / 2], SIZE, owner);
    const className = `icon-${classes.size}`;
    const look = `background-color:${ground};background-image:url(${canvas.toDataURL()})`;
    styles.sheet?.insertRule(`.${className}{${look}}`);
    classes.set(key, className);
  }
  return make("i", { className: `icon ${classes.get(key)}`, ariaHidden: "true" });
}

/**
 * Return the icon of a river or a road that runs from west to east.
 * @param {Route} route
 * @returns {Icon}
 */
export function routeIcon({ color, width }) {
  const middle = ART.grid / 2;
  /** @type {[number, number][]} */
  const points = [
    [0, middle],
    [ART.grid, middle],
  ];
  return [{ kind: "line", points, fill: null, stroke: color, width }];
}

/** Create the swatch of a terrain. @param {number} terrain */
export function terrainIcon(terrain) {
  const icon = terrain === KEY.river ? routeIcon(ART.river) : (ART.terrain[terrain] ?? []);
  return iconElement(`terrain ${terrain}`, icon, { ground: COLORS.terrain[terrain] });
}

/** Create the swatch of an improvement, a hut or a shield. @param {string} name */
export function markIcon(name) {
  const icon = name === "road" || name === "railroad" ? routeIcon(ART[name]) : ART.marks[name];
  return iconElement(name, icon, { ground: GRASS });
}

/**
 * @param {number} type
 * @param {string} [owner]
 */
export function unitIcon(type, owner) {
  return iconElement(`unit ${type}`, ART.units[type] ?? ART.plainUnit, { owner });
}

/** Create a square of one color. @param {string} color */
export function colorIcon(color) {
  return iconElement("color", [], { ground: color });
}
