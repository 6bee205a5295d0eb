/** The editor: the map, the panel and the session, wired together. */

import { all, byId, fromBase64, inputById } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
import { followHistory } from "page/back.js";
import { DRAFT_SUFFIX, isDirty, newName, ownDraft } from "page/drafts.js";
import { forgetOldDrops } from "page/drops.js";
import { acceptFiles } from "page/files.js";
import { connect } from "page/hosts.js";
import { notify } from "page/notices.js";
import { afterClick } from "page/panel.js";
import { refusedBox, requireNoRefusal } from "page/refusals.js";
import { Rescue } from "page/rescue.js";
import { Session } from "page/session.js";
import { exportFile, pointsOf } from "page/exports.js";
import { offerShortcuts } from "page/shortcuts.js";
import { Display } from "page/display.js";
import { Tools } from "page/tools.js";
import { carryEdits, watchFolder } from "page/watcher.js";
import { drawWelcome } from "page/welcome.js";
/** @import {Controls} from "./controls.js" */
/** @import {Address, ViewReply} from "./protocol.js" */
/** @import {Refusal} from "./hosts.js" */
/** @import {Attempt, Cause} from "./types.js" */
/** @import {Find} from "viewer/finder.js" */

const { ask, isServed } = connect((done, text) => {
  inputById("progress").value = String(done);
  byId("progress-text").textContent = text;
});
const session = new Session(ask);
const rescue = new Rescue(session);
const map = new WorldMap();
/** The names of the files that were downloaded from this panel. */
const downloads = new Set();

/** @type {Attempt} */
const attempt = async (work) => {
  await work.catch((error) => notify("failure", error.message, { isAlert: true }));
};

const tools = new Tools(map, {
  go: (address) => attempt(session.go(address)),
  address: () => session.address,
  edit: (step, then = null) => attempt(session.edit(step, then)),
});

/** Open what was added, if it is one save. Otherwise list it. @param {string[]} files */
function showAdded(files) {
  const [first] = files;
  if (["compare", "check"].includes(session.address.name)) return session.adjust("other", first);
  if (session.address.name === "new") {
    return session.change((plan) => ({ ...plan, name: "new", source: "save", file: first }));
  }
  if (session.address.name === "timeline") return session.refresh();
  // The open game has just been given its MAP.
  if (first === session.draft?.file) return carryEdits(session, first);
  if (files.length === 1) return session.open(first);
  return session.go({ name: "catalog" });
}

/** Take dropped saves, or edits that were downloaded. @param {Record<string, string>} files */
async function takeFiles(files) {
  const draftName = Object.keys(files).find((name) => name.includes(DRAFT_SUFFIX));
  if (draftName === undefined) return showAdded(await session.dropped.add(files));
  const text = new TextDecoder().decode(fromBase64(files[draftName]));
  return session.restore(newName(), await new Response(text).json().catch(() => null));
}

/**
 * Make a picture the world of the new game.
 * @param {File} file
 * @param {[number, number]} grid
 */
async function takePicture(file, grid) {
  const { terrain, remarks } = await ask("picture", await pointsOf(file, grid));
  await session.adjust("terrain", terrain);
  if (remarks.length) notify("remarks", remarks.join(" "));
}

/** @type {Controls} */
const controls = {
  go: (address) => session.go(address),
  adjust: (param, value) => session.adjust(param, value),
  light: (places) => map.light(places),
  open: (file) => session.open(file),
  sample: () => ask("sample", {}).then(({ files }) => showAdded(files)),
  restore: (name, draft) => session.restore(name, draft),
  civ: (slot) => map.world?.civs[slot],
  draftName: () => session.name,

  change: (changed) => session.change(changed),
  exportFile: (kind) => exportFile(kind, session, map),
  startNewGame: () => session.startNewGame(),
  briefing: () => session.draft?.briefing,
  keepBriefing: (text) => session.keepBriefing(text),

  choosePicture(grid) {
    const dialog = inputById("pick-picture");
    dialog.onchange = () => {
      const [file] = dialog.files ?? [];
      dialog.value = "";
      if (file) attempt(takePicture(file, grid));
    };
    dialog.click();
  },

  async edit(step, then, footprint) {
    if (step.includes(null)) tools.askForTile(step, then, footprint);
    else await session.edit(step, then);
  },

  async save(to) {
    try {
      notify("remarks", await session.save(to));
    } catch (error) {
      const { code, message } = /** @type {Refusal} */ (error);
      if (code !== "changed") throw new Error(`Not saved. ${message}`);
      await session.refresh();
      notify("failure", `Not saved. ${message} Choose another slot.`, { isAlert: true });
    }
  },

  downloaded({ name, data, parts, saves }) {
    const file = session.draft?.file ?? "";
    downloads.add(name);
    if (downloads.size >= parts) session.markDownloaded();
    display.showFileState();
    if (saves) attempt(Promise.all([session.save(saves), session.dropped.replaceZip(file, data)]));
  },
};

const display = new Display({ session, map, tools, controls }, attempt);

/**
 * @param {ViewReply} view
 * @param {Cause} cause
 */
function showView(view, cause) {
  if (cause !== "refresh") downloads.clear();
  if (isServed) rescue.prepare();
  display.show(view, cause);
}

/** Go to the panel of what the map's search has found. @param {Find} find */
function showFind({ kind, slot, civ, name, opens }) {
  // The map can show another save, in which that slot holds something else.
  if (!opens) {
    notify("remarks", `${name}: shown on the map, but not a part of the game that you have open.`);
  } else if (kind === "unit") {
    attempt(session.go({ name: kind, civ, slot }));
  } else {
    attempt(session.go(/** @type {Address} */ ({ name: kind, slot })));
  }
}

/** @param {BeforeUnloadEvent} event */
function warnOfUnsavedEdits(event) {
  if (!session.draft) return;
  const isTyping = document.querySelector("[type=text][data-typing]") ?? refusedBox();
  if (isDirty(session.draft) || isTyping) event.preventDefault();
}

/** @param {Cause} cause */
async function prepareForView(cause) {
  await afterClick();
  if (cause === "go" || cause === "open") requireNoRefusal();
}

session.beforeview = prepareForView;
session.onview = showView;
session.onkeep = rescue.tellOfStorage.bind(rescue);
session.dropped.onfull = () => {
  notify("drop", "The browser has no room to keep these files. After a reload, drop them again.");
};
map.onfind = showFind;
for (const tab of all("[data-tab]")) {
  const address = /** @type {Address} */ ({ name: tab.dataset.tab });
  tab.onclick = () => attempt(session.go(address));
}
byId("undo").onclick = () => attempt(session.travel(-1));
byId("redo").onclick = () => attempt(session.travel(1));
offerShortcuts();
followHistory(session, attempt);
addEventListener("beforeunload", warnOfUnsavedEdits);
acceptFiles((reading) => attempt(reading.then(takeFiles)));

// What is chosen before Python has started waits for it.
byId("starting").append(drawWelcome(controls));
await attempt(session.go({ name: "catalog" }));
const earlier = ownDraft();
if (earlier && !session.draft) await attempt(session.restore(...earlier));
forgetOldDrops().catch(() => {});
if (isServed) watchFolder(session, attempt, rescue);
