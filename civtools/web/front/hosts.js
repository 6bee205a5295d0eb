/** Reaching the desk: over loopback, or in a worker that runs Python. */

import { all } from "viewer/dom.js";
/** @import {Ask} from "./types.js" */

export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(`${message[0].toUpperCase()}${message.slice(1)}.`);
    this.code = code;
  }
}

/** @param {string} request */
async function askServer(request) {
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: request,
  };
  const response = await fetch("ask", options).catch(() => null);
  if (response?.ok) return response.text();
  const message =
    response?.status === 413
      ? "that is too large"
      : "civtools is no longer running at this address";
  throw new Refusal({ code: "no-host", message });
}

/** @param {(done: number, text: string) => void} onProgress */
function startWorker(onProgress) {
  const worker = new Worker(import.meta.resolve("page/worker.js"), { type: "module" });
  /** @type {{resolve: (reply: string) => void, reject: (error: Error) => void}[]} */
  const waiting = [];
  /** @type {Refusal | null} */
  let failure = null;
  const fail = (/** @type {string} */ cause) => {
    failure = new Refusal({
      code: "no-host",
      message: `Python could not run in this browser: ${cause}`,
    });
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  worker.onerror = (event) => fail(event.message);
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") waiting.shift()?.resolve(data);
    else if (data.failure) fail(data.failure);
    else onProgress(data.done, data.text);
  };
  worker.postMessage(
    Object.fromEntries(all("[data-part]").map((part) => [part.dataset.part, part.textContent])),
  );
  for (const part of all("[data-part]")) part.remove();
  /** @type {(request: string) => Promise<string>} */
  return (request) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      worker.postMessage(request);
    });
}

/** @type {(onProgress: (done: number, text: string) => void) => {ask: Ask, isServed: boolean}} */
export function connect(onProgress) {
  const isServed = !all("[data-part]").length,
    send = isServed ? askServer : startWorker(onProgress);
  /** @type {Ask} */
  const ask = async (op, fields = {}) => {
    const reply = JSON.parse(await send(JSON.stringify({ op, ...fields })));
    if (reply.error) throw new Refusal(reply.error);
    return reply;
  };
  return { ask, isServed };
}
