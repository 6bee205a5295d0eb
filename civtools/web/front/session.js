/** The open game: its edits, and the requests that keep the page up to date with them. */

import * as drafts from "page/drafts.js";
import { DroppedFiles } from "page/dropped.js";
import { notify } from "page/notices.js";
/** @import {Address, Destination, ExportKind, OpenReply, Step, ViewReply} from "./protocol.js" */
/** @import {Ask, Cause, Draft} from "./types.js" */

/** In the Save panel's list of slots, this is the file that the game came from. */
const OWN_FILE = -1;

/**
 * Show a notice of the edits that were not applied, if there are any.
 * @param {string} heading
 * @param {string[]} edits
 */
function listEdits(heading, edits) {
  if (edits.length) notify("not applied", [heading, ...edits].join("\n"), { isAlert: true });
}

export class Session {
  /** @type {Draft | null} */
  draft = null;
  /** The name under which the browser stores the draft. */
  name = "";
  /** The panel that is shown. @type {Address} */
  address = { name: "catalog" };
  /** Called with each new view. @type {(view: ViewReply, cause: Cause) => void} */
  onview = () => {};
  /**
   * Called before `onview`. It can delay the view, or reject it.
   * @type {(cause: Cause) => Promise<void>}
   */
  beforeview = async () => {};
  /** Called after an attempt to store the draft. @type {(isKept: boolean) => void} */
  onkeep = () => {};

  /** The key of the world that the map has. */
  #shown = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** The signature of the stored draft when this tab last read or wrote it. */
  #signature = "";

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
    this.dropped = new DroppedFiles(ask);
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** Whether the map shows the open game, rather than another save or a step of a replay. */
  get showsOwnWorld() {
    return this.#shown !== "";
  }

  /** The open game as requests refer to it, or null. */
  get game() {
    return this.draft && drafts.gameOf(this.draft);
  }

  /** Wait until the work that is queued has finished. */
  async idle() {
    await this.#queue;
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
  #enqueue(work) {
    this.#countWaiting(+1);
    const result = this.#queue.then(work).finally(() => this.#countWaiting(-1));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Queue work that needs an open game. @param {(draft: Draft) => Promise<void>} work */
  #withDraft(work) {
    return this.#enqueue(async () => {
      if (this.draft) await work(this.draft);
    });
  }

  /**
   * Show a panel of a draft. Nothing changes here if Python refuses it.
   * @param {Draft | null} draft
   * @param {Address} address
   * @param {Cause} cause
   * @param {[name: string, signature: string]} [stored] Another entry to store the draft in.
   */
  async #show(draft, address, cause, stored) {
    const game = draft && drafts.gameOf(draft);
    const view = await this.ask("view", {
      game,
      panel: address,
      shown: this.#shown,
      defer_slow_panels: ["open", "edit", "undo", "redo"].includes(cause),
    });
    await this.beforeview(cause);
    const isNoOp = cause === "edit" && !view.changed;
    if (!isNoOp) this.draft = draft && { ...draft, about: view.about };
    if (stored) [this.name, this.#signature] = stored;
    this.address = view.panel.address ?? address;
    this.#shown = view.shown;
    this.#keep();
    if (this.address.name === "new") drafts.keepPlan(this.address);
    this.onview(view, cause);
  }

  /** Store the draft. If another tab has changed it meanwhile, both versions are kept. */
  #keep() {
    if (!this.draft) return;
    const signature = drafts.signatureOf(this.draft);
    if (signature !== this.#signature) {
      const stored = drafts.storedDraft(this.name);
      if (stored && drafts.signatureOf(stored) !== this.#signature) {
        this.name = drafts.newName();
        notify("other tab", "Another tab has edited this game too. Its version is under Open.");
      }
      if (drafts.keepForAllTabs(this.name, this.draft)) this.#signature = signature;
    }
    this.onkeep(drafts.keepForThisTab(this.name, this.draft) && signature === this.#signature);
  }

  /** Go to a panel. @param {Address | (() => Address)} address */
  go(address) {
    return this.#enqueue(() => {
      const goal = typeof address === "function" ? address() : address;
      const resumesPlan = goal.name === "new" && Object.keys(goal).length === 1;
      return this.#show(this.draft, (resumesPlan && drafts.storedPlan()) || goal, "go");
    });
  }

  /** Show the same panel again. */
  refresh() {
    return this.#enqueue(() => this.#show(this.draft, this.address, "refresh"));
  }

  /**
   * Change the panel's address, once all earlier requests are done.
   * @param {(address: Address) => Address} changed
   */
  change(changed) {
    return this.#enqueue(() => this.#show(this.draft, changed(this.address), "adjust"));
  }

  /**
   * Change one parameter of the panel. A long list goes back to its first page.
   * @param {string} parameter
   * @param {unknown} value
   */
  adjust(parameter, value) {
    return this.change((shown) => {
      /** @type {Address} */
      const address = { ...shown, [parameter]: value };
      if ("start" in address) address.start = 0;
      if ("page" in address) address.page = 0;
      return address;
    });
  }

  /**
   * Apply an edit, and `then` go to another panel.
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

  undo() {
    return this.#withDraft(async (draft) => {
      if (draft.done === 0) return;
      await this.#show({ ...draft, done: draft.done - 1 }, this.address, "undo");
      await this.#announce("Undone", draft);
    });
  }

  redo() {
    return this.#withDraft(async (draft) => {
      if (draft.done === draft.steps.length) return;
      const redone = { ...draft, done: draft.done + 1 };
      await this.#show(redone, this.address, "redo");
      await this.#announce("Redone", redone);
    });
  }

  /**
   * Say what a draft's last edit is, because the panel may not show it.
   * @param {string} heading
   * @param {Draft} draft
   */
  async #announce(heading, draft) {
    const { text } = await this.ask("describe", { game: drafts.gameOf(draft) });
    notify("remarks", `${heading}: ${text}`);
  }

  /** Open a file. @param {string} file */
  open(file) {
    return this.#enqueue(async () => this.#start(await this.ask("open", { file }), []));
  }

  /** Start the game that the New game panel shows. */
  startNewGame() {
    return this.#enqueue(async () => {
      if (this.address.name !== "new") return;
      const reply = await this.ask("new", { plan: this.address });
      await this.#start(reply, [], null);
      drafts.keepPlan(null);
    });
  }

  /**
   * Export what the panel shows, and return the file's name and its bytes.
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
    return this.#withDraft(async (draft) => {
      this.draft = { ...draft, briefing, changedAt: Date.now() };
      this.#keep();
    });
  }

  /**
   * Open a later save of the game with the unsaved edits, and list any that are not applied.
   * @param {{file: string, base?: string}} later
   */
  rebase(later) {
    return this.#withDraft(async (draft) => {
      const oldName = this.name;
      const stored = drafts.storedDraft(oldName);
      const isOwn = stored && drafts.signatureOf(stored) === this.#signature;
      const reply = await this.ask("rebase", { game: drafts.gameOf(draft), ...later });
      await this.#start(reply, reply.steps, [], draft.briefing);
      if (isOwn && !reply.skipped.length) drafts.remove(oldName);
      listEdits("These edits were not applied. The earlier game is under Open.", reply.skipped);
    });
  }

  /**
   * @param {OpenReply} opened
   * @param {Step[]} steps
   * @param {Step[] | null} kept
   * @param {string} [briefing]
   */
  #start({ file, base, pair }, steps, kept = [], briefing) {
    const edits = { steps, done: steps.length, saved: [], kept, changedAt: Date.now() };
    const source = { file, base, pair, drop: this.dropped.nameOf(file) };
    const draft = { version: drafts.DRAFT_VERSION, ...source, ...edits, briefing };
    return this.#show(draft, { name: "overview" }, "open", [drafts.newName(), ""]);
  }

  /**
   * Resume a draft that the browser has stored, or that was downloaded.
   * @param {string} name
   * @param {Draft} stored
   */
  restore(name, stored) {
    return this.#enqueue(async () => {
      const draft = drafts.migrated(stored);
      const signature = drafts.storedDraft(name) ? drafts.signatureOf(stored) : "";
      const { pair, steps, done, saved, kept } = draft;
      const reply = await this.ask("restore", { pair, history: { steps, done, saved, kept } });
      const file = await this.dropped.keyOf(draft);
      const restored = { ...draft, ...reply.history, base: reply.base, file };
      delete restored.discardedAt;
      await this.#show(restored, { name: "overview" }, "open", [name, signature]);
      listEdits("These edits were refused. Check the game before you save it.", reply.refused);
    });
  }

  /** Save the game, and return the message that confirms it. @param {Destination} to */
  async save(to) {
    let message = "";
    await this.#withDraft(async (draft) => {
      const reply = await this.ask("save", { game: drafts.gameOf(draft), to });
      message = reply.text;
      const saved = drafts.stepsDone(draft);
      this.draft = { ...draft, file: reply.file, saved, kept: saved };
      // That file is now the open one, so the panel must not suggest another.
      await this.#show(this.draft, { name: "save", slot: OWN_FILE }, "adjust");
    });
    return message;
  }

  /** Record that the user has downloaded the current game. */
  markDownloaded() {
    if (!this.draft) return;
    this.draft = { ...this.draft, kept: drafts.stepsDone(this.draft) };
    this.#keep();
  }
}
