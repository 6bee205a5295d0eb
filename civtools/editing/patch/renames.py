"""The names that a patch may use, although it renames things or was applied before."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from civtools.common.errors import UnknownNameError
from civtools.common.name_match import as_integer, normalize_name
from civtools.common.path_syntax import ALL, split_path
from civtools.editing.patch.edits import Edit
from civtools.model.names import Names, name_sources
from civtools.model.paths.tree import Root
from civtools.model.vocabulary import Vocabulary
from civtools.save import Save

_KINDS = ("civ", "city", "city_name", "unit_type")


class _Rename(NamedTuple):
    """An edit that renames something of a `kind` in `_KINDS`."""

    edit: Edit
    kind: str
    old: str
    new: str


class PatchNames:
    """The names of a save that is being patched.

    A name that an earlier edit replaced still works. If the save already has the result of a
    rename, the thing keeps its old name until that edit is reached, as it did the first time.
    """

    def __init__(self, save: Save) -> None:
        self._save = save
        self._sources = name_sources(save)
        self._names: Names | None = None
        self._former: dict[str, set[tuple[int, str]]] = {kind: set() for kind in _KINDS}
        self._already_made: list[tuple[_Rename, int]] = []

    def expect(self, edits: Sequence[Edit]) -> list[str]:
        """Find the renames whose result the save already has. Return a remark on each."""
        renames = [rename for edit in edits for rename in _renames(edit)]
        for rename in reversed(renames):
            slot = _renamed_slot(self.root().names[rename.kind], rename)
            if slot is not None:
                self._already_made.append((rename, slot))
                self._names = None
        made = reversed(self._already_made)
        return [f"{rename.old} was already renamed to {rename.new}." for rename, _ in made]

    def root(self) -> Root:
        """Return the path tree. Names are slow to read, so they are cached until they change."""
        sources = name_sources(self._save)
        if self._names is None or sources != self._sources:
            self._sources, self._names = sources, self._read_names()
        return Root(self._save, self._names)

    def before_edit(self, edit: Edit) -> None:
        """Remember the names that an edit may replace."""
        if not any(_renames(edit)):
            return
        names = self.root().names
        for kind in _KINDS:
            self._former[kind] |= names[kind].names.items()

    def after_edit(self, edit: Edit) -> None:
        """Stop using the old name for something that an edit has renamed again."""
        remaining = [each for each in self._already_made if each[0].edit is not edit]
        if remaining != self._already_made:
            self._already_made, self._names = remaining, None

    def forget_city(self, slot: int) -> None:
        """Forget the former names of a removed city, because another may take its slot."""
        self._former["city"] = {each for each in self._former["city"] if each[0] != slot}

    def _read_names(self) -> Names:
        stored = Names(self._save)
        if not self._already_made and not any(self._former.values()):
            return stored
        return Names(self._save, {kind: self._vocabulary(kind, stored[kind]) for kind in _KINDS})

    def _vocabulary(self, kind: str, stored: Vocabulary) -> Vocabulary:
        # The earliest rename of a slot is last in the list, so its old name prevails.
        old_names = {slot: rename.old for rename, slot in self._already_made if rename.kind == kind}
        vocabulary = stored.plus(old_names)
        former = [each for each in self._former[kind] if each[0] in stored.names]
        vocabulary.stock = [*stored.stock, *stored.names.items(), *former]
        return vocabulary


def _renames(edit: Edit) -> Iterator[_Rename]:
    """Yield what an edit may rename. A path that starts with a bare name has several kinds."""
    with suppress(UnknownNameError):
        steps = split_path(edit.path)
        match [normalize_name(step) for step in steps]:
            case ["citynames", _] | ["game", "citynames", _]:
                kinds, old = ["city_name", "city"], steps[-1]
            case [*_, "cities", _, "name"]:
                kinds, old = ["city"], steps[-2]
            case ["unittypes", _, "name"]:
                kinds, old = ["unit_type"], steps[-2]
            case ["civs", _, "name" | "tribe"]:
                kinds, old = ["civ"], steps[-2]
            case [_, "name" | "tribe"]:
                kinds, old = ["civ", "city"], steps[-2]
            case _:
                return
        yield from (_Rename(edit, kind, old, str(edit.value)) for kind in kinds)


def _renamed_slot(vocabulary: Vocabulary, rename: _Rename) -> int | None:
    """Return the slot that has a rename's new name, if nothing else has its old one."""
    if rename.old == ALL or as_integer(rename.old) is not None:
        return None
    names = {slot: normalize_name(name) for slot, name in vocabulary.names.items()}
    slots = [slot for slot, name in names.items() if name == normalize_name(rename.new)]
    if len(slots) != 1 or normalize_name(rename.old) in names.values():
        return None
    aliases = {normalize_name(alias) for _, alias in vocabulary.aliases}
    if normalize_name(rename.old) in aliases or vocabulary.matches(rename.old) not in ([], slots):
        return None
    return slots[0]
