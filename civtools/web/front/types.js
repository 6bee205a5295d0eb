/** The page's own types. The types that it shares with Python are in `protocol.d.ts`. */

/** @import {EncodedPair, Replies, Request, Step} from "./protocol.js" */

/**
 * Send a request, and return its reply. A failure is thrown as a `Refusal`.
 * @typedef {<Op extends Request["op"]>(
 *   op: Op,
 *   fields: Omit<Extract<Request, {op: Op}>, "op">,
 * ) => Promise<Replies[Op]>} Ask
 */

/**
 * A game and its edits, as the browser stores them.
 * @typedef {object} Draft
 * @property {number} [version] Drafts of release 0.2.0 have none, and lack all optional fields.
 * @property {string} [about] Its civ and date.
 * @property {number} [changedAt] When it was last edited, in milliseconds since 1970.
 * @property {number} [discardedAt] When the user discarded it, if they did.
 * @property {string} [drop] The name under which the browser stores the zip that it came from.
 * @property {string} file Its key in the catalog.
 * @property {string} base The checksum of the save as it was opened.
 * @property {EncodedPair} pair The bytes of that save.
 * @property {Step[]} steps
 * @property {number} done How many of the steps are applied. The rest can be redone.
 * @property {Step[]} saved The steps that lead to what the file contains.
 * @property {Step[] | null} kept The steps that lead to what was last saved or downloaded, if any was.
 * @property {string} [briefing] The briefing that was typed for a scenario.
 */

/**
 * What caused a view to be shown.
 * @typedef {"open" | "go" | "adjust" | "refresh" | "edit" | "undo" | "redo"} Cause
 */

/**
 * Wait for some work, and show its failure as a notice.
 * @typedef {(work: Promise<unknown>) => Promise<void>} Attempt
 */

export {};
