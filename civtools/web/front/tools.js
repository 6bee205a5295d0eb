/** What clicks and drags on the map do: look, move, paint, found a city, add a unit. */

import { standsOn } from "viewer/atlas.js";
import { all, byId, inputById } from "viewer/dom.js";
import { Brush } from "page/brush.js";
import { dismiss, notify } from "page/notices.js";
/** @import {Address, Step} from "./protocol.js" */
/** @import {Tool, WorldMap} from "viewer/map.js" */
/** @import {Place, World} from "viewer/types.js" */

/**
 * What a tool can set off.
 * @typedef {object} Actions
 * @property {(address: Address) => void} go
 * @property {() => Address} address The panel that is shown.
 * @property {(step: Step, then?: Address | null) => void} edit
 */

const MILITIA = 1;

/**
 * Fill a list, and keep what was chosen in it.
 * @param {string} id
 * @param {[value: number, name: string][]} options
 * @param {number} usual
 */
function fillList(id, options, usual) {
  const chosen = Number(inputById(id).value || usual);
  const items = options.map(([value, name]) => {
    return new Option(name, String(value), false, value === chosen);
  });
  byId(id).replaceChildren(...items);
}

/**
 * Offer a game's civs and types of unit, for the tools that make cities and units.
 * @param {World} world
 * @param {string[]} unitTypes
 * @param {boolean} isNewGame
 */
export function offerChoices(world, unitTypes, isNewGame) {
  if (isNewGame) byId("tool-civ").replaceChildren();
  /** @type {[number, string][]} */
  const civs = world.civs.filter((civ) => civ.alive).map((civ) => [civ.slot, civ.name]);
  fillList("tool-civ", civs, world.human);
  fillList("tool-type", [...unitTypes.entries()], MILITIA);
}

/**
 * Put a tile in place of a step's empty argument.
 * @param {Step} step
 * @param {Place} tile
 */
function withTile(step, tile) {
  return step.map((argument) => argument ?? String(tile));
}

/** The bar of tools above the map. */
export class Tools {
  name = "look";
  /** While the map shows another moment than the game's own, it cannot be edited. */
  isLocked = false;

  /**
   * @param {WorldMap} map
   * @param {Actions} actions
   */
  constructor(map, actions) {
    this.map = map;
    this.actions = actions;
    for (const button of all("[data-tool]")) {
      button.onclick = () => this.choose(button.dataset.tool ?? "");
    }
    map.onescape = () => this.choose("look");
    this.choose("look");
  }

  /** @param {string} name */
  choose(name) {
    if (this.isLocked) {
      this.name = "look";
      this.map.tool = {};
    } else {
      this.name = name;
      this.map.tool = this.#toolNamed(name);
    }
    this.#aim([]);
    dismiss("tool");
    this.map.canvas.style.cursor = this.name === "look" ? "" : "crosshair";
    for (const button of all("[data-tool]")) {
      button.ariaPressed = String(button.dataset.tool === this.name);
      button.toggleAttribute("disabled", this.isLocked);
    }
    for (const option of all("[data-for]")) {
      option.hidden = !option.dataset.for?.includes(this.name);
    }
  }

  /**
   * @param {string} name
   * @returns {Tool}
   */
  #toolNamed(name) {
    const { edit } = this.actions;
    const civ = () => inputById("tool-civ").value;
    const type = () => inputById("tool-type").value;
    switch (name) {
      case "paint":
        return new Brush((tiles) => this.#aim(tiles), edit);
      case "city":
        return { pick: (tile) => edit(["found-city", civ(), String(tile)]) };
      case "unit":
        return { pick: (tile) => edit(["add-unit", civ(), type(), String(tile)]) };
      case "move":
        return { ...this.#dragging(true), pick: (tile) => this.#lift(tile) };
      default:
        return { ...this.#dragging(false), pick: (tile) => this.#look(tile) };
    }
  }

  /** @param {boolean} isLocked */
  lock(isLocked) {
    if (isLocked === this.isLocked) return;
    this.isLocked = isLocked;
    this.choose("look");
  }

  /**
   * Ask for the tile that a step lacks, and then make the edit.
   * @param {Step} step
   * @param {Address | null} then
   */
  askForTile(step, then) {
    const backToTool = () => this.choose(this.name);
    notify("tool", "Pick a tile on the map.", { actions: { Cancel: backToTool } });
    this.map.tool = {
      pick: (tile) => {
        backToTool();
        this.actions.edit(withTile(step, tile), then);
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

  /** Find the unit whose panel is shown, if it stands on a tile. @param {Place} tile */
  #chosenUnitOn(tile) {
    const address = this.actions.address();
    if (address.name !== "unit") return undefined;
    const units = this.map.atlas?.world.units.filter(standsOn(tile));
    return units?.find((unit) => unit.civ === address.civ && unit.slot === address.slot);
  }

  /** @param {Place} tile */
  #look(tile) {
    const { city, unit } = this.#piecesOn(tile);
    if (city) this.actions.go({ name: "city", slot: city.slot });
    else if (unit) this.actions.go({ name: "unit", civ: unit.civ, slot: unit.slot });
    else this.actions.go({ name: "tile", at: String(tile) });
  }

  /**
   * Give the step that moves what stands on a tile, with its goal left empty.
   * @param {Place} tile
   * @returns {Step | null}
   */
  #moveFrom(tile) {
    const chosen = this.#chosenUnitOn(tile);
    if (chosen) return ["move-unit", chosen.civ, chosen.slot, null];
    const { city, unit } = this.#piecesOn(tile);
    if (city) return ["move-city", city.slot, null];
    if (unit) return ["move-unit", unit.civ, unit.slot, null];
    return null;
  }

  /** @param {Place} tile */
  #lift(tile) {
    const step = this.#moveFrom(tile);
    if (!step) return;
    this.askForTile(step, null);
    this.#aim([tile]);
  }

  /**
   * Make the part of a tool that drags cities and units.
   * @param {boolean} dragsAnything Otherwise only a mouse drags, and only units. The rest pans.
   * @returns {Tool}
   */
  #dragging(dragsAnything) {
    /** @type {Step | null} */
    let step = null;
    return {
      grab: (tile, event) => {
        step = this.#moveFrom(tile);
        if (!step) return false;
        const [verb] = step;
        return dragsAnything || (verb === "move-unit" && event.pointerType === "mouse");
      },
      drag: (tile) => this.#aim([tile]),
      cancel: () => this.#aim([]),
      release: () => {
        const [goal] = this.map.aimed;
        this.#aim([]);
        if (step && goal) this.actions.edit(withTile(step, goal));
      },
    };
  }
}
