/** Handles clicks in a panel. Each control has a data attribute that says what it does. */

import { all, byId, fromBase64, inputById } from "viewer/dom.js";
import { DRAFT_SUFFIX, newName, setDiscarded, storedDraft } from "page/drafts.js";
import { exportFile, pointsOf } from "page/exports.js";
import { isPlaying, on, play, stopPlaying } from "page/inputs.js";
import { notify } from "page/notices.js";
import { showDrafts } from "page/panel.js";
import { showRefusal } from "page/refusals.js";
import { uncoverMap } from "page/sheet.js";
/** @import {Display} from "./display.js" */
/** @import {Refusal} from "./hosts.js" */
/** @import {Destination, ExportKind} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {Place} from "viewer/types.js" */

/** The names of the files that have been downloaded from the current panel. */
export const downloaded = new Set();

/** Return the value of a data attribute that contains JSON. @param {string} [text] */
function json(text) {
  return text === undefined ? undefined : JSON.parse(text);
}

/**
 * Return the action for each data attribute. An element runs the first one that it has.
 * @param {Display} display
 * @returns {Record<string, (value: string, element: HTMLElement) => unknown>}
 */
function actionsFor(display) {
  const { session, map, tools, attempt } = display;
  return {
    // The address is read late, so that a quick second click on Next continues from the first.
    to: (_, { dataset }) => session.go(() => json(dataset.to)),
    path: (path) => session.go({ name: "record", path }),
    places(places) {
      uncoverMap();
      map.highlight(
        places.split(" ").map((tile) => /** @type {Place} */ (json(`[${tile}]`))),
        true,
      );
    },
    async step(text, { dataset }) {
      const [step, then] = [json(text), json(dataset.then) ?? null];
      if (!step.includes(null)) return session.edit(step, then);
      // The edit of a box that has just been left would cancel the question.
      await session.idle();
      return tools.askForTile(step, then, json(dataset.footprint));
    },
    play(_, { parentElement }) {
      const slider = parentElement?.querySelector("input");
      return slider && !isPlaying() ? play(slider, session) : stopPlaying();
    },
    async copy(text, button) {
      await navigator.clipboard.writeText(json(text));
      button.textContent = "Copied";
    },
    browse: (dialog) => byId(dialog).click(),
    open: (key) => session.open(json(key)),
    sample: async () => showAdded(session, (await session.ask("sample", {})).files),
    resume(name) {
      const draft = storedDraft(name);
      if (!draft) throw new Error("Those edits were saved or discarded in another tab.");
      return session.restore(name, draft);
    },
    discard(name, { dataset }) {
      setDiscarded(name, dataset.undo === undefined);
      showDrafts(byId("panel"), session);
    },
    async rebase(later) {
      try {
        await session.rebase(json(later));
      } catch (error) {
        await session.refresh();
        throw error;
      }
    },
    picture(size) {
      const dialog = inputById("pick-picture");
      dialog.onchange = () => {
        const [file] = dialog.files ?? [];
        dialog.value = "";
        if (file) attempt(usePicture(session, file, json(size)));
      };
      dialog.click();
    },
    start: () => session.startNewGame(),
    export: (kind) => exportFile(/** @type {ExportKind} */ (kind), session, map),
    save: (destination) => save(session, json(destination)),
    content(content, link) {
      downloaded.add(link.getAttribute("download"));
      if (downloaded.size >= Number(link.dataset.parts)) session.markDownloaded();
      display.showFileState();
      const destination = json(link.dataset.saves);
      if (!destination) return;
      // Saving can move the game into a newer copy of its zip.
      const keepZip = () => session.dropped.replaceZip(session.draft?.file ?? "", content);
      attempt(session.save(destination).then(keepZip));
    },
  };
}

/** Listen to the clicks in every panel that will be shown. @param {Display} display */
export function handleClicks(display) {
  const actions = Object.entries(actionsFor(display));
  on("click", "button, a, [role=button]", async (element) => {
    const [name, act] = actions.find(([name]) => name in element.dataset) ?? [""];
    try {
      await act?.(element.dataset[name] ?? "", element);
    } catch (error) {
      showRefusal(element, /** @type {Error} */ (error));
    }
  });
  on("keydown", "[role=button]", (span, event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    span.click();
  });
  on("pointerover", ".advances", (_, event) => highlightEdges(event));
  on("focusin", ".advances", (_, event) => highlightEdges(event));
}

/** Highlight the lines to and from the advance under the pointer. @param {Event} event */
function highlightEdges({ target }) {
  const { advance } = /** @type {HTMLElement} */ (target).dataset;
  for (const edge of all(".advances path")) {
    edge.classList.toggle("marked", edge.matches(`[data-ends~="${advance}"]`));
  }
}

/**
 * @param {Session} session
 * @param {Destination} destination
 */
async function save(session, destination) {
  try {
    notify("remarks", await session.save(destination));
  } catch (error) {
    const { code, message } = /** @type {Refusal} */ (error);
    if (code !== "changed") throw new Error(`Not saved. ${message}`);
    await session.refresh();
    notify("failure", `Not saved. ${message} Choose another slot.`, { isAlert: true });
  }
}

/**
 * Use a picture as the world of the new game.
 * @param {Session} session
 * @param {File} file
 * @param {[number, number]} size
 */
async function usePicture(session, file, size) {
  const { plan, remarks } = await session.ask("picture", await pointsOf(file, size));
  await session.change((address) => ({ ...address, ...plan }));
  if (remarks.length) notify("remarks", remarks.join(" "));
}

/** A patch file or a table. Some browsers add `.txt` to the name of a save, too. */
const EDIT_LIST = /(\.(patch|diff|csv|tsv)|(?<!\.(sve|map|sav))\.txt)$/i;

/**
 * Add dropped saves to the catalog, resume a downloaded draft, or preview a patch file.
 * @param {Session} session
 * @param {Record<string, string>} files
 */
export async function addFiles(session, files) {
  const draftName = Object.keys(files).find((name) => name.includes(DRAFT_SUFFIX));
  if (draftName !== undefined) {
    const text = new TextDecoder().decode(fromBase64(files[draftName]));
    return session.restore(newName(), await new Response(text).json().catch(() => null));
  }
  const names = Object.keys(files);
  if (!names.length || !names.every((name) => EDIT_LIST.test(name))) {
    return showAdded(session, await session.dropped.add(files));
  }
  if (!session.draft) throw new Error("Open a save first, and then drop the patch file.");
  if (names.length > 1) throw new Error("Drop one patch file at a time.");
  return session.go({ name: "patch", file: names[0], data: files[names[0]] });
}

/**
 * Pass added saves to a panel that needs one. Otherwise open a single save, or list several.
 * @param {Session} session
 * @param {string[]} files
 */
function showAdded(session, files) {
  const [first] = files;
  const { name } = session.address;
  if (["compare", "check", "rebase"].includes(name)) return session.adjust("other", first);
  if (name === "new") return session.change((plan) => ({ ...plan, source: "save", file: first }));
  if (name === "timeline") return session.refresh();
  // The open game's MAP has just been added.
  if (first === session.draft?.file) return session.rebase({ file: first });
  if (files.length === 1) return session.open(first);
  return session.go({ name: "catalog" });
}
