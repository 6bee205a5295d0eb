/** Noticing that the game has written a save. */

import { discard, fileNameOf, isDirty } from "page/drafts.js";
import { dismiss, notify } from "page/notices.js";
/** @import {PollReply} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {Attempt} from "./types.js" */

const POLL_MILLISECONDS = 1500;
/** The key of a file in the folder is its name after this. */
const KEY_PREFIX = "./";

class FolderWatcher {
  /** When each save was written, as of the last poll. @type {Record<string, string> | null} */
  #stamps = null;
  /** The stamp of the newer game that the user has been told of. */
  #warnedOf = "";

  /**
   * @param {Session} session
   * @param {Attempt} attempt
   */
  constructor(session, attempt) {
    this.session = session;
    this.attempt = attempt;
  }

  async poll() {
    const { session } = this;
    if (session.isBusy || document.hidden) return;
    const { draft } = session;
    const reply = await session.ask("poll", { game: session.game }).catch(() => null);
    const isOutdated = session.isBusy || draft !== session.draft;
    if (!reply || isOutdated) return;
    const ownFile = draft?.file.slice(KEY_PREFIX.length) ?? "";
    this.#tellOfOwnFile(reply, ownFile);
    if (this.#stamps) this.#tellOfOtherFiles(this.#stamps, reply.stamps, ownFile);
    this.#stamps = reply.stamps;
  }

  /**
   * @param {PollReply} reply
   * @param {string} ownFile
   */
  #tellOfOwnFile({ stale, stamps }, ownFile) {
    if (!stale) {
      dismiss("stale");
      this.#warnedOf = "";
    } else if (this.#warnedOf !== stamps[ownFile]) {
      this.#offerNewerGame();
      this.#warnedOf = stamps[ownFile];
    }
  }

  /**
   * @param {Record<string, string>} before
   * @param {Record<string, string>} now
   * @param {string} ownFile
   */
  #tellOfOtherFiles(before, now, ownFile) {
    if (JSON.stringify(before) === JSON.stringify(now)) return;
    if (this.session.address.name === "catalog") {
      this.attempt(this.session.refresh());
      return;
    }
    const fresh = Object.keys(now).find((file) => file !== ownFile && before[file] !== now[file]);
    if (!fresh) return;
    const open = () => this.attempt(this.session.open(KEY_PREFIX + fresh));
    notify("saved", `The game has saved ${fresh}.`, { actions: { "Open it": open } });
  }

  #offerNewerGame() {
    const { session, attempt } = this;
    const { draft, name } = session;
    if (!draft) return;
    /** @type {Record<string, () => void>} */
    const actions = { "Open it": () => attempt(session.open(draft.file)) };
    const unsaved = draft.steps.slice(draft.saved.length, draft.done);
    if (isDirty(draft) && unsaved.length) {
      const carryOver = () => session.open(draft.file, unsaved).then(() => discard(name));
      actions["Open it with my edits"] = () => attempt(carryOver());
    }
    notify("stale", `The game has saved over ${fileNameOf(draft)}.`, { isAlert: true, actions });
  }
}

/**
 * Ask again and again whether a save in the folder has been written.
 * @param {Session} session
 * @param {Attempt} attempt
 */
export async function watchFolder(session, attempt) {
  const watcher = new FolderWatcher(session, attempt);
  while (true) {
    await watcher.poll();
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
