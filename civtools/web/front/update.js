/** Bringing a panel up to date in place, so that what is being clicked or typed in stays. */

/** The handlers that blocks set. Each finds its element through the event, and so can move. */
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput", "onkeydown", "onblur"]);
/** The attributes that the user's own doing has set. */
const USERS_ATTRIBUTES = ["open", "hidden", "data-typing", "aria-invalid", "aria-describedby"];

/** Say what a node stands for. A label goes by its control. @param {Node} node */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  const keyed = node instanceof HTMLLabelElement ? (node.control ?? node) : node;
  const key = keyed.dataset.key ?? keyed.dataset.fold ?? node.className;
  return `${node.nodeName} ${keyed.getAttribute("type")} ${key}`;
}

/** Give nodes by their keys. Those with the same key are numbered. @param {Node[]} nodes */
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
 * Tell whether a node is the note on a refused value, which no panel has.
 * @param {Node | null} node
 */
function isStandingNote(node) {
  return node instanceof HTMLElement && node.dataset.refused !== undefined;
}

/**
 * Give an element new children. An old child stays, where a new one stands for the same thing.
 * @param {Node} parent
 * @param {Node[]} children
 */
export function updateChildren(parent, children) {
  const old = byKey([...parent.childNodes].filter((node) => !isStandingNote(node)));
  const wanted = byKey(children);
  for (const [key, node] of old) {
    if (!wanted.has(key)) parent.removeChild(node);
  }
  /** @type {Node | null} */
  let place = parent.firstChild;
  for (const [key, node] of wanted) {
    while (place && isStandingNote(place)) place = place.nextSibling;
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
  // A list forgets its choice when its options are taken out of it.
  const { value, checked } = /** @type {HTMLInputElement} */ (model);
  copyAttributes(kept, model);
  // What is still being worked out keeps its old content meanwhile.
  if (model.hasAttribute("data-pending")) return;
  if (model instanceof HTMLElement) {
    for (const name of HANDLERS) Object.assign(kept, { [name]: model[name] });
  }
  const isSameList = kept instanceof HTMLSelectElement && kept.isEqualNode(model);
  if (!isSameList) updateChildren(kept, [...model.childNodes]);
  if (kept instanceof HTMLInputElement || kept instanceof HTMLSelectElement) {
    const isUsers = kept.dataset.typing || kept.ariaInvalid || kept.dataset.filter !== undefined;
    if (!isUsers && kept.value !== value) kept.value = value;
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
    if (USERS_ATTRIBUTES.includes(name) || value === kept.getAttribute(name)) continue;
    if (value === null) kept.removeAttribute(name);
    else kept.setAttribute(name, value);
  }
}
