/** Drawing the icons of `pictures/art.py` on a canvas. */

import { contextOf } from "viewer/dom.js";
import { ART, COLORS } from "viewer/key.js";
/** @import {Icon, Point, Shape} from "./types.js" */

/**
 * A cache of each icon at its two most recent sizes: the map's and the city screen's.
 * @type {Map<Icon, HTMLCanvasElement[]>}
 */
const sprites = new Map();

/**
 * Paint an icon into a square.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Icon} icon
 * @param {Point} middle
 * @param {number} size The side of the square.
 * @param {string} owner The color of the civ that owns the city or the unit.
 */
export function paintIcon(ctx, icon, [x, y], size, owner = COLORS.unknown) {
  /** @param {string} paint */
  const colorOf = (paint) => (paint === "owner" ? owner : paint);
  ctx.save();
  ctx.translate(x - size / 2, y - size / 2);
  ctx.scale(size / ART.grid, size / ART.grid);
  ctx.lineCap = "round";
  ctx.lineJoin = "round";
  for (const shape of icon) {
    trace(ctx, shape);
    if (shape.fill) {
      ctx.fillStyle = colorOf(shape.fill);
      ctx.fill();
    }
    if (shape.stroke) {
      ctx.strokeStyle = colorOf(shape.stroke);
      ctx.lineWidth = shape.width;
      ctx.stroke();
    }
  }
  ctx.restore();
}

/**
 * Return an icon as a small canvas, which is cached because thousands of tiles may show it.
 * @param {Icon} icon
 * @param {number} size In device pixels.
 */
export function spriteOf(icon, size) {
  const painted = sprites.get(icon) ?? [];
  const known = painted.find((each) => each.width === size);
  if (known) return known;
  const sprite = document.createElement("canvas");
  sprite.width = size;
  sprite.height = size;
  paintIcon(contextOf(sprite), icon, [size / 2, size / 2], size);
  sprites.set(icon, [sprite, ...painted.slice(0, 1)]);
  return sprite;
}

/**
 * Return the icon of a city or a unit with badges added.
 * @param {Icon} icon
 * @param {string[]} badges
 */
export function withBadges(icon, badges) {
  const under = badges.filter((name) => ART.badgesUnder.includes(name));
  const over = badges.filter((name) => !under.includes(name));
  /** @param {string} name */
  const shapesOf = (name) => ART.badges[name];
  return [...under.flatMap(shapesOf), ...icon, ...over.flatMap(shapesOf)];
}

/**
 * Set the current path to a shape.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Shape} shape
 */
function trace(ctx, shape) {
  ctx.beginPath();
  switch (shape.kind) {
    case "polygon":
      for (const [x, y] of shape.points) ctx.lineTo(x, y);
      ctx.closePath();
      break;
    case "line":
      for (const [x, y] of shape.points) ctx.lineTo(x, y);
      break;
    case "ellipse":
      ctx.ellipse(...shape.center, ...shape.radii, 0, 0, 2 * Math.PI);
      break;
  }
}
