/** Taking files from a drop or a file dialog. */

import { inputById } from "viewer/dom.js";

/** In a folder, only these are read. A file that is dropped by itself is always looked at. */
const WORTH_READING = /\.((sve|map)(\.txt)?|zip|jsdos|bin|changes)$/i;
const LARGEST_DROP = 128 * 2 ** 20;

/** @typedef {{name: string, file: File}} NamedFile */
/**
 * @typedef {DataTransferItem & {
 *   getAsFileSystemHandle?: () => Promise<FileSystemDirectoryHandle | null>,
 * }} DroppedItem
 */

/** List what a folder holds. @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  // The browser gives a large folder in batches, and then an empty one.
  while (true) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}

/**
 * List the files that are worth reading, in a folder and below it.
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
 * Do as `filesBelow`, for a folder as Chromium also offers it.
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

/** List the files of one dropped thing. @param {DroppedItem} item */
async function filesOfItem(item) {
  // An item can be read only until the first wait.
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  if (!entry?.isDirectory) return file ? [{ name: file.name, file }] : [];
  // On a page that was opened from disk, Chromium cannot read a folder's entries, but its handles.
  const handle = await item.getAsFileSystemHandle?.();
  if (handle) return filesBelowHandle(handle, handle.name);
  return filesBelow(/** @type {FileSystemDirectoryEntry} */ (entry));
}

/** List the files that were chosen in a dialog. @param {HTMLInputElement} input */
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

/** Read files into base64, by their names. @param {NamedFile[]} files */
async function read(files) {
  const size = files.reduce((sum, { file }) => sum + file.size, 0);
  if (size > LARGEST_DROP) throw new Error("That is more than 128 MB. Drop the saves alone.");
  /** @type {Record<string, string>} */
  const contents = {};
  for (const { name, file } of files) contents[name] = await base64Of(file);
  return contents;
}

/**
 * Take whatever is dropped on the page or chosen in its dialogs.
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
