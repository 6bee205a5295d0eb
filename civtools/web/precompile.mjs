/**
 * Compiles the modules that the one-file editor imports, with the very Python that will run them.
 *
 * Its arguments are the folder of pyodide, and a folder with `library.zip`. It writes that zip
 * and `python_stdlib.zip` there, with each such module replaced by its bytecode.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const COMPILE = `
import io, marshal, sys, zipfile
from importlib.util import MAGIC_NUMBER

sys.path.insert(0, "/library.zip")
import civtools.web.api

def precompiled(archive):
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    packed = io.BytesIO()
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if f"{archive}/{name}" in imported:
                # Flags that say "never check the source", and a blank hash of that.
                header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
                data = header + marshal.dumps(compile(data, name, "exec", dont_inherit=True))
                name += "c"
            new.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()

standard_library = next(path for path in sys.path if path.startswith("/lib/"))
[precompiled("/library.zip"), precompiled(standard_library)]
`;

const [pyodide, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(resolve(pyodide, "pyodide.mjs")).href);
const python = await loadPyodide();
python.FS.writeFile("/library.zip", readFileSync(join(folder, "library.zip")));
const [library, standardLibrary] = python.runPython(COMPILE).toJs();
writeFileSync(join(folder, "library.zip"), library);
writeFileSync(join(folder, "python_stdlib.zip"), standardLibrary);
