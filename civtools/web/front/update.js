/** Updates a panel in place, so that focus, scrolling, open sections and typed text are kept. */

/** The attributes that the user's actions set. */
const USER_ATTRIBUTES = ["open", "hidden", "data-typing", "aria-invalid", "aria-describedby"];

/** Return what identifies a node among its siblings. @param {Node} node */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  const keyed = node instanceof HTMLLabelElement ? (node.control ?? node) : node;
  let key = keyed.dataset.key ?? keyed.dataset.parameter;
  if (node instanceof HTMLButtonElement) key ??= node.textContent ?? "";
  // A section stays the same when a count in its title changes.
  if (node instanceof HTMLDetailsElement) key ??= titleOf(node).replace(/[\d,]+|s\b/g, "");
  return `${node.nodeName} ${keyed.getAttribute("type")} ${key ?? node.className}`;
}

/** @param {HTMLDetailsElement} section */
export function titleOf(section) {
  return section.firstElementChild?.firstChild?.textContent ?? "";
}

/** Return nodes by key. Equal keys are numbered. @param {Node[]} nodes */
function byKey(nodes) {
  const counts = new Map();
  /** @type {Map<string, Node>} */
  const keyed = new Map();
  for (const node of nodes) {
    const key = keyOf(node);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    keyed.set(`${key} ${counts.get(key)}`, node);
  }
  return keyed;
}

/**
 * Return whether a node is the note on a refused value, which is not in the panel's HTML.
 * @param {Node | null} node
 */
function isRefusalNote(node) {
  return node instanceof HTMLElement && node.dataset.refused !== undefined;
}

/**
 * Replace an element's children. An old child is kept if a new one has the same key.
 * @param {Node} parent
 * @param {Node[]} children
 */
export function updateChildren(parent, children) {
  const old = byKey([...parent.childNodes].filter((node) => !isRefusalNote(node)));
  const wanted = byKey(children);
  for (const [key, node] of old) {
    if (!wanted.has(key)) parent.removeChild(node);
  }
  /** @type {Node | null} */
  let place = parent.firstChild;
  for (const [key, node] of wanted) {
    while (place && isRefusalNote(place)) place = place.nextSibling;
    const kept = old.get(key);
    if (kept) update(kept, node);
    if (kept && kept === place) place = kept.nextSibling;
    else parent.insertBefore(kept ?? node, place);
  }
}

/**
 * @param {Node} kept
 * @param {Node} model
 */
function update(kept, model) {
  if (!(kept instanceof Element && model instanceof Element)) {
    if (kept.nodeValue !== model.nodeValue) kept.nodeValue = model.nodeValue;
    return;
  }
  // A list loses its selection when its options are moved out of it.
  const { value, checked } = /** @type {HTMLInputElement} */ (model);
  copyAttributes(kept, model);
  // A slow part keeps its old content until the new content arrives.
  if (model.hasAttribute("data-pending")) return;
  const isSameList = kept instanceof HTMLSelectElement && kept.isEqualNode(model);
  if (!isSameList) updateChildren(kept, [...model.childNodes]);
  if (kept instanceof HTMLInputElement || kept instanceof HTMLSelectElement) {
    const isUserText = kept.dataset.typing || kept.ariaInvalid || kept.dataset.filter !== undefined;
    if (!isUserText && kept.value !== value) kept.value = value;
    if (kept instanceof HTMLInputElement) kept.checked = checked;
  }
}

/**
 * @param {Element} kept
 * @param {Element} model
 */
function copyAttributes(kept, model) {
  for (const name of new Set([...kept.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (USER_ATTRIBUTES.includes(name) || value === kept.getAttribute(name)) continue;
    if (value === null) kept.removeAttribute(name);
    else kept.setAttribute(name, value);
  }
}
