/** Offers the edits as a download when the page can neither save nor store them. */

import { fromBase64 } from "viewer/dom.js";
import { DRAFT_SUFFIX, fileNameOf, isDirty } from "page/drafts.js";
import { dismiss, downloadLink, notify } from "page/notices.js";
/** @import {FileReply} from "./protocol.js" */
/** @import {Session} from "./session.js" */

/** How long packing waits for another edit, in milliseconds. */
const DELAY = 300;

export class Rescue {
  /** The last game that was packed. @type {FileReply & {game: string} | null} */
  #packed = null;
  #timer = 0;
  #isHostStopped = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /** Fetch the edited game while the host is still running. */
  prepare() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const { game, draft } = this.session;
      if (!game || !draft || !isDirty(draft) || this.#packed?.game === JSON.stringify(game)) return;
      const reply = await this.session.ask("pack", { game }).catch(() => null);
      if (reply) this.#packed = { ...reply, game: JSON.stringify(game) };
    }, DELAY);
  }

  /** Report once that the host has stopped, or clear that notice. @param {boolean} isRunning */
  reportHost(isRunning) {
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
  reportStorage(isKept) {
    const links = isKept ? [] : this.#downloads();
    if (!links.length) {
      dismiss("storage");
      return;
    }
    const text =
      "The browser has no room to keep these edits. Save them before you close this tab.";
    notify("storage", text, { isAlert: true, links });
  }

  /** Return links to the draft, which any editor opens, and to the game if it was fetched. */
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
