/** Detects when the game has written a save. */

import { fileNameOf, isDirty } from "page/drafts.js";
import { dismiss, notify } from "page/notices.js";
/** @import {PollReply} from "./protocol.js" */
/** @import {Rescue} from "./rescue.js" */
/** @import {Session} from "./session.js" */
/** @import {Attempt} from "./types.js" */

const POLL_MILLISECONDS = 1500;
/** The key of a file in the folder is this prefix and its name. */
const KEY_PREFIX = "./";
/** The panels that show the contents of files. */
const PANELS_OF_FILES = ["catalog", "save", "timeline", "compare", "rebase"];
const CONSEQUENCES = {
  "same game": " by a newer save of this game.",
  "other game": " by another game. Save your edits to another slot.",
  unreadable: " by a file that cannot be read. Save your edits to another slot.",
};

class FolderWatcher {
  /** When each save was written, as of the last poll. @type {Record<string, string> | null} */
  #stamps = null;
  /** Identifies the overwrite, and the offer, that the user was last shown. */
  #warnedOf = "";

  /**
   * @param {Session} session
   * @param {Attempt} attempt
   * @param {Rescue} rescue
   */
  constructor(session, attempt, rescue) {
    this.rescue = rescue;
    this.session = session;
    this.attempt = attempt;
  }

  async poll() {
    const { session } = this;
    if (session.isBusy || document.hidden) return;
    const { draft } = session;
    let isRunning = true;
    const reply = await session.ask("poll", { game: session.game }).catch((error) => {
      isRunning = error.code !== "no-host";
      return null;
    });
    this.rescue.reportHost(isRunning);
    const isOutdated = session.isBusy || draft !== session.draft;
    if (!reply || isOutdated) return;
    const ownFile = draft?.file.slice(KEY_PREFIX.length) ?? "";
    this.#reportOwnFile(reply, ownFile);
    if (this.#stamps) this.#reportOtherFiles(this.#stamps, reply.stamps, ownFile);
    this.#stamps = reply.stamps;
  }

  /**
   * @param {PollReply} reply
   * @param {string} ownFile
   */
  #reportOwnFile({ overwrite, stamps }, ownFile) {
    const { draft, name } = this.session;
    // The first edit after an overwrite brings the notice back, with the offer to apply it there.
    const state = overwrite && draft && [name, overwrite, stamps[ownFile], isDirty(draft)];
    if (JSON.stringify(state) === this.#warnedOf) return;
    this.#warnedOf = JSON.stringify(state);
    if (!overwrite || !draft) {
      dismiss("overwrite");
      return;
    }
    const { file, kind } = overwrite;
    const text = `${fileNameOf(draft)} has been replaced${CONSEQUENCES[kind]}`;
    const actions = kind === "unreadable" ? {} : this.#offers(file, kind === "same game");
    notify("overwrite", text, { isAlert: true, actions });
  }

  /**
   * @param {Record<string, string>} before
   * @param {Record<string, string>} now
   * @param {string} ownFile
   */
  #reportOtherFiles(before, now, ownFile) {
    if (JSON.stringify(before) === JSON.stringify(now)) return;
    const panel = this.session.address.name;
    if (PANELS_OF_FILES.includes(panel)) this.attempt(this.session.refresh());
    if (panel === "catalog") return;
    const fresh = Object.keys(now).find((file) => file !== ownFile && before[file] !== now[file]);
    if (!fresh) return;
    const actions = this.#offers(KEY_PREFIX + fresh, true);
    notify("saved", `The game has saved ${fresh}.`, { actions });
  }

  /**
   * Return the buttons for a save that has just been written.
   * @param {string} file
   * @param {boolean} mayBeSameGame
   */
  #offers(file, mayBeSameGame) {
    const { session, attempt } = this;
    /** @type {Record<string, () => void>} */
    const actions = { "Open it": () => attempt(session.open(file)) };
    if (mayBeSameGame && session.draft && isDirty(session.draft)) {
      actions["Apply my edits to it…"] = () => attempt(session.go({ name: "rebase", other: file }));
    }
    return actions;
  }
}

/**
 * Poll the folder for saves that have been written.
 * @param {Session} session
 * @param {Attempt} attempt
 * @param {Rescue} rescue
 */
export async function watchFolder(session, attempt, rescue) {
  const watcher = new FolderWatcher(session, attempt, rescue);
  while (true) {
    await watcher.poll();
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
