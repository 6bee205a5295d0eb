/** Drawing the ways to open a first save, and the drafts that this browser has kept. */

import { byId, fromBase64, make } from "viewer/dom.js";
import { COLORS } from "viewer/key.js";
import { paintSmallMap } from "viewer/minimap.js";
import { button, linkButton } from "page/controls.js";
import { describe, discard, fileNameOf, unsavedDrafts } from "page/drafts.js";
/** @import {Controls} from "./controls.js" */
/** @import {FileBlock, SmallMap} from "./protocol.js" */
/** @import {Draft} from "./types.js" */

/**
 * Make a button that opens one of the page's hidden file dialogs.
 * @param {string} text
 * @param {string} inputId
 * @param {string} [className]
 */
export function browseButton(text, inputId, className) {
  return make("button", { className, onclick: () => byId(inputId).click() }, text);
}

/**
 * @param {string} name
 * @param {Draft} draft
 * @param {Controls} controls
 */
function draftRow(name, draft, controls) {
  const text = `Go on with the unsaved edits to ${fileNameOf(draft)}`;
  const goOn = button({ text }, () => controls.restore(name, draft));
  goOn.dataset.key = name;
  const giveUp = button({ text: "Discard" }, async (element) => {
    discard(name);
    element.closest(".row")?.remove();
  });
  const facts = make("span", { className: "soft" }, describe(draft));
  return make("div", { className: "row", "data-key": name }, goOn, giveUp, facts);
}

/** @param {Controls} controls */
export function drawWelcome(controls) {
  const ways = make(
    "div",
    { className: "row" },
    browseButton("Choose files", "pick-files", "primary"),
    browseButton("Choose a folder", "pick-folder"),
    linkButton({ text: "New game" }, { name: "new" }, controls),
    button({ text: "Open the sample" }, controls.sample),
  );
  const welcome = make(
    "div",
    { className: "welcome" },
    make("p", {}, "Drop an SVE with its MAP, a zip, a js-dos bundle or a folder here."),
    ways,
    make("p", { className: "soft" }, "Nothing leaves this computer."),
  );
  const others = unsavedDrafts().filter(([name]) => name !== controls.draftName());
  others.sort(([, first], [, second]) => (second.changedAt ?? 0) - (first.changedAt ?? 0));
  const rows = others.map(([name, draft]) => draftRow(name, draft, controls));
  return make("div", {}, welcome, ...rows);
}

/**
 * @param {FileBlock} block
 * @param {Controls} controls
 */
export function drawFile({ text, note, file, map }, controls) {
  const element = button({ text: "", key: text }, () => controls.open(file ?? ""), "item save");
  const picture = make("canvas", { width: 160, height: 100, "data-map": JSON.stringify(map) });
  const words = make("div", {}, make("b", {}, text), make("span", { className: "soft" }, note));
  element.append(picture, words);
  element.disabled = file === null;
  return element;
}

/** Paint the small map of a save, if it has one. @param {HTMLCanvasElement} canvas */
export function paintSave(canvas) {
  /** @type {SmallMap | null} */
  const map = JSON.parse(canvas.dataset.map ?? "");
  const terrain = fromBase64(map?.terrain ?? "");
  paintSmallMap(canvas, (index) => COLORS.terrain[terrain[index]] ?? "#3a4150", map?.cities ?? []);
}
