/** Showing a panel, without losing the place of whoever is working in it. */

import { all, byId, make } from "viewer/dom.js";
import { drawBlocks } from "page/blocks.js";
/** @import {Controls} from "./controls.js" */
/** @import {PanelView} from "./protocol.js" */

/** A download that has started may still need its address for a while. */
const DOWNLOAD_MILLISECONDS = 60_000;
const host = byId("panel");

function inputs() {
  return /** @type {HTMLInputElement[]} */ (all("#panel input[data-key]"));
}

/** Note what only the page knows: its open folds, its filters, and text that is being typed. */
function rememberState() {
  const folds = new Map();
  for (const fold of all("#panel details")) folds.set(fold.dataset.fold, fold.hasAttribute("open"));
  const texts = new Map();
  for (const input of inputs()) {
    const isFilter = input.dataset.key?.startsWith("filter ");
    const isBeingTyped =
      input === document.activeElement && input.dataset.typing && input.type !== "checkbox";
    if (isFilter || isBeingTyped) texts.set(input.dataset.key, input.value);
  }
  return { folds, texts, scrollTop: host.scrollTop };
}

/** @param {ReturnType<typeof rememberState>} state */
function restoreState({ folds, texts, scrollTop }) {
  for (const fold of all("#panel details")) {
    if (folds.has(fold.dataset.fold)) fold.toggleAttribute("open", folds.get(fold.dataset.fold));
  }
  for (const input of inputs()) {
    if (texts.has(input.dataset.key)) resumeTyping(input, texts.get(input.dataset.key));
  }
  host.scrollTop = scrollTop;
}

/**
 * Put typed text back into a box.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function resumeTyping(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  // The browser sends no change for a value that a script has set.
  const commit = () => {
    if (input.dataset.typing) input.dispatchEvent(new Event("change", { bubbles: true }));
  };
  input.onblur = commit;
  input.onkeydown = (event) => {
    if (event.key === "Enter") commit();
  };
}

/**
 * Give the focus to the control that has replaced another, and tell whether there is one.
 * @param {HTMLInputElement} old
 */
function focusReplacement(old) {
  const control = all("#panel [data-key]").find((each) => each.dataset.key === old.dataset.key);
  control?.focus({ preventScroll: true });
  if (control instanceof HTMLInputElement && control.type === "text") {
    control.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
  return control !== undefined;
}

/**
 * Show a panel.
 * @param {PanelView} panel
 * @param {Controls} controls
 * @param {boolean} isSame Whether it is about the same thing as the one that it replaces.
 */
export function showPanel(panel, controls, isSame) {
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const hadFocus = host.contains(focused);
  const state = rememberState();
  for (const link of host.querySelectorAll("a")) {
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
  }
  // Or removing a box that is being typed in would send its text as an edit.
  for (const input of inputs()) input.onchange = null;

  const title = make("h2", { tabIndex: -1 }, panel.title);
  host.replaceChildren(title, ...drawBlocks(panel.blocks, controls));
  if (isSame) restoreState(state);
  else host.scrollTop = 0;

  if (!hadFocus) return;
  if (isSame && focusReplacement(focused)) return;
  title.focus({ preventScroll: true });
}

host.addEventListener("input", (event) => {
  /** @type {HTMLElement} */ (event.target).dataset.typing = "yes";
});
host.addEventListener("change", (event) => {
  delete (/** @type {HTMLElement} */ (event.target).dataset.typing);
});
