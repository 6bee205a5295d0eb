"""A Civilization save as one more kind of state for the desync finder.

The model is imported only where a save turns up, so that other games never load it.
"""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from civtools.common.changes import Diff
from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import register
from civtools.desync.formats.state import NativeState
from civtools.storage.finding import find_saves, holds_saves, locate
from civtools.storage.names import suffix_of

if TYPE_CHECKING:
    from civtools.model.save import Save

_AUTOSAVE = re.compile(r"civil[4-9]\.(sve|map)", re.I)


@register
class SaveState(NativeState):
    kind = "save"
    suffixes = (".SVE", ".MAP")

    def __init__(self, files: dict[str, bytes], save: Save | None = None) -> None:
        from civtools.model.save import Save

        super().__init__(files)
        self.save = save or Save.from_bytes(files[".SVE"], files.get(".MAP"))

    @classmethod
    def of(cls, save: Save) -> Self:
        map_data = save.map_bytes()
        return cls(
            {".SVE": save.sve_bytes(), **({} if map_data is None else {".MAP": map_data})}, save
        )

    @classmethod
    def claims(cls, path: Path) -> bool:
        return suffix_of(path.name) is not None

    @classmethod
    def named_by(cls, path: Path) -> list[Path]:
        if suffix_of(path.name) or path.is_dir():
            return []
        if holds_saves(path):
            return [each for each in find_saves(path) if suffix_of(each.name) == "sve"]
        with suppress(CivError):
            return [] if path.exists() else [locate(path).path]
        return []

    @classmethod
    def read(cls, path: Path) -> Self:
        from civtools.model.loading import load

        return cls.of(load(path))

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        if isinstance(value, str) and cls.claims(Path(value[-255:])):
            return cls.read(Path(value))
        # Whoever holds a Save has loaded its module.
        model = sys.modules.get("civtools.model.save")
        return cls.of(value.copy()) if model and isinstance(value, model.Save) else None

    @classmethod
    def stands_for_a_tick(cls, path: Path) -> bool:
        return suffix_of(path.name) == "sve"

    @property
    def tick(self) -> int:
        return self.save.game.turn

    @classmethod
    def is_autosave(cls, path: Path) -> bool:
        return bool(_AUTOSAVE.fullmatch(path.name))

    @classmethod
    def parts(cls, path: Path) -> list[Path]:
        pair = locate(path)
        return [each for each in (pair.path, pair.map_path) if each.exists()]

    def proves_whole(self, renewed_parts: int) -> bool:
        # A rotating autosave has a new SVE beside an old MAP for a moment.
        return renewed_parts == len(self.suffixes) and self.save.has_map

    def canonical(self, compare_options: CompareOptions) -> bytes:
        from civtools.analysis.diff.ignoring import canonical_form

        return canonical_form(self.save, compare_options.ignore)

    def differences(self, new: Self, compare_options: CompareOptions) -> Diff:
        from civtools.analysis.diff.ignoring import levelled
        from civtools.analysis.diff.saves import diff_saves

        return diff_saves(*levelled(self.save, new.save, compare_options.ignore))

    def matches(self, compare_options: CompareOptions) -> bool:
        from civtools.analysis.diff.ignoring import spans_at

        return any(any(spans_at(self.save, path)) for path in compare_options.ignore)

    def get(self, path: str) -> Any:
        from civtools.paths.tree import value_at

        return value_at(self.save, path)
