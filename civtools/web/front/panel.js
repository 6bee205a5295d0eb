/** Showing a panel, without losing the place of whoever is working in it. */

import { Atlas } from "viewer/atlas.js";
import { all, byId, make } from "viewer/dom.js";
import { drawBlocks } from "page/blocks.js";
import { paintLand } from "page/art.js";
import { updateChildren } from "page/update.js";
import { paintSave } from "page/welcome.js";
/** @import {Controls} from "./controls.js" */
/** @import {PanelView} from "./protocol.js" */
/** @import {World} from "viewer/types.js" */

/** A download that has started may still need its address for a while. */
const DOWNLOAD_MILLISECONDS = 60_000;
/** An open list takes the end of a click for itself, so the wait for that has a limit. */
const LONGEST_CLICK_MILLISECONDS = 1000;
const host = byId("panel");
/** Settles once the click that is under way in the panel has landed. */
let clickLanded = Promise.resolve();

/** Wait until the panel can change without moving anything from under a pressed button. */
export function afterClick() {
  return clickLanded;
}

/**
 * Show a panel.
 * @param {PanelView} panel
 * @param {Controls} controls
 * @param {World | null} world
 * @param {boolean} isSame Whether it is about the same thing as the one that it replaces.
 */
export function showPanel(panel, controls, world, isSame) {
  const hadFocus = host.contains(document.activeElement);
  const focusedLabel = document.activeElement?.ariaLabel;
  for (const { href } of host.querySelectorAll("a")) {
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  }
  const title = make("h2", { tabIndex: -1 }, panel.title);
  const content = [title, ...drawBlocks(panel.blocks, controls)];
  if (isSame) {
    updateChildren(host, content);
    for (const filter of all("#panel [data-filter]")) filter.dispatchEvent(new Event("input"));
  } else {
    // Or removing a box that is being typed in would send its text as an edit.
    for (const input of all("#panel [data-typing]")) input.onchange = input.onblur = null;
    host.replaceChildren(...content);
    host.scrollTop = 0;
  }
  // A canvas that stays in place does not get the picture of the one that it stands for.
  for (const canvas of host.querySelectorAll("canvas")) {
    if (canvas.dataset.map) paintSave(canvas);
    else if (world) paintLand(canvas, new Atlas(world));
  }
  if (hadFocus && !host.contains(document.activeElement)) {
    // Enter on "Next city" must be able to go on to the next.
    const twin = all("#panel button").find(
      (each) => focusedLabel && each.ariaLabel === focusedLabel,
    );
    (twin ?? host.querySelector("h2"))?.focus({ preventScroll: true });
  }
}

host.addEventListener("pointerdown", (event) => {
  if (event.target instanceof HTMLSelectElement) return;
  clickLanded = new Promise((resolve) => {
    // The click itself comes just after the pointer is lifted.
    const soon = () => setTimeout(resolve);
    addEventListener("pointerup", soon, { once: true });
    addEventListener("pointercancel", soon, { once: true });
    setTimeout(resolve, LONGEST_CLICK_MILLISECONDS);
  });
});
