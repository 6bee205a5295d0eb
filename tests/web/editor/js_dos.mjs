/**
 * Runs a js-dos bundle without a browser until it prints FINISHED, and writes js-dos's changes.
 *
 * Its arguments are the folder of the npm package `emulators`, the file to write, the bundle, and
 * any changes of an earlier run.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [folder, output, ...zips] = process.argv.slice(2);
createRequire(import.meta.url)(folder);
const { emulators } = globalThis;
emulators.pathPrefix = join(folder, "dist") + "/";

const dos = await emulators.dosboxNode(zips.map((file) => new Uint8Array(readFileSync(file))));
await new Promise((resolve) => {
  let printed = "";
  dos.events().onStdout((text) => (printed += text).includes("FINISHED") && resolve());
});
writeFileSync(output, await dos.persist(true));
process.exit(0);
