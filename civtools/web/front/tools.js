/** What clicks and drags on the map do: look, select, move, paint, found a city, add a unit. */

import { standsOn } from "viewer/atlas.js";
import { all, byId, inputById } from "viewer/dom.js";
import { between, rectangle } from "page/areas.js";
import { Palette } from "page/brush.js";
import { moveSheet, uncoverMap } from "page/sheet.js";
import { Span } from "page/strokes.js";
import { dismiss, notify } from "page/notices.js";
/** @import {Address, Step} from "./protocol.js" */
/** @import {Tool, WorldMap} from "viewer/map.js" */
/** @import {Place, World} from "viewer/types.js" */

/**
 * The actions that a tool can trigger.
 * @typedef {object} Actions
 * @property {(address: Address) => void} go
 * @property {() => Address} address The panel that is shown.
 * @property {(step: Step, then?: Address | null) => void} edit
 */

const MILITIA = 1;
/** The panel of the city or the unit that an edit has created. @type {Address} */
const CREATED = { name: "created" };

/**
 * Fill a list, and keep its selection.
 * @param {string} id
 * @param {[value: number, name: string][]} options
 * @param {number} fallback
 */
function fillList(id, options, fallback) {
  const chosen = Number(inputById(id).value || fallback);
  const items = options.map(([value, name]) => {
    return new Option(name, String(value), false, value === chosen);
  });
  byId(id).replaceChildren(...items);
}

/**
 * Offer a game's civs and unit types in the tools that create cities and units.
 * @param {World} world
 * @param {boolean} isNewGame
 */
export function offerChoices(world, isNewGame) {
  if (isNewGame) byId("tool-civ").replaceChildren();
  /** @type {[number, string][]} */
  const civs = world.civs.filter((civ) => civ.alive).map((civ) => [civ.slot, civ.name]);
  fillList("tool-civ", civs, world.human);
  fillList("tool-type", [...world.unit_types.entries()], MILITIA);
}

/**
 * Return a step with a tile in place of its null argument.
 * @param {Step} step
 * @param {Place} tile
 */
function withTile(step, tile) {
  return step.map((argument) => argument ?? String(tile));
}

/** A packed defender becomes a new unit when it moves. @param {Step} step */
function panelAfterMove([verb]) {
  return verb === "place" ? CREATED : null;
}

function chosenBuildings() {
  return all("#new-buildings :checked").map((box) => box.getAttribute("value"));
}

/** @param {Place} tile @returns {Step} */
function foundCity(tile) {
  const civ = inputById("tool-civ").value;
  const size = Number(inputById("city-size").value);
  const tribesNextName = null;
  return ["found-city", civ, String(tile), size, tribesNextName, chosenBuildings().join(",")];
}

/** @param {Place} tile @returns {Step} */
function addUnits(tile) {
  const [civ, type] = [inputById("tool-civ").value, inputById("tool-type").value];
  const count = Number(inputById("unit-count").value);
  return ["add-unit", civ, type, String(tile), count, Number(inputById("new-veterans").checked)];
}

/** The bar of tools above the map. */
export class Tools {
  name = "look";
  /** The map cannot be edited while it shows anything but the current game. */
  isLocked = false;
  /** @type {Tool} */
  #panelsTool = {};

  /**
   * @param {WorldMap} map
   * @param {Actions} actions
   */
  constructor(map, actions) {
    this.map = map;
    this.actions = actions;
    this.palette = new Palette(map, actions.edit, () => this.choose(this.name));
    for (const button of all("[data-tool]")) {
      button.onclick = () => {
        this.choose(button.dataset.tool ?? "");
        moveSheet(this.name === "look" ? "half" : "closed");
      };
    }
    const buildings = byId("show-buildings");
    buildings.onclick = () => {
      buildings.ariaExpanded = String(buildings.ariaExpanded !== "true");
      this.choose(this.name);
    };
    byId("new-buildings").onchange = () => {
      const count = chosenBuildings().length;
      buildings.textContent = `With ${count || "no"} building${count === 1 ? "" : "s"}`;
    };
    byId("tool-civ").onchange = () => {
      if (map.layer === "explored") map.showFogOf(inputById("tool-civ").value);
    };
    map.onescape = () => this.choose("look");
    this.choose("look");
  }

  /** @param {string} name */
  choose(name) {
    this.name = this.isLocked ? "look" : name;
    this.map.tool = this.isLocked ? this.#panelsTool : this.#toolNamed(name);
    this.map.aim([]);
    dismiss("tool");
    const isPointing = this.name !== "look" || (this.isLocked && this.#panelsTool.pick);
    this.map.canvas.style.cursor = isPointing ? "crosshair" : "";
    for (const button of all("[data-tool]")) {
      button.ariaPressed = String(button.dataset.tool === this.name);
      button.toggleAttribute("disabled", this.isLocked);
    }
    const wanted = [this.name];
    if (this.name === "paint") wanted.push(...this.palette.options);
    if (this.name === "city" && byId("show-buildings").ariaExpanded === "true") {
      wanted.push("buildings");
    }
    for (const option of all("[data-for]")) {
      option.hidden = !option.dataset.for?.split(" ").some((each) => wanted.includes(each));
    }
  }

  /**
   * @param {string} name
   * @returns {Tool}
   */
  #toolNamed(name) {
    const { edit } = this.actions;
    switch (name) {
      case "paint":
        return this.palette.tool();
      case "select":
        return this.#selecting();
      case "city":
        return { pick: (tile) => edit(foundCity(tile), CREATED) };
      case "unit":
        return { pick: (tile) => edit(addUnits(tile), CREATED) };
      case "move":
        return { ...this.#dragging(true), pick: (tile) => this.#lift(tile) };
      default:
        return { ...this.#dragging(false), pick: (tile) => this.#look(tile) };
    }
  }

  #selecting() {
    const { map } = this;
    return new Span(
      (ends) => {
        const [west, east] = map.camera.westFirst(ends);
        map.aim(ends.length ? between(west, east) : []);
      },
      (ends) => {
        const [first, last] = map.camera.westFirst(ends).map(String);
        this.actions.go({ name: "region", first, last });
      },
    );
  }

  /**
   * Disable the tools while the map shows another world, or enable them again.
   * @param {boolean} isLocked
   * @param {Tool} panelsTool What a click does meanwhile.
   */
  lock(isLocked, panelsTool) {
    if (!isLocked && !this.isLocked) return;
    this.isLocked = isLocked;
    this.#panelsTool = panelsTool;
    this.choose("look");
  }

  /**
   * Ask for the tile that a step lacks, and then apply the edit.
   * @param {Step} step
   * @param {Address | null} then
   * @param {[width: number, height: number]} footprint The size of what goes there.
   */
  askForTile(step, then, footprint = [1, 1]) {
    // The tool lasts exactly as long as its notice.
    const onclose = () => this.choose(this.name);
    notify("tool", "Pick a tile on the map.", { actions: { Cancel: () => {} }, onclose });
    this.map.tool = {
      hover: (tile) => this.map.aim(rectangle(tile, ...footprint)),
      pick: (tile) => {
        dismiss("tool");
        this.actions.edit(withTile(step, tile), then);
      },
    };
    uncoverMap();
    this.map.canvas.style.cursor = "crosshair";
    this.map.canvas.focus();
  }

  /** @param {Place} tile */
  #piecesOn(tile) {
    const world = this.map.atlas?.world;
    const units = world?.units.filter(standsOn(tile)) ?? [];
    // The one with badges is the one that is drawn.
    return { city: world?.cities.find(standsOn(tile)), unit: units.find((unit) => unit.badges) };
  }

  /** Return the unit whose panel is shown, if it is on a tile. @param {Place} tile */
  #chosenUnitOn(tile) {
    const address = this.actions.address();
    if (address.name !== "unit") return undefined;
    const units = this.map.atlas?.world.units.filter(standsOn(tile));
    return units?.find((unit) => unit.civ === address.civ && unit.slot === address.slot);
  }

  /** Return the path of the packed defender whose panel is shown, if it is on a tile. @param {Place} tile */
  #chosenDefenderOn(tile) {
    const { name, city, index } = this.actions.address();
    const isHere = name === "defender" && this.#piecesOn(tile).city?.slot === city;
    return isHere ? `cities.${city}.garrison.${index}` : undefined;
  }

  /** @param {Place} tile */
  #look(tile) {
    const { city, unit } = this.#piecesOn(tile);
    if (city) this.actions.go({ name: "city", slot: city.slot });
    else if (unit) this.actions.go({ name: "unit", civ: unit.civ, slot: unit.slot });
    else this.actions.go({ name: "tile", at: String(tile) });
  }

  /**
   * Return the step that moves the city or unit on a tile, with a null destination.
   * @param {Place} tile
   * @returns {Step | null}
   */
  #moveFrom(tile) {
    const defender = this.#chosenDefenderOn(tile);
    if (defender) return ["place", defender, null];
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
    this.askForTile(step, panelAfterMove(step));
    this.map.aim([tile]);
  }

  /**
   * Return the part of a tool that drags cities and units.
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
        return dragsAnything || (verb !== "move-city" && event.pointerType === "mouse");
      },
      drag: (tile) => this.map.aim([tile]),
      cancel: () => this.map.aim([]),
      release: () => {
        const [goal] = this.map.aimed;
        this.map.aim([]);
        if (step && goal) this.actions.edit(withTile(step, goal), panelAfterMove(step));
      },
    };
  }
}
