/** Messages on the map, where they cover no control. An alert stays until it is dismissed. */

import { byId, make } from "viewer/dom.js";

/** A plain message disappears after this many milliseconds, plus some time for each letter. */
const READING_TIME = 4000;
const TIME_PER_LETTER = 50;

/** Put the messages on the map, or above the panel while there is no map. */
export function placeNotices() {
  const notices = byId("notices");
  const home = document.querySelector("main:not(.empty) .frame") ?? document.querySelector("aside");
  if (notices.parentElement !== home) home?.prepend(notices);
}

/** @param {string} topic */
export function dismiss(topic) {
  document.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/**
 * Show a message in place of the previous one with the same topic.
 * @param {string} topic
 * @param {string} text
 * @param {{isAlert?: boolean, actions?: Record<string, () => void>, links?: HTMLElement[]}} options
 */
export function notify(topic, text, { isAlert = false, actions = {}, links = [] } = {}) {
  dismiss(topic);
  const role = isAlert ? "alert" : "status";
  const properties = { className: "notice", role, "data-topic": topic };
  const notice = make("div", properties, make("span", {}, text), ...links);
  for (const [label, act] of Object.entries(actions)) {
    const onclick = () => {
      notice.remove();
      act();
    };
    notice.append(make("button", { onclick }, label));
  }
  notice.append(make("button", { ariaLabel: "Dismiss", onclick: () => notice.remove() }, "✕"));
  byId("notices").append(notice);

  const needsAnswer = isAlert || links.length > 0 || Object.keys(actions).length > 0;
  if (!needsAnswer) setTimeout(() => notice.remove(), READING_TIME + TIME_PER_LETTER * text.length);
}

/** Return a URL that downloads some bytes or text. @param {BlobPart} content */
export function downloadUrl(content) {
  return URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
}

/**
 * Return a download link for a notice.
 * @param {string} text
 * @param {string} name
 * @param {BlobPart} content
 */
export function downloadLink(text, name, content) {
  return make("a", { className: "button", href: downloadUrl(content), download: name }, text);
}
