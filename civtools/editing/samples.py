"""The sample game that comes with the package."""

from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

from civtools.common.errors import FileName
from civtools.common.files import os_errors, require_suffix, staged_file
from civtools.save import Save
from civtools.storage.written import Written


def demo() -> Save:
    """Open the sample game."""
    package = files("civsamples")
    sve, picture = (package / "DEMO.SVE").read_bytes(), (package / "DEMO.MAP").read_bytes()
    return Save.from_bytes(sve, picture)


_OTHERS = ("lockstep.py", "checksum.mjs", "vectors.json")


def samples(folder: FileName, *, force: bool = False) -> Written:
    """Copy the samples into a folder, which is made if need be: all of them, or none."""
    others = [require_suffix(Path(folder, name), Path(name).suffix) for name in _OTHERS]
    with os_errors(Path(folder), "make the folder"):
        Path(folder).mkdir(parents=True, exist_ok=True)
    with ExitStack() as staging:
        for file in others:
            data = (files("civsamples") / file.name).read_bytes()
            staging.enter_context(staged_file(file, data, force=force))
        written = demo().write(Path(folder, "DEMO.SVE"), force=force)
    return Written([*written.files, *others], written.backups)
