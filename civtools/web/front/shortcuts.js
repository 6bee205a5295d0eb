/** The buttons and keys that work on the whole page: the theme, undo, redo and save. */

import { byId } from "viewer/dom.js";

function switchTheme() {
  const { style } = document.documentElement;
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  if (style.colorScheme) isDark = style.colorScheme === "dark";
  style.colorScheme = isDark ? "light" : "dark";
}

/** Find the id of the button that a key stands for, if any. @param {KeyboardEvent} event */
function buttonFor(event) {
  if (!event.ctrlKey && !event.metaKey) return null;
  const key = event.key.toLowerCase();
  if (key === "s") return "to-save";
  // In a box that is being typed in, undo and redo belong to its text.
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.dataset.typing || target.id === "find") return null;
  if (key === "y" || (key === "z" && event.shiftKey)) return "redo";
  if (key === "z") return "undo";
  return null;
}

/** Make the theme's button and the keys work. */
export function offerShortcuts() {
  byId("theme").onclick = switchTheme;
  addEventListener("keydown", (event) => {
    const id = buttonFor(event);
    if (!id) return;
    event.preventDefault();
    // Leaving a box makes its text an edit, which must be saved too.
    if (id === "to-save") /** @type {HTMLElement} */ (event.target).blur();
    byId(id).click();
  });
}
