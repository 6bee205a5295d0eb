/** What a panel's blocks can set off, and the button that explains a refusal. */

import { make } from "viewer/dom.js";
import { showRefusal } from "page/refusals.js";
/** @import {Address, Destination, DownloadBlock, Parameter, ParameterValue, Step} from "./protocol.js" */
/** @import {Draft} from "./types.js" */
/** @import {Civ, Place} from "viewer/types.js" */

/**
 * What a block can set off. Those that return a promise may be refused.
 * @typedef {object} Controls
 * @property {(address: () => Address) => Promise<void>} go The address is asked for in its turn.
 * @property {(param: Parameter, value: ParameterValue) => Promise<void>} adjust
 * @property {(step: Step, then: Address | null) => Promise<void>} edit
 * @property {(places: Place[]) => void} light
 * @property {(file: string) => Promise<void>} open
 * @property {() => Promise<void>} sample
 * @property {(name: string, draft: Draft) => Promise<void>} restore
 * @property {(to: Destination) => Promise<void>} save
 * @property {(block: DownloadBlock) => void} downloaded
 * @property {(slot: number) => Civ | undefined} civ
 * @property {() => string} draftName
 */

/**
 * Make a button. `label` says in full what a terse text means, and `key` finds it again.
 * @param {{text: string, label?: string, key?: string}} words
 * @param {(element: HTMLElement) => Promise<unknown>} act
 * @param {string} [className]
 */
export function button({ text, label, key }, act, className) {
  const properties = { className, ariaLabel: label, title: label, "data-key": key ?? text };
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const element = /** @type {HTMLElement} */ (event.currentTarget);
    act(element).catch((error) => showRefusal(element, error));
  };
  return make("button", { ...properties, onclick }, text);
}

/**
 * Make a link that downloads some bytes or a text under a name.
 * @param {string} text
 * @param {string} name
 * @param {BlobPart} content
 */
export function downloadLink(text, name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  return make("a", { className: "button", href, download: name, "data-key": name }, text);
}
