/** Edits that are not saved yet, kept in the browser so that no reload or closed tab loses them. */

/** @import {GameRef} from "./protocol.js" */
/** @import {Draft} from "./types.js" */

/** @typedef {[name: string, draft: Draft]} NamedDraft */

const DRAFT_PREFIX = "civtools draft ";
const TAB_KEY = "civtools tab";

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
function tryStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * Keep this tab's game under a name.
 * @param {string} name
 * @param {Draft} draft
 */
export function keep(name, draft) {
  tryStorage(() => {
    sessionStorage.setItem(TAB_KEY, JSON.stringify([name, draft]));
    if (isDirty(draft)) localStorage.setItem(DRAFT_PREFIX + name, JSON.stringify(draft));
    else localStorage.removeItem(DRAFT_PREFIX + name);
  });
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
