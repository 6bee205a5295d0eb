/** The open game: its edits, and the requests that keep the page up to date with them. */

import { gameOf, keep, stepsDone } from "page/drafts.js";
/** @import {Address, Parameter, ParameterValue, Step, ViewReply} from "./protocol.js" */
/** @import {Ask, Cause, Draft} from "./types.js" */

export class Session {
  /** @type {Draft | null} */
  draft = null;
  /** The name under which the browser keeps the draft. */
  name = "";
  /** The panel that is shown. @type {Address} */
  address = { name: "catalog" };
  /** Called with each new view. @type {(view: ViewReply, cause: Cause) => void} */
  onview = () => {};

  /** The key of the world that the map has. */
  #shown = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** The open game as requests name it, or null. */
  get game() {
    return this.draft && gameOf(this.draft);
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
   */
  async #show(draft, address, cause) {
    const game = draft && gameOf(draft);
    const view = await this.ask("view", { game, panel: address, shown: this.#shown });
    const isIdleEdit = cause === "edit" && !view.changed;
    if (!isIdleEdit) this.draft = draft;
    this.address = address;
    this.#shown = view.shown;
    if (this.draft) keep(this.name, this.draft);
    this.onview(view, cause);
  }

  /** Go to a panel. @param {Address} address */
  go(address) {
    return this.#inTurn(() => this.#show(this.draft, address, "go"));
  }

  /** Show the same panel again. */
  refresh() {
    return this.#inTurn(() => this.#show(this.draft, this.address, "adjust"));
  }

  /**
   * Change one parameter of the panel. A long list goes back to its first page.
   * @param {Parameter} param
   * @param {ParameterValue} value
   */
  adjust(param, value) {
    return this.#inTurn(() => {
      const address = { ...this.address, [param]: value };
      if (address.name === "tree") delete address.start;
      return this.#show(this.draft, address, "adjust");
    });
  }

  /**
   * Make an edit, and `then` go to another panel.
   * @param {Step} step
   * @param {Address | null} then
   */
  edit(step, then) {
    return this.#withDraft((draft) => {
      const steps = [...stepsDone(draft), step];
      return this.#show({ ...draft, steps, done: steps.length }, then ?? this.address, "edit");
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

  /**
   * Open a file.
   * @param {string} file
   * @param {Step[]} steps The edits to make on it at once.
   */
  open(file, steps = []) {
    return this.#inTurn(async () => {
      const { base, pair } = await this.ask("open", { file });
      const draft = { file, base, pair, steps, done: steps.length, saved: [], kept: [] };
      await this.#start(`${Date.now()} ${Math.random()}`, draft);
    });
  }

  /**
   * Go on with a draft that the browser has kept.
   * @param {string} name
   * @param {Draft} draft
   */
  restore(name, draft) {
    return this.#inTurn(async () => {
      await this.ask("restore", { pair: draft.pair });
      // Files that were dropped before a reload are gone, and their keys may go to others.
      const file = draft.file.replace(/^dropped\/\d+/, "dropped/0");
      await this.#start(name, { ...draft, file });
    });
  }

  /**
   * @param {string} name
   * @param {Draft} draft
   */
  async #start(name, draft) {
    // The open draft must keep its name if these steps are refused, so they are tried first.
    await this.ask("view", { game: gameOf(draft), panel: { name: "wonders" } });
    this.name = name;
    await this.#show(draft, { name: "overview" }, "open");
  }

  /**
   * Save into a slot, or over the game's own file, and give the message that says so.
   * @param {number | null} slot
   * @param {boolean} force
   */
  async save(slot, force) {
    let message = "";
    await this.#withDraft(async (draft) => {
      const reply = await this.ask("save", { game: gameOf(draft), slot, force });
      message = reply.text;
      const saved = stepsDone(draft);
      this.draft = { ...draft, file: reply.file, saved, kept: saved };
      await this.#show(this.draft, { name: "save" }, "adjust");
    });
    return message;
  }

  /** Note that the user has the present game as a download. */
  markDownloaded() {
    if (!this.draft) return;
    this.draft = { ...this.draft, kept: stepsDone(this.draft) };
    keep(this.name, this.draft);
  }
}
