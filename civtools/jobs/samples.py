"""`samples`: copying the sample game and the lockstep demo out of the package."""

from importlib.resources import files
from pathlib import Path

from civtools.common.errors import FileName
from civtools.common.files import Written, os_errors, require_suffix, staged_file
from civtools.model.save import Save


def demo() -> Save:
    """Open the sample game."""
    package = files("civsamples")
    return Save.from_bytes(*((package / name).read_bytes() for name in ("DEMO.SVE", "DEMO.MAP")))


def samples(folder: FileName, *, force: bool = False) -> Written:
    """Copy the samples into a folder, which is made if need be: all of them, or none."""
    script = require_suffix(Path(folder, "lockstep.py"), ".py")
    with os_errors(Path(folder), "make the folder"):
        Path(folder).mkdir(parents=True, exist_ok=True)
    with staged_file(script, (files("civsamples") / script.name).read_bytes(), force=force):
        written = demo().write(Path(folder, "DEMO.SVE"), force=force)
    return Written([*written.files, script], written.backups)
