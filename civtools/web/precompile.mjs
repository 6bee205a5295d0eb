/**
 * Compiles the one-file editor's modules and templates, with the same Python that will run them.
 *
 * Its arguments are pyodide's folder, and a folder that contains `library.zip`. It rewrites that zip
 * and `python_stdlib.zip` there, with each module that the editor imports replaced by its bytecode.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const COMPILE = `
import io, marshal, sys, tempfile, zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

sys.path.insert(0, "/library.zip")
import civtools.web.api
from civtools.output.html import environment, use_compiled_templates

templates = Path(tempfile.mkdtemp())
use_compiled_templates(str(templates))
for name in zipfile.ZipFile("/library.zip").namelist():
    if "/templates/" in name:
        environment().get_template(name.removeprefix("civtools/"))

def precompiled(archive, extra_files=()):
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    packed = io.BytesIO()
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if f"{archive}/{name}" in imported:
                # Flags that say "never check the source", and a blank source hash.
                header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
                data = header + marshal.dumps(compile(data, name, "exec", dont_inherit=True))
                name += "c"
            new.writestr(zipfile.ZipInfo(name), data)
        for file in extra_files:
            new.writestr(zipfile.ZipInfo(file.name), file.read_bytes())
    return packed.getvalue()

standard_library = next(path for path in sys.path if path.startswith("/lib/"))
[precompiled("/library.zip", sorted(templates.iterdir())), precompiled(standard_library)]
`;

const [pyodide, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(resolve(pyodide, "pyodide.mjs")).href);
const python = await loadPyodide();
python.FS.writeFile("/library.zip", readFileSync(join(folder, "library.zip")));
const [library, standardLibrary] = python.runPython(COMPILE).toJs();
writeFileSync(join(folder, "library.zip"), library);
writeFileSync(join(folder, "python_stdlib.zip"), standardLibrary);
