/** Showing a view: its world on the map, its panel beside that, and the state of the file. */

import { placeOf } from "viewer/atlas.js";
import { all, byId, inputById } from "viewer/dom.js";
import { noteInHistory } from "page/back.js";
import { isDirty } from "page/drafts.js";
import { dismiss, notify, placeNotices } from "page/notices.js";
import { showPanel } from "page/panel.js";
import { stopPlaying } from "page/player.js";
import { showWithRiots } from "page/riots.js";
import { subjectOf, tabOf } from "page/addresses.js";
import { offerChoices } from "page/tools.js";
/** @import {Controls} from "./controls.js" */
/** @import {PanelView, ViewReply} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {Tools} from "./tools.js" */
/** @import {Attempt, Cause} from "./types.js" */
/** @import {WorldMap} from "viewer/map.js" */
/** @import {Place, World} from "viewer/types.js" */

/** An edit that comes within so many milliseconds is shown before the slow blocks of the last. */
const SLOW_BLOCKS_DELAY = 350;

/** List the human's cities, or the units of a human who has none. @param {World} world */
function homeOf({ cities, units, human }) {
  const ownCities = cities.filter((city) => city.owner === human);
  const ownUnits = units.filter((unit) => unit.civ === human);
  return (ownCities.length ? ownCities : ownUnits).map(placeOf);
}

export class Display {
  #subject = "";
  /** The layer to go back to, while a panel has chosen another. */
  #usualLayer = "";
  #slowBlocksTimer = 0;

  /**
   * @param {{session: Session, map: WorldMap, tools: Tools, controls: Controls}} parts
   * @param {Attempt} attempt
   */
  constructor({ session, map, tools, controls }, attempt) {
    this.session = session;
    this.map = map;
    this.tools = tools;
    this.controls = controls;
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
    const isByItself = cause === "refresh";
    // A refresh must not take a message away before it is read.
    if (!isByItself) dismiss("failure");
    if (!isByItself && cause !== "adjust") stopPlaying();

    document.querySelector("main")?.classList.toggle("wide", view.panel.wide);
    this.showFileState();
    showTitle(view.title);
    if (view.world) this.#showWorld(view.world, view, cause);
    if (session.address.name === "new" && !isSame) map.start([]);
    if (cause === "edit" && view.remarks?.length) notify("remarks", view.remarks.join(" "));
    this.#showMarks(view.panel, cause);
    showPanel(view.panel, this.controls, map.world, isSame);
    noteInHistory(session);
    this.#askForSlowBlocks(cause === "open" ? 0 : SLOW_BLOCKS_DELAY);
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
    inputById("undo").disabled = !draft?.done;
    inputById("redo").disabled = draft?.done === draft?.steps.length;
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
  #showWorld(world, { shown, panel }, cause) {
    const { session, map } = this;
    const isOwnWorld = shown !== "";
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
  #showMarks({ layer, lit, split, wide }, cause) {
    const { map } = this;
    if (layer) {
      this.#usualLayer ||= map.layer;
      map.layer = layer;
    } else if (this.#usualLayer) {
      map.layer = this.#usualLayer;
      this.#usualLayer = "";
    }
    map.showSplits(split ? [split] : []);
    if (cause === "refresh") return;
    // An edit must not pull the map away from where it was made.
    const isVisit = cause === "go" || cause === "adjust";
    const isWar = tabOf(this.session.address) === "capitals";
    const places = [...lit, ...(split?.rebels ?? [])];
    if (isVisit && !wide) map.bringIntoView(places, isWar && cause === "go");
    map.lit = lit;
    map.redraw();
  }

  /** @param {number} delay */
  #askForSlowBlocks(delay) {
    clearTimeout(this.#slowBlocksTimer);
    if (!document.querySelector("[data-pending]")) return;
    this.#slowBlocksTimer = setTimeout(() => this.attempt(this.session.refresh()), delay);
  }
}

/** @param {string} [title] */
function showTitle(title) {
  if (!title) return;
  byId("title").textContent = title;
  document.title = `${title} · civtools`;
}
