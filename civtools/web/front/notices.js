/** Messages above the map. One about a failure stays until it is dismissed. */

import { byId, make } from "viewer/dom.js";

/** A plain message goes away after so many milliseconds, and some more for each letter. */
const READING_TIME = 4000;
const TIME_PER_LETTER = 50;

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
  const role = isAlert ? "alert" : "status";
  const properties = { className: "notice", role, "data-topic": topic };
  const notice = make("div", properties, make("span", {}, text));
  for (const [label, act] of Object.entries(actions)) {
    const onclick = () => {
      notice.remove();
      act();
    };
    notice.append(make("button", { onclick }, label));
  }
  notice.append(make("button", { ariaLabel: "Dismiss", onclick: () => notice.remove() }, "✕"));
  byId("notices").append(notice);

  const needsAnswer = isAlert || Object.keys(actions).length > 0;
  if (!needsAnswer) setTimeout(() => notice.remove(), READING_TIME + TIME_PER_LETTER * text.length);
}
