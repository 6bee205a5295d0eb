/**
 * Compiles a Kaitai Struct file to Python with the official compiler, and prints the code.
 *
 * Its argument is the folder of the npm package. Standard input has the .ksy file as JSON.
 */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const compiler = createRequire(import.meta.url)(process.argv[2]);
const files = await compiler.compile("python", JSON.parse(readFileSync(0, "utf8")), null, false);
process.stdout.write(files["civ1_save.py"]);
