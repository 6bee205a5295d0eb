/** Marking the capitals whose fall would split their civ, and the cities that will riot. */

import { byId } from "viewer/dom.js";
import { button } from "page/controls.js";
/** @import {CapitalSplit} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {WorldMap} from "viewer/map.js" */

/** An edit that comes within so many milliseconds is shown first. */
const DELAY = 120;
/** Counts the refreshes, so that a late reply to an earlier one is dropped. */
let latestRefresh = 0;
/** The slots of the cities that will riot, as of the last reply. @type {number[]} */
let riots = [];

/** @param {WorldMap} map */
function showRiots(map) {
  const world = map.atlas?.world;
  if (!world?.cities.some((city) => city.disorder !== riots.includes(city.slot))) return;
  const cities = world.cities.map((city) => ({ ...city, disorder: riots.includes(city.slot) }));
  map.show({ ...world, cities });
}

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
      return button({ text }, () => session.go({ name: "replay", city }), "place");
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
  // Until the reply comes, the marks stay as they were, and do not flicker.
  showRiots(map);
  setTimeout(async () => {
    if (refresh !== latestRefresh || !session.game) return;
    const reply = await session.ask("splits", { game: session.game }).catch(() => null);
    if (refresh !== latestRefresh) return;
    riots = reply?.riots ?? [];
    showRiots(map);
    showSplits(session, map, reply && reply.splits);
  }, DELAY);
}
