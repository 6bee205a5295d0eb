/** The worker that runs the editor's Python in Pyodide. Its first message has the runtime's files. */

const START = `
import sys, tempfile
from pathlib import Path
sys.path.insert(0, "/library")
from civtools.output.html import use_compiled_templates
from civtools.web.api import EditorApi
use_compiled_templates("/library")
EditorApi(None, Path(tempfile.mkdtemp())).answer
`;
const download = fetch.bind(self);

// In a worker loaded from a data: URL, WebKit has no Blobs and cannot import a blob: URL.

/** @type {(packed: string) => Promise<ArrayBuffer>} */
async function unpack(packed) {
  const { body } = await download(`data:application/gzip;base64,${packed}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {ArrayBuffer} script */
function importScript(script) {
  const text = encodeURIComponent(new TextDecoder().decode(script));
  return import(`data:text/javascript;charset=utf-8,${text}`);
}

/** @type {(packed: Record<string, string>) => Promise<(request: string) => string>} */
async function start(packed) {
  postMessage({ done: 1, text: "Unpacking…" });
  /** @type {Record<string, ArrayBuffer>} */
  const parts = {};
  const unpacking = Object.entries(packed).map(async ([name, data]) => {
    parts[name] = await unpack(data);
  });
  await Promise.all(unpacking);
  // Pyodide fetches its binary and its library by name, and there is no network.
  self.fetch = async (resource) => {
    const name = String(resource).split("/").pop() ?? "";
    if (!(name in parts)) return download(resource);
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/zip";
    return new Response(parts[name], { headers: { "Content-Type": type } });
  };
  postMessage({ done: 2, text: "Starting Python…" });
  const { loadPyodide } = await importScript(parts["pyodide.mjs"]);
  const python = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule: (await importScript(parts["pyodide.asm.mjs"])).default,
    lockFileContents: new TextDecoder().decode(parts["pyodide-lock.json"]),
  });
  postMessage({ done: 3, text: "Loading civtools…" });
  python.unpackArchive(parts["library.zip"], "zip", { extractDir: "/library" });
  return python.runPython(START);
}

/** @type {ReturnType<typeof start> | undefined} */
let ready;
self.onmessage = async ({ data }) => {
  try {
    ready ??= start(data);
    const answer = await ready;
    if (typeof data === "string") postMessage(answer(data));
  } catch (error) {
    postMessage({ failure: String(error).slice(-300) });
  }
};
