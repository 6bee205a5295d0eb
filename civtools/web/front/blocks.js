/** Drawing a panel's blocks. */

import { badge, fromBase64, make } from "viewer/dom.js";
import { unitIcon } from "viewer/icons.js";
import { drawCitizens, drawLand } from "page/art.js";
import { button, downloadLink, linkButton } from "page/controls.js";
import { drawAdvances, drawChart } from "page/graphs.js";
import { drawBriefing, drawChoice, drawField, drawMenu, drawSlider } from "page/inputs.js";
import { drawSheet } from "page/sheet.js";
import { browseButton, drawFile, drawWelcome } from "page/welcome.js";
/** @import {Controls} from "./controls.js" */
/** @import * as Protocol from "./protocol.js" */

/** A fold with more parts than this gets a box to filter them. */
const LONG_LIST = 14;

/**
 * @param {Protocol.Block[]} blocks
 * @param {Controls} controls
 */
export function drawBlocks(blocks, controls) {
  return blocks.map((block) => drawBlock(block, controls));
}

/**
 * Draw one block. tsc refuses this function if it lacks a type of the protocol.
 * @param {Protocol.Block} block
 * @param {Controls} controls
 * @returns {HTMLElement}
 */
function drawBlock(block, controls) {
  switch (block.type) {
    case "text":
      return make("p", { className: block.tone }, block.text);
    case "heading":
      return make("h3", {}, block.text);
    case "row":
      return row(drawBlocks(block.blocks, controls), block.tone);
    case "action":
      return button(
        block,
        () => controls.edit(block.step, block.then, block.footprint),
        block.tone,
      );
    case "save":
      return row([button(block, () => controls.save(block.to), "primary")]);
    case "browse":
      return browseButton("Add saves…", "pick-files");
    case "copy":
      return copyButton(block.text, block.content);
    case "export":
      return button(block, () => controls.exportFile(block.kind));
    case "start":
      return button(block, controls.startNewGame, "primary");
    case "picture":
      return button({ text: "Choose a picture…" }, async () => controls.choosePicture(block.size));
    case "technical":
      return make("div", { className: "technical" }, ...drawBlocks(block.blocks, controls));
    case "slow":
      return drawSlow(block, controls);
    case "land":
      return drawLand(block, controls);
    case "citizens":
      return drawCitizens(block, controls);
    case "advances":
      return drawAdvances(block, controls);
    case "chart":
      return drawChart(block);
    case "sheet":
      return drawSheet(block, controls, (cell) => drawCell("td", cell, controls));
    case "menu":
      return drawMenu(block, controls);
    case "briefing":
      return drawBriefing(block, controls);
    case "code":
      return drawCode(block);
    case "spot":
      return drawSpot(block, controls);
    case "badge":
      return drawBadge(block, controls);
    case "link":
      return drawLink(block, controls);
    case "fold":
      return drawFold(block, controls);
    case "table":
      return drawTable(block, controls);
    case "download":
      return drawDownload(block, controls);
    case "file":
      return drawFile(block, controls);
    case "field":
      return drawField(block, controls);
    case "choice":
      return drawChoice(block, controls);
    case "slider":
      return drawSlider(block, controls);
    case "welcome":
      return drawWelcome(controls);
  }
}

/** @param {HTMLElement[]} parts */
function row(parts, tone = "") {
  return make("div", { className: `row ${tone}` }, ...parts);
}

/**
 * @param {Protocol.SlowBlock} block
 * @param {Controls} controls
 */
function drawSlow({ key, blocks }, controls) {
  const part = make("div", { "data-key": key }, ...drawBlocks(blocks ?? [], controls));
  part.toggleAttribute("data-pending", blocks === null);
  return part;
}

/**
 * @param {string} text
 * @param {string} content
 */
function copyButton(text, content) {
  return button({ text }, async (element) => {
    await navigator.clipboard.writeText(content);
    element.textContent = "Copied";
  });
}

/** @param {Protocol.CodeBlock} block */
function drawCode({ text }) {
  return make("div", {}, make("pre", { tabIndex: 0 }, text), copyButton("Copy", text));
}

/**
 * @param {Protocol.SpotBlock} block
 * @param {Controls} controls
 */
function drawSpot({ text, places, tone }, controls) {
  return make("button", { className: `item ${tone}`, onclick: () => controls.light(places) }, text);
}

/**
 * @param {Protocol.BadgeBlock} block
 * @param {Controls} controls
 */
function drawBadge(block, controls) {
  const civ = controls.civ(block.badge);
  if (!civ) return make("span");
  return make("span", { title: civ.name, role: "img", ariaLabel: civ.name }, badge(civ));
}

/**
 * @param {Protocol.LinkBlock} block
 * @param {Controls} controls
 */
function drawLink(block, controls) {
  const element = linkButton(block, block.to, controls);
  if (block.tone !== "button") element.className = `place ${block.tone ?? ""}`;
  if (block.pressed !== undefined) element.ariaPressed = String(block.pressed);
  const civ = block.badge === null ? undefined : controls.civ(block.badge);
  if (block.unit !== undefined) element.prepend(unitIcon(block.unit, civ?.fill), " ");
  else if (civ) element.prepend(badge(civ), " ");
  return element;
}

/**
 * @param {Protocol.FoldBlock} block
 * @param {Controls} controls
 */
function drawFold({ text, note, open, blocks }, controls) {
  const summary = make("summary", { "data-key": `fold ${text}` }, text);
  if (note) summary.append(make("small", {}, note));
  const parts = drawBlocks(blocks, controls);
  const fold = make("details", { open, "data-fold": text }, summary, ...parts);
  if (parts.length > LONG_LIST) summary.after(filterBox(text));
  return fold;
}

/**
 * Make a box that hides the parts of its fold which lack the text that is typed into it.
 * @param {string} title
 */
function filterBox(title) {
  const made = make("input", {
    type: "search",
    placeholder: "Filter",
    ariaLabel: `Filter ${title}`,
    "data-key": `filter ${title}`,
    "data-filter": "",
  });
  made.oninput = (event) => {
    const box = /** @type {HTMLInputElement} */ (event.currentTarget);
    const wanted = box.value.toLowerCase();
    for (let part = box.nextElementSibling; part; part = part.nextElementSibling) {
      part.toggleAttribute("hidden", !part.textContent?.toLowerCase().includes(wanted));
    }
  };
  return made;
}

/**
 * @param {"td" | "th"} tag
 * @param {Protocol.Cell} cell
 * @param {Controls} controls
 */
function drawCell(tag, cell, controls) {
  return make(tag, {}, typeof cell === "object" ? drawBlock(cell, controls) : String(cell));
}

/**
 * @param {Protocol.TableBlock} block
 * @param {Controls} controls
 */
function drawTable({ head, rows, style }, controls) {
  /**
   * @param {"td" | "th"} tag
   * @param {Protocol.Cell[]} cells
   */
  function drawRow(tag, cells) {
    const line = make("tr");
    for (const [column, cell] of cells.entries()) {
      const element = drawCell(tag, cell, controls);
      if (rows.some((each) => typeof each[column] === "number")) element.className = "number";
      line.append(element);
    }
    return line;
  }

  const table = make("table", { className: style });
  if (head.length) table.append(drawRow("th", head));
  for (const cells of rows) table.append(drawRow("td", cells));
  return make("div", { className: "scroll" }, table);
}

/**
 * @param {Protocol.DownloadBlock} block
 * @param {Controls} controls
 */
function drawDownload(block, controls) {
  const link = downloadLink(block.text, block.name, fromBase64(block.data));
  link.onclick = () => controls.downloaded(block);
  return link;
}
