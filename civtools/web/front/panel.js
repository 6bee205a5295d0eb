/** Shows a panel's HTML, which Python has rendered and escaped, without losing the user's place. */

import { all, byId, fromBase64, make } from "viewer/dom.js";
import { addIcons, paintCanvas } from "page/art.js";
import { describe, fileNameOf, unsavedDrafts } from "page/drafts.js";
import { applyFilter, filterableRows, isPlaying } from "page/inputs.js";
import { downloadUrl } from "page/notices.js";
import { titleOf, updateChildren } from "page/update.js";
/** @import {PanelView} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {Draft} from "./types.js" */
/** @import {World} from "viewer/types.js" */

/** A download that has started may still need its URL for a while. */
const DOWNLOAD_MILLISECONDS = 60_000;
/** An open list swallows the end of a click, so the wait for that has a limit. */
const LONGEST_CLICK_MILLISECONDS = 1000;
/** A section with more rows than this gets a filter box. */
const LONG_LIST = 14;
const host = byId("panel");
/** Resolves when the click that is in progress in the panel has finished. */
let clickFinished = Promise.resolve();

/** Wait until the panel can change without moving anything from under a pressed button. */
export function afterClick() {
  return clickFinished;
}

/**
 * @param {PanelView} panel
 * @param {Session} session
 * @param {World | null} world
 * @param {boolean} isSame Whether it has the same subject as the panel that it replaces.
 */
export function showPanel(panel, session, world, isSame) {
  const hadFocus = host.contains(document.activeElement);
  const focusedLabel = document.activeElement?.ariaLabel;
  for (const { href } of host.querySelectorAll("a")) {
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  }
  const parsed = parse(panel.html);
  enhance(parsed, session, world);
  const content = [make("h2", { tabIndex: -1 }, panel.title), ...parsed.childNodes];
  if (isSame) {
    updateChildren(host, content);
    all("#panel [data-filter]").forEach(applyFilter);
  } else {
    // Otherwise, removing a box that is being typed in would apply its text as an edit.
    for (const input of all("#panel [data-typing]")) delete input.dataset.typing;
    host.replaceChildren(...content);
    host.scrollTop = 0;
  }
  // Canvases are painted last, because one that is kept does not get the new one's pixels.
  for (const canvas of host.querySelectorAll("canvas")) paintCanvas(canvas, world);
  if (hadFocus && !host.contains(document.activeElement)) {
    // Pressing Enter on "Next city" must work again on the next city.
    const twin = all("#panel button").find(
      (each) => focusedLabel && each.ariaLabel === focusedLabel,
    );
    (twin ?? host.querySelector("h2"))?.focus({ preventScroll: true });
  }
}

/**
 * Parse HTML without the templates' line breaks, which would shift kept elements in an update.
 * @param {string} html
 */
function parse(html) {
  const root = make("div", { innerHTML: html });
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const breaks = [];
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    if (/^\s*\n\s*$/.test(text.data) && !text.parentElement?.closest("pre")) breaks.push(text);
  }
  for (const text of breaks) text.remove();
  return root;
}

/**
 * Add what only the browser has: art, stored drafts, download URLs and the state of its inputs.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {World | null} world
 */
export function enhance(root, session, world) {
  /** @param {string} query @param {(element: HTMLInputElement) => unknown} change */
  const each = (query, change) => {
    /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll(query)).forEach(change);
  };
  each(".document [data-civ]", (span) => {
    // In a comparison, the slot may belong to another civ in the save that the map shows.
    const isThatCiv = world?.civs[Number(span.dataset.civ)]?.name === span.textContent;
    if (!session.showsOwnWorld && !isThatCiv) delete span.dataset.civ;
  });
  each("[data-civ], [data-unit], [data-icon], [data-mark]", (element) => addIcons(element, world));
  each("[data-path], [data-places]", (span) => {
    // In another save, a path may refer to a record that is different in the open game.
    if (!session.showsOwnWorld) delete span.dataset.path;
    if (span.dataset.path || span.dataset.places)
      Object.assign(span, { role: "button", tabIndex: 0 });
  });
  each("[data-paths], [data-menu]", (input) => (input.dataset.value = input.value));
  each("[data-content]", (link) => {
    link.setAttribute("href", downloadUrl(fromBase64(link.dataset.content ?? "")));
  });
  each("[data-play]", (button) => isPlaying() && button.replaceChildren("Pause"));
  each("#briefing", (box) => (box.textContent = session.draft?.briefing ?? ""));
  showDrafts(root, session);
  root.querySelectorAll("details").forEach(addFilterBox);
}

/** @param {HTMLDetailsElement} section */
function addFilterBox(section) {
  if (filterableRows(section).length <= LONG_LIST) return;
  const ariaLabel = `Filter ${titleOf(section)}`;
  const box = make("input", {
    type: "search",
    placeholder: "Filter",
    ariaLabel,
    "data-filter": "",
  });
  section.firstElementChild?.after(box);
}

/**
 * List the stored drafts other than the open one, newest first, if an element has a place for them.
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function showDrafts(root, session) {
  const list = root.querySelector("[data-drafts]");
  if (!list) return;
  const others = unsavedDrafts().filter(([name]) => name !== session.name);
  others.sort(([, first], [, second]) => (second.changedAt ?? 0) - (first.changedAt ?? 0));
  const rows = others.map(([name, draft]) => draftRow(name, draft));
  updateChildren(list, rows.length ? [make("h3", {}, "Unsaved work"), ...rows] : []);
}

/**
 * @param {string} name
 * @param {Draft} draft
 */
function draftRow(name, draft) {
  const file = fileNameOf(draft);
  const isDiscarded = Boolean(draft.discardedAt);
  const about = make("span", { className: "soft" }, isDiscarded ? "Discarded" : describe(draft));
  const resume = { "data-resume": name, ariaLabel: `Continue with ${file}`, disabled: isDiscarded };
  const discard = { "data-discard": name, "data-key": "discard" };
  return make(
    "div",
    { className: isDiscarded ? "draft discarded" : "draft", "data-key": name },
    make("div", {}, make("b", {}, file), about),
    make("button", resume, "Continue"),
    isDiscarded
      ? make("button", { ...discard, "data-undo": "", ariaLabel: "Undo discard" }, "Undo")
      : make("button", { ...discard, className: "quiet" }, "Discard"),
  );
}

host.addEventListener("pointerdown", (event) => {
  if (event.target instanceof HTMLSelectElement) return;
  clickFinished = new Promise((resolve) => {
    // The click event comes just after the pointer is released.
    const soon = () => setTimeout(resolve);
    addEventListener("pointerup", soon, { once: true });
    addEventListener("pointercancel", soon, { once: true });
    setTimeout(resolve, LONGEST_CLICK_MILLISECONDS);
  });
});
