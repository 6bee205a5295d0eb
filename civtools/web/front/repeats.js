/**
 * Makes one gesture do one thing: the second click of a double click, and a held key, are ignored.
 * Otherwise they would repeat an edit, or press whatever has moved under the pointer meanwhile.
 *
 * A control that is meant to be pressed in quick succession has `data-repeat`, with a name.
 */

/** @import {Session} from "./session.js" */
/** @import {WorldMap} from "viewer/map.js" */

/** Counted from when the first click's result is shown. */
const DOUBLE_CLICK_MILLISECONDS = 500;
/** How far the pointer may move between the two clicks, in pixels. */
const MOUSE_TOLERANCE = 4;
const TOUCH_TOLERANCE = 16;
const TEXT_BOXES = "textarea, [type=text], [type=search]";
const CONTROLS = "button, a, input, select, label, summary, [role=button]";

/** Return what identifies a control that may be pressed repeatedly. @param {Event} event */
function repeatableOf({ target }) {
  if (!(target instanceof Element)) return null;
  return target.closest("[data-repeat]")?.getAttribute("data-repeat") ?? target.closest(TEXT_BOXES);
}

/** @param {Event} event */
function suppress(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {Session} session
 * @param {WorldMap} map
 */
export function ignoreRepeats(session, map) {
  /** The first click. @type {{x: number, y: number, control: unknown, until: number} | null} */
  let first = null;
  let isRepeat = false;

  /** @param {PointerEvent} event */
  function hasMoved({ clientX, clientY, pointerType }) {
    const tolerance = pointerType === "mouse" ? MOUSE_TOLERANCE : TOUCH_TOLERANCE;
    return !first || Math.hypot(clientX - first.x, clientY - first.y) > tolerance;
  }

  /** @param {PointerEvent} event */
  function onPress(event) {
    const control = repeatableOf(event);
    const isSecond = !hasMoved(event) && performance.now() < (first?.until ?? 0);
    isRepeat = isSecond && (control === null || control !== first?.control);
    if (isRepeat) return;
    const until = performance.now() + DOUBLE_CLICK_MILLISECONDS;
    first = { x: event.clientX, y: event.clientY, control, until };
  }

  function onRelease() {
    const click = first;
    if (!click || isRepeat) return;
    click.until = Infinity;
    // The click event, which starts the work, comes after this one.
    setTimeout(async () => {
      await session.idle();
      click.until = performance.now() + DOUBLE_CLICK_MILLISECONDS;
    });
  }

  /** @param {MouseEvent} event */
  function onMouseEvent(event) {
    const isOnControl = event.target instanceof Element && event.target.closest(CONTROLS);
    if (isRepeat && event.isTrusted && isOnControl) suppress(event);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    first = null;
    isRepeat = false;
    if (event.repeat && ["Enter", " "].includes(event.key) && !repeatableOf(event)) suppress(event);
  }

  addEventListener("pointerdown", onPress, true);
  addEventListener("pointerup", onRelease, true);
  addEventListener("pointermove", (event) => hasMoved(event) && (first = null), true);
  addEventListener("mousedown", onMouseEvent, true);
  addEventListener("click", onMouseEvent, true);
  addEventListener("keydown", onKey, true);
  // A second press on the map can still start a drag.
  map.ignoresClick = () => isRepeat;
}
