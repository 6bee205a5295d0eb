/** Drawing the blocks that take a value: fields, choices and sliders. */

import { make } from "viewer/dom.js";
import { showRefusal } from "page/controls.js";
/** @import {Controls} from "./controls.js" */
/** @import {ChoiceBlock, FieldBlock, ParameterValue, SliderBlock} from "./protocol.js" */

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

/**
 * Put a control in its label, and act on each change. A refusal is shown below it.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} text
 * @param {string} key
 * @param {() => Promise<unknown>} act
 */
function labelled(control, text, key, act) {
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
  control.ariaLabel = text || key;
  control.onchange = () => {
    act().catch((error) => {
      const note = showRefusal(label, error);
      control.setAttribute("aria-invalid", "true");
      control.setAttribute("aria-describedby", note.id);
    });
  };
  return label;
}

/**
 * Make the control of a field. `putBack` undoes a choice that was refused.
 * @param {FieldBlock} block
 */
function fieldControl(block) {
  switch (block.input) {
    case "flag": {
      const box = make("input", { type: "checkbox", checked: block.value });
      return { control: box, read: () => box.checked, putBack: () => (box.checked = block.value) };
    }
    case "select": {
      const list = select(block.options, block.value);
      return { control: list, read: () => list.value, putBack: () => (list.value = block.value) };
    }
    case "text": {
      const box = make("input", { value: block.value, spellcheck: false, autocomplete: "off" });
      // Typed text stays, to be corrected.
      return { control: box, read: () => box.value, putBack: () => {} };
    }
  }
}

/**
 * @param {FieldBlock} block
 * @param {Controls} controls
 */
export function drawField(block, controls) {
  const { control, read, putBack } = fieldControl(block);
  const verb = block.raw ? "raw" : "patch";
  return labelled(control, block.text, block.key, async () => {
    try {
      await controls.edit([verb, `${block.path}=${read()}`], null);
    } catch (error) {
      putBack();
      throw error;
    }
  });
}

/**
 * @param {ChoiceBlock} block
 * @param {Controls} controls
 */
export function drawChoice({ text, param, value, options }, controls) {
  if (!options) {
    const box = make("input", { type: "search", value });
    return labelled(box, text, param, () => controls.adjust(param, box.value));
  }
  const list = select(options, value);
  return labelled(list, text, param, () => {
    const [chosen] = options[list.selectedIndex];
    return controls.adjust(param, chosen);
  });
}

/**
 * @param {SliderBlock} block
 * @param {Controls} controls
 */
export function drawSlider({ text, param, value, options }, controls) {
  const slider = make("input", {
    type: "range",
    max: options.length - 1,
    value,
    ariaValueText: options[value],
  });
  const label = labelled(slider, text, param, () => controls.adjust(param, slider.valueAsNumber));
  const showPosition = () => {
    label.querySelector("span")?.replaceChildren(options[slider.valueAsNumber]);
  };
  slider.oninput = showPosition;
  showPosition();
  return label;
}
