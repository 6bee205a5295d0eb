"""Loading a save, and writing it without introducing errors."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from civformats import sav
from civformats.editions import ENGLISH, WINDOWS, Edition, recognised_edition
from civformats.picture import looks_like_map
from civtools.common.arguments import calling_frame, checked, wrong_type
from civtools.common.errors import CivError, FileName, error_context
from civtools.common.wording import pluralize
from civtools.model.buffers import DamagedMap, MapFile, format_errors, read_map
from civtools.model.save import SaveData
from civtools.storage.companions import copy_companions
from civtools.storage.discovery import locate, pair_to_write
from civtools.storage.pair import Contents, Origin, SaveFiles, read_pair
from civtools.storage.streams import Binary, path_of_open_file, read_contents, read_source
from civtools.storage.writer import write_pair
from civtools.storage.written import Written


class Save(SaveData):
    """A saved game. Its attributes are views of the loaded bytes; setting one changes one field."""

    argument_description = "a Save, a save's bytes, a binary file object"

    def __init__(
        self,
        sve: bytes,
        map_file: MapFile | DamagedMap | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(sve, map_file, edition)
        # The game as it was loaded or returned. Setting attributes afterwards may damage it.
        self._baseline = self._snapshot()

    @classmethod
    def from_argument(cls, value: object) -> Save | None:
        """Load bytes or an open file that a public function was given in place of a save."""
        return load(value) if isinstance(value, Binary) else None

    def copy(self) -> Self:
        """Return an independent save with the same bytes."""
        twin = super().copy()
        twin._baseline = self._baseline
        return twin

    @checked
    def write(self, path: FileName, *, force: bool = False, allow_damage: bool = False) -> Written:
        """Write the save. Existing files are replaced only with `force`, and are backed up.

        If setting attributes has introduced errors, the write fails unless `allow_damage` is set.
        """
        return self._write(pair_to_write(Path(path), self.edition.suffix), force, allow_damage)

    @checked
    def write_in_place(self, *, allow_damage: bool = False) -> Written:
        """Replace the files that this was loaded from, unless they have changed since."""
        if self.origin is None:
            cause = "this save was not loaded from a file; call write() with a file name instead"
            raise CivError(cause, "bad-argument")
        return self._write(self.origin.pair, True, allow_damage)

    def _write(self, pair: SaveFiles, force: bool, allow_damage: bool) -> Written:
        if (pair.map is None) != self.is_windows:
            cause = f"the name of this save must end in {self.edition.suffix}"
            raise CivError(cause, "bad-name", file=pair.path, hint="rename or convert it")
        if not allow_damage and self._baseline != self._snapshot():
            self._refuse_new_errors()
        contents = Contents(self.sve_bytes(), self.map_bytes())
        written = write_pair(pair, contents, self.origin, force=force)
        if self.origin and self.origin.pair.is_same(pair):
            self.origin = self.origin._replace(contents=contents)
        elif self.origin:
            written = copy_companions(self.origin.pair, pair, written)
        return written

    def mark_as_result(self, source: Save | None = None) -> None:
        """Record that a library function produced this save, so that `write` need not check it.

        If attributes of the function's `source` were set directly, the save is still checked.
        """
        if source is None or source._baseline == source._snapshot():
            self._baseline = self._snapshot()

    def _refuse_new_errors(self) -> None:
        # Most commands never write, and should not pay for importing the verifiers.
        from civtools.validation.verify import find_faults

        given = self.copy()
        given.sve[:], pixels = self._baseline
        if given.has_map:
            given.pixels[:] = pixels
        known = {finding.key for finding in find_faults(given)}
        found = find_faults(self)
        if errors := [each for each in found if each.severity == "error" and each.key not in known]:
            cause = (
                f"not written, because the changes caused {pluralize(len(errors), 'new error')}. "
                f"{errors[0].message}. Use an edit or a patch, which updates the related fields"
            )
            raise CivError(cause, "would-damage", file=self.path, path=errors[0].path)


# A save, or the name of either of its files. The exported functions also accept bytes and open
# files, which `Save.from_argument` loads first.
SaveLike = Save | FileName


class DamagedMapWarning(UserWarning):
    """A save was loaded without its MAP, because the MAP cannot be read."""


def load(path: FileName | Binary, map: FileName | Binary | None = None) -> Save:
    """Load a save from a file name, from bytes, or from a binary file object.

    A name can be that of either file or their stem, in any letter case, and can lead into a zip.
    Bytes and file objects hold an SVE, a SAV or a zip with one save. The MAP is found next
    to a named file, or next to one that was opened from disk. Otherwise, pass it as `map`.

    The MAP is optional. A damaged one is treated as missing, with a `DamagedMapWarning`.
    """
    save = load_quietly(path, map)
    if save.damaged_map:
        file = f"{save.origin.pair.map_path}: " if save.origin else ""
        message = f"{file}damaged MAP: {save.damaged_map.cause}. Its bytes are kept, but not used"
        is_wrapped = calling_frame() is not sys._getframe(1)
        warnings.warn(message, DamagedMapWarning, stacklevel=3 if is_wrapped else 2)
    return save


def load_quietly(path: FileName | Binary, map: FileName | Binary | None = None) -> Save:
    """Load a save without the warning, for a caller that reports a damaged MAP itself."""
    path = path_of_open_file(path) or path
    pair = None
    if isinstance(path, str | os.PathLike):
        pair, contents = _read(path)
    else:
        contents = read_contents(path, "load(): 'path'")
    map_data = contents.map if map is None else read_source(map, "load(): 'map'")
    save = _decode(pair, contents.sve or b"", map_data)
    # With a MAP from elsewhere, it is a different save from the one on disk.
    if pair and map is None:
        save.origin = Origin(pair, contents)
    return save


def load_variables(path: Path) -> Save:
    """Load a save without its MAP, whose decoding takes most of the time. It has no `path`."""
    pair, contents = _read(path)
    return _decode(pair, contents.sve or b"", None)


def _decode(pair: SaveFiles | None, sve: bytes, map_data: bytes | None) -> Save:
    with error_context(pair.path if pair else None):
        if looks_like_map(sve) and len(sve) < ENGLISH.layout.size:
            raise CivError("this is a MAP file, not an SVE file", "bad-format")
        if pair:
            _require_matching_name(pair, sve)
        return Save(sve, read_map(map_data))


def _require_matching_name(pair: SaveFiles, data: bytes) -> None:
    """Refuse a file whose suffix is not that of its content, as neither game would load it."""
    is_windows = sav.is_sav(data)
    if pair.map is None and not is_windows:
        with format_errors():
            sav.decode(data)
    if pair.map and is_windows:
        cause = "this is a save of Civilization for Windows"
        raise CivError(cause, "bad-name", hint="rename it to end in .SAV")


def load_as(path: FileName, edition: Edition | None = None) -> Save:
    """Load an SVE of any length or content, as a given edition or else as the likeliest."""
    pair, contents = _read(path)
    if pair.map is None or edition is WINDOWS:
        # Nothing in a coded file is at a fixed offset.
        return load_quietly(path)
    edition = edition or recognised_edition(contents.sve or b"") or ENGLISH
    sve = (contents.sve or b"").ljust(edition.layout.size, b"\0")
    save = Save(sve, read_map(contents.map), edition)
    save.origin = Origin(pair, contents)
    return save


def _read(path: FileName) -> tuple[SaveFiles, Contents]:
    pair = locate(Path(path))
    contents = read_pair(pair)
    if contents.sve is None:
        raise CivError("there is no such file", "no-such-file", file=pair.path)
    return pair, contents


@contextmanager
def opened(save: SaveLike | Binary) -> Iterator[Save]:
    """Yield a private copy of a save, and add its file name to errors raised in the block."""
    if not isinstance(save, Save | str | os.PathLike | Binary):
        raise wrong_type("a save", "a Save, a file name, bytes or a binary file object", save)
    own = save.copy() if isinstance(save, Save) else load(save)
    with error_context(own.path):
        yield own


def own_copy(save: SaveLike | None) -> Save | None:
    """Return a private copy of an optional second save, such as the earlier one."""
    if save is None:
        return None
    with opened(save) as own:
        return own
