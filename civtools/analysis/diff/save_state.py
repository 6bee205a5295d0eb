"""A Civilization save as one more kind of state for the desync finder.

The save model is imported only when a save is read, so that other games do not wait for it.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from civtools.changes.diff import Diff
from civtools.changes.ignored import IgnoredKind
from civtools.common.errors import CivError
from civtools.desync.formats.registry import register_format
from civtools.desync.formats.state import NativeState
from civtools.desync.options import CompareOptions
from civtools.storage.discovery import (
    find_saves,
    holds_saves,
    is_named_as_a_save,
    is_part_of_a_save,
    locate,
)
from civtools.storage.names import is_autosave, is_main_file

if TYPE_CHECKING:
    from civtools.save import Save

_LONGEST_FILE_NAME = 255


def register_saves() -> None:
    """Register saves as a format of the desync finder."""
    register_format(SaveState)


class SaveState(NativeState):
    """An SVE with its MAP, if it has one, or a SAV. Its tick is the turn."""

    kind = "save"
    suffixes = (".SVE", ".MAP", ".SAV")

    def __init__(self, files: dict[str, bytes], save: Save | None = None) -> None:
        from civtools.save import Save

        super().__init__(files)
        if save is None:
            save = Save.from_bytes(*files.values())
        self.save = save

    @classmethod
    def of(cls, save: Save) -> Self:
        """Return the state of a save, which must not change afterwards."""
        files = {save.edition.suffix: save.sve_bytes()}
        map_data = save.map_bytes()
        if map_data is not None:
            files[".MAP"] = map_data
        return cls(files, save)

    @classmethod
    def from_sve(cls, data: bytes | bytearray) -> Self | None:
        """Return the state of some bytes, if they are a SAV or have an SVE's size and units."""
        from civformats.editions import DOS_EDITIONS
        from civformats.sav import is_sav

        if is_sav(bytes(data)):
            return cls({".SAV": bytes(data)})
        for edition in DOS_EDITIONS:
            if len(data) == edition.layout.size and edition.recognises(bytes(data)):
                return cls({".SVE": bytes(data)})
        return None

    @classmethod
    def claims(cls, path: Path) -> bool:
        """Return whether a file is an SVE, the MAP that belongs to one, or a SAV."""
        return is_part_of_a_save(path)

    @classmethod
    def consists_of(cls, suffixes: tuple[str, ...]) -> bool:
        """Return whether files with some suffixes are a DOS or a Windows save."""
        return suffixes in ((".SVE",), (".SVE", ".MAP"), (".SAV",))

    @classmethod
    def named_by(cls, path: Path) -> list[Path]:
        """Return the saves in a zip, or the save that a name without its suffix means."""
        if cls.claims(path) or path.is_dir():
            return []
        if holds_saves(path):
            return [file for file in find_saves(path) if cls.stands_for_a_tick(file)]
        if path.exists():
            return []
        try:
            return [locate(path).path]
        except CivError:
            return []

    @classmethod
    def read(cls, path: Path) -> Self:
        """Load the save that a file belongs to."""
        from civtools.save import load

        return cls.of(load(path))

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        """Return a state of a `Save`, or of a text that is the name of a save's file."""
        model = sys.modules.get("civtools.save")
        if model and isinstance(value, model.Save):
            return cls.of(value.copy())
        if isinstance(value, str) and cls.claims(Path(value[-_LONGEST_FILE_NAME:])):
            return cls.read(Path(value))
        return None

    @classmethod
    def stands_for_a_tick(cls, path: Path) -> bool:
        """Return whether a file is an SVE or a SAV."""
        return is_main_file(path.name) and is_named_as_a_save(path)

    @property
    def tick(self) -> int:
        """The turn."""
        return self.save.game.turn

    @classmethod
    def is_autosave(cls, path: Path) -> bool:
        """Return whether a file has one of the names that the game saves under by itself."""
        return is_autosave(path.name)

    @classmethod
    def parts(cls, path: Path) -> list[Path]:
        """Return the files of a save, as far as they exist."""
        return [file for file in locate(path).paths if file.exists()]

    def proves_whole(self, renewed_parts: int) -> bool:
        """Return whether both files are new. The game writes the SVE before the MAP.

        A SAV proves nothing, because the game writes over the old one without emptying it.
        """
        return renewed_parts == len(self.files) and ".MAP" in self.files and self.save.has_map

    def canonical(self, options: CompareOptions) -> bytes:
        """Return the SVE and the map's layers, with zeros for the ignored bits."""
        from civtools.analysis.diff.masks import canonical_form

        return canonical_form(self.save, options.ignore)

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return the fields that differ, except for the ignored ones."""
        from civtools.analysis.diff.masks import copies_without_ignored
        from civtools.analysis.diff.saves import diff_saves

        before, after = copies_without_ignored(self.save, new.save, options.ignore)
        return diff_saves(before, after)

    def hidden_share(self, options: CompareOptions) -> float:
        """Return which share of its bits is ignored."""
        from civtools.analysis.diff.masks import ignored_share

        return ignored_share(self.save, options.ignore)

    def format_discounts(self, new: Self, options: CompareOptions) -> set[IgnoredKind]:
        """Return the kind for padding and the MAP's compression, which are ignored."""
        return {"packing"}

    def matches(self, options: CompareOptions) -> bool:
        """Return whether an ignored path leads to a field."""
        from civtools.analysis.diff.masks import spans_at

        return any(any(spans_at(self.save, path)) for path in options.ignore)

    def get(self, path: str) -> Any:
        """Return the value at a path."""
        from civtools.model.paths.tree import value_at

        return value_at(self.save, path)
