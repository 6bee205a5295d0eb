/** Taking files from a drop or a file dialog. */

import { inputById } from "viewer/dom.js";

/** In a folder, only these are read. A file that is dropped by itself is always looked at. */
const WORTH_READING = /\.(sve|map|zip|jsdos)$/i;
const LARGEST_DROP = 128 * 2 ** 20;

/** @typedef {[name: string, file: File]} Named */

/** @type {(entry: FileSystemEntry, isNested?: boolean) => Promise<Named[]>} */
async function filesBelow(entry, isNested) {
  if (entry.isFile) {
    if (isNested && !WORTH_READING.test(entry.name)) return [];
    return [
      [
        entry.fullPath,
        await new Promise((resolve, reject) =>
          /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
        ),
      ],
    ];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader(),
    found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    for (const each of batch) found.push(...(await filesBelow(each, true)));
  }
}

/** @type {(file: File) => Promise<string>} */
const encoded = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,").pop() ?? "");
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });

/** @param {Named[]} files */
async function read(files) {
  if (files.reduce((sum, [, file]) => sum + file.size, 0) > LARGEST_DROP)
    throw new Error("That is more than 128 MB. Drop the saves alone.");
  return Object.fromEntries(
    await Promise.all(
      files.map(async ([name, file]) => [name, file.size ? await encoded(file) : ""]),
    ),
  );
}

/** @param {(files: Promise<Record<string, string>>) => void} take */
export function acceptFiles(take) {
  for (const input of [inputById("pick-files"), inputById("pick-folder")]) {
    input.onchange = () => {
      const files = [...(input.files ?? [])].filter(
        (file) => !file.webkitRelativePath || WORTH_READING.test(file.name),
      );
      take(read(files.map((file) => [file.webkitRelativePath || file.name, file])));
      input.value = "";
    };
  }
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", event.dataTransfer?.types.includes("Files"));
  });
  addEventListener(
    "dragleave",
    (event) => event.relatedTarget || document.body.classList.remove("dropping"),
  );
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const found = [...(event.dataTransfer?.items ?? [])].flatMap((item) => {
      const entry = item.webkitGetAsEntry(),
        file = item.getAsFile();
      if (entry?.isDirectory) return filesBelow(entry);
      return file ? Promise.resolve(/** @type {Named[]} */ ([[file.name, file]])) : [];
    });
    if (found.length) take(Promise.all(found).then((lists) => read(lists.flat())));
  });
}
