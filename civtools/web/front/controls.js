/** What a panel's blocks can set off, and the button that explains a refusal. */

import { make } from "viewer/dom.js";
import { showRefusal } from "page/refusals.js";
/** @import {Address, Destination, DownloadBlock, ExportKind, Parameter, ParameterValue, Step} from "./protocol.js" */
/** @import {Draft} from "./types.js" */
/** @import {Civ, Place} from "viewer/types.js" */

/**
 * What a block can set off. Those that return a promise may be refused.
 * @typedef {object} Controls
 * @property {(address: () => Address) => Promise<void>} go The address is asked for in its turn.
 * @property {(param: Parameter, value: ParameterValue) => Promise<void>} adjust
 * @property {(changed: (address: Address) => Address) => Promise<void>} change
 * @property {(step: Step, then: Address | null, footprint?: [number, number]) => Promise<void>} edit
 * @property {(kind: ExportKind) => Promise<void>} exportFile
 * @property {(grid: [number, number]) => void} choosePicture
 * @property {() => Promise<void>} startNewGame
 * @property {() => string | undefined} briefing
 * @property {(text: string) => void} keepBriefing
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
 * Make a button that leads to a panel.
 * @param {{text: string, label?: string, key?: string}} words
 * @param {Address} to
 * @param {Controls} controls
 */
export function linkButton(words, to, controls) {
  // A quick second click on Next must go on from where the first one leads.
  const element = button(words, (link) => controls.go(() => JSON.parse(link.dataset.to ?? "")));
  element.dataset.to = JSON.stringify(to);
  return element;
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
