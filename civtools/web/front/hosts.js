/** Connects to the editor's Python code, on the local server, or in a worker. */

import { all } from "viewer/dom.js";
/** @import {ErrorReply, Failure} from "./protocol.js" */
/** @import {Ask} from "./types.js" */

/** @typedef {(done: number, text: string) => void} OnProgress */
/** @typedef {(request: string) => Promise<string>} Send */

const TOO_LARGE = 413;

/** A request that has failed, with the code of the failure. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @type {Send} */
async function sendToServer(request) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("ask", { method: "POST", headers, body: request }).catch(() => null);
  if (response?.ok) return response.text();
  if (response?.status === TOO_LARGE) {
    throw new Refusal({ code: "no-host", message: "The request is too large." });
  }
  throw new Refusal({ code: "no-host", message: "civtools is no longer running at this address." });
}

/**
 * Start Python in a worker, from the parts that the page embeds.
 * @param {HTMLElement[]} parts
 * @param {OnProgress} onProgress
 * @returns {Send}
 */
function startWorker(parts, onProgress) {
  const worker = new Worker(import.meta.resolve("page/worker.js"), { type: "module" });
  /** @type {{resolve: (reply: string) => void, reject: (error: Error) => void}[]} */
  const waiting = [];
  /** @type {Refusal | null} */
  let failure = null;

  /** @param {string} cause */
  function fail(cause) {
    const message = `Python could not run in this browser: ${cause}`;
    failure = new Refusal({ code: "no-host", message });
    for (const { reject } of waiting.splice(0)) reject(failure);
  }

  worker.onerror = (event) => fail(event.message);
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") waiting.shift()?.resolve(data);
    else if (data.failure) fail(data.failure);
    else onProgress(data.done, data.text);
  };
  const files = parts.map((part) => [part.dataset.part, part.textContent]);
  worker.postMessage(Object.fromEntries(files));
  for (const part of parts) part.remove();

  return (request) => {
    if (failure) return Promise.reject(failure);
    worker.postMessage(request);
    return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  };
}

/** Connect to the host that this page was built for. @param {OnProgress} onProgress */
export function connect(onProgress) {
  const parts = all("[data-part]");
  const isServed = parts.length === 0;
  const send = isServed ? sendToServer : startWorker(parts, onProgress);

  /** @type {Ask} */
  const ask = async (op, fields) => {
    const reply = JSON.parse(await send(JSON.stringify({ op, ...fields })));
    if ("error" in reply) throw new Refusal(/** @type {ErrorReply} */ (reply).error);
    return reply;
  };
  return { ask, isServed };
}
