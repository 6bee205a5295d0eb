/** Noticing that the game has written a save. */

import { fileNameOf, isDirty } from "page/drafts.js";
import { dismiss, notify } from "page/notices.js";
/** @import {PollReply} from "./protocol.js" */
/** @import {Rescue} from "./rescue.js" */
/** @import {Session} from "./session.js" */
/** @import {Attempt} from "./types.js" */

const POLL_MILLISECONDS = 1500;
/** The key of a file in the folder is its name after this. */
const KEY_PREFIX = "./";
/** The panels that show what the files hold. */
const PANELS_OF_FILES = ["catalog", "save", "timeline", "compare"];

class FolderWatcher {
  /** When each save was written, as of the last poll. @type {Record<string, string> | null} */
  #stamps = null;
  /** The stamp of the newer game that the user has been told of. */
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
    this.rescue.tellOfHost(isRunning);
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
  #tellOfOwnFile({ stale, stamps, is_same_game }, ownFile) {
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
  #tellOfOtherFiles(before, now, ownFile) {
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
    let text = `The game has saved over ${fileNameOf(draft)}.`;
    if (!isSameGame) {
      text += " That is another game now, so save your edits into another slot.";
    } else if (isDirty(draft)) {
      actions["Open it with my edits"] = () => attempt(carryEdits(session, draft.file));
    }
    notify("stale", text, { isAlert: true, actions });
  }
}

/**
 * Make the unsaved edits on another save of the game, and list those that no longer apply.
 * @param {Session} session
 * @param {string} file
 */
export async function carryEdits(session, file) {
  const leftOut = await session.carryTo(file);
  if (!leftOut.length) return;
  const lines = [
    "These edits no longer apply. Open still has the game with all of them.",
    ...leftOut,
  ];
  notify("left out", lines.join("\n"), { isAlert: true });
}

/**
 * Ask again and again whether a save in the folder has been written.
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
