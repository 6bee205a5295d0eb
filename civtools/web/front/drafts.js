/** Edits that are not saved yet, kept in the browser so that no reload or closed tab loses them. */

/** @import {Draft} from "./types.js" */

const PREFIX = "civtools draft ",
  OWN = "civtools tab";

/** @param {Draft} draft */
export const isDirty = ({ steps, done, kept }) =>
  JSON.stringify(steps.slice(0, done)) !== JSON.stringify(kept);

/** A browser may forbid storage, or have none left. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Keep a tab's game under a name. Tell whether that worked. @type {(name: string, draft: Draft) => boolean} */
export const keep = (name, draft) =>
  Boolean(
    attempt(() => {
      sessionStorage.setItem(OWN, JSON.stringify([name, draft]));
      if (isDirty(draft)) localStorage.setItem(PREFIX + name, JSON.stringify(draft));
      else localStorage.removeItem(PREFIX + name);
      return true;
    }),
  );

/** @param {string} name */
export const discard = (name) => attempt(() => localStorage.removeItem(PREFIX + name));

/** The game that this tab had before it was reloaded. @type {() => [string, Draft] | undefined} */
export const ownDraft = () =>
  attempt(() => JSON.parse(sessionStorage.getItem(OWN) ?? "") ?? undefined);

/** @type {() => [string, Draft][]} */
export const unsavedDrafts = () =>
  attempt(() =>
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(
        ([key, text]) =>
          /** @type {[string, Draft]} */ ([key.slice(PREFIX.length), JSON.parse(text)]),
      ),
  ) ?? [];
