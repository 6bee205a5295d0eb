/** Shows why an edit was refused. A refused value stays until it is corrected or reverted. */

import { all, make } from "viewer/dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

let notesMade = 0;

/**
 * @param {HTMLElement} anchor
 * @param {HTMLElement} note
 */
function putBelow(anchor, note) {
  const row = anchor.closest("tr");
  if (row) {
    // The note gets a row of its own, which takes its place in the page.
    const { id, dataset } = note;
    note.removeAttribute("id");
    const cell = make("td", { colSpan: row.cells.length }, note);
    row.after(make("tr", { id, className: "refusal-row", "data-refused": dataset.refused }, cell));
  } else {
    anchor.after(note);
  }
  note.scrollIntoView({ block: "nearest" });
}

/**
 * Show why a click or a choice was refused, below its element, until the panel next changes.
 * @param {HTMLElement} anchor
 * @param {Error} error
 */
export function showRefusal(anchor, error) {
  document.querySelector(":is(.refusal-row, .refusal):not([data-refused])")?.remove();
  putBelow(anchor, make("p", { className: "refusal", role: "alert" }, error.message));
}

/**
 * Mark a box's text as refused, and offer to restore the game's value.
 * @param {Control} box
 * @param {Error} error
 */
export function refuseValue(box, error) {
  clearRefusal(box);
  notesMade += 1;
  const onclick = () => {
    revertValue(box);
    box.focus();
  };
  const revert = make("button", { onclick }, "Put it back");
  const id = `refusal-${notesMade}`;
  const properties = { id, className: "refusal", role: "alert", "data-refused": "" };
  putBelow(box.closest("label") ?? box, make("p", properties, error.message, " ", revert));
  box.ariaInvalid = "true";
  box.setAttribute("aria-describedby", id);
}

/** @param {Control} box */
export function clearRefusal(box) {
  document.getElementById(box.getAttribute("aria-describedby") ?? "")?.remove();
  box.removeAttribute("aria-invalid");
  box.removeAttribute("aria-describedby");
}

/** Discard what was typed, and show the game's value again. @param {Control} control */
export function revertValue(control) {
  clearRefusal(control);
  delete control.dataset.typing;
  control.value = control.dataset.value ?? "";
}

/** Return a box whose text has been refused, if there is one. */
export function refusedBox() {
  return /** @type {Control | undefined} */ (all("#panel [aria-invalid]")[0]);
}

/** Prevent leaving a panel with a refused value, which would then seem to be accepted. */
export function requireNoRefusal() {
  const box = refusedBox();
  if (!box) return;
  box.focus();
  throw new Error(`${box.ariaLabel} cannot be ${box.value}. Correct it first, or put it back.`);
}
