/** The addresses of panels: their subjects, their tabs, and the browser's history. */

/** @import {Address} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {Attempt} from "./types.js" */

/**
 * Return what a panel is about, ignoring the parameters that its own controls set.
 * While that stays the same, the panel is updated in place and Back skips it.
 * @param {Address} address
 * @returns {string}
 */
export function subjectOf(address) {
  switch (address.name) {
    case "civ":
    case "city":
      return `${address.name} ${address.slot}`;
    case "unit":
      return `unit ${address.civ} ${address.slot}`;
    case "defender":
      return `defender ${address.city} ${address.index}`;
    case "tile":
      return `tile ${address.at}`;
    case "region":
      return `region ${address.first} ${address.last}`;
    case "table":
      return `table ${address.kind ?? "cities"}`;
    case "tree":
      return `tree ${address.path ?? ""}`;
    case "attack":
    case "chain":
    case "replay":
    case "sweep":
      return `${address.name} ${address.city}`;
    case "past_war":
      return `past war ${address.war}`;
    default:
      return address.name;
  }
}

/** @type {Record<string, string>} */
const TABS = {
  civ: "game",
  wonders: "game",
  advances: "game",
  tree: "game",
  unit_type: "table",
  replay: "capitals",
  past_war: "capitals",
  chain: "capitals",
  sweep: "capitals",
  timeline: "compare",
  rebase: "save",
  patch: "save",
};

/** Return the tab that a panel belongs to. @param {Address} address */
export function tabOf({ name }) {
  return TABS[name] ?? name;
}

/** Whether Back or Forward is being followed. A redirect then replaces its entry. */
let isTraversing = false;

/** Record the current panel in the browser's history. @param {Session} session */
export function recordInHistory({ address, name }) {
  const last = history.state;
  const entry = { address, name };
  if (JSON.stringify(entry) === JSON.stringify(last)) return;
  const isSame = last?.name === name && subjectOf(last.address) === subjectOf(address);
  try {
    if (isSame || !last || isTraversing) history.replaceState(entry, "");
    else history.pushState(entry, "");
  } catch {
    // Safari refuses more than 100 entries in half a minute, which Play can reach.
  }
}

/**
 * Make Back and Forward go through the panels that were shown.
 * @param {Session} session
 * @param {Attempt} attempt
 */
export function followHistory(session, attempt) {
  addEventListener("popstate", async ({ state }) => {
    if (!state) return;
    // In another game, the same slot is a different record.
    const address = state.name === session.name ? state.address : { name: "catalog" };
    history.replaceState({ address, name: session.name }, "");
    isTraversing = true;
    await attempt(session.go(address));
    isTraversing = false;
  });
}

/**
 * Return a table's selection with one row set or cleared, or all rows from `anchor` to that one.
 * @param {string[]} chosen
 * @param {string[]} keys The keys of all rows, in order.
 * @param {{key: string, isOn: boolean, anchor?: string}} click
 */
export function selectionAfterClick(chosen, keys, { key, isOn, anchor = key }) {
  const ends = [keys.includes(anchor) ? anchor : key, key].map((each) => keys.indexOf(each));
  const touched = new Set(keys.slice(Math.min(...ends), Math.max(...ends) + 1));
  const before = new Set(chosen);
  return keys.filter((each) => (touched.has(each) ? isOn : before.has(each)));
}
