/** Mouse, touch, wheel and keys on the map. */

import { clamp, ROWS, wrap } from "viewer/camera.js";
/** @import {WorldMap} from "./map.js" */

const CLICK_SLACK = 5,
  ZOOM_STEP = 1.5;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
export const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };

/** @param {WorldMap} map */
export function followPointers(map) {
  const { canvas, camera } = map;
  /** @type {Map<number, number[]>} */
  const fingers = new Map();
  let travelled = 0,
    isUsingTool = false;
  /** @type {(event: MouseEvent) => [number, number]} */
  const pointOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const grip = () => {
    const [a, b = a] = fingers.values();
    return {
      x: (a[0] + b[0]) / 2,
      y: (a[1] + b[1]) / 2,
      spread: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1,
    };
  };

  canvas.addEventListener("pointerdown", (event) => {
    const tile = camera.tileAt(...pointOf(event));
    fingers.set(event.pointerId, pointOf(event));
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    if (isUsingTool) map.tool.cancel?.();
    const isPlain = fingers.size === 1 && event.button === 0;
    travelled = isPlain ? 0 : Infinity;
    isUsingTool = Boolean(isPlain && tile && map.tool.grab?.(tile, event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const tile = camera.tileAt(...pointOf(event));
    if (!fingers.has(event.pointerId)) return tile && map.point(tile);
    const before = grip();
    fingers.set(event.pointerId, pointOf(event));
    const now = grip();
    travelled += Math.hypot(now.x - before.x, now.y - before.y);
    if (isUsingTool) return tile && map.tool.drag?.(tile);
    camera.pan(now.x - before.x, now.y - before.y);
    camera.zoom(now.spread / before.spread, now.x, now.y);
    map.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    const tile = camera.tileAt(...pointOf(event));
    if (!fingers.delete(event.pointerId)) return;
    if (isUsingTool && travelled > CLICK_SLACK) map.tool.release?.();
    else if (tile && travelled <= CLICK_SLACK) map.pick(tile);
    isUsingTool = false;
  });
  canvas.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    if (isUsingTool) map.tool.cancel?.();
    isUsingTool = false;
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY) && !event.ctrlKey;
      // A pinch on a trackpad comes with Ctrl. The plain wheel belongs to a page that can scroll.
      if (
        !isSideways &&
        !event.ctrlKey &&
        !event.metaKey &&
        document.documentElement.scrollHeight > innerHeight
      )
        return;
      event.preventDefault();
      const pixels = event.deltaMode ? 30 : 1;
      if (isSideways) camera.pan(-event.deltaX * pixels, 0);
      else camera.zoom(Math.exp(-clamp(event.deltaY * pixels, -30, 30) / 120), ...pointOf(event));
      map.redraw();
    },
    { passive: false },
  );
}

/** @param {WorldMap} map */
export function followKeys(map) {
  const { canvas, camera } = map;
  const cursor = () => map.cursor ?? camera.tileAt(camera.width / 2, camera.height / 2) ?? [0, 0];
  canvas.addEventListener(
    "focus",
    () => canvas.matches(":focus-visible") && map.point(cursor(), true),
  );
  canvas.addEventListener("blur", () => map.redraw());
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = cursor(),
      stride = event.shiftKey ? 5 : 1;
    if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key];
      map.point([wrap(x + dx * stride), clamp(y + dy * stride, 0, ROWS - 1)], true);
    } else if (event.key in ZOOMS) map.zoom(ZOOMS[event.key]);
    else if (event.key === "Enter" || event.key === " ") map.pick([x, y]);
    else return;
    event.preventDefault();
  });
  addEventListener("keydown", (event) => event.key === "Escape" && map.escape());
}
