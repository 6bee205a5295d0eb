/** The worker that runs the editor's Python in Pyodide. Its first message has the runtime's files. */

const START = `
import sys, tempfile
from pathlib import Path
sys.path.insert(0, "/library")
from civtools.web.api import EditorApi
EditorApi(None, Path(tempfile.mkdtemp())).answer
`;
/** @type {Record<string, string>} */
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };
const download = fetch.bind(self);

/** @type {(name: string, packed: string) => Promise<Blob>} */
async function unpack(name, packed) {
  const { body } = await download(`data:application/gzip;base64,${packed}`);
  const data = await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).blob();
  return new Blob([data], { type: TYPES[name.split(".").pop() ?? ""] });
}

/** @type {(packed: Record<string, string>) => Promise<(request: string) => string>} */
async function start(packed) {
  postMessage({ done: 1, text: "Unpacking…" });
  /** @type {Record<string, Blob>} */
  const parts = {};
  for (const [name, data] of Object.entries(packed)) parts[name] = await unpack(name, data);
  const address = (/** @type {string} */ name) => URL.createObjectURL(parts[name]);
  // Pyodide asks for its one binary by name, and there is no network to ask.
  self.fetch = async (resource) => {
    if (String(resource).endsWith(".wasm")) return new Response(parts["pyodide.asm.wasm"]);
    return download(resource);
  };
  postMessage({ done: 2, text: "Starting Python…" });
  const { loadPyodide } = await import(address("pyodide.mjs"));
  const python = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule: (await import(address("pyodide.asm.mjs"))).default,
    stdLibURL: address("python_stdlib.zip"),
    lockFileContents: await parts["pyodide-lock.json"].text(),
  });
  postMessage({ done: 3, text: "Loading civtools…" });
  python.unpackArchive(await parts["library.zip"].arrayBuffer(), "zip", { extractDir: "/library" });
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
