/** The files that were dropped on this page, as the host and the browser both keep them. */

import { newName } from "page/drafts.js";
import { keepDrop, keptDrop } from "page/drops.js";
/** @import {Files} from "./drops.js" */
/** @import {Ask, Draft} from "./types.js" */

/** The start of the keys of one drop's saves. */
const FOLDER = /^dropped\/\d+/;
/** No drop has this folder, so a save in it can only be downloaded. */
const LOST_FOLDER = "dropped/0";

/** Give the folder of a dropped save's key, or nothing for any other. @param {string} file */
export function folderOf(file) {
  return FOLDER.exec(file)?.[0];
}

export class DroppedFiles {
  /** By the host's folder. @type {Map<string | undefined, {name: string, files: Files}>} */
  #drops = new Map();
  /** Called where the browser has no room for a drop. */
  onfull = () => {};

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
  }

  /**
   * Hand files to the host, and give the keys of the saves in them.
   * @param {Files} files
   * @param {string} name
   */
  async add(files, name = newName()) {
    const reply = await this.ask("drop", { files });
    const folder = folderOf(reply.files[0]);
    // The host puts a MAP with the SVE that was dropped before it.
    const drop = { name, files: { ...this.#drops.get(folder)?.files, ...files } };
    this.#drops.set(folder, drop);
    if (!(await keepDrop(drop.name, drop.files))) this.onfull();
    return reply.files;
  }

  /** Name the drop that a save belongs to, if it is a dropped one. @param {string} file */
  nameOf(file) {
    return this.#drops.get(folderOf(file))?.name;
  }

  /**
   * Keep a zip as it was downloaded, in place of the one that a save was dropped in.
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
   * Give the key that a draft's file has now. After a reload, its drop is handed over again.
   * @param {Draft} draft
   */
  async keyOf({ file, drop }) {
    if (!folderOf(file)) return file;
    let folder = [...this.#drops].find(([, known]) => known.name === drop)?.[0];
    const files = !folder && drop && (await keptDrop(drop));
    if (files) folder = folderOf((await this.add(files, drop))[0]);
    return file.replace(FOLDER, folder ?? LOST_FOLDER);
  }
}
