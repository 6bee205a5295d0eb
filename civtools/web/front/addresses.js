/** What a panel is about. While that stays, the panel is updated in place, and Back passes it by. */

/** @import {Address} from "./protocol.js" */

/** Say what a panel is about, leaving out what its own controls set. @param {Address} address */
export function subjectOf(address) {
  switch (address.name) {
    case "civ":
    case "city":
      return `${address.name} ${address.slot}`;
    case "unit":
      return `unit ${address.civ} ${address.slot}`;
    case "tile":
      return `tile ${address.at}`;
    case "region":
      return `region ${address.first} ${address.last}`;
    case "table":
      return `table ${address.kind ?? "cities"}`;
    case "tree":
      return `tree ${address.path ?? ""}`;
    case "replay":
      return `replay ${address.city}`;
    case "past_war":
      return `past war ${address.war}`;
    default:
      return address.name;
  }
}

/** @type {Partial<Record<Address["name"], Address["name"]>>} */
const TABS = {
  civ: "game",
  wonders: "game",
  advances: "game",
  tree: "game",
  unit_type: "table",
  replay: "capitals",
  past_war: "capitals",
  timeline: "compare",
};

/** Name the tab that a panel belongs to. @param {Address} address */
export function tabOf({ name }) {
  return TABS[name] ?? name;
}
