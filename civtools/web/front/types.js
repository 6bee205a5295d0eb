/**
 * What passes between the page and `desk.py`.
 * @typedef {(string | number | null)[]} Step
 * @typedef {{name: string} & Record<string, unknown>} Address
 * @typedef {{type: string} & Record<string, any>} Block
 * @typedef {{title: string, blocks: Block[], lit: import("viewer/types.js").Place[], layer: string}} Panel
 * @typedef {(op: string, fields?: object) => Promise<any>} Ask
 */

/**
 * A game and its edits. `done` of the `steps` are in force, and the rest can be redone. `saved`
 * lead to what lies in the file, and `kept` to what was last saved or downloaded.
 * @typedef {{file: string, base: string, pair: (string | null)[], steps: Step[], done: number,
 *   saved: Step[], kept: Step[]}} Draft
 */
export {};
