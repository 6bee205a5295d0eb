/** The editor's entry point, which connects the map, the panel and the session. */

import { all, byId, inputById } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
import { followHistory } from "page/addresses.js";
import { addFiles, downloaded, handleClicks } from "page/controls.js";
import { Display } from "page/display.js";
import { deleteDiscarded, isDirty, ownDraft } from "page/drafts.js";
import { deleteOldDrops } from "page/dropped.js";
import { acceptFiles } from "page/files.js";
import { connect } from "page/hosts.js";
import { handleInputs } from "page/inputs.js";
import { notify } from "page/notices.js";
import { afterClick, enhance } from "page/panel.js";
import { refusedBox, requireNoRefusal } from "page/refusals.js";
import { ignoreRepeats } from "page/repeats.js";
import { Rescue } from "page/rescue.js";
import { Session } from "page/session.js";
import { setUpSheet } from "page/sheet.js";
import { setUpShortcuts } from "page/shortcuts.js";
import { Tools } from "page/tools.js";
import { watchFolder } from "page/watcher.js";
/** @import {ViewReply} from "./protocol.js" */
/** @import {Attempt, Cause} from "./types.js" */
/** @import {Find} from "viewer/finder.js" */

const { ask, isServed } = connect((done, text) => {
  inputById("progress").value = String(done);
  byId("progress-text").textContent = text;
});
const session = new Session(ask);
const rescue = new Rescue(session);
const map = new WorldMap();

/** @type {Attempt} */
const attempt = async (work) => {
  await work.catch((error) => notify("failure", error.message, { isAlert: true }));
};

const tools = new Tools(map, {
  go: (address) => attempt(session.go(address)),
  address: () => session.address,
  edit: (step, then = null) => attempt(session.edit(step, then)),
});
const display = new Display({ session, map, tools }, attempt);

/** @param {Cause} cause */
session.beforeview = async (cause) => {
  await afterClick();
  if (cause === "go" || cause === "open") requireNoRefusal();
};
/**
 * @param {ViewReply} view
 * @param {Cause} cause
 */
session.onview = (view, cause) => {
  if (cause !== "refresh") downloaded.clear();
  if (isServed) rescue.prepare();
  display.show(view, cause);
};
session.onkeep = rescue.reportStorage.bind(rescue);
session.dropped.onfull = () => {
  notify("drop", "The browser has no room to keep these files. After a reload, drop them again.");
};
/** @param {Find} find */
map.onfind = ({ kind, slot, civ, name, opens }) => {
  // The map can show another save, in which that slot is a different record.
  if (!opens) notify("remarks", `${name} is shown on the map, but is not in the open game.`);
  else attempt(session.go(kind === "unit" ? { name: kind, civ, slot } : { name: kind, slot }));
};
for (const tab of all("[data-tab]")) {
  tab.onclick = () => attempt(session.go({ name: tab.dataset.tab }));
}
byId("undo").onclick = () => attempt(session.undo());
byId("redo").onclick = () => attempt(session.redo());
addEventListener("beforeunload", (event) => {
  if (!session.draft) return;
  const isTyping = document.querySelector("[type=text][data-typing]") ?? refusedBox();
  if (isDirty(session.draft) || isTyping) event.preventDefault();
});
ignoreRepeats(session, map);
setUpSheet();
setUpShortcuts(session);
handleClicks(display);
handleInputs(session);
followHistory(session, attempt);
acceptFiles((reading) => attempt(reading.then((files) => addFiles(session, files))));

deleteDiscarded();
// A file that is chosen before Python has started waits for it.
enhance(byId("starting"), session, null);
await attempt(session.go({ name: "catalog" }));
const earlier = ownDraft();
if (earlier && !session.draft) await attempt(session.restore(...earlier));
deleteOldDrops().catch(() => {});
if (isServed) watchFolder(session, attempt, rescue);
