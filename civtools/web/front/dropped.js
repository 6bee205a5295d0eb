/**
 * The files that were dropped on this page. The host has one copy. The browser stores another, so
 * that a draft can be saved back into its bundle after a reload.
 */

import { newName, ownDraft, unsavedDrafts } from "page/drafts.js";
/** @import {Ask, Draft} from "./types.js" */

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
 * Store files under a name, and return whether the browser had room for them.
 * @param {string} name
 * @param {Files} files
 * @returns {Promise<boolean>}
 */
async function keepDrop(name, files) {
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
function keptDrop(name) {
  return store()
    .then((drops) => resultOf(drops.get(name)))
    .catch(() => undefined);
}

/** Delete the old drops that no draft needs. A name starts with the time of its drop. */
export async function deleteOldDrops() {
  const drafts = [...unsavedDrafts(), ownDraft()];
  const needed = new Set(drafts.map((named) => named?.[1].drop));
  const drops = await store();
  for (const name of await resultOf(drops.getAllKeys())) {
    const isOld = Date.now() - parseInt(String(name)) > KEPT_MILLISECONDS;
    if (isOld && !needed.has(String(name))) drops.delete(name);
  }
}

/** The prefix that the keys of one drop's saves share. */
const FOLDER = /^dropped\/\d+/;
/** No drop has this folder, so a save in it can only be downloaded. */
const LOST_FOLDER = "dropped/0";

/** Return the folder in a dropped save's key, if it is one. @param {string} file */
function folderOf(file) {
  return FOLDER.exec(file)?.[0];
}

/** Return the suffix of a file's name. @param {string} name */
function kindOf(name) {
  return name.split(".").pop()?.toLowerCase();
}

export class DroppedFiles {
  /** By the host's folder. @type {Map<string | undefined, {name: string, files: Files}>} */
  #drops = new Map();
  /** Called if the browser has no room for a drop. */
  onfull = () => {};

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
  }

  /**
   * Send files to the host, and return the keys of the saves in them.
   * @param {Files} files
   * @param {string} name
   */
  async add(files, name = newName()) {
    const reply = await this.ask("drop", { files, time: parseInt(name) });
    const folder = folderOf(reply.files[0]);
    // The host puts a MAP with the SVE that was dropped before it.
    const earlier = this.#drops.get(folder);
    const drop = { name: earlier?.name ?? name, files: { ...earlier?.files, ...files } };
    this.#drops.set(folder, drop);
    if (!(await keepDrop(drop.name, drop.files))) this.onfull();
    return reply.files;
  }

  /** Return the name of the drop that a save belongs to, if any. @param {string} file */
  nameOf(file) {
    return this.#drops.get(folderOf(file))?.name;
  }

  /**
   * Replace the zip that a save was dropped in with the version that was just downloaded.
   * @param {string} file
   * @param {string} data
   */
  async replaceZip(file, data) {
    const folder = folderOf(file);
    const drop = this.#drops.get(folder);
    if (!drop) return;
    for (const name of Object.keys(drop.files)) {
      if (file.startsWith(`${folder}/${name.replace(/^\//, "")}/`)) drop.files[name] = data;
    }
    if (!(await keepDrop(drop.name, drop.files))) this.onfull();
  }

  /**
   * Return the current key of a draft's file. After a reload, this sends its drop again.
   * @param {Draft} draft
   */
  async keyOf({ file, drop }) {
    if (!folderOf(file)) return file;
    let folder = [...this.#drops].find(([, known]) => known.name === drop)?.[0];
    const files = !folder && drop && (await keptDrop(drop));
    if (files) {
      folder = folderOf((await this.add(files, drop))[0]);
      await this.#addLaterCopies(drop, files);
    }
    return file.replace(FOLDER, folder ?? LOST_FOLDER);
  }

  /**
   * Send the stored drops that may be newer copies of one, so that saving does not lose their games.
   * @param {string} drop
   * @param {Files} files
   */
  async #addLaterCopies(drop, files) {
    const own = new Set(Object.keys(files).map(kindOf));
    for (const name of await resultOf((await store()).getAllKeys())) {
      if (parseInt(String(name)) <= parseInt(drop)) continue;
      const later = (await keptDrop(String(name))) ?? {};
      if (
        Object.keys(later)
          .map(kindOf)
          .some((kind) => own.has(kind))
      ) {
        await this.add(later, String(name));
      }
    }
  }
}
