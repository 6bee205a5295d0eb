/** Displays a view: its world on the map, its panel, and the state of the file. */

import { placeOf } from "viewer/atlas.js";
import { all, byId, inputById } from "viewer/dom.js";
import { recordInHistory, subjectOf, tabOf } from "page/addresses.js";
import { isDirty } from "page/drafts.js";
import { stopPlaying } from "page/inputs.js";
import { expireNotices, notify, placeNotices } from "page/notices.js";
import { showPanel } from "page/panel.js";
import { moveSheet } from "page/sheet.js";
import { offerChoices } from "page/tools.js";
/** @import {PanelView, ViewReply} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {Tools} from "./tools.js" */
/** @import {Attempt, Cause} from "./types.js" */
/** @import {WorldMap} from "viewer/map.js" */
/** @import {Place, World} from "viewer/types.js" */

/** How long the slow parts of a panel wait for another edit, in milliseconds. */
const SLOW_PARTS_DELAY = 350;
const PANELS_WITHOUT_MAP = ["catalog", "save", "rebase"];

/** Return the tiles of the player's cities, or else of their units. @param {World} world */
function homeOf({ cities, units, human }) {
  const ownCities = cities.filter((city) => city.owner === human);
  const ownUnits = units.filter((unit) => unit.civ === human);
  return (ownCities.length ? ownCities : ownUnits).map(placeOf);
}

/** How long the search for riots waits for another edit, in milliseconds. */
const RIOTS_DELAY = 400;
let riotsTimer = 0;
/** The slots of the cities that will riot, as of the last reply. @type {number[]} */
let riots = [];

/** @param {World} world */
function withRiots(world) {
  const cities = world.cities.map((city) => ({ ...city, disorder: riots.includes(city.slot) }));
  return { ...world, cities };
}

/**
 * Show the open game's world, and mark its riots a moment later. Until then, the old marks stay.
 * @param {World} world
 * @param {Session} session
 * @param {WorldMap} map
 * @param {boolean} isNewGame
 */
function showWithRiots(world, session, map, isNewGame) {
  if (isNewGame) riots = [];
  const shown = withRiots(world);
  map.show(shown);
  clearTimeout(riotsTimer);
  riotsTimer = setTimeout(async () => {
    if (map.world !== shown || !session.game) return;
    const reply = await session.ask("riots", { game: session.game }).catch(() => null);
    if (!reply || map.world !== shown || String(reply.riots) === String(riots)) return;
    riots = reply.riots;
    map.show(withRiots(world));
  }, RIOTS_DELAY);
}

export class Display {
  #subject = "";
  /** The layer to restore, while a panel has selected another. */
  #previousLayer = "";
  #slowPartsTimer = 0;

  /**
   * @param {{session: Session, map: WorldMap, tools: Tools}} parts
   * @param {Attempt} attempt
   */
  constructor({ session, map, tools }, attempt) {
    this.session = session;
    this.map = map;
    this.tools = tools;
    this.attempt = attempt;
  }

  /**
   * @param {ViewReply} view
   * @param {Cause} cause
   */
  show(view, cause) {
    const { session, map } = this;
    const subject = subjectOf(session.address);
    const isSame = subject === this.#subject && cause !== "open";
    this.#subject = subject;
    expireNotices(cause);
    if (cause !== "refresh" && cause !== "adjust") stopPlaying();

    document.querySelector("main")?.classList.toggle("wide", view.panel.wide);
    byId("sheet-title").textContent = view.panel.title;
    // The map must have its new size before anything is brought into view.
    if (cause === "go" || cause === "open") moveSheet(sheetPositionFor(view.panel, session));
    this.showFileState();
    showTitle(view.title);
    if (view.world) this.#showWorld(view.world, view, cause);
    if (session.address.name === "new" && !isSame) map.start([]);
    if (cause === "edit" && view.remarks?.length) notify("remarks", view.remarks.join(" "));
    // Undo and Redo have their own notice, which explains why a city or a unit is gone.
    if (view.panel.problem && cause !== "undo" && cause !== "redo") {
      notify("failure", view.panel.problem);
    }
    this.#showMarks(view.panel, cause);
    showPanel(view.panel, session, map.world, isSame);
    recordInHistory(session);
    this.#requestSlowParts(cause === "open" ? 0 : SLOW_PARTS_DELAY);
  }

  showFileState() {
    const { draft, address } = this.session;
    const isPlanning = address.name === "new";
    byId("file-bar").hidden = !draft;
    byId("tools").hidden = isPlanning;
    byId("to-start").hidden = Boolean(draft) || !isPlanning;
    document.querySelector("nav")?.toggleAttribute("hidden", !draft);
    document.querySelector("main")?.classList.toggle("empty", !draft && !isPlanning);
    placeNotices();
    document.body.classList.toggle("dirty", draft !== null && isDirty(draft));
    // While a new game is planned, the open one is hidden and must not change.
    inputById("undo").disabled = isPlanning || !draft?.done;
    inputById("redo").disabled = isPlanning || draft?.done === draft?.steps.length;
    for (const tab of all("[data-tab]")) {
      tab.ariaPressed = String(tab.dataset.tab === tabOf(address));
    }
    document.querySelector("nav [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {World} world
   * @param {ViewReply} view
   * @param {Cause} cause
   */
  #showWorld(world, { panel }, cause) {
    const { session, map } = this;
    const isOwnWorld = session.showsOwnWorld;
    if (isOwnWorld) {
      showWithRiots(world, session, map, cause === "open");
      offerChoices(world, cause === "open");
    } else {
      map.show(world);
    }
    const { picks } = panel;
    /** @param {Place} tile */
    const pick = (tile) => picks && this.attempt(session.adjust(picks, String(tile)));
    this.tools.lock(!isOwnWorld, picks ? { pick } : {});
    if (cause === "open") map.start(homeOf(world));
  }

  /**
   * @param {PanelView} panel
   * @param {Cause} cause
   */
  #showMarks({ layer, highlighted, split, wide }, cause) {
    const { map } = this;
    if (layer) {
      this.#previousLayer ||= map.layer;
      map.layer = layer;
    } else if (this.#previousLayer) {
      map.layer = this.#previousLayer;
      this.#previousLayer = "";
    }
    map.showSplits(split ? [split] : []);
    if (cause === "refresh") return;
    // An edit must not move the map away from where it was made.
    const isVisit = cause === "go" || cause === "adjust";
    const isWar = tabOf(this.session.address) === "capitals";
    const places = [...highlighted, ...(split?.rebels ?? [])];
    if (isVisit && !wide) map.bringIntoView(places, isWar && cause === "go");
    map.highlighted = highlighted;
    map.redraw();
  }

  /** @param {number} delay */
  #requestSlowParts(delay) {
    clearTimeout(this.#slowPartsTimer);
    if (!document.querySelector("[data-pending]")) return;
    this.#slowPartsTimer = setTimeout(() => this.attempt(this.session.refresh()), delay);
  }
}

/**
 * @param {PanelView} panel
 * @param {Session} session
 */
function sheetPositionFor({ wide }, { address }) {
  return wide || PANELS_WITHOUT_MAP.includes(address.name) ? "full" : "half";
}

/** @param {string} [title] */
function showTitle(title) {
  if (!title) return;
  byId("title").textContent = title;
  document.title = `${title} · civtools`;
}
