/** Drawing a panel's blocks. */

import { badge, byId, fromBase64, make } from "viewer/dom.js";
import { discard, unsavedDrafts } from "page/drafts.js";
/** @import {Address, Block, Draft, Step} from "./types.js" */
/** @import {Civ, Place} from "viewer/types.js" */

/**
 * What a block can set off. Those that return a promise may be refused.
 * @typedef {object} Controls
 * @property {(address: Address) => Promise<void>} go
 * @property {(param: string, value: unknown) => Promise<void>} adjust
 * @property {(step: Step, then?: Address) => Promise<void>} edit
 * @property {(places: Place[]) => void} light
 * @property {(file: string) => Promise<void>} open
 * @property {() => Promise<void>} sample
 * @property {(name: string, draft: Draft) => Promise<void>} restore
 * @property {(slot: number | null, force: boolean) => Promise<void>} save
 * @property {(parts: number, name: string) => void} downloaded
 * @property {(slot: number) => Civ | undefined} civ
 * @property {() => string} draftName
 */

const LONG_LIST = 14;

/** Explain a refusal beside what caused it. @type {(anchor: HTMLElement, work: Promise<unknown>, control?: HTMLElement) => void} */
function explaining(anchor, work, control) {
  work.catch((error) => {
    document.querySelector(".refusal")?.remove();
    const note = make("p", { className: "refusal", role: "alert", id: "refusal" }, error.message);
    (anchor.closest("table") ?? anchor).after(note);
    note.scrollIntoView({ block: "nearest" });
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-describedby", note.id);
  });
}

/** @type {(block: Block, act: () => Promise<unknown>, className?: string) => HTMLElement} */
function button(block, act, className = block.tone) {
  const element = make(
    "button",
    { className, ariaLabel: block.label, title: block.label, "data-key": block.key ?? block.text },
    block.text,
  );
  element.onclick = () => explaining(element, act());
  return element;
}

/** @type {(options: [unknown, string][], value: unknown) => HTMLSelectElement} */
const select = (options, value) =>
  make(
    "select",
    {},
    ...options.map(([key, name]) => new Option(name, String(key), false, key === value)),
  );

/** @type {(block: Block, control: HTMLInputElement | HTMLSelectElement, act: () => Promise<unknown>) => HTMLElement} */
function labelled(block, control, act) {
  const isFlag = control.type === "checkbox",
    words = block.text && make("span", {}, block.text);
  const label = make(
    "label",
    { className: `field ${isFlag ? "flag" : words ? "" : "bare"}` },
    ...(isFlag ? [control, words] : [words, control]),
  );
  control.dataset.key = block.key ?? block.param;
  control.ariaLabel = block.text || block.param;
  control.onchange = () =>
    explaining(
      label,
      act().catch((error) => {
        // Typed text stays, to be corrected. A refused choice must not look as if it held.
        if (control.type !== "text" && block.type === "field")
          Object.assign(control, isFlag ? { checked: block.value } : { value: block.value });
        throw error;
      }),
      control,
    );
  return label;
}

/** @type {(label: string, id: string) => HTMLElement} */
const browse = (label, id) => make("button", { onclick: () => byId(id).click() }, label);

/** @type {Record<string, (block: Block, controls: Controls) => HTMLElement>} */
const KINDS = {
  text: ({ text, tone }) => make("p", { className: tone }, text),
  heading: ({ text }) => make("h3", {}, text),
  row: ({ blocks, tone = "" }, controls) =>
    make("div", { className: `row ${tone}` }, ...drawBlocks(blocks, controls)),
  plot: ({ text, note, tone }) =>
    make("div", { className: `plot ${tone}`, title: tone }, make("b", {}, note), text),
  spot: ({ text, places, tone }, { light }) =>
    make("button", { className: `item ${tone}`, onclick: () => light(places) }, text),
  action: (block, { edit }) => button(block, () => edit(block.step, block.then)),
  save: (block, { save }) =>
    make(
      "div",
      { className: "row" },
      button(block, () => save(block.slot, block.force), "primary"),
    ),
  browse: () => browse("Add saves…", "pick-files"),

  badge(block, controls) {
    const civ = controls.civ(block.badge);
    return make("span", { title: civ?.name, role: "img", ariaLabel: civ?.name }, civ && badge(civ));
  },

  link(block, controls) {
    const element = button(
      block,
      () => controls.go(block.to),
      block.tone === "button" ? "" : `place ${block.tone ?? ""}`,
    );
    const civ = controls.civ(block.badge);
    if (civ) element.prepend(badge(civ), " ");
    return element;
  },

  fold({ text, note, open, blocks }, controls) {
    const parts = drawBlocks(blocks, controls);
    const filter = make("input", {
      type: "search",
      placeholder: "Filter",
      ariaLabel: `Filter ${text}`,
      "data-key": `filter ${text}`,
    });
    filter.oninput = () =>
      parts.forEach((part) => {
        part.hidden = !part.textContent?.toLowerCase().includes(filter.value.toLowerCase());
      });
    const summary = make(
      "summary",
      { "data-key": `fold ${text}` },
      text,
      note && make("small", {}, note),
    );
    return make(
      "details",
      { open, "data-fold": text },
      summary,
      parts.length > LONG_LIST && filter,
      ...parts,
    );
  },

  table({ head, rows, style }, controls) {
    /** @type {(tag: "td" | "th", cell: any, column: number) => HTMLElement} */
    const cell = (tag, value, column) =>
      make(
        tag,
        {
          className: rows.some((/** @type {unknown[]} */ row) => typeof row[column] === "number")
            ? "number"
            : "",
        },
        typeof value === "object" ? KINDS[value.type](value, controls) : String(value),
      );
    const line = (/** @type {"td" | "th"} */ tag) => (/** @type {unknown[]} */ cells) =>
      make("tr", {}, ...cells.map((value, column) => cell(tag, value, column)));
    return make(
      "div",
      { className: "scroll" },
      make(
        "table",
        { className: style },
        head.length > 0 && line("th")(head),
        ...rows.map(line("td")),
      ),
    );
  },

  field(block, { edit }) {
    const isFlag = block.input === "flag";
    const control = block.options
      ? select(block.options, block.value)
      : make(
          "input",
          isFlag
            ? { type: "checkbox", checked: block.value }
            : { value: block.value, spellcheck: false, autocomplete: "off" },
        );
    const value = () => (isFlag && "checked" in control ? control.checked : control.value);
    return labelled(block, control, () =>
      edit([block.raw ? "raw" : "patch", `${block.path}=${value()}`]),
    );
  },

  choice(block, { adjust }) {
    const control = block.options
      ? select(block.options, block.value)
      : make("input", { type: "search", value: block.value });
    return labelled(block, control, () =>
      adjust(
        block.param,
        "selectedIndex" in control ? block.options[control.selectedIndex][0] : control.value,
      ),
    );
  },

  slider(block, { adjust }) {
    const control = make("input", {
      type: "range",
      max: block.options.length - 1,
      value: block.value,
      ariaValueText: block.options[block.value],
    });
    const label = labelled(block, control, () => adjust(block.param, control.valueAsNumber));
    control.oninput = () =>
      label.firstElementChild?.replaceChildren(block.options[control.valueAsNumber]);
    label.firstElementChild?.replaceChildren(block.options[block.value]);
    return label;
  },

  code({ text }) {
    const code = make("pre", { tabIndex: 0 }, text);
    return make(
      "div",
      {},
      code,
      button({ type: "", text: "Copy" }, () => navigator.clipboard.writeText(text)),
    );
  },

  download({ text, name, data, parts }, { downloaded }) {
    const href = URL.createObjectURL(
      new Blob([fromBase64(data)], { type: "application/octet-stream" }),
    );
    return make(
      "a",
      { className: "button", href, download: name, onclick: () => downloaded(parts, name) },
      text,
    );
  },

  file(block, { open }) {
    const element = button({ ...block, text: "" }, () => open(block.file), "item");
    element.append(make("b", {}, block.text), make("span", {}, block.note));
    return Object.assign(element, { disabled: !block.file });
  },

  welcome(_, { sample, restore, draftName }) {
    const drafts = unsavedDrafts()
      .filter(([name]) => name !== draftName())
      .map(([name, draft]) => {
        const row = make(
          "div",
          { className: "row" },
          button(
            { type: "", text: `Go on with the unsaved edits to ${draft.file.split("/").pop()}` },
            () => restore(name, draft),
          ),
        );
        row.append(
          make(
            "button",
            {
              onclick: () => {
                discard(name);
                row.remove();
              },
            },
            "Discard",
          ),
        );
        return row;
      });
    const ways = [
      browse("Choose files", "pick-files"),
      browse("Choose a folder", "pick-folder"),
      button({ type: "", text: "Open the sample" }, sample),
    ];
    ways[0].className = "primary";
    return make(
      "div",
      {},
      make(
        "div",
        { className: "welcome" },
        make("p", {}, "Drop an SVE with its MAP, a zip, a js-dos bundle or a folder here."),
        make("div", { className: "row" }, ...ways),
        make("p", { className: "soft" }, "Nothing leaves this computer."),
      ),
      ...drafts,
    );
  },
};

/** @type {(blocks: Block[], controls: Controls) => HTMLElement[]} */
export function drawBlocks(blocks, controls) {
  return blocks.map((block) => KINDS[block.type](block, controls));
}
