/** Adds the map's art to a panel: badges, icons, a city's tiles and the thumbnails of saves. */

import { Atlas } from "viewer/atlas.js";
import { Camera } from "viewer/camera.js";
import { badge, fromBase64, contextOf } from "viewer/dom.js";
import { drawGround } from "viewer/ground.js";
import { iconElement, markIcon, unitIcon } from "viewer/icons.js";
import { ART, COLORS } from "viewer/key.js";
import { paintSmallMap } from "viewer/minimap.js";
import { Pieces } from "viewer/pieces.js";
/** @import {World} from "viewer/types.js" */

const TILES_ACROSS = 5;
/** In CSS pixels. */
const TILE_SIZE = 64;

/**
 * Add the badge or the icons that an element's data attributes ask for.
 * @param {HTMLElement} element
 * @param {World | null} world
 */
export function addIcons(element, world) {
  const { civ, unit, icon, mark } = element.dataset;
  const owner = civ === undefined ? undefined : world?.civs[Number(civ)];
  if (unit !== undefined) {
    element.prepend(unitIcon(Number(unit), owner?.fill));
  } else if (owner) {
    element.prepend(badge(owner));
  } else if (mark) {
    element.append(markIcon(mark));
  } else if (icon) {
    element.append(iconElement(icon, ART.cityScreen[icon]));
  }
}

/**
 * Paint the thumbnail of a save, or the terrain around a city.
 * @param {HTMLCanvasElement} canvas
 * @param {World | null} world
 */
export function paintCanvas(canvas, world) {
  const { map, land } = canvas.dataset;
  if (map) paintThumbnail(canvas, JSON.parse(map));
  else if (land && world) paintLand(canvas, land.split(",").map(Number), new Atlas(world));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{terrain: string, cities: {x: number, y: number, owner: number}[]} | null} map
 */
function paintThumbnail(canvas, map) {
  const terrain = fromBase64(map?.terrain ?? "");
  paintSmallMap(canvas, (index) => COLORS.terrain[terrain[index]] ?? "#3a4150", map?.cities ?? []);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} center
 * @param {Atlas} atlas
 */
function paintLand(canvas, [x, y], atlas) {
  const side = TILES_ACROSS * TILE_SIZE;
  const camera = Object.assign(new Camera(), { x: x + 0.5, y: y + 0.5, scale: TILE_SIZE });
  camera.width = camera.height = side;
  canvas.width = canvas.height = Math.round(side * devicePixelRatio);
  const ctx = contextOf(canvas);
  drawGround(ctx, atlas, camera, "terrain");
  ctx.scale(devicePixelRatio, devicePixelRatio);
  const pieces = new Pieces(ctx, camera, atlas);
  pieces.cityRadius = TILE_SIZE * 0.24;
  pieces.drawCities({ withNames: false });
}
