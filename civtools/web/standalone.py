"""The editor as one HTML file, which embeds Python from the npm package `pyodide`."""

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
# The packages that the editor imports in a browser. It takes no lock there, so omit filelock.
_PACKAGES = ("civtools", "civformats", "civsamples", "construct", "jinja2", "markupsafe")
_SUFFIXES = (".py", ".SVE", ".MAP")
# The templates of the panels, and the files that an exported report embeds.
_PAGE_SUFFIXES = (".html", ".js", ".css")


def standalone_editor(pyodide: Path | None = None) -> str:
    """Return the editor as one page that runs from disk. npm fetches `pyodide` if not given."""
    with tempfile.TemporaryDirectory() as scratch:
        pyodide = pyodide or _fetch_pyodide(Path(scratch))
        parts = _read_runtime(pyodide)
        parts["library.zip"] = _zip_packages()
        # Without Node, the page compiles its modules and templates each time it starts.
        if node := shutil.which("node"):
            parts |= _precompiled(node, pyodide, parts["library.zip"], Path(scratch))
    return editor_page({name: _embeddable(data) for name, data in parts.items()})


def _read_runtime(folder: Path) -> dict[str, bytes]:
    with os_errors(folder, "read pyodide"):
        package = json.loads((folder / "package.json").read_bytes())
        if package.get("version") != PYODIDE_VERSION:
            raise CivError(f"expected pyodide {PYODIDE_VERSION}", "bad-format", file=folder)
        return {name: (folder / name).read_bytes() for name in _RUNTIME}


def _precompiled(node: str, pyodide: Path, library: bytes, scratch: Path) -> dict[str, bytes]:
    """Return the two zips of modules as bytecode, which halves the page's startup time."""
    (scratch / "library.zip").write_bytes(library)
    script = files("civtools.web") / "precompile.mjs"
    command = [node, str(script), str(pyodide), str(scratch)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise CivError(f"Node could not run pyodide: {result.stderr.strip()[-300:]}", "io-error")
    return {name: (scratch / name).read_bytes() for name in ("library.zip", "python_stdlib.zip")}


def _embeddable(data: bytes) -> str:
    """Return bytes as compressed text that a page can embed."""
    packed = gzip.compress(data, compresslevel=6, mtime=0)
    return base64.b64encode(packed).decode()


def _fetch_pyodide(folder: Path) -> Path:
    npm = shutil.which("npm")
    if not npm:
        raise CivError(
            "npm was not found. Install it, or supply a copy of the npm package pyodide",
            "no-such-file",
        )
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


def _zip_packages() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for package in _PACKAGES:
            root = Path(str(files(package)))
            for file in sorted(root.rglob("*")):
                is_page = file.suffix in _PAGE_SUFFIXES and not file.is_relative_to(
                    root / "web/front"
                )
                if file.suffix in _SUFFIXES or is_page:
                    name = f"{package}/{file.relative_to(root).as_posix()}"
                    archive.writestr(zipfile.ZipInfo(name), file.read_bytes())
    return packed.getvalue()
