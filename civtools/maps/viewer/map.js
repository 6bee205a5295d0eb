/** The interactive map, with its layer menu and its status line. */

import { Atlas } from "viewer/atlas.js";
import { Camera, WHOLE_WORLD, ZOOM_STEP } from "viewer/camera.js";
import { all, byId, inputById, contextOf } from "viewer/dom.js";
import { attachSearch } from "viewer/finder.js";
import { handleKeys, handlePointers, handleWheel } from "viewer/gestures.js";
import { drawGround } from "viewer/ground.js";
import { showLegend, toggleSymbols } from "viewer/legend.js";
import { Minimap } from "viewer/minimap.js";
import { Pieces } from "viewer/pieces.js";
/** @import {Find} from "./finder.js" */
/** @import {Place, Split, World} from "./types.js" */

/**
 * Handlers for clicks and drags. If a tool does not `grab` a tile, dragging pans the map.
 * @typedef {object} Tool
 * @property {(tile: Place) => void} [pick]
 * @property {(tile: Place, event: PointerEvent) => boolean} [grab]
 * @property {(tile: Place) => void} [hover]
 * @property {(tile: Place) => void} [drag]
 * @property {() => void} [release]
 * @property {() => void} [abandon] Forget a `grab` that turned out to be neither click nor drag.
 * @property {() => void} [cancel]
 */

/** In pixels per tile. */
const READABLE_SCALE = 30;
const SMALLEST_LEGIBLE_SCALE = 7;
/** In pixels. On a wider canvas, the whole world is legible. */
const WIDE_CANVAS = 700;
/** With more highlighted tiles than this, shade them, because frames would hide the map. */
const MAX_FRAMES = 40;
const OVERLAYS = ".frame > .zoom, #minimap, .frame .notice";
const HINT = "Drag to pan. Pinch, or hold Ctrl and scroll, to zoom. Point at a tile for details.";

/** A page's map, which uses the elements of `map.html`. */
export class WorldMap {
  canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
  camera = new Camera();
  /** The complete world. @type {World | null} */
  world = null;
  /** The part that is not hidden by fog. @type {Atlas | null} */
  atlas = null;
  /** The tile that the readout describes. @type {Place | null} */
  cursor = null;
  /** The highlighted tiles. @type {Place[]} */
  highlighted = [];
  /** The tiles that a tool is about to act on. @type {Place[]} */
  aimed = [];
  /** @type {Split[]} */
  splits = [];
  /** @type {Tool} */
  tool = {};
  /** @type {(find: Find) => void} */
  onfind = () => {};
  /** @type {() => void} */
  onescape = () => {};
  /** Return whether the click that is in progress must not use the tool. */
  ignoresClick = () => false;

  #layerSelect = inputById("layer");
  #explorerSelect = inputById("explorer");
  /** A cache of the drawn ground, and the inputs that it was drawn from. */
  #groundCanvas = document.createElement("canvas");
  #groundInputs = "";
  #isRedrawPending = false;
  #minimap = new Minimap(this);

  constructor() {
    handlePointers(this);
    handleWheel(this);
    handleKeys(this);
    attachSearch(this);
    new ResizeObserver(() => this.#fitCamera()).observe(this.canvas);
    this.#layerSelect.addEventListener("change", () => this.#refresh());
    this.#explorerSelect.addEventListener("change", () => this.#refresh());
    byId("show-symbols").onclick = () => this.world && toggleSymbols(this.world);
    byId("zoom-in").onclick = () => this.zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.zoom(1 / ZOOM_STEP);
    byId("whole").onclick = () => this.zoom(WHOLE_WORLD);
  }

  /** Show a world without moving the camera. @param {World} world */
  show(world) {
    this.world = world;
    const explorer = this.#explorerSelect.value || String(world.human);
    const nations = world.civs.filter((civ) => civ.alive && civ.slot !== 0);
    const options = nations.map((civ) => {
      const slot = String(civ.slot);
      return new Option(civ.name, slot, false, slot === explorer);
    });
    this.#explorerSelect.replaceChildren(...options);
    this.#refresh();
  }

  /**
   * Set the initial view to include some tiles.
   * @param {Place[]} places
   * @param {boolean} preferWholeWorld Whether to zoom out fully if the canvas is wide enough.
   */
  start(places, preferWholeWorld = false) {
    this.#fitCamera();
    this.cursor = null;
    if (places.length) this.camera.frame(places, READABLE_SCALE);
    const isWide = this.camera.width > WIDE_CANVAS;
    if (!places.length || (preferWholeWorld && isWide)) this.camera.zoom(WHOLE_WORLD);
    this.#refresh();
  }

  /** The name of the layer that is shown. */
  get layer() {
    return this.#layerSelect.value;
  }

  set layer(name) {
    this.#layerSelect.value = name;
    this.#refresh();
  }

  /** Return the view as a PNG data URL, without highlights. */
  picture() {
    const { atlas, camera, highlighted, aimed } = this;
    Object.assign(this, { highlighted: [], aimed: [] });
    if (atlas && camera.scale) this.#draw(atlas);
    Object.assign(this, { highlighted, aimed });
    this.redraw();
    return this.canvas.toDataURL();
  }

  /** Whether the map has keyboard focus. */
  get hasKeyboardFocus() {
    return this.canvas.matches(":focus-visible");
  }

  /** Zoom around the keyboard's cursor, or else around the middle. @param {number} factor */
  zoom(factor) {
    const { camera, cursor } = this;
    if (cursor && camera.shows(cursor) && this.hasKeyboardFocus) {
      camera.zoom(factor, ...camera.middleOf(cursor));
    } else {
      camera.zoom(factor);
    }
    this.redraw();
  }

  /** Move the cursor to a tile, and describe it. @param {Place} tile */
  point(tile) {
    this.cursor = tile;
    this.tool.hover?.(tile);
    this.#showReadout();
  }

  /** Move the cursor to a tile, and bring it into view. @param {Place} tile */
  pointAndFollow(tile) {
    const [x, y] = tile;
    if (!this.camera.shows(tile)) this.camera.aim(x + 0.5, y + 0.5, this.camera.scale);
    this.point(tile);
    this.redraw();
  }

  /** Apply the tool to a tile, as a click does. @param {Place} tile */
  pick(tile) {
    this.point(tile);
    this.tool.pick?.(tile);
  }

  /**
   * Highlight some tiles, and bring them into view if they are not.
   * @param {Place[]} places
   * @param {boolean} recenter Whether to center on them even if they are already visible.
   */
  highlight(places, recenter = false) {
    this.highlighted = places;
    this.bringIntoView(places, recenter);
  }

  /**
   * @param {Place[]} places
   * @param {boolean} recenter
   */
  bringIntoView(places, recenter = false) {
    const { camera } = this;
    if (places.length) {
      // The canvas may just have been resized.
      this.#fitCamera();
      if (recenter || camera.scale < SMALLEST_LEGIBLE_SCALE || !this.#areInClearView(places)) {
        this.#frameClearly(places);
      }
      this.cursor = places[0];
      this.#showReadout();
    }
    this.redraw();
  }

  /** Return whether tiles are visible, and not under a control. @param {Place[]} places */
  #areInClearView(places) {
    const { camera } = this;
    const origin = this.canvas.getBoundingClientRect();
    const covers = all(OVERLAYS).map((each) => each.getBoundingClientRect());
    const reach = camera.scale / 2;
    return places.every((place) => {
      const [left, top] = camera.middleOf(place);
      const [x, y] = [origin.left + left, origin.top + top];
      const isCovered = covers.some((box) => {
        const isAcross = x > box.left - reach && x < box.right + reach;
        return isAcross && y > box.top - reach && y < box.bottom + reach;
      });
      return camera.shows(place) && !isCovered;
    });
  }

  /** Center on tiles, so that no control covers them, or at least the first. @param {Place[]} places */
  #frameClearly(places) {
    const { camera } = this;
    camera.frame(places, Math.max(camera.scale, READABLE_SCALE));
    if (places.length === 1 || places.length > MAX_FRAMES) return;
    for (let tries = 0; tries < 3 && !this.#areInClearView(places); tries++) camera.zoom(0.85);
    const [[x, y]] = places;
    if (!this.#areInClearView([[x, y]])) camera.aim(x + 0.5, y + 0.5, camera.scale);
  }

  /** Shade the tiles that a tool is about to act on. @param {Place[]} places */
  aim(places) {
    this.aimed = places;
    this.redraw();
  }

  /** Show only what a civ has seen. @param {string} slot */
  showFogOf(slot) {
    this.#explorerSelect.value = slot;
    this.layer = "explored";
  }

  /** Cancel what the tool is doing, and clear the highlights. */
  escape() {
    this.tool.cancel?.();
    this.highlight([]);
    this.onescape();
  }

  /** Mark the cities that would break away in a civil war. @param {Split[]} splits */
  showSplits(splits) {
    if (!splits.length && !this.splits.length) return;
    this.splits = splits;
    this.#refresh();
  }

  /** Schedule one redraw for the next animation frame. */
  redraw() {
    if (this.#isRedrawPending) return;
    this.#isRedrawPending = true;
    requestAnimationFrame(() => {
      this.#isRedrawPending = false;
      if (this.atlas && this.camera.scale) this.#draw(this.atlas);
    });
  }

  #fitCamera() {
    const { camera, canvas } = this;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    camera.width = canvas.clientWidth;
    camera.height = canvas.clientHeight;
    camera.aim(camera.x, camera.y, camera.scale);
    this.redraw();
  }

  #showReadout() {
    const { atlas, cursor } = this;
    byId("readout").textContent = atlas && cursor ? atlas.describe(cursor, this.layer) : HINT;
  }

  #refresh() {
    if (!this.world) return;
    const hasFog = this.layer === "explored";
    this.atlas = new Atlas(this.world, hasFog ? Number(this.#explorerSelect.value) : null);
    showLegend(this.atlas, this.layer, this.splits);
    this.#explorerSelect.hidden = !hasFog;
    this.#showReadout();
    this.redraw();
  }

  /** @param {Atlas} atlas */
  #draw(atlas) {
    const { camera, canvas } = this;
    const width = Math.round(camera.width * devicePixelRatio);
    const height = Math.round(camera.height * devicePixelRatio);
    resize(canvas, width, height);
    resize(this.#groundCanvas, width, height);
    this.#updateGround(atlas);

    const ctx = contextOf(canvas);
    ctx.resetTransform();
    ctx.clearRect(0, 0, width, height);
    ctx.drawImage(this.#groundCanvas, 0, 0);
    ctx.scale(width / camera.width, height / camera.height);
    this.#drawPieces(new Pieces(ctx, camera, atlas));
    this.#minimap.draw(atlas);

    // Tests read these, because they cannot inspect the picture.
    canvas.dataset.camera = `${camera.x} ${camera.y} ${camera.scale}`;
    canvas.dataset.label = this.highlighted.length === 1 ? atlas.nameOf(this.highlighted[0]) : "";
    canvas.dataset.highlighted = this.highlighted.join(" ");
  }

  /** Redraw the ground only if its inputs have changed. @param {Atlas} atlas */
  #updateGround(atlas) {
    const { camera, layer } = this;
    const { width, height } = this.#groundCanvas;
    const { ground, lands, explored } = atlas.world;
    const inputs = [camera, width, height, layer, atlas.viewer, ground, lands];
    if (layer === "explored") inputs.push(explored);
    const inputsText = JSON.stringify(inputs);
    if (inputsText === this.#groundInputs) return;
    this.#groundInputs = inputsText;
    drawGround(contextOf(this.#groundCanvas), atlas, camera, layer);
  }

  /** @param {Pieces} pieces */
  #drawPieces(pieces) {
    pieces.drawSplits(this.splits);
    pieces.drawUnits();
    if (isArea(this.highlighted)) pieces.shadeTiles(this.highlighted);
    else pieces.frameTiles(this.highlighted);
    pieces.drawCities({ highlighted: this.highlighted });
    if (this.highlighted.length === 1) pieces.drawLabel(this.highlighted[0]);
    pieces.shadeTiles(this.aimed);
    if (this.cursor && this.hasKeyboardFocus) pieces.drawCursor(this.cursor);
  }
}

/** Return whether frames around some tiles would hide the map. @param {Place[]} places */
function isArea(places) {
  if (places.length > MAX_FRAMES) return true;
  const tiles = new Set(places.map(String));
  const touching = places.filter(
    ([x, y]) => tiles.has(`${x + 1},${y}`) || tiles.has(`${x},${y + 1}`),
  );
  return 2 * touching.length >= places.length;
}

/**
 * Resize a canvas only if necessary, because setting its size also clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function resize(canvas, width, height) {
  if (canvas.width === width && canvas.height === height) return;
  canvas.width = width;
  canvas.height = height;
}
