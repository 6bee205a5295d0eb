/** Unsaved edits, stored in the browser so that they survive a reload or a closed tab. */

/** @import {Address, GameRef} from "./protocol.js" */
/** @import {Draft} from "./types.js" */

/** @typedef {[name: string, draft: Draft]} NamedDraft */

const DRAFT_PREFIX = "civtools draft ";
const TAB_KEY = "civtools tab";
const PLAN_KEY = "civtools plan";
const PLAN_VERSION = 1;
/** For how long a discarded draft can be brought back. */
const DISCARDED_MILLISECONDS = 24 * 60 * 60 * 1000;
export const DRAFT_VERSION = 3;
/** A downloaded draft can be dropped on any editor. */
export const DRAFT_SUFFIX = ".civdraft";

/** Return the steps that are applied. @param {Draft} draft */
export function stepsDone(draft) {
  return draft.steps.slice(0, draft.done);
}

/** Return whether a draft has edits that are neither saved nor downloaded. @param {Draft} draft */
export function isDirty(draft) {
  return JSON.stringify(stepsDone(draft)) !== JSON.stringify(draft.kept);
}

/** Return the name of a draft's file, without its folders. @param {Draft} draft */
export function fileNameOf(draft) {
  return draft.file.split("/").pop();
}

/**
 * Return a draft's game as requests refer to it.
 * @param {Draft} draft
 * @returns {GameRef}
 */
export function gameOf(draft) {
  return { file: draft.file, base: draft.base, steps: stepsDone(draft), saved: draft.saved };
}

/**
 * Use the browser's storage, or return undefined if it is disabled or full.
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

/** Return the user's work in a draft, as text to compare. @param {Draft} draft */
export function signatureOf({ steps, done, kept, briefing }) {
  return JSON.stringify([steps, done, kept, briefing || ""]);
}

/**
 * Return the draft that any tab has stored under a name.
 * @param {string} name
 * @returns {Draft | undefined}
 */
export function storedDraft(name) {
  return tryStorage(() => JSON.parse(localStorage.getItem(DRAFT_PREFIX + name) ?? ""));
}

/**
 * Store a draft for all tabs if it has unsaved work. Return whether the browser had room for it.
 * @param {string} name
 * @param {Draft} draft
 */
export function keepForAllTabs(name, draft) {
  const isKept = tryStorage(() => {
    if (isDirty(draft) || draft.briefing) {
      localStorage.setItem(DRAFT_PREFIX + name, JSON.stringify(draft));
    } else {
      remove(name);
    }
    return true;
  });
  return Boolean(isKept);
}

/**
 * Store this tab's game for a reload. Return whether the browser had room for it.
 * @param {string} name
 * @param {Draft} draft
 */
export function keepForThisTab(name, draft) {
  const isKept = tryStorage(() => {
    // If storing fails, a reload must not restore an older state.
    sessionStorage.removeItem(TAB_KEY);
    sessionStorage.setItem(TAB_KEY, JSON.stringify([name, draft]));
    return true;
  });
  return Boolean(isKept);
}

/** Store the address of the New game panel, or forget it. @param {Address | null} plan */
export function keepPlan(plan) {
  tryStorage(() => localStorage.setItem(PLAN_KEY, JSON.stringify({ version: PLAN_VERSION, plan })));
}

/** Return the plan of a new game that was not started. @returns {Address | null} */
export function storedPlan() {
  const stored = tryStorage(() => JSON.parse(localStorage.getItem(PLAN_KEY) ?? ""));
  return stored?.version === PLAN_VERSION ? stored.plan : null;
}

/** Return a unique name for a draft or a drop. */
export function newName() {
  return `${Date.now()} ${Math.random()}`;
}

/** Return a draft's game, number of edits and date. @param {Draft} draft */
export function describe(draft) {
  const { about, done, changedAt, briefing } = draft;
  const edits = isDirty(draft) && (done === 1 ? "1 edit" : `${done} edits`);
  const date = changedAt && `last on ${new Date(changedAt).toLocaleString()}`;
  return [about, edits, briefing && "a briefing", date].filter(Boolean).join("; ");
}

/**
 * Return a draft in the current format, or throw if this release cannot read it.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function migrated(draft) {
  if ((draft?.version ?? 1) > DRAFT_VERSION) {
    throw new Error(
      "These edits were made with a later version of civtools. Open them with that version.",
    );
  }
  if (!Array.isArray(draft?.steps) || !Array.isArray(draft.pair)) {
    throw new Error("That file is not a civtools draft.");
  }
  if (draft.version === DRAFT_VERSION) return draft;
  return { ...draft, kept: draft.kept ?? [], version: DRAFT_VERSION };
}

/** @param {string} name */
export function remove(name) {
  tryStorage(() => localStorage.removeItem(DRAFT_PREFIX + name));
}

/**
 * Mark a draft as discarded, which deletes it after a day, or take that back.
 * @param {string} name
 * @param {boolean} isDiscarded
 */
export function setDiscarded(name, isDiscarded) {
  const draft = storedDraft(name);
  if (draft) keepForAllTabs(name, { ...draft, discardedAt: isDiscarded ? Date.now() : undefined });
}

/** Delete the drafts that were discarded long ago. */
export function deleteDiscarded() {
  for (const [name, { discardedAt }] of unsavedDrafts()) {
    if (discardedAt && Date.now() - discardedAt > DISCARDED_MILLISECONDS) remove(name);
  }
}

/**
 * Return the game that this tab had before it was reloaded.
 * @returns {NamedDraft | undefined}
 */
export function ownDraft() {
  return tryStorage(() => JSON.parse(sessionStorage.getItem(TAB_KEY) ?? ""));
}

/** Return the drafts of all tabs that have unsaved edits. */
export function unsavedDrafts() {
  /** @type {NamedDraft[]} */
  const drafts = [];
  for (const [key, text] of tryStorage(() => Object.entries(localStorage)) ?? []) {
    const draft = key.startsWith(DRAFT_PREFIX) && tryStorage(() => JSON.parse(text));
    if (draft) drafts.push([key.slice(DRAFT_PREFIX.length), draft]);
  }
  return drafts;
}
