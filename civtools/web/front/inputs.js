/** Handles the inputs of a panel: fields, menus, parameters, sliders, filters and row selection. */

import { clamp } from "viewer/camera.js";
import { all, byId } from "viewer/dom.js";
import { selectionAfterClick } from "page/addresses.js";
import { clearRefusal, refuseValue, revertValue, showRefusal } from "page/refusals.js";
/** @import {Session} from "./session.js" */

/** Lists and text areas are typed as inputs too. @typedef {HTMLInputElement} Input */

/** The inputs whose value is an edit. */
const EDITS = "[data-paths], [data-menu]";
/** The keys that open a list, or choose an option in an open list. */
const OPENING_KEYS = /^(Enter| |F4|Tab)$/;
/** In milliseconds after the last key. */
const SEARCH_DELAY = 250;
// A long sequence plays faster, so that each takes about the same time to watch.
const WHOLE_PLAYBACK_MS = 20_000;
const SHORTEST_STEP_MS = 100;
const LONGEST_STEP_MS = 1500;

/** Whether a key is down that moves through a closed list. */
let isBrowsingKeyDown = false;
let searchTimer = 0;
/** The table row that was clicked last. A click with Shift selects from there. */
let lastSelected = "";
/** Identifies the playback that is in progress. @type {object | null} */
let playback = null;

/** Listen to the inputs of every panel that will be shown. @param {Session} session */
export function handleInputs(session) {
  on("input", EDITS, (box) => box.type === "text" && (box.dataset.typing = "yes"));
  on("change", EDITS, (input) => {
    // On a closed list, the browser reports each arrow key or letter as a change. Here those only
    // browse, until Enter is pressed.
    if (input.tagName === "SELECT" && isBrowsingKeyDown) input.dataset.typing = "yes";
    else if (input.type !== "text" || input.dataset.typing) commit(input, session);
  });
  on("focusout", EDITS, (input) => {
    if (input.dataset.typing && input.tagName === "SELECT") revertValue(input);
    else if (input.dataset.typing) commit(input, session);
  });
  on("keydown", EDITS, (input, event) => {
    if (event.key === "Escape" && input.type !== "checkbox") revertValue(input);
    if (event.key !== "Enter" || !input.dataset.typing) return;
    // Enter would otherwise open the list.
    if (input.tagName === "SELECT") event.preventDefault();
    commit(input, session);
  });

  on("input", "[type=search][data-parameter]", (box) => {
    box.dataset.typing = "yes";
    if (box.dataset.parameter !== "query") return;
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => box.isConnected && setParameter(box, session), SEARCH_DELAY);
  });
  on("input", "[type=range]", (slider) => {
    stopPlaying();
    const names = JSON.parse(slider.dataset.names ?? "");
    slider.previousElementSibling?.replaceChildren(names[slider.valueAsNumber]);
  });
  on("change", "[data-parameter]", (input) => setParameter(input, session));

  on("input", "[data-filter]", applyFilter);
  on("input", "#briefing", (box) => session.keepBriefing(box.value));
  on("click", "[data-select]", (box, event) => selectRows(box, event.shiftKey, session));
  for (const type of /** @type {const} */ (["pointerdown", "focusin", "keydown"])) {
    on(type, ".sheet select", fillOptions);
  }

  /** @param {KeyboardEvent} event */
  const isBrowsingKey = (event) => !OPENING_KEYS.test(event.key) && !event.altKey;
  addEventListener("keydown", (event) => (isBrowsingKeyDown = isBrowsingKey(event)), true);
  for (const type of ["keyup", "pointerdown", "focusin"]) {
    addEventListener(type, () => (isBrowsingKeyDown = false), true);
  }
}

/**
 * Handle an event on the panel's elements that match a selector, now or in the future.
 * @template {keyof HTMLElementEventMap} Type
 * @param {Type} type
 * @param {string} query
 * @param {(element: Input, event: HTMLElementEventMap[Type]) => unknown} handle
 */
export function on(type, query, handle) {
  byId("panel").addEventListener(type, (event) => {
    const element = /** @type {Element} */ (event.target).closest(query);
    if (element) handle(/** @type {Input} */ (element), event);
  });
}

/**
 * Apply an input's value as an edit. Refused text stays in its box, and other inputs are reset.
 * @param {Input} input
 * @param {Session} session
 */
async function commit(input, session) {
  const { value, checked, type, dataset } = input;
  delete dataset.typing;
  if (input.tagName === "SELECT" && value === dataset.value) return;
  clearRefusal(input);
  try {
    await session.edit(stepOf(input), null);
  } catch (thrown) {
    const error = /** @type {Error} */ (thrown);
    if (type === "text") {
      if (!dataset.typing) input.value = value;
      refuseValue(input, error);
      return;
    }
    if (type === "checkbox") input.checked = !checked;
    else input.value = dataset.value ?? "";
    showRefusal(input.closest("label") ?? input, error);
  }
}

/** @param {Input} input */
function stepOf({ value, checked, type, dataset }) {
  if (!dataset.paths) return JSON.parse(value);
  /** @type {string[]} */
  const paths = JSON.parse(dataset.paths);
  const edits = paths.map((path) => `${path}=${type === "checkbox" ? checked : value}`);
  return ["raw" in dataset ? "raw" : "patch", ...edits];
}

/**
 * Set the parameter of the panel's address that an input controls.
 * @param {Input} input
 * @param {Session} session
 */
function setParameter(input, session) {
  const { parameter = "", typing } = input.dataset;
  const isText = input.type === "search";
  if (isText && !typing) return;
  // The results of a search must not replace what is still being typed.
  if (parameter !== "query" || input !== document.activeElement) delete input.dataset.typing;
  session
    .adjust(parameter, isText ? input.value : JSON.parse(input.value))
    .catch((error) => showRefusal(input.closest("label") ?? input, error));
}

/** Return the rows of a section that its filter box can hide. @param {Element} section */
export function filterableRows(section) {
  return section.querySelectorAll(
    ":scope > :is(.flags, .chips) > *, :scope > .document :is(li, tbody tr)",
  );
}

/** Hide the rows of a section that do not contain its filter's text. @param {HTMLElement} box */
export function applyFilter(box) {
  const wanted = /** @type {Input} */ (box).value.toLowerCase();
  for (const row of filterableRows(box.parentElement ?? box)) {
    row.toggleAttribute("hidden", !row.textContent?.toLowerCase().includes(wanted));
  }
}

/**
 * Select or deselect a table's row, a range of rows, or all of them.
 * @param {Input} box
 * @param {boolean} isRange
 * @param {Session} session
 */
function selectRows(box, isRange, session) {
  const [key, isOn] = [box.dataset.select ?? "", box.checked];
  const keys = JSON.parse(box.closest("table")?.dataset.rows ?? "");
  const anchor = isRange ? lastSelected : key;
  lastSelected = key;
  const selecting = session.change((address) => {
    if (address.name !== "table") return address;
    if (!key) return { ...address, chosen: isOn ? keys : [] };
    return { ...address, chosen: selectionAfterClick(address.chosen, keys, { key, isOn, anchor }) };
  });
  selecting.catch((error) => showRefusal(box, error));
}

/** Copy a column's options into one of its lists, when that is first used. @param {Input} list */
function fillOptions(list) {
  if (list.childElementCount > 1) return;
  const { value } = list;
  const heading = list.closest("table")?.rows[0].cells[list.closest("td")?.cellIndex ?? 0];
  const options = [...(heading?.querySelectorAll("option") ?? [])];
  if (options.some((option) => option.value === value)) list.replaceChildren();
  list.append(...options.map((option) => option.cloneNode(true)));
  list.value = value;
}

export function isPlaying() {
  return playback !== null;
}

export function stopPlaying() {
  playback = null;
  for (const button of all("[data-play]")) button.textContent = "Play";
}

/**
 * Move a slider through its remaining steps, one after another.
 * @param {Input} slider
 * @param {Session} session
 */
export async function play(slider, session) {
  const run = (playback = {});
  const count = Number(slider.max) + 1;
  const pause = clamp(WHOLE_PLAYBACK_MS / count, SHORTEST_STEP_MS, LONGEST_STEP_MS);
  const parameter = slider.dataset.parameter ?? "";
  try {
    for (let step = (slider.valueAsNumber + 1) % count; step < count && playback === run; step++) {
      // Another panel may have replaced this one while the request was in the queue.
      await session.change((address) => (playback ? { ...address, [parameter]: step } : address));
      if (step + 1 < count) await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } finally {
    if (playback === run) stopPlaying();
  }
}
