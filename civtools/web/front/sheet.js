/** Drawing a table whose rows can be selected, and whose cells can be edited. */

import { byId, make } from "viewer/dom.js";
import { linkButton } from "page/controls.js";
import { showRefusal } from "page/refusals.js";
import { afterClick } from "page/selection.js";
/** @import {Controls} from "./controls.js" */
/** @import {Cell, SheetBlock, SheetColumn} from "./protocol.js" */

const ARROWS = { none: "", ascending: " ▲", descending: " ▼" };
/** The columns of the table that is shown. @type {SheetColumn[]} */
let shownColumns = [];
/** The row that was clicked last, from which a click with Shift selects. */
let lastKey = "";

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(chosen: string[], isOn: boolean, event: MouseEvent) => string[]} select
 * @param {Controls} controls
 */
function selectionBox(label, checked, select, controls) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const box = /** @type {HTMLInputElement} */ (event.currentTarget);
    const isOn = box.checked;
    const selecting = controls.change((address) => {
      if (address.name !== "table") return address;
      return { ...address, chosen: select(address.chosen ?? [], isOn, event) };
    });
    selecting.catch((error) => showRefusal(box, error));
  };
  return make("input", { type: "checkbox", ariaLabel: label, checked, onclick });
}

/**
 * @param {SheetBlock} block
 * @param {Controls} controls
 * @param {(cell: Cell) => HTMLElement} drawCell
 */
export function drawSheet({ columns, rows, keys, chosen }, controls, drawCell) {
  shownColumns = columns;
  const isAll = keys.length > 0 && chosen.length === keys.length;
  const all = selectionBox("Select all", isAll, (_, isOn) => (isOn ? keys : []), controls);
  const head = make("tr", {}, make("th", {}, all));
  for (const { text, to, order } of columns) {
    const sort = linkButton({ text: text + ARROWS[order], key: text }, to, controls);
    head.append(make("th", { ariaSort: order, scope: "col" }, sort));
  }

  const table = make("table", { className: "sheet" }, head);
  for (const { key, cells } of rows) {
    /** @type {Parameters<typeof selectionBox>[2]} */
    const select = (before, isOn, { shiftKey }) => {
      const anchor = shiftKey ? lastKey : key;
      lastKey = key;
      return afterClick(before, keys, { key, isOn, anchor });
    };
    const drawn = cells.map(drawCell);
    const box = selectionBox(`Select ${textOf(cells[0])}`, chosen.includes(key), select, controls);
    table.append(make("tr", { "data-key": key }, make("td", {}, box), ...drawn));
  }
  return make("div", { className: "scroll" }, table);
}

/** @param {Cell} cell */
function textOf(cell) {
  return typeof cell === "object" && "text" in cell ? cell.text : String(cell);
}

/** Give a cell's list its options once it is used. All lists at once would be slow. @param {Event} event */
function fillList({ target }) {
  if (!(target instanceof HTMLSelectElement) || target.length > 1) return;
  const cell = target.closest(".sheet td");
  if (!(cell instanceof HTMLTableCellElement)) return;
  const { value } = target;
  const { options } = shownColumns[cell.cellIndex - 1];
  if (options.some(([each]) => each === value)) target.replaceChildren();
  target.append(...options.map(([each, name]) => new Option(name, each)));
  target.value = value;
}

for (const type of ["pointerdown", "focusin", "keydown"]) {
  byId("panel").addEventListener(type, fillList, true);
}
