/** Edits that are not saved yet, kept in the browser so that no reload or closed tab loses them. */

/** @import {GameRef, Step} from "./protocol.js" */
/** @import {Draft} from "./types.js" */

/** @typedef {[name: string, draft: Draft]} NamedDraft */

const DRAFT_PREFIX = "civtools draft ";
const TAB_KEY = "civtools tab";
export const DRAFT_VERSION = 3;
/** Marks a step from any earlier version, which is applied even if it is refused today. */
const OLD_STEP = "version-1";
/** A draft that is downloaded can be dropped on any editor. */
export const DRAFT_SUFFIX = ".civdraft";

/** List the steps that are in force. @param {Draft} draft */
export function stepsDone(draft) {
  return draft.steps.slice(0, draft.done);
}

/** Tell whether a draft has edits that are neither saved nor downloaded. @param {Draft} draft */
export function isDirty(draft) {
  return JSON.stringify(stepsDone(draft)) !== JSON.stringify(draft.kept);
}

/** Give the name of a draft's file, without its folders. @param {Draft} draft */
export function fileNameOf(draft) {
  return draft.file.split("/").pop();
}

/**
 * Name a draft's game as requests do.
 * @param {Draft} draft
 * @returns {GameRef}
 */
export function gameOf(draft) {
  return { file: draft.file, base: draft.base, steps: stepsDone(draft), saved: draft.saved };
}

/**
 * Use the browser's storage, or give nothing where that is forbidden or full.
 * @template T
 * @param {() => T} use
 */
export function tryStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * Keep this tab's game under a name, and tell whether the browser had room for it.
 * @param {string} name
 * @param {Draft} draft
 */
export function keep(name, draft) {
  const isKeptForAll = tryStorage(() => {
    if (isDirty(draft)) localStorage.setItem(DRAFT_PREFIX + name, JSON.stringify(draft));
    else localStorage.removeItem(DRAFT_PREFIX + name);
    return true;
  });
  const isKeptForTab = tryStorage(() => {
    // An older state must not come back in its place.
    sessionStorage.removeItem(TAB_KEY);
    sessionStorage.setItem(TAB_KEY, JSON.stringify([name, draft]));
    return true;
  });
  return Boolean(isKeptForAll && isKeptForTab);
}

/** Make up a name for a draft or a drop, which no other tab will have. */
export function newName() {
  return `${Date.now()} ${Math.random()}`;
}

/** Tell a draft from others, by its game, its edits and its date. @param {Draft} draft */
export function describe({ about, done, changedAt }) {
  const edits = done === 1 ? "1 edit" : `${done} edits`;
  const date = changedAt && `last on ${new Date(changedAt).toLocaleString()}`;
  return [about, edits, date].filter(Boolean).join("; ");
}

/**
 * Give a draft in today's format. One that this release cannot read is refused.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function migrated(draft) {
  if ((draft?.version ?? 1) > DRAFT_VERSION) {
    throw new Error("These edits were made with a later civtools. Open them with that.");
  }
  if (!Array.isArray(draft?.steps) || !Array.isArray(draft.pair)) {
    throw new Error("That file holds no edits of civtools.");
  }
  if (draft.version === DRAFT_VERSION) return draft;
  /** @param {Step[]} steps */
  const marked = (steps) =>
    steps.map((step) => (step[0] === OLD_STEP ? step : [OLD_STEP, ...step]));
  const { steps, saved, kept } = draft;
  const edits = { steps: marked(steps), saved: marked(saved), kept: marked(kept ?? []) };
  return { ...draft, ...edits, version: DRAFT_VERSION };
}

/** @param {string} name */
export function discard(name) {
  tryStorage(() => localStorage.removeItem(DRAFT_PREFIX + name));
}

/**
 * Give the game that this tab had before it was reloaded.
 * @returns {NamedDraft | undefined}
 */
export function ownDraft() {
  return tryStorage(() => JSON.parse(sessionStorage.getItem(TAB_KEY) ?? ""));
}

/** List the drafts of all tabs that have unsaved edits. */
export function unsavedDrafts() {
  /** @type {NamedDraft[]} */
  const drafts = [];
  for (const [key, text] of tryStorage(() => Object.entries(localStorage)) ?? []) {
    const draft = key.startsWith(DRAFT_PREFIX) && tryStorage(() => JSON.parse(text));
    if (draft) drafts.push([key.slice(DRAFT_PREFIX.length), draft]);
  }
  return drafts;
}
