/** The Paint tool: its swatches, its shapes, and the edits that they make. */

import { COLUMNS } from "viewer/camera.js";
import { all, byId, inputById, make } from "viewer/dom.js";
import { colorIcon, markIcon, terrainIcon } from "viewer/icons.js";
import { COLORS, KEY } from "viewer/key.js";
import { between, line, widened } from "page/areas.js";
import { Span, Stroke } from "page/strokes.js";
/** @import {Step} from "./protocol.js" */
/** @import {Tool, WorldMap} from "viewer/map.js" */
/** @import {Place} from "viewer/types.js" */

const MARKS = ["road", "railroad", "irrigation", "mine", "fortress", "pollution", "hut"];
const FIRST_SWATCH = "Grassland";

/** @typedef {{name: string, icon: HTMLElement, terrain?: number}} Swatch */

/** @returns {Swatch[]} */
function swatches() {
  const terrains = Object.entries(KEY.terrainNames).map(([id, name]) => {
    return { name, icon: terrainIcon(Number(id)), terrain: Number(id) };
  });
  const marks = MARKS.map((mark) => {
    return { name: mark[0].toUpperCase() + mark.slice(1), icon: markIcon(mark) };
  });
  const explored = colorIcon(COLORS.unexplored);
  explored.textContent = "◐";
  return [...terrains, ...marks, { name: "Explored", icon: explored }];
}

export class Palette {
  #swatches = swatches();
  #chosen = this.#swatches.find(({ name }) => name === FIRST_SWATCH) ?? this.#swatches[0];
  #shape = "brush";
  /** The shape to restore after the eyedropper. */
  #lastShape = "brush";

  /**
   * @param {WorldMap} map
   * @param {(step: Step) => void} edit
   * @param {() => void} onchange Called when `tool` would return a different tool.
   */
  constructor(map, edit, onchange) {
    this.map = map;
    this.edit = edit;
    this.onchange = onchange;
    for (const swatch of this.#swatches) {
      const properties = { className: "swatch", ariaLabel: swatch.name, title: swatch.name };
      const onclick = () => this.#choose(swatch);
      byId("swatches").append(make("button", { ...properties, onclick }, swatch.icon));
    }
    for (const button of all("[data-shape]")) {
      button.onclick = () => {
        if (this.#shape !== "eyedropper") this.#lastShape = this.#shape;
        this.#shape = button.dataset.shape ?? "";
        onchange();
      };
    }
  }

  /** The names of the options that apply to the chosen swatch. */
  get options() {
    const { name, terrain } = this.#chosen;
    if (terrain !== undefined) return [];
    if (name === "Explored") return ["mark", "explored"];
    return ["Road", "Railroad"].includes(name) ? ["mark", "route"] : ["mark"];
  }

  /** Show the chosen swatch and shape, and return the tool. @returns {Tool} */
  tool() {
    byId("brush-name").textContent = this.#chosen.name;
    for (const button of all(".swatch")) {
      button.ariaPressed = String(button.ariaLabel === this.#chosen.name);
    }
    for (const button of all("[data-shape]")) {
      button.ariaPressed = String(button.dataset.shape === this.#shape);
    }
    switch (this.#shape) {
      case "line":
        return this.#painting(Span, (ends) => this.#pathThrough(ends));
      case "rectangle":
        return this.#painting(Span, (ends) => {
          const [west, east] = this.map.camera.westFirst(ends);
          return between(west, east);
        });
      case "fill":
        return { pick: (tile) => this.#paint("fill", [tile]) };
      case "eyedropper":
        return { pick: (tile) => this.#takeTerrainOf(tile) };
      default:
        return this.#painting(Stroke, (tiles) => this.#pathThrough(tiles));
    }
  }

  /**
   * @param {typeof Span | typeof Stroke} Gesture
   * @param {(marked: Place[]) => Place[]} tilesOf
   */
  #painting(Gesture, tilesOf) {
    return new Gesture(
      (marked) => this.map.aim([...(marked.length ? tilesOf(marked) : []), ...this.#hints()]),
      (marked) => this.#paint("brush", tilesOf(marked)),
    );
  }

  /** Return the tiles that can have a hut, if that is the brush. @returns {Place[]} */
  #hints() {
    const sites = this.#chosen.name === "Hut" ? this.map.world?.ground?.hut_sites : [];
    return (sites ?? []).map((index) => [index % COLUMNS, Math.floor(index / COLUMNS)]);
  }

  /** Return the tiles that the brush covers on its way through some. @param {Place[]} points */
  #pathThrough(points) {
    const tiles = points.flatMap((point, index) => {
      const [west, east] = this.map.camera.westFirst([points[index - 1] ?? point, point]);
      return line(west, east);
    });
    return widened(tiles, Number(inputById("brush-size").value));
  }

  /**
   * @param {"brush" | "fill"} verb
   * @param {Place[]} tiles
   */
  #paint(verb, tiles) {
    const { name, terrain } = this.#chosen;
    const field = name === "Explored" ? `explored.${inputById("tool-civ").value}` : name;
    let setting = `${field.toLowerCase()}=${!inputById("erase").checked}`;
    if (terrain !== undefined) setting = `terrain=${name}`;
    this.edit([verb, setting, Number(inputById("at-sea").checked), ...tiles.map(String)]);
  }

  /** @param {Place} tile */
  #takeTerrainOf([x, y]) {
    const terrain = this.map.atlas?.terrain[y * COLUMNS + x];
    this.#choose(this.#swatches.find((swatch) => swatch.terrain === terrain) ?? this.#chosen);
  }

  /** @param {Swatch} swatch */
  #choose(swatch) {
    this.#chosen = swatch;
    if (this.#shape === "eyedropper") this.#shape = this.#lastShape;
    // This brush's changes are visible only in the fog layer.
    if (swatch.name === "Explored") this.map.showFogOf(inputById("tool-civ").value);
    this.onchange();
  }
}
