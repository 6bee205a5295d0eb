/** Reads files from a drop or a file dialog. */

import { inputById } from "viewer/dom.js";

/** In a folder, only these are read. A file that is dropped by itself is always read. */
const WORTH_READING = /\.((sve|map|sav)(\.txt)?|zip|jsdos|bin|changes)$/i;
const LARGEST_DROP = 128 * 2 ** 20;

/** @typedef {{name: string, file: File}} NamedFile */
/**
 * @typedef {DataTransferItem & {
 *   getAsFileSystemHandle?: () => Promise<FileSystemDirectoryHandle | null>,
 * }} DroppedItem
 */

/** Return a folder's entries. @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  // The browser returns a large folder in batches, and then an empty one.
  while (true) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}

/**
 * Return the files worth reading in a folder and its subfolders.
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<NamedFile[]>}
 */
async function filesBelow(folder) {
  const found = [];
  for (const entry of await entriesOf(folder)) {
    if (entry.isDirectory) {
      found.push(...(await filesBelow(/** @type {FileSystemDirectoryEntry} */ (entry))));
    } else if (WORTH_READING.test(entry.name)) {
      const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
      const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
      found.push({ name: entry.fullPath, file });
    }
  }
  return found;
}

/**
 * The same as `filesBelow`, for Chromium's directory handles.
 * @param {FileSystemDirectoryHandle} folder
 * @param {string} path
 * @returns {Promise<NamedFile[]>}
 */
async function filesBelowHandle(folder, path) {
  const found = [];
  for await (const handle of folder.values()) {
    const name = `${path}/${handle.name}`;
    if (handle instanceof FileSystemDirectoryHandle) {
      found.push(...(await filesBelowHandle(handle, name)));
    } else if (handle instanceof FileSystemFileHandle && WORTH_READING.test(handle.name)) {
      found.push({ name, file: await handle.getFile() });
    }
  }
  return found;
}

/** Return the files of one dropped item. @param {DroppedItem} item */
async function filesOfItem(item) {
  // An item can be read only before the first `await`.
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  if (!entry?.isDirectory) return file ? [{ name: file.name, file }] : [];
  // On a page that was opened from disk, Chromium can read a folder's handles but not its entries.
  const handle = await item.getAsFileSystemHandle?.();
  if (handle) return filesBelowHandle(handle, handle.name);
  return filesBelow(/** @type {FileSystemDirectoryEntry} */ (entry));
}

/** Return the files that were chosen in a dialog. @param {HTMLInputElement} input */
function chosenFiles(input) {
  const chosen = [];
  for (const file of input.files ?? []) {
    const pathInFolder = file.webkitRelativePath;
    if (!pathInFolder) chosen.push({ name: file.name, file });
    else if (WORTH_READING.test(file.name)) chosen.push({ name: pathInFolder, file });
  }
  return chosen;
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
async function base64Of(file) {
  if (!file.size) return "";
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,").pop() ?? "");
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

/** Return the contents of files in base64, by name. @param {NamedFile[]} files */
async function read(files) {
  const size = files.reduce((sum, { file }) => sum + file.size, 0);
  if (size > LARGEST_DROP) throw new Error("These files exceed 128 MB. Drop only the saves.");
  /** @type {Record<string, string>} */
  const contents = {};
  for (const { name, file } of files) contents[name] = await base64Of(file);
  return contents;
}

/**
 * Call `take` with any files that are dropped on the page or chosen in its dialogs.
 * @param {(reading: Promise<Record<string, string>>) => void} take
 */
export function acceptFiles(take) {
  for (const input of [inputById("pick-files"), inputById("pick-folder")]) {
    input.onchange = () => {
      take(read(chosenFiles(input)));
      input.value = "";
    };
  }
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", event.dataTransfer?.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) document.body.classList.remove("dropping");
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    if (!items.length) return;
    take(Promise.all(items.map(filesOfItem)).then((lists) => read(lists.flat())));
  });
}
