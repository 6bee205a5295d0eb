"""Pairing the fields of two editions' layouts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from civformats.declare import Record, Table, Text


class Placed(NamedTuple):
    """A field, with its offset in the variables and the keys that lead to it."""

    field: Any
    offset: int = 0
    keys: tuple[str | int, ...] = ()

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.field.size)

    def children(self) -> dict[str | int, "Placed"]:
        """Return the members of a record, or the items of a table."""
        if isinstance(self.field, Record):
            parts: Any = self.field.members.items()
        else:
            item = self.field.item
            parts = ((index, (index * item.size, item)) for index in range(self.field.count))
        return {
            key: Placed(field, self.offset + offset, (*self.keys, key))
            for key, (offset, field, *_) in parts
        }


def matching_fields(old: Record, new: Record) -> Iterator[tuple[Placed, Placed]]:
    """Yield the fields that two layouts share. Each is a text, or has the same bytes in both."""
    return _matching(Placed(old), Placed(new))


def _matching(old: Placed, new: Placed) -> Iterator[tuple[Placed, Placed]]:
    if isinstance(old.field, Text) or not _contains_text(old.field):
        yield old, new
        return
    others = new.children()
    for key, child in old.children().items():
        if key in others:
            yield from _matching(child, others[key])


def _contains_text(field: Any) -> bool:
    if isinstance(field, Record):
        return any(_contains_text(member.field) for member in field.members.values())
    return _contains_text(field.item) if isinstance(field, Table) else isinstance(field, Text)
