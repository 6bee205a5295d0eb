/** Handing the edits over as a download, where the page can neither save nor keep them. */

import { fromBase64 } from "viewer/dom.js";
import { downloadLink } from "page/controls.js";
import { DRAFT_SUFFIX, fileNameOf, isDirty } from "page/drafts.js";
import { dismiss, notify } from "page/notices.js";
/** @import {PackReply} from "./protocol.js" */
/** @import {Session} from "./session.js" */

/** An edit that comes within so many milliseconds is shown first. */
const DELAY = 300;

export class Rescue {
  /** The last game that was packed. @type {PackReply & {game: string} | null} */
  #packed = null;
  #timer = 0;
  #isHostStopped = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /** Get the edited game from the host, while that still runs. */
  prepare() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const { game, draft } = this.session;
      if (!game || !draft || !isDirty(draft) || this.#packed?.game === JSON.stringify(game)) return;
      const reply = await this.session.ask("pack", { game }).catch(() => null);
      if (reply) this.#packed = { ...reply, game: JSON.stringify(game) };
    }, DELAY);
  }

  /** Say once that the host has stopped, or take that back. @param {boolean} isRunning */
  tellOfHost(isRunning) {
    if (isRunning) dismiss("host");
    if (!isRunning && !this.#isHostStopped) {
      let text = "civtools has stopped. Start it again as before, and open its new address.";
      const links = this.#downloads();
      if (links.length) text += " It will offer your unsaved edits. You can also download them.";
      notify("host", text, { isAlert: true, links });
    }
    this.#isHostStopped = !isRunning;
  }

  /** Warn of edits that the browser has no room for. @param {boolean} isKept */
  tellOfStorage(isKept) {
    const links = isKept ? [] : this.#downloads();
    if (!links.length) {
      dismiss("storage");
      return;
    }
    const text =
      "The browser has no room to keep these edits. Save them before you close this tab.";
    notify("storage", text, { isAlert: true, links });
  }

  /** Offer the edits, which any editor opens, and the game itself if the host has given it. */
  #downloads() {
    const { draft, game } = this.session;
    if (!draft || !isDirty(draft)) return [];
    const name = `${fileNameOf(draft)}${DRAFT_SUFFIX}`;
    const links = [downloadLink("Download my edits", name, JSON.stringify(draft))];
    if (this.#packed?.game === JSON.stringify(game)) {
      const { name, data } = this.#packed;
      links.unshift(downloadLink(`Download ${name}`, name, fromBase64(data)));
    }
    return links;
  }
}
