"""`samples`: copying the sample game and the lockstep demo out of the package."""

from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

from civtools.common.errors import FileName
from civtools.common.files import Written, os_errors, staged_file

_SAMPLES = ("DEMO.SVE", "DEMO.MAP", "lockstep.py")


def samples(folder: FileName, *, force: bool = False) -> Written:
    """Copy the samples into a folder, which is made if need be: all of them, or none."""
    targets = [Path(folder, name) for name in _SAMPLES]
    with os_errors(Path(folder), "make the folder"):
        Path(folder).mkdir(parents=True, exist_ok=True)
    with ExitStack() as all_or_none:
        for target in targets:
            data = files("civsamples").joinpath(target.name).read_bytes()
            all_or_none.enter_context(staged_file(target, data, force=force))
    return Written(targets, [])
