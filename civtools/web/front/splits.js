/** Marking the capitals whose fall would split their civ, on the map and below it. */

import { byId, make } from "viewer/dom.js";
/** @import {CapitalSplit} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {WorldMap} from "viewer/map.js" */

/** An edit that comes within so many milliseconds is shown first. */
const DELAY = 120;
/** Counts the refreshes, so that a late reply to an earlier one is dropped. */
let latestRefresh = 0;

/**
 * @param {Session} session
 * @param {WorldMap} map
 * @param {CapitalSplit[] | null} splits They are null where they cannot be known.
 */
function showSplits(session, map, splits) {
  map.showSplits(splits ?? []);
  const line = byId("splits");
  if (!splits || !map.atlas?.world.ground) {
    line.replaceChildren();
  } else if (!splits.length) {
    line.replaceChildren("No capital's fall would split a civ now.");
  } else {
    const links = splits.map(({ city, text }) => {
      const onclick = () => session.go({ name: "replay", city });
      return make("button", { className: "place", onclick }, text);
    });
    line.replaceChildren("If it fell now:", ...links);
  }
}

/**
 * Ask for the splits of the open game. While the map shows another world, there are none.
 * @param {Session} session
 * @param {WorldMap} map
 * @param {boolean} isOwnWorld
 */
export function refreshSplits(session, map, isOwnWorld) {
  latestRefresh += 1;
  const refresh = latestRefresh;
  if (!isOwnWorld) {
    showSplits(session, map, null);
    return;
  }
  setTimeout(async () => {
    if (refresh !== latestRefresh || !session.game) return;
    const reply = await session.ask("splits", { game: session.game }).catch(() => null);
    if (refresh === latestRefresh) showSplits(session, map, reply && reply.splits);
  }, DELAY);
}
