/** Showing a panel, without losing the place of whoever is working in it. */

import { all, byId, make } from "viewer/dom.js";
import { drawBlocks } from "page/blocks.js";
/** @import {Controls} from "./blocks.js" */
/** @import {Panel} from "./types.js" */

const host = byId("panel");
const inputs = () => /** @type {HTMLInputElement[]} */ (all("#panel input[data-key]"));

/** @type {(panel: Panel, controls: Controls, isSame: boolean) => void} */
export function showPanel(panel, controls, isSame) {
  const active = /** @type {HTMLInputElement} */ (document.activeElement),
    hadFocus = host.contains(active);
  const folds = new Map(
    all("#panel details").map((fold) => [fold.dataset.fold, fold.hasAttribute("open")]),
  );
  // Text that is still being typed, and the filters of long lists, are not the desk's to know.
  const typed = new Map(
    inputs()
      .filter(
        (input) =>
          input.dataset.key?.startsWith("filter ") ||
          (input === active && input.dataset.typing && input.type !== "checkbox"),
      )
      .map((input) => [input.dataset.key, input.value]),
  );
  const { scrollTop } = host,
    title = make("h2", { tabIndex: -1 }, panel.title);
  for (const link of host.querySelectorAll("a"))
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  for (const input of inputs()) input.onchange = null;
  host.replaceChildren(title, ...drawBlocks(panel.blocks, controls));
  if (isSame) {
    for (const fold of all("#panel details"))
      fold.toggleAttribute("open", folds.get(fold.dataset.fold) ?? fold.hasAttribute("open"));
    for (const input of inputs().filter((each) => typed.has(each.dataset.key)))
      resume(input, typed.get(input.dataset.key) ?? "");
  }
  host.scrollTop = isSame ? scrollTop : 0;
  const twin = isSame
    ? all("#panel [data-key]").find((each) => each.dataset.key === active.dataset.key)
    : undefined;
  if (!hadFocus) return;
  (twin ?? title).focus({ preventScroll: true });
  if (twin instanceof HTMLInputElement && twin.type === "text")
    twin.setSelectionRange(active.selectionStart, active.selectionEnd);
}

/** A value that a script has put back sets off no change of its own. @type {(input: HTMLInputElement, value: string) => void} */
function resume(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.onblur = input.onkeydown = (/** @type {Event} */ event) => {
    const isDone = !(event instanceof KeyboardEvent) || event.key === "Enter";
    if (isDone && input.dataset.typing) input.dispatchEvent(new Event("change", { bubbles: true }));
  };
}

host.addEventListener("input", (event) => {
  /** @type {HTMLElement} */ (event.target).dataset.typing = "yes";
});
host.addEventListener("change", (event) => {
  delete (/** @type {HTMLElement} */ (event.target).dataset.typing);
});
