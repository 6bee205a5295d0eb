"""The sample game that comes with the package."""

from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

from civtools.common.errors import FileName
from civtools.common.files import os_errors, require_suffix, staged_file
from civtools.save import Save
from civtools.storage.written import Written

_OTHER_FILES = ("lockstep.py", "checksum.mjs", "vectors.json")


def demo() -> Save:
    """Open the sample game."""
    package = files("civsamples")
    sve, picture = (package / "DEMO.SVE").read_bytes(), (package / "DEMO.MAP").read_bytes()
    return Save.from_bytes(sve, picture)


def samples(folder: FileName, *, force: bool = False) -> Written:
    """Copy the samples into a folder, creating it if necessary. On failure, none is copied."""
    others = [require_suffix(Path(folder, name), Path(name).suffix) for name in _OTHER_FILES]
    with os_errors(Path(folder), "create the folder"):
        Path(folder).mkdir(parents=True, exist_ok=True)
    with ExitStack() as staging:
        for file in others:
            data = (files("civsamples") / file.name).read_bytes()
            staging.enter_context(staged_file(file, data, force=force))
        written = demo().write(Path(folder, "DEMO.SVE"), force=force)
    return Written([*written.files, *others], written.backups)
