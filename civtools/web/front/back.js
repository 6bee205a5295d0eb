/** The browser's Back and Forward, which go through the panels that were shown. */

import { subjectOf } from "page/addresses.js";
/** @import {Session} from "./session.js" */
/** @import {Attempt} from "./types.js" */

/** Enter the panel that is shown in the browser's history. @param {Session} session */
export function noteInHistory({ address, name }) {
  const last = history.state;
  const entry = { address, name };
  if (JSON.stringify(entry) === JSON.stringify(last)) return;
  const isSame = last?.name === name && subjectOf(last.address) === subjectOf(address);
  try {
    if (isSame || !last) history.replaceState(entry, "");
    else history.pushState(entry, "");
  } catch {
    // Safari refuses more than 100 entries in half a minute, which Play can reach.
  }
}

/**
 * @param {Session} session
 * @param {Attempt} attempt
 */
export function followHistory(session, attempt) {
  addEventListener("popstate", ({ state }) => {
    if (!state) return;
    // A slot means something else in another game.
    const address = state.name === session.name ? state.address : { name: "catalog" };
    history.replaceState({ address, name: session.name }, "");
    attempt(session.go(address));
  });
}
