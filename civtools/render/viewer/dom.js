/** Making and finding elements. Text only ever becomes a text node. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Make an element. A property with a dash in its name is set as an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...children.flatMap((child) => child || []));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} query */
export const all = (query) => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(query)),
];

/** @param {string} id The script element that holds JSON. */
export const dataOf = (id) => JSON.parse(byId(id).textContent ?? "");

/** @param {{letter: string, fill: string, ink: string}} look */
export const badge = ({ letter, fill, ink }) =>
  make(
    "b",
    { className: "badge", style: `background:${fill};color:${ink}`, ariaHidden: "true" },
    letter,
  );

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
