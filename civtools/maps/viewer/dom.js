/** DOM helpers. Text is always inserted as a text node, never as HTML. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Create an element. A property with a dash in its name is set as an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children Empty, null and false children are skipped.
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  return element;
}

/** Return an element that is known to exist. @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Return an element that has a `value`. @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** Return the elements that match a CSS selector. @param {string} query */
export function all(query) {
  const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(query));
  return [...elements];
}

/** Parse the JSON in a script element. @param {string} id */
export function dataOf(id) {
  return JSON.parse(byId(id).textContent ?? "");
}

/** Return a canvas's 2D context. @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Create a civ's badge: its letter on its color.
 * @param {{letter: string, fill: string, ink: string}} civ
 */
export function badge({ letter, fill, ink }) {
  const style = `background:${fill};color:${ink}`;
  return make("b", { className: "badge", style, ariaHidden: "true" }, letter);
}

/** Decode base64 into bytes. @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}
