/** The map, with its layer switch, its readout and its legend. */

import { FATES } from "viewer/art.js";
import { Atlas } from "viewer/atlas.js";
import { Camera } from "viewer/camera.js";
import { badge, byId, inputById, make } from "viewer/dom.js";
import { offerFinder } from "viewer/finder.js";
import { followKeys, followPointers, ZOOMS } from "viewer/gestures.js";
import { drawGround } from "viewer/ground.js";
import { Pieces } from "viewer/pieces.js";
/** @import {Find} from "./finder.js" */
/** @import {Place, Split, World} from "./types.js" */

/**
 * What a click and a drag do. A tool that does not `grab` a tile leaves the drag to panning.
 * @typedef {{pick?: (tile: Place) => void, grab?: (tile: Place, event: PointerEvent) => boolean,
 *   drag?: (tile: Place) => void, release?: () => void, cancel?: () => void}} Tool
 */

const READABLE = 22,
  MANY = 40;
const HINT = "Drag to pan. Pinch, or hold Ctrl and scroll, to zoom. Point at a tile to read it.";

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

export class WorldMap {
  canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
  camera = new Camera();
  /** @type {Atlas | null} */ atlas = null;
  /** @type {Place | null} */ cursor = null;
  /** @type {Place[]} */ lit = [];
  /** The tiles that a tool is about to act on. @type {Place[]} */ aimed = [];
  /** @type {Split[]} */ splits = [];
  /** @type {Tool} */ tool = {};
  /** @type {(find: Find) => void} */ onfind = () => {};
  /** @type {() => void} */ onescape = () => {};
  #layer = inputById("layer");
  #explorer = inputById("explorer");
  #ground = document.createElement("canvas");
  #groundShows = "";
  #isDue = false;

  constructor() {
    followPointers(this);
    followKeys(this);
    offerFinder(this);
    new ResizeObserver(() => this.#fit()).observe(this.canvas);
    for (const select of [this.#layer, this.#explorer])
      select.addEventListener("change", () => this.#refresh());
    for (const [id, key] of [
      ["zoom-in", "+"],
      ["zoom-out", "-"],
      ["whole", "0"],
    ])
      byId(id).onclick = () => this.zoom(ZOOMS[key]);
  }

  #fit() {
    const { camera, canvas } = this;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    camera.aim(camera.x, camera.y, camera.scale);
    this.redraw();
  }

  /** @param {World} world */
  show(world) {
    this.atlas = new Atlas(world);
    const explorer = this.#explorer.value || String(world.human),
      living = world.civs.filter((civ) => civ.alive && civ.slot);
    this.#explorer.replaceChildren(
      ...living.map(
        (civ) => new Option(civ.name, String(civ.slot), false, String(civ.slot) === explorer),
      ),
    );
    this.#refresh();
  }

  /** Start with some tiles in view. Where the whole world is legible, it is shown around them. @param {Place[]} places */
  start(places, isWholeBest = false) {
    this.#fit();
    this.cursor = null;
    if (places.length) this.camera.frame(places, READABLE);
    if (!places.length || (isWholeBest && this.camera.width > 700)) this.camera.zoom(0);
    this.#refresh();
  }

  get layer() {
    return this.#layer.value;
  }

  set layer(name) {
    this.#layer.value = name;
    this.#refresh();
  }

  /** @param {number} factor */
  zoom(factor) {
    const around =
      this.cursor && this.camera.shows(this.cursor) && this.canvas.matches(":focus-visible")
        ? this.camera.middleOf(this.cursor)
        : [];
    this.camera.zoom(factor, ...around);
    this.redraw();
  }

  /** Move the cursor to a tile, and read it out. @param {Place} tile */
  point(tile, follow = false) {
    this.cursor = tile;
    if (follow && !this.camera.shows(tile))
      this.camera.aim(tile[0] + 0.5, tile[1] + 0.5, this.camera.scale);
    this.#read();
    if (follow) this.redraw();
  }

  /** @param {Place} tile */
  pick(tile) {
    this.point(tile);
    this.tool.pick?.(tile);
  }

  /** Frame some tiles, and bring them into view if they are not. @param {Place[]} places */
  light(places, comeCloser = false) {
    this.lit = places;
    if (places.some((place) => comeCloser || !this.camera.shows(place)))
      this.camera.frame(places, Math.max(this.camera.scale, READABLE));
    if (places.length) this.point(places[0]);
    this.redraw();
  }

  escape() {
    this.tool.cancel?.();
    this.light([]);
    this.onescape();
  }

  /** @param {Split[]} splits */
  showSplits(splits) {
    this.splits = splits;
    this.#refresh();
  }

  #read() {
    byId("readout").textContent =
      this.cursor && this.atlas ? this.atlas.describe(this.cursor) : HINT;
  }

  #refresh() {
    if (!this.atlas) return;
    const { civs, cities, ruins, units } = this.atlas.world,
      towns = [...cities, ...ruins];
    const slots = new Set([...cities.map((city) => city.owner), ...units.map((unit) => unit.civ)]);
    const owners = [
      ...civs.filter((civ) => slots.has(civ.slot)),
      ...ruins.flatMap((ruin) => ruin.lastOwner ?? []),
    ];
    const ownersByLetter = new Map(owners.map((civ) => [civ.letter + civ.slot, civ]));
    const signs = [
      "■ capital",
      "● city",
      units.length && "▽ units",
      towns.some((city) => city.disorder && !city.fate) && "! disorder",
      ...Object.entries(FATES).map(
        ([fate, sign]) => towns.some((city) => city.fate === fate) && `${sign} ${fate}`,
      ),
      units.some((unit) => unit.changed) && "◌ units changed",
      this.splits.length && "◌ would break away",
    ];
    byId("legend").replaceChildren(
      ...[...ownersByLetter.values()].map((civ) => make("span", {}, badge(civ), ` ${civ.name}`)),
      ...signs.flatMap((sign) => (sign ? make("span", {}, String(sign)) : [])),
    );
    this.#explorer.hidden = this.layer !== "explored";
    this.#read();
    this.redraw();
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.atlas && this.camera.scale) this.#draw(this.atlas);
    });
  }

  /** @param {Atlas} atlas */
  #draw(atlas) {
    const { camera, canvas, layer } = this,
      { ground, lands, explored } = atlas.world,
      pen = penOf(canvas);
    const size = {
      width: Math.round(camera.width * devicePixelRatio),
      height: Math.round(camera.height * devicePixelRatio),
    };
    const shows = JSON.stringify([
      camera,
      size,
      layer,
      this.#explorer.value,
      ground,
      lands,
      layer === "explored" && explored,
    ]);
    if (shows !== this.#groundShows) {
      this.#groundShows = shows;
      if (canvas.width !== size.width || canvas.height !== size.height)
        for (const each of [canvas, this.#ground]) Object.assign(each, size);
      drawGround(penOf(this.#ground), atlas, camera, layer, Number(this.#explorer.value));
    }
    pen.resetTransform();
    pen.clearRect(0, 0, size.width, size.height);
    pen.drawImage(this.#ground, 0, 0);
    pen.scale(size.width / camera.width, size.height / camera.height);
    const pieces = new Pieces(pen, camera, atlas);
    pieces.splits(this.splits);
    pieces.units();
    pieces.frames(this.lit, "#fff", this.lit.length > MANY ? 0 : 3);
    pieces.cities();
    pieces.frames(this.aimed, "#fff", 0);
    if (this.cursor && canvas.matches(":focus-visible")) pieces.frames([this.cursor], "#ffb347", 1);
    Object.assign(canvas.dataset, {
      camera: [camera.x, camera.y, camera.scale].join(" "),
      lit: this.lit.join(" "),
    });
  }
}
