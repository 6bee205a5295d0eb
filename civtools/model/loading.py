"""Opening a save from its files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from civformats.editions import ENGLISH, edition_of
from civformats.picture import looks_like_map
from civtools.common.errors import CivError, FileName, concerning
from civtools.model.buffers import MapFile, format_errors
from civtools.model.save import Save
from civtools.storage.pair import read_pair

# What every job takes: a save, or the name of either of its files.
SaveLike = Save | FileName


def load(path: FileName) -> Save:
    """Open a save by either of its files, in any letter case. The MAP may be missing."""
    stored = read_pair(Path(path))
    if looks_like_map(stored.sve) and len(stored.sve) < ENGLISH.layout.size:
        cause = "this is a MAP file under the name of an SVE"
        raise CivError(cause, "bad-format", file=stored.files.sve)
    with concerning(stored.files.sve), format_errors():
        edition = edition_of(stored.sve)
    with concerning(stored.files.map):
        save = Save(stored.sve, None if stored.map is None else MapFile.decode(stored.map), edition)
    save.path = stored.files.sve
    return save


@contextmanager
def opened(save: SaveLike) -> Iterator[Save]:
    """Give a job a copy of its own to keep, and name the save's file in the job's errors."""
    if not isinstance(save, Save | str | os.PathLike):
        raise CivError(f"{repr(save)[:80]} is no save, and no file name", "bad-argument")
    own = save.copy() if isinstance(save, Save) else load(save)
    with concerning(own.path):
        yield own
