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
from civtools.storage.finding import locate
from civtools.storage.pair import Origin, read_pair

# What every job takes: a save, or the name of either of its files.
SaveLike = Save | FileName


def load(path: FileName) -> Save:
    """Open a save by either of its files or by their stem, in any letter case, also in a zip.

    The MAP may be missing.
    """
    pair = locate(Path(path))
    contents = read_pair(pair)
    if contents.sve is None:
        raise CivError("there is no such file", "no-such-file", file=pair.path)
    if looks_like_map(contents.sve) and len(contents.sve) < ENGLISH.layout.size:
        raise CivError("this is a MAP file under the name of an SVE", "bad-format", file=pair.path)
    with concerning(pair.path), format_errors():
        edition = edition_of(contents.sve)
    with concerning(pair.map_path):
        save = Save(
            contents.sve, None if contents.map is None else MapFile.decode(contents.map), edition
        )
    save.origin = Origin(pair, contents)
    return save


@contextmanager
def opened(save: SaveLike) -> Iterator[Save]:
    """Give a job a copy of its own to keep, and name the save's file in the job's errors."""
    if not isinstance(save, Save | str | os.PathLike):
        raise CivError(f"{repr(save)[:80]} is no save, and no file name", "bad-argument")
    own = save.copy() if isinstance(save, Save) else load(save)
    with concerning(own.path):
        yield own
