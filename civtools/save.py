"""A save with its files: loading it, and writing it without new damage."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from civformats.editions import ENGLISH, Edition
from civformats.picture import looks_like_map
from civtools.common.errors import CivError, FileName, error_context
from civtools.common.wording import pluralize
from civtools.model.buffers import DamagedMap, MapFile, read_map
from civtools.model.save import SaveData
from civtools.storage.companions import copy_companions
from civtools.storage.discovery import locate, pair_to_write
from civtools.storage.pair import Contents, Origin, Pair, read_pair
from civtools.storage.writer import write_pair
from civtools.storage.written import Written


class Save(SaveData):
    """A saved game. Its attributes are views of the loaded bytes, and each sets one field."""

    def __init__(
        self,
        sve: bytes,
        map_file: MapFile | DamagedMap | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(sve, map_file, edition)
        # The game as it was loaded or returned. Setting attributes afterwards may damage it.
        self._as_given = self._snapshot()

    def copy(self) -> Self:
        """Return an independent save with the same bytes."""
        twin = super().copy()
        twin._as_given = self._as_given
        return twin

    def write(self, path: FileName, *, force: bool = False, allow_damage: bool = False) -> Written:
        """Write the pair. Existing files are replaced only with `force`, and get a backup.

        Errors that setting attributes has brought about are refused, unless `allow_damage` is set.
        """
        return self._write(pair_to_write(Path(path)), force, allow_damage)

    def write_in_place(self, *, allow_damage: bool = False) -> Written:
        """Replace the files that this was loaded from, unless they have changed since."""
        if self.origin is None:
            raise CivError(
                "this save was not loaded from a file, so it has no place", "bad-argument"
            )
        return self._write(self.origin.pair, True, allow_damage)

    def _write(self, pair: Pair, force: bool, allow_damage: bool) -> Written:
        if not allow_damage and self._as_given != self._snapshot():
            self._refuse_new_errors()
        contents = Contents(self.sve_bytes(), self.map_bytes())
        written = write_pair(pair, contents, self.origin, force=force)
        if self.origin and self.origin.pair.is_same(pair):
            self.origin = self.origin._replace(contents=contents)
        elif self.origin:
            written = copy_companions(self.origin.pair, pair, written)
        return written

    def mark_as_result(self, source: Save | None = None) -> None:
        """Note that a job made this save as it is, so that `write` need not doubt it.

        What was set by hand in the job's `source` stays in doubt.
        """
        if source is None or source._as_given == source._snapshot():
            self._as_given = self._snapshot()

    def _snapshot(self) -> tuple[bytes, bytes]:
        return bytes(self.sve), bytes(self._pixels or b"")

    def _refuse_new_errors(self) -> None:
        # Most commands never write, and need not load the verifiers.
        from civtools.validation.verify import find_faults

        given = self.copy()
        given.sve[:], pixels = self._as_given
        if given.has_map:
            given.pixels[:] = pixels
        known = {finding.key for finding in find_faults(given)}
        found = find_faults(self)
        if errors := [each for each in found if each.severity == "error" and each.key not in known]:
            cause = (
                f"nothing was written, as the save now has {pluralize(len(errors), 'new error')}. "
                f"{errors[0].message}. An edit or a patch would keep the other fields in step"
            )
            raise CivError(cause, "would-damage", file=self.path, path=errors[0].path)


# What every public function takes: a save, or the name of either of its files.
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
    with error_context(pair.path):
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
    with error_context(own.path):
        yield own


def own_copy(save: SaveLike | None) -> Save | None:
    """Return a private copy of an optional second save, such as the earlier one."""
    if save is None:
        return None
    with opened(save) as own:
        return own
