/** What clicks and drags on the map do: look, move, paint, found a city, add a unit. */

import { standsOn } from "viewer/atlas.js";
import { COLUMNS, ROWS, wrap } from "viewer/camera.js";
import { all, inputById } from "viewer/dom.js";
import { dismiss, notify } from "page/notices.js";
/** @import {Address, Step} from "./types.js" */
/** @import {Tool, WorldMap} from "viewer/map.js" */
/** @import {Place} from "viewer/types.js" */

/** @typedef {{go: (address: Address) => void, edit: (step: Step, then?: Address) => Promise<void>}} Hands */

/** The tiles on the way from one to another, so that a quick stroke leaves no gaps. @type {(from: Place, to: Place) => Place[]} */
function line([x, y], to) {
  const dx = wrap(to[0] - x + COLUMNS / 2) - COLUMNS / 2,
    dy = to[1] - y,
    count = Math.max(Math.abs(dx), Math.abs(dy), 1);
  return Array.from({ length: count + 1 }, (_, step) => [
    wrap(x + Math.round((dx * step) / count)),
    y + Math.round((dy * step) / count),
  ]);
}

export class Tools {
  name = "look";
  /** While the map shows another moment than the game's own, it cannot be edited. */
  isLocked = false;

  /** @param {WorldMap} map @param {Hands} hands */
  constructor(map, hands) {
    this.map = map;
    this.hands = hands;
    for (const button of all("[data-tool]"))
      button.onclick = () => this.choose(button.dataset.tool ?? "");
    map.onescape = () => this.choose("look");
    this.choose("look");
  }

  /** @param {string} name */
  choose(name) {
    const value = (/** @type {string} */ id) => inputById(id).value;
    /** @type {Record<string, () => Tool>} */
    const tools = {
      look: () => ({ ...this.#dragging(false), pick: (tile) => this.#look(tile) }),
      move: () => ({ ...this.#dragging(true), pick: (tile) => this.#lift(tile) }),
      paint: () => this.#brush(),
      city: () => ({
        pick: (tile) => this.hands.edit(["found-city", value("tool-civ"), String(tile)]),
      }),
      unit: () => ({
        pick: (tile) =>
          this.hands.edit(["add-unit", value("tool-civ"), value("tool-type"), String(tile)]),
      }),
    };
    this.name = this.isLocked ? "look" : name;
    this.map.tool = this.isLocked ? {} : tools[name]();
    this.#aim([]);
    dismiss("tool");
    this.map.canvas.style.cursor = this.name === "look" ? "" : "crosshair";
    for (const button of all("[data-tool]"))
      Object.assign(button, {
        ariaPressed: String(button.dataset.tool === this.name),
        disabled: this.isLocked,
      });
    for (const option of all("[data-for]"))
      option.hidden = !option.dataset.for?.includes(this.name);
  }

  /** @param {boolean} isLocked */
  lock(isLocked) {
    if (isLocked === this.isLocked) return;
    this.isLocked = isLocked;
    this.choose("look");
  }

  /** Ask for the tile that a step lacks. @type {(step: Step, then?: Address) => void} */
  askForTile(step, then) {
    notify("tool", "Pick a tile on the map.", {
      actions: { Cancel: () => this.choose(this.name) },
    });
    this.map.tool = {
      pick: (tile) => {
        this.choose(this.name);
        this.hands.edit(
          step.map((word) => word ?? String(tile)),
          then,
        );
      },
    };
    this.map.canvas.style.cursor = "crosshair";
    this.map.canvas.focus();
  }

  /** @param {Place[]} tiles */
  #aim(tiles) {
    this.map.aimed = tiles;
    this.map.redraw();
  }

  /** @param {Place} tile */
  #piecesOn(tile) {
    const world = this.map.atlas?.world;
    return { city: world?.cities.find(standsOn(tile)), unit: world?.units.find(standsOn(tile)) };
  }

  /** @param {Place} tile */
  #look(tile) {
    const { city, unit } = this.#piecesOn(tile);
    this.hands.go(
      city
        ? { name: "city", slot: city.slot }
        : unit
          ? { name: "unit", civ: unit.civ, slot: unit.slot }
          : { name: "tile", at: String(tile) },
    );
  }

  /** @type {(tile: Place) => Step | undefined} */
  #moveFrom(tile) {
    const { city, unit } = this.#piecesOn(tile);
    return city ? ["move-city", city.slot, null] : unit && ["move-unit", unit.civ, unit.slot, null];
  }

  /** @param {Place} tile */
  #lift(tile) {
    const step = this.#moveFrom(tile);
    if (step) this.askForTile(step);
    this.#aim(step ? [tile] : []);
  }

  /** Without the Move tool, only a mouse drags, and only units: anything else is meant to pan. @type {(anything: boolean) => Tool} */
  #dragging(anything) {
    /** @type {Step | undefined} */
    let step;
    return {
      grab: (tile, event) => {
        step = this.#moveFrom(tile);
        return Boolean(
          step && (anything || (step[0] === "move-unit" && event.pointerType === "mouse")),
        );
      },
      drag: (tile) => this.#aim([tile]),
      cancel: () => this.#aim([]),
      release: () => {
        const [tile] = this.map.aimed;
        this.#aim([]);
        if (step && tile) this.hands.edit(step.map((word) => word ?? String(tile)));
      },
    };
  }

  /** @returns {Tool} */
  #brush() {
    /** @type {Map<string, Place>} */
    let stroke = new Map();
    /** @type {Place | null} */
    let last = null;
    const drag = (/** @type {Place} */ tile) => {
      const reach = Number(inputById("brush-size").value);
      for (const [x, y] of line(last ?? tile, tile)) {
        for (let row = Math.max(y - reach, 0); row <= Math.min(y + reach, ROWS - 1); row++) {
          for (let column = x - reach; column <= x + reach; column++)
            stroke.set(`${wrap(column)},${row}`, [wrap(column), row]);
        }
      }
      last = tile;
      this.#aim([...stroke.values()]);
    };
    const cancel = () => {
      [stroke, last] = [new Map(), null];
      this.#aim([]);
    };
    const release = () => {
      const edits = [...stroke.keys()].flatMap((place) =>
        inputById("brush")
          .value.split(" ")
          .map((edit) => `tiles.${place}.${edit}`),
      );
      cancel();
      if (edits.length) this.hands.edit(["paint", ...edits]);
    };
    return {
      drag,
      release,
      cancel,
      grab: (tile) => (drag(tile), true),
      pick: (tile) => (drag(tile), release()),
    };
  }
}
