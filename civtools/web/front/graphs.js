/** Drawing charts, and the tree of advances. */

import { make } from "viewer/dom.js";
import { button } from "page/controls.js";
/** @import {Controls} from "./controls.js" */
/** @import {AdvanceNode, AdvancesBlock, ChartBlock} from "./protocol.js" */

/** In CSS pixels, from one tier of the tree to the next. */
const TIER_HEIGHT = 56;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {SVGElement[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {ChartBlock} block */
export function drawChart({ text, box, curves, dates, low, high, cursor }) {
  const [, top, , height] = box;
  const lines = curves.map(({ points, color, dashes }) => {
    return svg("polyline", { points, stroke: color, "stroke-dasharray": dashes });
  });
  if (cursor !== null) lines.push(svg("path", { d: `M${cursor} ${top}v${height}` }));
  const frame = { viewBox: box.join(" "), preserveAspectRatio: "none" };
  const key = curves.map((curve) => {
    const look = { points: "0,4 22,4", stroke: curve.color, "stroke-dasharray": curve.dashes };
    const sample = svg("svg", { width: 22, height: 8 }, svg("polyline", look));
    return make("span", {}, sample, ` ${curve.text}`);
  });
  return make(
    "figure",
    { className: "chart", role: "img", ariaLabel: `${text}, from ${low} to ${high}` },
    make("small", {}, String(high)),
    svg("svg", { ...frame, class: "curves" }, ...lines),
    make("div", { className: "dates" }, ...dates.map((date) => make("small", {}, date))),
    make("figcaption", {}, ...key),
  );
}

/** @param {AdvanceNode} node */
function middleOf({ across, tier }) {
  return [100 * across, (tier + 0.5) * TIER_HEIGHT];
}

/**
 * @param {AdvancesBlock} block
 * @param {Controls} controls
 */
export function drawAdvances({ nodes }, controls) {
  const height = TIER_HEIGHT * (Math.max(...nodes.map((node) => node.tier)) + 1);
  const edges = nodes.flatMap((node, index) => {
    const [x, y] = middleOf(node);
    return node.needs.map((need) => {
      const [fromX, fromY] = middleOf(nodes[need]);
      const bend = (y + fromY) / 2;
      const d = `M${fromX} ${fromY}C${fromX} ${bend} ${x} ${bend} ${x} ${y}`;
      return svg("path", { d, class: node.tone, "data-ends": `${need} ${index}` });
    });
  });
  const lines = svg("svg", { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none" }, ...edges);
  const tree = make("div", { className: "advances", style: `height:${height}px` }, lines);
  for (const [index, node] of nodes.entries()) {
    const [x, y] = middleOf(node);
    const advance = button(node, () => controls.edit(node.step, null), node.tone);
    advance.style.cssText = `left:${x}%;top:${y}px`;
    advance.dataset.advance = String(index);
    tree.append(advance);
  }
  tree.addEventListener("pointerover", markEdges);
  tree.addEventListener("focusin", markEdges);
  return make("div", { className: "scroll" }, tree);
}

/** Mark the lines to and from the advance that is pointed at. @param {Event} event */
function markEdges({ target, currentTarget }) {
  const index = /** @type {HTMLElement} */ (target).dataset.advance;
  for (const edge of /** @type {HTMLElement} */ (currentTarget).querySelectorAll("path")) {
    edge.classList.toggle("marked", Boolean(index && edge.matches(`[data-ends~="${index}"]`)));
  }
}
