"""`diff`: what differs between two saves or other states."""

import os
from pathlib import Path
from typing import Any

from civtools.analysis.diff.save_state import SaveState
from civtools.common.changes import Diff
from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.formats.registry import as_state


def diff(old: object, new: object, ignore: Ignored = (), **options: Any) -> Diff:
    """Find what differs. Each side is a file name, a `Save`, bytes, or a game's data."""
    compare_options = CompareOptions.of(ignore, **options)
    a, b = (
        as_state(Path(side) if isinstance(side, str) else side, compare_options)
        for side in (old, new)
    )
    if isinstance(a, SaveState) != isinstance(b, SaveState):
        other = new if isinstance(a, SaveState) else old
        if isinstance(other, str | os.PathLike):
            cause = "not a Civilization save (.SVE or .MAP), as the other side is"
            raise CivError(cause, "bad-format", file=other)
    return a.diff(b, compare_options)
