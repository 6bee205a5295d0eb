/** The editor: the map, the panel and the session, wired together. */

import { placeOf } from "viewer/atlas.js";
import { all, byId, fromBase64, inputById } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
import { DRAFT_SUFFIX, isDirty, newName, ownDraft } from "page/drafts.js";
import { forgetOldDrops } from "page/drops.js";
import { acceptFiles } from "page/files.js";
import { connect } from "page/hosts.js";
import { dismiss, notify, placeNotices } from "page/notices.js";
import { afterClick, showPanel } from "page/panel.js";
import { refusedBox, requireNoRefusal } from "page/refusals.js";
import { Rescue } from "page/rescue.js";
import { Session } from "page/session.js";
import { offerShortcuts } from "page/shortcuts.js";
import { refreshSplits } from "page/splits.js";
import { offerChoices, Tools } from "page/tools.js";
import { carryEdits, watchFolder } from "page/watching.js";
/** @import {Controls} from "./controls.js" */
/** @import {Address, PanelView, ViewReply} from "./protocol.js" */
/** @import {Refusal} from "./hosts.js" */
/** @import {Attempt, Cause} from "./types.js" */
/** @import {Find} from "viewer/finder.js" */
/** @import {World} from "viewer/types.js" */

const { ask, isServed } = connect((done, text) => {
  inputById("progress").value = String(done);
  byId("progress-text").textContent = text;
});
const session = new Session(ask);
const rescue = new Rescue(session);
const map = new WorldMap();
/** The names of the files that were downloaded from this panel. */
const downloads = new Set();
let shownSubject = "";
/** The layer to go back to, while a panel has chosen another. */
let usualLayer = "";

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

/** @type {Controls} */
const controls = {
  go: (address) => session.go(address),
  adjust: (param, value) => session.adjust(param, value),
  light: (places) => map.light(places),
  open: (file) => session.open(file),
  sample: () => ask("sample", {}).then(({ files }) => showAdded(files)),
  restore: (name, draft) => session.restore(name, draft),
  civ: (slot) => map.atlas?.world.civs[slot],
  draftName: () => session.name,

  async edit(step, then) {
    if (step.includes(null)) tools.askForTile(step, then);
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
    showFileState();
    if (saves) attempt(Promise.all([session.save(saves), session.dropped.replaceZip(file, data)]));
  },
};

function showFileState() {
  const { draft } = session;
  byId("file-bar").hidden = !draft;
  document.querySelector("main")?.classList.toggle("empty", !draft);
  placeNotices();
  document.body.classList.toggle("dirty", draft !== null && isDirty(draft));
  inputById("undo").disabled = !draft?.done;
  inputById("redo").disabled = draft?.done === draft?.steps.length;
  for (const tab of all("[data-tab]")) {
    tab.ariaPressed = String(tab.dataset.tab === session.address.name);
  }
}

/** List the human's cities, and one unit for a human who has none. @param {World} world */
function homeOf({ cities, units, human }) {
  const ownCities = cities.filter((city) => city.owner === human);
  const ownUnits = units.filter((unit) => unit.civ === human);
  return [...ownCities, ...ownUnits.slice(0, 1)].map(placeOf);
}

/**
 * @param {World} world
 * @param {ViewReply} view
 * @param {Cause} cause
 */
function showWorld(world, view, cause) {
  const isOwnWorld = view.shown !== "";
  map.show(world);
  if (isOwnWorld) offerChoices(world, view.unit_types ?? [], cause === "open");
  if (cause === "open") map.start(homeOf(world), true);
  tools.lock(!isOwnWorld);
  refreshSplits(session, map, isOwnWorld);
}

/** Show the layer that a panel asks for, or go back to the user's own. @param {PanelView} panel */
function showLayer({ layer }) {
  if (layer) {
    usualLayer ||= map.layer;
    map.layer = layer;
  } else if (usualLayer) {
    map.layer = usualLayer;
    usualLayer = "";
  }
}

/** Say what a panel is about, leaving out what its own controls set. @param {Address} address */
function subjectOf(address) {
  switch (address.name) {
    case "civ":
    case "city":
      return `${address.name} ${address.slot}`;
    case "unit":
      return `unit ${address.civ} ${address.slot}`;
    case "tile":
      return `tile ${address.at}`;
    case "tree":
      return `tree ${address.path ?? ""}`;
    case "replay":
      return `replay ${address.city}`;
    default:
      return address.name;
  }
}

/**
 * @param {ViewReply} view
 * @param {Cause} cause
 */
function showView(view, cause) {
  downloads.clear();
  // A refresh that a poll has set off must not take a message away before it is read.
  if (cause !== "adjust") dismiss("failure");
  if (isServed) rescue.prepare();
  showFileState();
  if (view.world) showWorld(view.world, view, cause);
  if (view.title) {
    byId("title").textContent = view.title;
    document.title = `${view.title} · civtools`;
  }
  if (cause === "edit" && view.remarks?.length) notify("remarks", view.remarks.join(" "));

  showLayer(view.panel);
  // An edit must not pull the map away from where it was made.
  if (cause === "edit" || cause === "travel") map.lit = view.panel.lit;
  else map.light(view.panel.lit);

  const subject = subjectOf(session.address);
  showPanel(view.panel, controls, subject === shownSubject && cause !== "open");
  shownSubject = subject;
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
addEventListener("beforeunload", warnOfUnsavedEdits);
acceptFiles((reading) => attempt(reading.then(takeFiles)));

await attempt(session.go({ name: "catalog" }));
const earlier = ownDraft();
if (earlier && !session.draft) await attempt(session.restore(...earlier));
forgetOldDrops().catch(() => {});
if (isServed) watchFolder(session, attempt, rescue);
