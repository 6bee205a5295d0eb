/** The open game: its edits, and the requests that keep the page up to date with them. */

import { keep } from "page/drafts.js";
/** @import {Address, Ask, Draft, Step} from "./types.js" */

export class Session {
  /** @type {Draft | null} */ draft = null;
  /** @type {Address} */ address = { name: "shelf" };
  /** Called with each answer to a view, and with what brought it about. @type {(view: any, cause: string) => void} */
  onview = () => {};
  name = "";
  #shown = "";
  /** @type {Promise<unknown>} */ #queue = Promise.resolve();
  #waiting = 0;

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** The game as requests name it. */
  game(draft = this.draft) {
    return (
      draft && {
        file: draft.file,
        base: draft.base,
        steps: draft.steps.slice(0, draft.done),
        saved: draft.saved,
      }
    );
  }

  /** Each piece of work starts from the result of the one before. @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    document.body.ariaBusy = String(++this.#waiting > 0);
    const result = this.#queue.then(work).finally(() => {
      document.body.ariaBusy = String(--this.#waiting > 0);
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Nothing changes unless the desk has taken it. @type {(draft: Draft | null, address: Address, cause: string) => Promise<void>} */
  async #show(draft, address, cause) {
    const view = await this.ask("view", {
      game: this.game(draft),
      panel: address,
      shown: this.#shown,
    });
    if (cause !== "edit" || view.changed) this.draft = draft;
    [this.address, this.#shown] = [address, view.shown];
    if (this.draft) keep(this.name, this.draft);
    this.onview(view, cause);
  }

  /** @type {(address?: Address, cause?: string) => Promise<void>} */
  go(address, cause = "go") {
    return this.#inTurn(() => this.#show(this.draft, address ?? this.address, cause));
  }

  /** Change one parameter of the panel. @type {(param: string, value: unknown) => Promise<void>} */
  adjust(param, value) {
    return this.#inTurn(() =>
      this.#show(this.draft, { ...this.address, start: undefined, [param]: value }, "adjust"),
    );
  }

  /** @type {(step: Step, then?: Address) => Promise<void>} */
  edit(step, then) {
    return this.#withDraft((draft) => {
      const steps = [...draft.steps.slice(0, draft.done), step];
      return this.#show({ ...draft, steps, done: steps.length }, then ?? this.address, "edit");
    });
  }

  /** Undo with -1, and redo with 1. @param {number} count */
  travel(count) {
    return this.#withDraft(async (draft) => {
      const done = draft.done + count;
      if (done >= 0 && done <= draft.steps.length)
        await this.#show({ ...draft, done }, this.address, "travel");
    });
  }

  /** @param {(draft: Draft) => Promise<void>} work */
  #withDraft(work) {
    return this.#inTurn(async () => {
      if (this.draft) await work(this.draft);
    });
  }

  /** Open a file. Any `steps` are made on it at once. @type {(file: string, steps?: Step[]) => Promise<void>} */
  open(file, steps = []) {
    return this.#inTurn(async () => {
      const { base, pair } = await this.ask("open", { file });
      await this.#start(`${Date.now()} ${Math.random()}`, {
        file,
        base,
        pair,
        steps,
        done: steps.length,
        saved: [],
        kept: [],
      });
    });
  }

  /** @type {(name: string, draft: Draft) => Promise<void>} */
  restore(name, draft) {
    return this.#inTurn(async () => {
      await this.ask("restore", { pair: draft.pair });
      // Files that were dropped before a reload are gone, and their keys may go to others.
      await this.#start(name, { ...draft, file: draft.file.replace(/^dropped\/\d+/, "dropped/0") });
    });
  }

  /** @type {(name: string, draft: Draft) => Promise<void>} */
  async #start(name, draft) {
    await this.ask("view", { game: this.game(draft), panel: { name: "wonders" } });
    this.name = name;
    await this.#show(draft, { name: "overview" }, "open");
  }

  /** @type {(slot: number | null, force: boolean) => Promise<string>} */
  async save(slot, force) {
    let text = "";
    await this.#withDraft(async (draft) => {
      const saved = draft.steps.slice(0, draft.done),
        reply = await this.ask("save", { game: this.game(draft), slot, force });
      text = reply.text;
      this.draft = { ...draft, file: reply.file, saved, kept: saved };
      await this.#show(this.draft, { name: "save" }, "adjust");
    });
    return text;
  }

  markDownloaded() {
    if (!this.draft) return;
    this.draft = { ...this.draft, kept: this.draft.steps.slice(0, this.draft.done) };
    keep(this.name, this.draft);
  }
}
