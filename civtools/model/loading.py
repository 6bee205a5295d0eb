"""Opening a save from its files."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from civformats.editions import ENGLISH, Edition
from civformats.picture import looks_like_map
from civtools.common.errors import CivError, FileName, concerning
from civtools.model.buffers import read_map
from civtools.model.save import Save
from civtools.storage.finding import locate
from civtools.storage.pair import Contents, Origin, Pair, read_pair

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
    """Do as `load`, for a job that reports a damaged MAP in its own result."""
    pair, contents = _read(path)
    sve = contents.sve or b""
    if looks_like_map(sve) and len(sve) < ENGLISH.layout.size:
        raise CivError("this is a MAP file under the name of an SVE", "bad-format", file=pair.path)
    with concerning(pair.path):
        save = Save.from_bytes(sve, contents.map)
    save.origin = Origin(pair, contents)
    return save


def load_as(path: FileName, edition: Edition) -> Save:
    """Open an SVE of any length or content as a save of one edition, in order to repair it."""
    pair, contents = _read(path)
    sve = (contents.sve or b"").ljust(edition.layout.size, b"\0")
    save = Save(sve, read_map(contents.map), edition)
    save.origin = Origin(pair, contents)
    return save


def _read(path: FileName) -> tuple[Pair, Contents]:
    pair = locate(Path(path))
    contents = read_pair(pair)
    if contents.sve is None:
        raise CivError("there is no such file", "no-such-file", file=pair.path)
    return pair, contents


@contextmanager
def opened(save: SaveLike) -> Iterator[Save]:
    """Give a job a copy of its own to keep, and name the save's file in the job's errors."""
    if not isinstance(save, Save | str | os.PathLike):
        raise CivError(f"{repr(save)[:80]} is no save, and no file name", "bad-argument")
    own = save.copy() if isinstance(save, Save) else load(save)
    with concerning(own.path):
        yield own


def own_copy(save: SaveLike | None) -> Save | None:
    """Return a private copy of an optional second save, such as the earlier one."""
    if save is None:
        return None
    with opened(save) as own:
        return own
