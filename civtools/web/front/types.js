/** The page's own types. Those that it shares with Python are in `protocol.d.ts`. */

/** @import {EncodedPair, Replies, Request, Step} from "./protocol.js" */

/**
 * Send a request, and give its reply. A failure is thrown as a `Refusal`.
 * @typedef {<Op extends Request["op"]>(
 *   op: Op,
 *   fields: Omit<Extract<Request, {op: Op}>, "op">,
 * ) => Promise<Replies[Op]>} Ask
 */

/**
 * A game and its edits, as the browser keeps them.
 * @typedef {object} Draft
 * @property {number} [version] Drafts of release 0.2.0 have none, and lack what is optional here.
 * @property {string} [about] Its civ and date.
 * @property {number} [changedAt] When it was last edited, in milliseconds since 1970.
 * @property {string} [drop] The name under which the browser keeps the zip that it came from.
 * @property {string} file Its key in the catalog.
 * @property {string} base The checksum of the save as it was opened.
 * @property {EncodedPair} pair The bytes of that save.
 * @property {Step[]} steps
 * @property {number} done So many of the steps are in force, and the rest can be redone.
 * @property {Step[]} saved The steps that lead to what lies in the file.
 * @property {Step[] | null} kept The steps that lead to what was last saved or downloaded, if any was.
 * @property {string} [briefing] What its maker has written for a scenario.
 */

/**
 * What has brought a view about. "travel" is undo or redo.
 * @typedef {"open" | "go" | "adjust" | "refresh" | "edit" | "travel"} Cause
 */

/**
 * Wait for some work, and show its failure as a notice.
 * @typedef {(work: Promise<unknown>) => Promise<void>} Attempt
 */

export {};
