/** Mouse, touch, wheel and keyboard input for the map. */

import { clamp, ROWS, WHOLE_WORLD, wrap, ZOOM_STEP } from "viewer/camera.js";
/** @import {WorldMap} from "./map.js" */
/** @import {Place, Point} from "./types.js" */

// In pixels.
const MAX_CLICK_DISTANCE = 5;
const WHEEL_LINE = 30;
const MAX_WHEEL_STEP = 30;
/** The wheel zooms by a factor of e over this distance. */
const WHEEL_ZOOM_DISTANCE = 120;

const SHIFT_STEP = 5;
/** @type {Record<string, [dx: number, dy: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: WHOLE_WORLD };

/** Handle hovering, clicking, dragging and pinching. @param {WorldMap} map */
export function handlePointers(map) {
  const { canvas, camera } = map;
  /** The position of each pressed pointer, by id. @type {Map<number, Point>} */
  const pressed = new Map();
  let travelled = 0;
  let isUsingTool = false;

  canvas.addEventListener("pointerdown", (event) => {
    const point = pointOf(event, canvas);
    const tile = camera.tileAt(...point);
    pressed.set(event.pointerId, point);
    // A synthetic event has no pointer to capture.
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    if (isUsingTool) map.tool.cancel?.();
    isUsingTool = false;
    if (pressed.size > 1 || event.button !== 0) {
      // A second finger or another button only moves the map, and never counts as a click.
      travelled = Infinity;
      return;
    }
    travelled = 0;
    if (tile && map.tool.grab) isUsingTool = map.tool.grab(tile, event);
  });

  canvas.addEventListener("pointermove", (event) => {
    const point = pointOf(event, canvas);
    const tile = camera.tileAt(...point);
    if (!pressed.has(event.pointerId)) {
      if (tile) map.point(tile);
      return;
    }
    const before = pinchOf(pressed);
    pressed.set(event.pointerId, point);
    const now = pinchOf(pressed);
    travelled += Math.hypot(now.x - before.x, now.y - before.y);
    if (isUsingTool) {
      map.tool.drag?.(camera.nearestTile(...point));
      return;
    }
    camera.pan(now.x - before.x, now.y - before.y);
    camera.zoom(now.spread / before.spread, now.x, now.y);
    map.redraw();
  });

  canvas.addEventListener("pointerup", (event) => {
    if (!pressed.has(event.pointerId)) return;
    pressed.delete(event.pointerId);
    const tile = camera.tileAt(...pointOf(event, canvas));
    const isClick = travelled <= MAX_CLICK_DISTANCE;
    if (isClick && map.ignoresClick()) map.tool.abandon?.();
    else if (isClick && tile) map.pick(tile);
    if (!isClick && isUsingTool) map.tool.release?.();
    isUsingTool = false;
  });

  canvas.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    if (isUsingTool) map.tool.cancel?.();
    isUsingTool = false;
  });

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** Handle the wheel, which zooms and pans sideways. @param {WorldMap} map */
export function handleWheel(map) {
  const { canvas, camera } = map;

  /** @param {WheelEvent} event */
  function onWheel(event) {
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY) && !event.ctrlKey;
    // A trackpad pinch sets ctrlKey. Without it, the wheel scrolls the page if it can.
    const isPlain = !isSideways && !event.ctrlKey && !event.metaKey;
    const canPageScroll = document.documentElement.scrollHeight > innerHeight;
    if (isPlain && canPageScroll) return;
    event.preventDefault();
    const pixelsPerUnit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    if (isSideways) {
      camera.pan(-event.deltaX * pixelsPerUnit, 0);
    } else {
      const pixels = clamp(event.deltaY * pixelsPerUnit, -MAX_WHEEL_STEP, MAX_WHEEL_STEP);
      camera.zoom(Math.exp(-pixels / WHEEL_ZOOM_DISTANCE), ...pointOf(event, canvas));
    }
    map.redraw();
  }

  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** Handle the keys that move the cursor, select its tile, and zoom. @param {WorldMap} map */
export function handleKeys(map) {
  const { canvas, camera } = map;

  /** @returns {Place} */
  function cursorOrMiddle() {
    if (map.cursor) return map.cursor;
    return camera.tileAt(camera.width / 2, camera.height / 2) ?? [0, 0];
  }

  canvas.addEventListener("focus", () => {
    if (map.hasKeyboardFocus) map.pointAndFollow(cursorOrMiddle());
  });

  canvas.addEventListener("blur", () => map.redraw());

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = cursorOrMiddle();
    if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key];
      const tiles = event.shiftKey ? SHIFT_STEP : 1;
      map.pointAndFollow([wrap(x + dx * tiles), clamp(y + dy * tiles, 0, ROWS - 1)]);
    } else if (event.key in ZOOM_KEYS) {
      map.zoom(ZOOM_KEYS[event.key]);
    } else if (event.key === "Enter" || event.key === " ") {
      map.pick([x, y]);
    } else {
      return;
    }
    event.preventDefault();
  });

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") map.escape();
  });
}

/**
 * Return an event's position on the canvas.
 * @param {MouseEvent} event
 * @param {HTMLCanvasElement} canvas
 * @returns {Point}
 */
function pointOf(event, canvas) {
  const box = canvas.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/**
 * Return the midpoint of the first two pointers, and the distance between them.
 * @param {Map<number, Point>} pressed
 */
function pinchOf(pressed) {
  const [first, second] = pressed.values();
  const [firstX, firstY] = first;
  const [secondX, secondY] = second ?? first;
  const distance = Math.hypot(firstX - secondX, firstY - secondY);
  return {
    x: (firstX + secondX) / 2,
    y: (firstY + secondY) / 2,
    // The zoom divides by the spread, so a single pointer must not have a spread of 0.
    spread: distance === 0 ? 1 : distance,
  };
}
