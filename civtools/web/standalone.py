"""The other host: one HTML file that holds Python itself, from the npm package `pyodide`."""

import base64
import gzip
import io
import json
import shutil
import subprocess
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.web.page import editor_page

PYODIDE_VERSION = "314.0.8"
_RUNTIME = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_PACKAGES = ("civtools", "civformats", "civsamples", "construct")


def standalone_editor(pyodide: Path | None = None) -> str:
    """Make the editor as one page that runs from disk. With no folder of pyodide, npm gets it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = pyodide or _fetch(Path(scratch))
        with os_errors(folder, "read pyodide"):
            version = json.loads((folder / "package.json").read_bytes()).get("version")
            parts = {
                name: (folder / name).read_bytes()
                for name in _RUNTIME
                if version == PYODIDE_VERSION
            }
    if not parts:
        raise CivError(f"it is not pyodide {PYODIDE_VERSION}", "bad-format", file=folder)
    parts["library.zip"] = _library()
    return editor_page(
        {
            name: base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()
            for name, data in parts.items()
        }
    )


def _fetch(folder: Path) -> Path:
    if not (npm := shutil.which("npm")):
        raise CivError("this needs npm, or a folder with the npm package pyodide", "no-such-file")
    command = [
        npm,
        "install",
        "--ignore-scripts",
        "--prefix",
        str(folder),
        f"pyodide@{PYODIDE_VERSION}",
    ]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise CivError(f"npm could not fetch pyodide: {result.stderr.strip()[:300]}", "io-error")
    return folder / "node_modules" / "pyodide"


def _library() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for package in _PACKAGES:
            root = Path(str(files(package)))
            for file in sorted(root.rglob("*")):
                if file.suffix in (".py", ".SVE", ".MAP"):
                    name = f"{package}/{file.relative_to(root).as_posix()}"
                    archive.writestr(zipfile.ZipInfo(name), file.read_bytes())
    return packed.getvalue()
