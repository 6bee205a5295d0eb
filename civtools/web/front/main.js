/** The editor: the map, the panel and the desk, wired together. */

import { all, byId, inputById } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
import { isDirty, ownDraft } from "page/drafts.js";
import { acceptFiles } from "page/files.js";
import { connect } from "page/hosts.js";
import { dismiss, notify } from "page/notices.js";
import { showPanel } from "page/panel.js";
import { Session } from "page/session.js";
import { Tools } from "page/tools.js";
import { refreshSplits, watchFolder } from "page/watching.js";
/** @import {Controls} from "./blocks.js" */
/** @import {Find} from "viewer/finder.js" */

const { ask, isServed } = connect((done, text) => {
  inputById("progress").value = String(done);
  byId("progress-text").textContent = text;
});
const session = new Session(ask),
  map = new WorldMap(),
  downloads = new Set();
let shownPanel = "",
  usualLayer = "";

/** Show a failure that has no field to stand beside. @param {Promise<unknown>} work */
const attempt = (work) =>
  work.then(
    () => {},
    (error) => notify("failure", error.message, { isAlert: true }),
  );

const tools = new Tools(map, {
  go: (address) => attempt(session.go(address)),
  edit: (step, then) => attempt(session.edit(step, then)),
});

/** Open what was dropped, if it is one save. Otherwise list it. @param {Promise<{files: string[]}>} dropped */
async function receive(dropped) {
  const { files } = await dropped;
  if (session.address.name === "compare") return session.adjust("other", files[0]);
  return files.length === 1 ? session.open(files[0]) : session.go({ name: "shelf" });
}

/** @type {Controls} */
const controls = {
  go: (address) => session.go(address),
  adjust: (param, value) => session.adjust(param, value),
  edit: async (step, then) =>
    step.includes(null) ? tools.askForTile(step, then) : session.edit(step, then),
  light: (places) => map.light(places),
  open: (file) => session.open(file),
  sample: () => receive(ask("sample")),
  restore: (name, draft) => session.restore(name, draft),
  civ: (slot) => map.atlas?.world.civs[slot],
  draftName: () => session.name,
  save: (slot, force) =>
    session.save(slot, force).then(
      (text) => notify("remarks", text),
      (error) => {
        const advice = error.code === "changed" ? " Save into another slot." : "";
        throw new Error(`Not saved. ${error.message}${advice}`);
      },
    ),
  downloaded(parts, name) {
    if (downloads.add(name).size >= parts) session.markDownloaded();
    showFileState();
  },
};

function showFileState() {
  const { draft } = session;
  byId("file-bar").hidden = !draft;
  document.querySelector("main")?.classList.toggle("empty", !draft);
  document.body.classList.toggle("dirty", Boolean(draft && isDirty(draft)));
  inputById("undo").disabled = !draft?.done;
  inputById("redo").disabled = draft?.done === draft?.steps.length;
  for (const tab of all("[data-tab]"))
    tab.ariaPressed = String(tab.dataset.tab === session.address.name);
}

/** @type {(id: string, options: [number, string][], usual: number) => void} */
function offer(id, options, usual) {
  const chosen = Number(inputById(id).value || usual);
  byId(id).replaceChildren(
    ...options.map(([value, name]) => new Option(name, String(value), false, value === chosen)),
  );
}

/** @type {(view: any, cause: string) => void} */
function showWorld({ world, shown, unit_types: unitTypes }, cause) {
  if (cause === "open") byId("tool-civ").replaceChildren();
  map.show(world);
  const { civs, human, cities, units } = map.atlas?.world ?? world;
  if (shown) {
    offer(
      "tool-civ",
      civs.flatMap((/** @type {any} */ civ) => (civ.alive ? [[civ.slot, civ.name]] : [])),
      human,
    );
    offer("tool-type", [...unitTypes.entries()], 1);
  }
  const home = [
    ...cities.filter((/** @type {any} */ city) => city.owner === human),
    ...units.filter((/** @type {any} */ unit) => unit.civ === human).slice(0, 1),
  ];
  if (cause === "open")
    map.start(
      home.map(({ x, y }) => [x, y]),
      true,
    );
  tools.lock(!shown);
  refreshSplits(session, map, Boolean(shown));
}

session.onview = (/** @type {any} */ view, /** @type {string} */ cause) => {
  const { panel } = view,
    { name, slot, civ, at, path, city } = session.address;
  const identity = JSON.stringify([
    name,
    name === "save" || name === "unit_type" || slot,
    civ,
    at,
    path,
    city,
  ]);
  downloads.clear();
  dismiss("failure");
  showFileState();
  if (view.world) showWorld(view, cause);
  if (view.title) document.title = `${(byId("title").textContent = view.title)} · civtools`;
  if (cause === "edit" && view.remarks.length) notify("remarks", view.remarks.join(" "));
  if (panel.layer) usualLayer ||= map.layer;
  if (panel.layer || usualLayer) map.layer = panel.layer || usualLayer;
  if (!panel.layer) usualLayer = "";
  // An edit must not pull the map away from where it was made.
  if (cause === "edit" || cause === "travel") map.lit = panel.lit;
  else map.light(panel.lit);
  showPanel(panel, controls, identity === shownPanel && cause !== "open");
  shownPanel = identity;
};

map.onfind = (/** @type {Find} */ { kind, slot, civ, name, opens }) => {
  // The map can show another save, in which that slot holds something else.
  if (opens)
    attempt(session.go(kind === "unit" ? { name: kind, civ, slot } : { name: kind, slot }));
  else
    notify("remarks", `${name}: shown on the map, but not a part of the game that you have open.`);
};
for (const tab of all("[data-tab]"))
  tab.onclick = () => attempt(session.go({ name: tab.dataset.tab ?? "" }));
byId("undo").onclick = () => attempt(session.travel(-1));
byId("redo").onclick = () => attempt(session.travel(1));
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target),
    key = event.key.toLowerCase();
  const id = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "to-save" }[key];
  if (
    !id ||
    !(event.ctrlKey || event.metaKey) ||
    (key !== "s" && (target.dataset.typing || target.id === "find"))
  )
    return;
  event.preventDefault();
  if (key === "s") target.blur();
  byId(id).click();
});
addEventListener("beforeunload", (event) => {
  if (
    session.draft &&
    (isDirty(session.draft) || document.querySelector("[type=text][data-typing]"))
  )
    event.preventDefault();
});
acceptFiles((files) => attempt(receive(files.then((read) => ask("drop", { files: read })))));

await attempt(session.go());
const earlier = ownDraft();
if (earlier && !session.draft) await attempt(session.restore(...earlier));
if (isServed) watchFolder(session, attempt);
