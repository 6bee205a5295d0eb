"""Opening a save from its files."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from civformats.editions import ENGLISH
from civformats.picture import looks_like_map
from civtools.common.errors import CivError, FileName, concerning
from civtools.model.save import Save
from civtools.storage.finding import locate
from civtools.storage.pair import Origin, read_pair

# What every job takes: a save, or the name of either of its files.
SaveLike = Save | FileName


class DamagedMapWarning(UserWarning):
    """A save was opened without its MAP, as that cannot be read."""


def load(path: FileName) -> Save:
    """Open a save by either of its files or by their stem, in any letter case, also in a zip.

    The MAP may be missing. A damaged one counts as missing, with a `DamagedMapWarning`.
    """
    save = load_quietly(path)
    if save.damaged_map and save.origin:
        damage = f"{save.origin.pair.map_path}: damaged MAP: {save.damaged_map.cause}"
        warnings.warn(
            f"{damage}. Its bytes are kept, but not used", DamagedMapWarning, stacklevel=2
        )
    return save


def load_quietly(path: FileName) -> Save:
    """Do as `load`, for a job that tells of a damaged MAP in its own result."""
    pair = locate(Path(path))
    contents = read_pair(pair)
    if contents.sve is None:
        raise CivError("there is no such file", "no-such-file", file=pair.path)
    if looks_like_map(contents.sve) and len(contents.sve) < ENGLISH.layout.size:
        raise CivError("this is a MAP file under the name of an SVE", "bad-format", file=pair.path)
    with concerning(pair.path):
        save = Save.from_bytes(contents.sve, contents.map)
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
