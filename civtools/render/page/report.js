"use strict";
const TILE = 24, COLUMNS = 80, ROWS = 50, WIDTH = COLUMNS * TILE, HEIGHT = ROWS * TILE;
/** @typedef { { x: number, y: number } } Point */
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const all = (/** @type {string} */ query) => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(query));
const map = /** @type {SVGSVGElement} */ (document.querySelector("svg#map"));
const readout = byId("readout");
const tileTexts = JSON.parse(byId("tiles").textContent ?? "");
const left = Number(map.dataset.left);
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
let shown = tileTexts.length - 1;
let camera = { x: WIDTH / 2, y: HEIGHT / 2, span: WIDTH };

const aspect = () => map.clientWidth / map.clientHeight || WIDTH / HEIGHT;
const wholeSpan = () => Math.max(WIDTH, HEIGHT * aspect());

/** @type {(x: number, y: number, span: number) => void} */
function aim(x, y, span) {
  span = clamp(span, 8 * TILE, wholeSpan());
  const tall = span / aspect();
  /** @type {(value: number, view: number, world: number) => number} */
  const within = (value, view, world) => view >= world ? world / 2 : clamp(value, view / 2, world - view / 2);
  camera = { x: within(x, span, WIDTH), y: within(y, tall, HEIGHT), span };
  map.setAttribute("viewBox", [camera.x - span / 2, camera.y - tall / 2, span, tall].join(" "));
}

/** @type {(factor: number, around?: Point) => void} */
function zoom(factor, around = camera) {
  factor = clamp(camera.span * factor, 8 * TILE, wholeSpan()) / camera.span;
  aim(around.x + (camera.x - around.x) * factor, around.y + (camera.y - around.y) * factor, camera.span * factor);
}

/** @type {(event: MouseEvent) => Point} */
const pointOf = event => new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
/** @type {(places?: string) => number[][]} */
const tilesOf = (places = "") => places.split(" ").filter(Boolean).map(place => place.split(",").map(Number))
  .filter(([x, y]) => x < COLUMNS && y < ROWS);
/** @type {(tile: number[]) => number[]} */
const cornerOf = ([x, y]) => [(x - left + COLUMNS) % COLUMNS * TILE, y * TILE];

/** @type {(tile: number[]) => void} */
function describe([x, y]) {
  readout.textContent = `${x},${y}: ${tileTexts[shown][y * COLUMNS + x]}`;
}

/** @type {(point: Point) => void} */
function describePoint(point) {
  const column = Math.floor(point.x / TILE), row = Math.floor(point.y / TILE);
  if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS) describe([(column + left) % COLUMNS, row]);
}

/** @type {(corners: number[][], atLeast: number) => void} */
function frame(corners, atLeast) {
  const [xs, ys] = [0, 1].map(axis => corners.map(corner => corner[axis] + TILE / 2));
  const [west, east, north, south] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const span = Math.max(east - west + 8 * TILE, (south - north + 6 * TILE) * aspect(), atLeast);
  aim((west + east) / 2, (north + south) / 2, span);
}

/** @type {(button: HTMLElement) => void} */
function light(button) {
  const tiles = tilesOf(button.dataset.places);
  for (const other of all("[data-places][aria-pressed=true]")) other.ariaPressed = "false";
  button.ariaPressed = "true";
  // Many tiles get tight frames, or they would run together.
  const margin = tiles.length > 40 ? 0 : 5;
  byId("lit").replaceChildren(...tiles.map(cornerOf).map(([x, y]) => {
    const box = document.createElementNS(map.namespaceURI, "rect");
    const attributes = { x: x - margin, y: y - margin, width: TILE + 2 * margin, height: TILE + 2 * margin, rx: margin };
    for (const [name, value] of Object.entries(attributes)) box.setAttribute(name, String(value));
    return box;
  }));
  if (!tiles.length) return;
  frame(tiles.map(cornerOf), Math.min(camera.span, map.clientWidth * 1.2));
  describe(tiles[0]);
  map.scrollIntoView({ block: "nearest" });
}

/** @type {(index: number) => void} */
function show(index) {
  shown = index;
  for (const part of all("[data-view]")) part.toggleAttribute("hidden", Number(part.dataset.view) !== index);
  for (const button of all("[data-show]")) button.ariaPressed = String(Number(button.dataset.show) === index);
}

document.addEventListener("click", event => {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button) return;
  if ("places" in button.dataset) light(button);
  else if ("show" in button.dataset) show(Number(button.dataset.show));
  else zoom({ "zoom-in": 1 / 1.5, "zoom-out": 1.5, whole: Infinity }[button.id] ?? 1);
});

const fingers = new Map();
const spread = () => {
  const [a, b] = [...fingers.values()];
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
};
map.addEventListener("pointerdown", event => {
  fingers.set(event.pointerId, event);
  map.setPointerCapture(event.pointerId);
  describePoint(pointOf(event));
});
map.addEventListener("pointermove", event => {
  const last = fingers.get(event.pointerId);
  if (!last) return describePoint(pointOf(event));
  const before = fingers.size === 2 && spread();
  fingers.set(event.pointerId, event);
  if (before) return zoom(before / spread());
  const from = pointOf(last), to = pointOf(event);
  aim(camera.x + from.x - to.x, camera.y + from.y - to.y, camera.span);
});
for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) map.addEventListener(name, event => fingers.delete(event.pointerId));
map.addEventListener("wheel", event => {
  event.preventDefault();
  zoom(event.deltaY > 0 ? 1.2 : 1 / 1.2, pointOf(event));
}, { passive: false });
map.addEventListener("keydown", event => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const factor = { "+": 1 / 1.5, "=": 1 / 1.5, "-": 1.5, "0": Infinity }[event.key];
  if (event.ctrlKey || event.metaKey || !(step || factor)) return;
  event.preventDefault();
  if (step) aim(camera.x + step[0] * camera.span / 12, camera.y + step[1] * camera.span / 12, camera.span);
  else zoom(factor ?? 1);
  describePoint(camera);
});
addEventListener("resize", () => zoom(1));

const subject = tilesOf(map.dataset.focus);
if (subject.length) frame(subject.map(cornerOf), 30 * TILE);
else zoom(Infinity);
