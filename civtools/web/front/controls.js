/** What a panel's blocks can set off, and the button that explains a refusal. */

import { make } from "viewer/dom.js";
/** @import {Address, Parameter, ParameterValue, Step} from "./protocol.js" */
/** @import {Draft} from "./types.js" */
/** @import {Civ, Place} from "viewer/types.js" */

/**
 * What a block can set off. Those that return a promise may be refused.
 * @typedef {object} Controls
 * @property {(address: Address) => Promise<void>} go
 * @property {(param: Parameter, value: ParameterValue) => Promise<void>} adjust
 * @property {(step: Step, then: Address | null) => Promise<void>} edit
 * @property {(places: Place[]) => void} light
 * @property {(file: string) => Promise<void>} open
 * @property {() => Promise<void>} sample
 * @property {(name: string, draft: Draft) => Promise<void>} restore
 * @property {(slot: number | null, force: boolean) => Promise<void>} save
 * @property {(parts: number, name: string) => void} downloaded
 * @property {(slot: number) => Civ | undefined} civ
 * @property {() => string} draftName
 */

/**
 * Show why something was refused, below the element that set it off.
 * @param {HTMLElement} anchor
 * @param {Error} error
 */
export function showRefusal(anchor, error) {
  document.querySelector(".refusal")?.remove();
  const note = make("p", { className: "refusal", role: "alert", id: "refusal" }, error.message);
  const above = anchor.closest("table") ?? anchor;
  above.after(note);
  note.scrollIntoView({ block: "nearest" });
  return note;
}

/**
 * Make a button. `label` says in full what a terse text means, and `key` finds it again.
 * @param {{text: string, label?: string, key?: string}} words
 * @param {() => Promise<unknown>} act
 * @param {string} [className]
 */
export function button({ text, label, key }, act, className) {
  const properties = { className, ariaLabel: label, title: label, "data-key": key ?? text };
  const element = make("button", properties, text);
  element.onclick = () => act().catch((error) => showRefusal(element, error));
  return element;
}
