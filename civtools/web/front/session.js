/** The open game: its edits, and the requests that keep the page up to date with them. */

import * as drafts from "page/drafts.js";
import { DroppedFiles } from "page/dropped.js";
/** @import {Address, Destination, ExportKind, OpenReply, Parameter, ParameterValue, Step, ViewReply} from "./protocol.js" */
/** @import {Ask, Cause, Draft} from "./types.js" */

/** In the Save panel's list of slots, this is the file that the game came from. */
const OWN_FILE = -1;

export class Session {
  /** @type {Draft | null} */
  draft = null;
  /** The name under which the browser keeps the draft. */
  name = "";
  /** The panel that is shown. @type {Address} */
  address = { name: "catalog" };
  /** Called with each new view. @type {(view: ViewReply, cause: Cause) => void} */
  onview = () => {};
  /**
   * Called before that. It can make the view wait, or refuse it.
   * @type {(cause: Cause) => Promise<void>}
   */
  beforeview = async () => {};
  /** Called when the draft has been given to the browser. @type {(isKept: boolean) => void} */
  onkeep = () => {};

  /** The key of the world that the map has. */
  #shown = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
    this.dropped = new DroppedFiles(ask);
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** The open game as requests name it, or null. */
  get game() {
    return this.draft && drafts.gameOf(this.draft);
  }

  /** @param {number} change */
  #countWaiting(change) {
    this.#waiting += change;
    document.body.ariaBusy = String(this.isBusy);
  }

  /**
   * Queue some work, so that it starts from the result of the work before it.
   * @param {() => Promise<void>} work
   */
  #inTurn(work) {
    this.#countWaiting(+1);
    const result = this.#queue.then(work).finally(() => this.#countWaiting(-1));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Queue work that needs an open game. @param {(draft: Draft) => Promise<void>} work */
  #withDraft(work) {
    return this.#inTurn(async () => {
      if (this.draft) await work(this.draft);
    });
  }

  /**
   * Show a panel of a draft. Nothing changes here if Python refuses it.
   * @param {Draft | null} draft
   * @param {Address} address
   * @param {Cause} cause
   * @param {string} name The name to keep the draft under.
   */
  async #show(draft, address, cause, name = this.name) {
    const game = draft && drafts.gameOf(draft);
    const hurried = ["open", "edit", "travel"].includes(cause);
    const view = await this.ask("view", { game, panel: address, shown: this.#shown, hurried });
    await this.beforeview(cause);
    const isIdleEdit = cause === "edit" && !view.changed;
    if (!isIdleEdit) this.draft = draft && { ...draft, about: view.about };
    this.name = name;
    this.address = view.panel.address ?? address;
    this.#shown = view.shown;
    this.#keep();
    this.onview(view, cause);
  }

  #keep() {
    if (this.draft) this.onkeep(drafts.keep(this.name, this.draft));
  }

  /** Go to a panel. @param {Address | (() => Address)} address */
  go(address) {
    return this.#inTurn(() => {
      const goal = typeof address === "function" ? address() : address;
      return this.#show(this.draft, goal, "go");
    });
  }

  /** Show the same panel again. */
  refresh() {
    return this.#inTurn(() => this.#show(this.draft, this.address, "refresh"));
  }

  /** Change the panel's address, as it is in its turn. @param {(address: Address) => Address} changed */
  change(changed) {
    return this.#inTurn(() => this.#show(this.draft, changed(this.address), "adjust"));
  }

  /**
   * Change one parameter of the panel. A long list goes back to its first page.
   * @param {Parameter} param
   * @param {ParameterValue} value
   */
  adjust(param, value) {
    return this.change((shown) => {
      const address = { ...shown, [param]: value };
      if ("start" in address) address.start = 0;
      if ("page" in address) address.page = 0;
      return address;
    });
  }

  /**
   * Make an edit, and `then` go to another panel.
   * @param {Step} step
   * @param {Address | null} then
   */
  edit(step, then) {
    return this.#withDraft((draft) => {
      const steps = [...drafts.stepsDone(draft), step];
      const edited = { ...draft, steps, done: steps.length, changedAt: Date.now() };
      return this.#show(edited, then ?? this.address, "edit");
    });
  }

  /** Undo with -1, and redo with 1. @param {number} count */
  travel(count) {
    return this.#withDraft(async (draft) => {
      const done = draft.done + count;
      if (done < 0 || done > draft.steps.length) return;
      await this.#show({ ...draft, done }, this.address, "travel");
    });
  }

  /** Open a file. @param {string} file */
  open(file) {
    return this.#inTurn(async () => this.#start(file, await this.ask("open", { file }), []));
  }

  /** Start the game that the New game panel shows. */
  startNewGame() {
    return this.#inTurn(async () => {
      if (this.address.name !== "new") return;
      const reply = await this.ask("new", { plan: this.address });
      await this.#start(reply.file, reply, [], null);
    });
  }

  /**
   * Make a file about what the panel shows, and give its name and its bytes.
   * @param {ExportKind} kind
   * @param {string} picture
   * @param {string} briefing
   */
  async exportFile(kind, picture, briefing) {
    let file = { name: "", data: "" };
    await this.#withDraft(async (draft) => {
      const game = drafts.gameOf(draft);
      file = await this.ask("export", { kind, game, panel: this.address, picture, briefing });
    });
    return file;
  }

  /** @param {string} briefing */
  keepBriefing(briefing) {
    if (this.draft) this.draft.briefing = briefing;
    this.#keep();
  }

  /**
   * Open a later save of the game, and make the unsaved edits on it. Give those that do not apply.
   * @param {string} file
   */
  async carryTo(file) {
    /** @type {string[]} */
    let leftOut = [];
    await this.#withDraft(async (draft) => {
      const oldName = this.name;
      const reply = await this.ask("carry", { game: drafts.gameOf(draft), file });
      await this.#start(file, reply, reply.steps);
      leftOut = reply.left_out;
      if (!leftOut.length) drafts.discard(oldName);
    });
    return leftOut;
  }

  /**
   * @param {string} file
   * @param {OpenReply} opened
   * @param {Step[]} steps
   * @param {Step[] | null} kept
   */
  #start(file, { base, pair }, steps, kept = []) {
    const edits = { steps, done: steps.length, saved: [], kept, changedAt: Date.now() };
    const source = { file, base, pair, drop: this.dropped.nameOf(file) };
    const draft = { version: drafts.DRAFT_VERSION, ...source, ...edits };
    return this.#show(draft, { name: "overview" }, "open", drafts.newName());
  }

  /**
   * Go on with a draft that the browser has kept, or that was downloaded.
   * @param {string} name
   * @param {Draft} stored
   */
  restore(name, stored) {
    return this.#inTurn(async () => {
      const draft = drafts.migrated(stored);
      const { base } = await this.ask("restore", { pair: draft.pair });
      const file = await this.dropped.keyOf(draft);
      const restored = { ...draft, base, file };
      await this.#show(restored, { name: "overview" }, "open", name);
    });
  }

  /** Save the game, and give the message that says so. @param {Destination} to */
  async save(to) {
    let message = "";
    await this.#withDraft(async (draft) => {
      const reply = await this.ask("save", { game: drafts.gameOf(draft), to });
      message = reply.text;
      const saved = drafts.stepsDone(draft);
      this.draft = { ...draft, file: reply.file, saved, kept: saved };
      // The page is on that file now, and must not suggest another.
      await this.#show(this.draft, { name: "save", slot: OWN_FILE }, "adjust");
    });
    return message;
  }

  /** Note that the user has the present game as a download. */
  markDownloaded() {
    if (!this.draft) return;
    this.draft = { ...this.draft, kept: drafts.stepsDone(this.draft) };
    this.#keep();
  }
}
