/** Dropped zips, kept in the browser so that a draft can go back into its bundle after a reload. */

import { ownDraft, unsavedDrafts } from "page/drafts.js";

/** @typedef {Record<string, string>} Files Contents in base64, by name. */

const STORE = "drops";
/** Another tab may still have a drop open that no unsaved draft needs. */
const KEPT_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function store() {
  const opening = indexedDB.open("civtools", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  return database.transaction(STORE, "readwrite").objectStore(STORE);
}

/**
 * Keep files under a name, and tell whether the browser had room for them.
 * @param {string} name
 * @param {Files} files
 * @returns {Promise<boolean>}
 */
export async function keepDrop(name, files) {
  const drops = await store().catch(() => null);
  if (!drops) return false;
  drops.put(files, name);
  return new Promise((resolve) => {
    drops.transaction.oncomplete = () => resolve(true);
    drops.transaction.onabort = () => resolve(false);
  });
}

/**
 * @param {string} name
 * @returns {Promise<Files | undefined>}
 */
export function keptDrop(name) {
  return store()
    .then((drops) => resultOf(drops.get(name)))
    .catch(() => undefined);
}

/** Forget the old drops that no draft needs. A name starts with the time of its drop. */
export async function forgetOldDrops() {
  const drafts = [...unsavedDrafts(), ownDraft()];
  const needed = new Set(drafts.map((named) => named?.[1].drop));
  const drops = await store();
  for (const name of await resultOf(drops.getAllKeys())) {
    const isOld = Date.now() - parseInt(String(name)) > KEPT_MILLISECONDS;
    if (isOld && !needed.has(String(name))) drops.delete(name);
  }
}
