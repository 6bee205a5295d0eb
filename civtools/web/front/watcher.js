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
const PANELS_OF_FILES = ["catalog", "save", "timeline", "compare"];

class FolderWatcher {
  /** When each save was written, as of the last poll. @type {Record<string, string> | null} */
  #stamps = null;
  /** The stamp of the newer game that the user has been warned about. */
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
  #reportOwnFile({ stale, stamps, is_same_game }, ownFile) {
    if (!stale) {
      dismiss("stale");
      this.#warnedOf = "";
    } else if (this.#warnedOf !== stamps[ownFile]) {
      this.#offerNewerGame(is_same_game);
      this.#warnedOf = stamps[ownFile];
    }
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
    const open = () => this.attempt(this.session.open(KEY_PREFIX + fresh));
    notify("saved", `The game has saved ${fresh}.`, { actions: { "Open it": open } });
  }

  /** @param {boolean} isSameGame */
  #offerNewerGame(isSameGame) {
    const { session, attempt } = this;
    const { draft } = session;
    if (!draft) return;
    /** @type {Record<string, () => void>} */
    const actions = { "Open it": () => attempt(session.open(draft.file)) };
    let text = `The game has overwritten ${fileNameOf(draft)}.`;
    if (!isSameGame) {
      text += " It now contains a different game, so save your edits to another slot.";
    } else if (isDirty(draft)) {
      actions["Open it with my edits"] = () => attempt(session.rebase(draft.file));
    }
    notify("stale", text, { isAlert: true, actions });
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
