/** Drawing the blocks that take a value: fields, choices and sliders. */

import { make } from "viewer/dom.js";
import { playButton, stopPlaying } from "page/player.js";
import { clearRefusal, giveUpValue, refuseValue, showRefusal } from "page/refusals.js";
/** @import {Control} from "./refusals.js" */
/** @import {Controls} from "./controls.js" */
/** @import {BriefingBlock, ChoiceBlock, FieldBlock, MenuBlock, ParameterValue, SliderBlock} from "./protocol.js" */

/** The keys that open a list, or choose in an open one. */
const OPENING_KEYS = /^(Enter| |F4|Tab)$/;
/** Whether a key is down that moves through a closed list. */
let isBrowsingKeyDown = false;
/** In milliseconds after the last key. */
const SEARCH_DELAY = 250;
let searchTimer = 0;

/**
 * @param {[ParameterValue, string][]} options Each value, with its name.
 * @param {ParameterValue} chosen
 */
function select(options, chosen) {
  const items = options.map(([value, name]) => {
    return new Option(name, String(value), false, value === chosen);
  });
  return make("select", {}, ...items);
}

/** @param {Event} event */
function controlOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}

/**
 * Put a control in its label.
 * @param {Control} control
 * @param {string} text
 * @param {string} key
 */
function labelled(control, text, key) {
  const label = make("label", { className: "field" }, control);
  if (control.type === "checkbox") {
    label.classList.add("flag");
    if (text) label.append(make("span", {}, text));
  } else if (text) {
    label.prepend(make("span", {}, text));
  } else {
    label.classList.add("bare");
  }
  control.dataset.key = key;
  control.dataset.value = control.value;
  control.ariaLabel = text || key;
  return label;
}

/**
 * @param {Control} control
 * @param {Error} error
 */
function showRefusalOf(control, error) {
  showRefusal(control.closest("label") ?? control, error);
}

/** @typedef {(value: string | boolean) => Promise<void>} SetValue */

/**
 * @param {boolean} checked
 * @param {SetValue} set
 */
function checkBox(checked, set) {
  const made = make("input", { type: "checkbox", checked });
  made.onchange = (event) => {
    const box = controlOf(event);
    set(box.checked).catch((error) => {
      box.checked = checked;
      showRefusalOf(box, error);
    });
  };
  return made;
}

/**
 * Make a box whose text is taken on Enter, or on leaving it. Escape gives the text up.
 * @param {string} value
 * @param {SetValue} set
 */
function textBox(value, set) {
  const made = make("input", { type: "text", value, spellcheck: false, autocomplete: "off" });
  /** @param {Event} event */
  const commit = (event) => {
    const box = controlOf(event);
    if (!box.dataset.typing) return;
    delete box.dataset.typing;
    clearRefusal(box);
    const typed = box.value;
    set(typed).catch((error) => {
      if (!box.dataset.typing) box.value = typed;
      refuseValue(box, error);
    });
  };
  made.oninput = (event) => (controlOf(event).dataset.typing = "yes");
  made.onchange = made.onblur = commit;
  made.onkeydown = (event) => {
    if (event.key === "Enter") commit(event);
    if (event.key === "Escape") giveUpValue(controlOf(event));
  };
  return made;
}

/**
 * Make a list whose choice is an edit.
 *
 * On a closed list, the browser reports each arrow key or letter as a choice. Those only browse
 * here, until Enter is pressed or the list is left.
 * @param {[string, string][]} options
 * @param {string} value
 * @param {SetValue} set
 */
function editingList(options, value, set) {
  const made = select(options, value);
  /** @param {Event} event */
  const commit = (event) => {
    const list = controlOf(event);
    delete list.dataset.typing;
    if (list.value === value) return;
    set(list.value).catch((error) => {
      list.value = value;
      showRefusalOf(list, error);
    });
  };
  made.onchange = (event) => {
    if (isBrowsingKeyDown) controlOf(event).dataset.typing = "yes";
    else commit(event);
  };
  made.onblur = (event) => {
    if (controlOf(event).dataset.typing) commit(event);
  };
  made.onkeydown = (event) => {
    const list = controlOf(event);
    if (event.key === "Escape") giveUpValue(list);
    if (event.key === "Enter" && list.dataset.typing) {
      event.preventDefault();
      commit(event);
    }
  };
  return made;
}

/**
 * @param {FieldBlock} block
 * @param {SetValue} set
 */
function fieldControl(block, set) {
  switch (block.input) {
    case "flag":
      return checkBox(block.value, set);
    case "select":
      return editingList(block.options, block.value, set);
    case "text":
      return textBox(block.value, set);
  }
}

/**
 * @param {FieldBlock} block
 * @param {Controls} controls
 */
export function drawField(block, controls) {
  const verb = block.raw ? "raw" : "patch";
  const control = fieldControl(block, (value) => {
    return controls.edit([verb, ...block.paths.map((path) => `${path}=${value}`)], null);
  });
  return labelled(control, block.text, block.key);
}

/**
 * @param {MenuBlock} block
 * @param {Controls} controls
 */
export function drawMenu({ text, options, chosen }, controls) {
  /** @type {[string, string][]} */
  const names = options.map(([name], index) => [String(index), name]);
  if (chosen === null) names.unshift(["", `${text}…`]);
  const list = editingList(names, String(chosen ?? ""), (index) => {
    return controls.edit(options[Number(index)][1], null);
  });
  return labelled(list, chosen === null ? "" : text, text);
}

/**
 * @param {BriefingBlock} block
 * @param {Controls} controls
 */
export function drawBriefing({ text }, controls) {
  const value = controls.briefing() ?? text;
  const box = make("textarea", { id: "briefing", ariaLabel: "Briefing", rows: 6, value });
  box.oninput = (event) => controls.keepBriefing(controlOf(event).value);
  return box;
}

/**
 * @param {ChoiceBlock} block
 * @param {Controls} controls
 */
export function drawChoice({ text, param, value, options }, controls) {
  /** A search narrows as it is typed. @param {Event} event */
  const noteTyping = (event) => {
    const box = controlOf(event);
    box.dataset.typing = "yes";
    if (param !== "query") return;
    clearTimeout(searchTimer);
    searchTimer = setTimeout(
      () => box.isConnected && box.dispatchEvent(new Event("change")),
      SEARCH_DELAY,
    );
  };
  const made = options ? select(options, value) : make("input", { type: "search", value });
  if (!options) made.oninput = noteTyping;
  made.onchange = (event) => {
    const control = /** @type {Control} */ (event.currentTarget);
    if (control !== document.activeElement || param !== "query") delete control.dataset.typing;
    const isList = options && control instanceof HTMLSelectElement;
    const chosen = isList ? options[control.selectedIndex][0] : control.value;
    controls.adjust(param, chosen).catch((error) => showRefusalOf(control, error));
  };
  return labelled(made, text, param);
}

/**
 * @param {SliderBlock} block
 * @param {Controls} controls
 */
export function drawSlider(block, controls) {
  const { text, param, value, options } = block;
  const made = make("input", {
    type: "range",
    max: options.length - 1,
    value,
    ariaValueText: options[value],
  });
  /** @param {HTMLInputElement} slider */
  const showPosition = (slider) => {
    slider.closest("label")?.querySelector("span")?.replaceChildren(options[slider.valueAsNumber]);
  };
  made.oninput = (event) => {
    stopPlaying();
    showPosition(controlOf(event));
  };
  made.onchange = (event) => {
    const slider = controlOf(event);
    controls.adjust(param, slider.valueAsNumber).catch((error) => showRefusalOf(slider, error));
  };
  const label = labelled(made, text, param);
  showPosition(made);
  return make("div", { className: "player" }, playButton(block, controls), label);
}

addEventListener(
  "keydown",
  (event) => (isBrowsingKeyDown = !OPENING_KEYS.test(event.key) && !event.altKey),
  true,
);
for (const type of ["keyup", "pointerdown", "focusin"]) {
  addEventListener(type, () => (isBrowsingKeyDown = false), true);
}
