/** Messages on the map, where they cover no control. An alert stays until it is dismissed. */

import { byId, make } from "viewer/dom.js";
/** @import {Cause} from "./types.js" */

/** A plain message disappears after this many milliseconds, plus some time for each letter. */
const READING_TIME = 4000;
const TIME_PER_LETTER = 50;

/** @type {Cause[]} */
const GAME_CHANGES = ["open", "edit", "undo", "redo"];
/**
 * The topics, each with the causes of a view that make its notice out of date.
 * @satisfies {Record<string, Cause[]>}
 */
const ENDED_BY = {
  failure: [...GAME_CHANGES, "go", "adjust"],
  tool: [...GAME_CHANGES, "go"],
  remarks: GAME_CHANGES,
  export: GAME_CHANGES,
  "not applied": ["open"],
  overwrite: ["open"],
  saved: ["open"],
  "other tab": ["open"],
  drop: [],
  host: [],
  storage: [],
};
/** @typedef {keyof typeof ENDED_BY} Topic */

/** The notices that are shown. @type {Map<string, {notice: HTMLElement, onclose: () => void}>} */
const shown = new Map();

/** Put the messages on the map, or above the panel while there is no map. */
export function placeNotices() {
  const notices = byId("notices");
  const home = document.querySelector("main:not(.empty) .frame") ?? document.querySelector("aside");
  if (notices.parentElement !== home) home?.prepend(notices);
}

/** @param {string} topic */
export function dismiss(topic) {
  const { notice, onclose } = shown.get(topic) ?? {};
  shown.delete(topic);
  notice?.remove();
  onclose?.();
}

/** Dismiss the notices that a new view makes out of date. @param {Cause} cause */
export function expireNotices(cause) {
  for (const [topic, causes] of Object.entries(ENDED_BY)) {
    if (causes.some((each) => each === cause)) dismiss(topic);
  }
}

/**
 * Show a message in place of the previous one with the same topic.
 * @param {Topic} topic
 * @param {string} text
 * @param {object} options
 * @param {boolean} [options.isAlert]
 * @param {Record<string, () => void>} [options.actions] The buttons, by their texts.
 * @param {HTMLElement[]} [options.links]
 * @param {() => void} [options.onclose] Called when it goes away, for whatever reason.
 */
export function notify(topic, text, options = {}) {
  const { isAlert = false, actions = {}, links = [], onclose = () => {} } = options;
  dismiss(topic);
  const role = isAlert ? "alert" : "status";
  const notice = make("div", { className: "notice", role }, make("span", {}, text), ...links);
  const close = () => shown.get(topic)?.notice === notice && dismiss(topic);
  for (const [label, act] of Object.entries(actions)) {
    const onclick = () => {
      close();
      act();
    };
    notice.append(make("button", { onclick }, label));
  }
  notice.append(make("button", { className: "quiet", ariaLabel: "Dismiss", onclick: close }, "✕"));
  byId("notices").append(notice);
  shown.set(topic, { notice, onclose });

  const needsAnswer = isAlert || links.length > 0 || Object.keys(actions).length > 0;
  if (!needsAnswer) setTimeout(close, READING_TIME + TIME_PER_LETTER * text.length);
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
