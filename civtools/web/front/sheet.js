/** On a phone, the panel is a sheet below the map, which can be dragged up or away. */

import { clamp } from "viewer/camera.js";
import { byId } from "viewer/dom.js";

/** The share of the screen that the sheet has in each position. Its handle always stays. */
const HEIGHTS = { closed: 0, half: 0.5, full: 0.8 };
/** A shorter drag, in pixels, is a tap. */
const MAX_TAP_DISTANCE = 6;

/** @typedef {keyof typeof HEIGHTS} Position */

const handle = byId("sheet-handle");
const main = /** @type {HTMLElement} */ (handle.closest("main"));

/** @param {Position} position */
export function moveSheet(position) {
  main.dataset.sheet = position;
  main.style.setProperty("--sheet", `${100 * HEIGHTS[position]}%`);
  handle.ariaExpanded = String(position !== "closed");
}

/** Lower the sheet if it covers most of the map. */
export function uncoverMap() {
  if (main.dataset.sheet === "full") moveSheet("half");
}

/** Make the handle follow a drag, and open or close the sheet on a tap. */
export function setUpSheet() {
  /** @type {{y: number, height: number} | null} */
  let start = null;
  let wasDragged = false;
  let share = 0;

  handle.onpointerdown = (event) => {
    start = { y: event.clientY, height: handle.parentElement?.clientHeight ?? 0 };
    wasDragged = false;
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = ({ clientY }) => {
    if (!start || (!wasDragged && Math.abs(clientY - start.y) <= MAX_TAP_DISTANCE)) return;
    wasDragged = true;
    share = clamp((start.height + start.y - clientY) / main.clientHeight, 0, HEIGHTS.full);
    main.dataset.sheet = "moving";
    main.style.setProperty("--sheet", `${100 * share}%`);
  };
  handle.onlostpointercapture = () => {
    start = null;
    if (!wasDragged) return;
    const positions = /** @type {Position[]} */ (Object.keys(HEIGHTS));
    /** @param {Position} position */
    const distance = (position) => Math.abs(HEIGHTS[position] - share);
    moveSheet(positions.toSorted((one, other) => distance(one) - distance(other))[0]);
  };
  handle.onclick = ({ detail }) => {
    const isKey = detail === 0;
    if (isKey || !wasDragged) moveSheet(main.dataset.sheet === "closed" ? "half" : "closed");
  };
  moveSheet("half");
}
