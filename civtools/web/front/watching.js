/** What the page asks without being told to: which capitals would split, and whether the game has saved. */

import { byId, make } from "viewer/dom.js";
import { discard, isDirty } from "page/drafts.js";
import { dismiss, notify } from "page/notices.js";
/** @import {Session} from "./session.js" */
/** @import {WorldMap} from "viewer/map.js" */
/** @import {Split} from "viewer/types.js" */

const POLL_INTERVAL = 1500;
/** An edit that comes within this time is shown first. */
const SPLITS_DELAY = 120;
let splitsTimer = 0;

/** @type {(session: Session, map: WorldMap, isOwnWorld: boolean) => void} */
export function refreshSplits(session, map, isOwnWorld) {
  clearTimeout(splitsTimer);
  splitsTimer = 0;
  if (!isOwnWorld) {
    map.showSplits([]);
    return byId("splits").replaceChildren();
  }
  const timer = (splitsTimer = setTimeout(async () => {
    /** @type {{splits?: (Split & {city: number, text: string})[]}} */
    const { splits } = await session.ask("splits", { game: session.game() }).catch(() => ({}));
    if (timer !== splitsTimer) return;
    map.showSplits(splits ?? []);
    const links = (splits ?? []).map(({ city, text }) =>
      make(
        "button",
        { className: "place", onclick: () => session.go({ name: "replay", city }) },
        text,
      ),
    );
    const isKnown = splits && map.atlas?.world.ground;
    byId("splits").replaceChildren(
      !isKnown ? "" : links.length ? "If it fell now:" : "No capital's fall would split a civ now.",
      ...links,
    );
  }, SPLITS_DELAY));
}

/** @type {(session: Session, attempt: (work: Promise<unknown>) => void) => void} */
function offerNewerGame(session, attempt) {
  const { draft, name } = session;
  if (!draft) return;
  const mine = draft.steps.slice(draft.saved.length, draft.done);
  /** @type {Record<string, () => void>} */
  const actions = { "Open it": () => attempt(session.open(draft.file)) };
  if (isDirty(draft) && mine.length)
    actions["Open it with my edits"] = () =>
      attempt(session.open(draft.file, mine).then(() => discard(name)));
  notify("stale", `The game has saved over ${draft.file.split("/").pop()}.`, {
    isAlert: true,
    actions,
  });
}

/** @type {(session: Session, attempt: (work: Promise<unknown>) => void) => Promise<void>} */
export async function watchFolder(session, attempt) {
  /** @type {Record<string, string> | undefined} */
  let known;
  let warnedOf = "";
  for (; ; await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL))) {
    const { draft } = session;
    const reply =
      session.isBusy || document.hidden
        ? null
        : await session.ask("poll", { game: session.game() }).catch(() => null);
    if (!reply || session.isBusy || draft !== session.draft) continue;
    const own = draft?.file.slice("./".length) ?? "",
      fresh = Object.keys(reply.stamps).filter(
        (file) => known && known[file] !== reply.stamps[file],
      );
    if (reply.stale && warnedOf !== reply.stamps[own]) offerNewerGame(session, attempt);
    if (!reply.stale) dismiss("stale");
    warnedOf = reply.stale ? reply.stamps[own] : "";
    const other = fresh.find((file) => file !== own);
    if (
      session.address.name === "shelf" &&
      known &&
      JSON.stringify(known) !== JSON.stringify(reply.stamps)
    )
      attempt(session.go(undefined, "adjust"));
    else if (other)
      notify("saved", `The game has saved ${other}.`, {
        actions: { "Open it": () => attempt(session.open(`./${other}`)) },
      });
    known = reply.stamps;
  }
}
