/** Messages above the map. One about a failure stays until it is dismissed. */

import { byId, make } from "viewer/dom.js";

const READING_TIME = 4000,
  TIME_PER_LETTER = 50;

/** @param {string} topic */
export function dismiss(topic) {
  document.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/**
 * Show a message in place of the last one on its topic.
 * @param {string} topic
 * @param {string} text
 * @param {{isAlert?: boolean, actions?: Record<string, () => void>}} options
 */
export function notify(topic, text, { isAlert = false, actions = {} } = {}) {
  dismiss(topic);
  const buttons = Object.entries(actions).map(([label, act]) =>
    make(
      "button",
      {
        onclick: () => {
          notice.remove();
          act();
        },
      },
      label,
    ),
  );
  const close = make("button", { ariaLabel: "Dismiss", onclick: () => notice.remove() }, "✕");
  /** @type {HTMLElement} */
  const notice = make(
    "div",
    { className: "notice", role: isAlert ? "alert" : "status", "data-topic": topic },
    make("span", {}, text),
    ...buttons,
    close,
  );
  byId("notices").append(notice);
  if (!isAlert && !buttons.length)
    setTimeout(() => notice.remove(), READING_TIME + TIME_PER_LETTER * text.length);
}
