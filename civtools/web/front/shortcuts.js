/** The buttons and keys that work on the whole page: the theme, Technical, undo, redo and save. */

import { all, byId, inputById } from "viewer/dom.js";
import { tryStorage } from "page/drafts.js";
import { refusedBox } from "page/refusals.js";
/** @import {Session} from "./session.js" */

const TECHNICAL_KEY = "civtools technical";

function switchTheme() {
  const { style } = document.documentElement;
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  if (style.colorScheme) isDark = style.colorScheme === "dark";
  style.colorScheme = isDark ? "light" : "dark";
}

/** Return the id of the button that a key triggers, if any. @param {KeyboardEvent} event */
function buttonFor(event) {
  if (!event.ctrlKey && !event.metaKey) return null;
  const key = event.key.toLowerCase();
  if (key === "s") return "to-save";
  // In a box that is being typed in, undo and redo apply to its text.
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.dataset.typing || ["find", "briefing"].includes(target.id)) return null;
  if (key === "y" || (key === "z" && event.shiftKey)) return "redo";
  if (key === "z") return "undo";
  return null;
}

/**
 * Go to the Save panel, and move the focus to its main button.
 * @param {HTMLElement} focused
 * @param {Session} session
 */
async function goToSave(focused, session) {
  // Leaving a box applies its text as an edit, which must be saved too.
  focused.blur();
  byId("to-save").click();
  await session.idle();
  const [main] = [...all("#panel .primary"), ...all("#panel select"), focused];
  (refusedBox() ?? main).focus();
}

/** Set up the theme button, the Technical switch and the shortcuts. @param {Session} session */
export function setUpShortcuts(session) {
  byId("theme").onclick = switchTheme;
  const technical = inputById("technical");
  technical.checked = Boolean(tryStorage(() => localStorage.getItem(TECHNICAL_KEY)));
  technical.onchange = () => {
    tryStorage(() => localStorage.setItem(TECHNICAL_KEY, technical.checked ? "on" : ""));
  };
  addEventListener("keydown", (event) => {
    const id = buttonFor(event);
    if (!id) return;
    event.preventDefault();
    if (id !== "to-save") byId(id).click();
    else if (session.draft) goToSave(/** @type {HTMLElement} */ (event.target), session);
  });
}
