"""`diff`: what differs between two saves or other states."""

import os
from collections.abc import Iterable
from pathlib import Path

from civtools.common.errors import CivError
from civtools.desync.diff.changes import Diff
from civtools.desync.formats.registry import as_state
from civtools.jobs.diff.save_state import SaveState


def diff(old: object, new: object, ignore: Iterable[str] = ()) -> Diff:
    """Find what differs. Each side is a file name, a `Save`, bytes, or data that JSON can hold."""
    a, b = (as_state(Path(side) if isinstance(side, str) else side) for side in (old, new))
    if isinstance(a, SaveState) != isinstance(b, SaveState):
        other = new if isinstance(a, SaveState) else old
        if isinstance(other, str | os.PathLike):
            cause = "not a Civilization save (.SVE or .MAP), as the other side is"
            raise CivError(cause, "bad-format", file=other)
    return a.diff(b, ignore)
