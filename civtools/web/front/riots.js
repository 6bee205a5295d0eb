/** Marking the cities that will riot, which is worked out a moment after each edit. */

/** @import {Session} from "./session.js" */
/** @import {WorldMap} from "viewer/map.js" */
/** @import {World} from "viewer/types.js" */

/** An edit that comes within so many milliseconds is shown first. */
const DELAY = 400;
let timer = 0;
/** The slots of the cities that will riot, as of the last reply. @type {number[]} */
let riots = [];

/** @param {World} world */
function withRiots(world) {
  const cities = world.cities.map((city) => ({ ...city, disorder: riots.includes(city.slot) }));
  return { ...world, cities };
}

/**
 * Show the open game's own world. Until the reply comes, its marks stay as they were.
 * @param {World} world
 * @param {Session} session
 * @param {WorldMap} map
 * @param {boolean} isNewGame
 */
export function showWithRiots(world, session, map, isNewGame) {
  if (isNewGame) riots = [];
  const shown = withRiots(world);
  map.show(shown);
  clearTimeout(timer);
  timer = setTimeout(async () => {
    if (map.world !== shown || !session.game) return;
    const reply = await session.ask("riots", { game: session.game }).catch(() => null);
    if (!reply || map.world !== shown || String(reply.riots) === String(riots)) return;
    riots = reply.riots;
    map.show(withRiots(world));
  }, DELAY);
}
