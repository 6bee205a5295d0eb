"""A patch that is being written. Each edit is tried on a copy of the save as it is added."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from civtools.analysis.diff.selection import Selection
from civtools.common.errors import CivError
from civtools.editing.patch.edits import Edit
from civtools.editing.patch.patch_file import value_text
from civtools.editing.patch.patcher import Patcher
from civtools.editing.session import Session
from civtools.model.paths.nodes import Key, Node, NumberNode, PackedNode, TextNode
from civtools.model.paths.tree import Root
from civtools.save import Save

# These hold city slots, so the same bytes can mean different cities in two saves.
_CITY_FIELDS = ("routes", "home", "wonders")
_CITY_TYPES = ("city_or_none", "wonder_site")


class FieldPair(NamedTuple):
    """A number or a text in the edited save and in the target, and the path that sets it."""

    edited: Node
    target: Node
    path: str


class Draft:
    """Edits on the way from one save to a `target`. `save` has the result of the edits so far.

    An edit is made only once, so two edits cannot keep undoing each other's side effects.

    made: each edit, with the `title` that its section had.
    refused: each edit that was refused, with the reason, unless it was optional.
    city_slots: for each city of the target, its slot in the edited save.
    """

    def __init__(self, old: Save, target: Save, selection: Selection) -> None:
        self._patcher = Patcher(Session(old))
        self.session = self._patcher.session
        self.save = self.session.save
        self.target = target
        self.target_root = Root(target)
        self.selection = selection
        self.is_same_turn = old.game.turn == target.game.turn
        self.title = ""
        self.made: dict[Edit, str] = {}
        self.refused: dict[Edit, str] = {}
        self.city_slots: dict[int, int] = {}

    def node(self, *address: Key) -> Node:
        """Return a node of the edited save, with the names that the next edit can use."""
        return self._patcher.names.root().at(*address)

    def add(self, path: str, value: object, is_optional: bool = False) -> bool:
        """Try an edit, and return whether it is valid. One that changes nothing is dropped."""
        edit = Edit(path, str(value))
        if edit in self.made:
            return True
        before = self._contents()
        try:
            with self.session.undo_on_error():
                self._patcher.apply(edit)
        except CivError as error:
            if not is_optional:
                self.refused[edit] = error.problem
            return False
        if self._contents() != before:
            self.made[edit] = self.title
        return True

    def _contents(self) -> tuple[bytes, bytes]:
        return bytes(self.save.sve), bytes(self.save.pixels if self.save.has_map else b"")

    def copy_fields(self, pairs: Iterable[FieldPair], is_optional: bool = False) -> None:
        """Give fields the target's values, unless an earlier edit has already done so."""
        for pair in pairs:
            value = self._new_value(pair.edited, pair.target)
            if value is not None:
                self.add(pair.path, value, is_optional)

    def differing(self, edited: Node, target: Node, keys: Iterable[Key]) -> Iterator[FieldPair]:
        """Yield the selected fields that differ under some keys of a record."""
        for key in keys:
            was, now = edited.child(key), target.child(key)
            has_cities = key in _CITY_FIELDS or target.key in _CITY_FIELDS
            if (was.raw() == now.raw() and not has_cities) or not self.selection.touches(
                now.address
            ):
                continue
            if isinstance(now, PackedNode) or not isinstance(now, NumberNode | TextNode):
                yield from self.differing(was, now, now.keys())
            elif self._new_value(was, now) is not None:
                yield FieldPair(was, now, was.path)

    def _new_value(self, edited: Node, target: Node) -> str | None:
        """Return the text that sets a field to the target's value, or None if it needs no edit."""
        if not (isinstance(edited, NumberNode) and isinstance(target, NumberNode)):
            return None if edited.value() == target.value() else str(target.value())
        number = target.number
        if target.field.value_type in _CITY_TYPES and self.target.cities.get(number):
            if number not in self.city_slots:
                return None
            number = self.city_slots[number]
        return None if number == edited.number else value_text(edited, number)
