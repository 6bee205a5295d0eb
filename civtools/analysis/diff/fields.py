"""Comparing two saves field by field.

This reads the layouts directly. Building a path node for each of thousands of fields would take
five times as long.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import compress, count, zip_longest
from operator import ne
from typing import Any, NamedTuple

from civformats.declare import Member, Number, Record, SkippedText, Table, Text
from civformats.layers import LAYERS
from civformats.sve import CIV_SLOTS, WIDTH
from civtools.analysis.identity import Identity
from civtools.changes.diff import Kind
from civtools.model.members import TOP_LEVEL_TABLES, civ_members, game_members
from civtools.model.paths.nodes import FREE_MARKERS, IMPLIED_FIELDS, Key
from civtools.model.paths.tree import Root, file_facts
from civtools.model.paths.values import part_value
from civtools.save import Save

# The keys from the root to a field, with numeric ids instead of names.
Address = tuple[Key, ...]

_FREE_SLOT = 0xFF


class FieldChange(NamedTuple):
    """One field or record that differs, with its value in each save."""

    path: str
    address: Address
    kind: Kind
    old: Any
    new: Any


def differing_fields(old: Save, new: Save, identity: Identity | None = None) -> list[FieldChange]:
    """Return the fields whose bytes differ, in path order.

    With `identity`, a reused slot is reported as one record removed and another added.
    """
    return list(_Comparison(old, new, identity).changes())


class _Location:
    """A position in the path tree, and the kind of change to report for a difference there."""

    __slots__ = ("address", "kind", "path")

    def __init__(self, path: str = "", address: Address = (), kind: Kind = "changed") -> None:
        self.path, self.address, self.kind = path, address, kind

    def child(self, key: Key, label: str | None = None) -> _Location:
        step = str(key) if label is None else label
        path = f"{self.path}.{step}" if self.path else step
        return _Location(path, (*self.address, key), self.kind)

    def with_kind(self, kind: Kind) -> _Location:
        return _Location(self.path, self.address, kind)

    def without_last_label(self) -> _Location:
        return _Location(self.path.rpartition(".")[0], self.address, self.kind)

    def change(self, old: Any, new: Any) -> FieldChange:
        return FieldChange(self.path, self.address, self.kind, old, new)


class _StoredField:
    """A declared field, with its bytes in one save."""

    __slots__ = ("data", "field")

    def __init__(self, field: Any, data: bytes) -> None:
        self.field, self.data = field, data

    @classmethod
    def of(cls, member: Member, record: bytes) -> _StoredField:
        return cls(member.field, record[member.offset : member.offset + member.field.size])

    def read(self) -> Any:
        return self.field.read(self.data, 0)

    def member(self, name: str) -> _StoredField:
        return _StoredField.of(self.field.members[name], self.data)

    def differences(self, other: _StoredField) -> Iterator[bool]:
        """Return whether each member or item differs from that of another record or table."""
        ours, theirs = (
            map(each.data.__getitem__, _slices_of(each.field)) for each in (self, other)
        )
        return map(ne, ours, theirs)

    def item(self, index: int) -> _StoredField:
        size = self.field.item.size
        return _StoredField(self.field.item, self.data[index * size : (index + 1) * size])


@cache
def _slices_of(field: Record | Table) -> list[slice]:
    """Return where the members of a record, or the items of a table, are in its bytes."""
    if isinstance(field, Table):
        size = field.item.size
        return [slice(start, start + size) for start in range(0, field.size, size)]
    return [slice(offset, offset + each.size) for offset, each, _ in field.members.values()]


def _kind_of_change(was_in_use: bool, is_in_use: bool) -> Kind:
    """Return the kind of change for a slot whose bytes differ."""
    if was_in_use and is_in_use:
        return "changed"
    if is_in_use:
        return "added"
    if was_in_use:
        return "removed"
    return "leftover"


def _text_of(text: _StoredField, root: Root, where: _Location) -> str:
    is_skipped = isinstance(text.field, SkippedText)
    return str(root.at(*where.address).value() if is_skipped else text.read())


class _Comparison:
    """A traversal of two saves. Each uses its own layout, because their editions may differ."""

    def __init__(self, old: Save, new: Save, identity: Identity | None) -> None:
        self.old = old
        self.new = new
        self.identity = identity
        self.old_root = Root(old)
        self.new_root = Root(new)
        self._old_table = cache(lambda address: self.old_root.at(*address))
        self._new_table = cache(lambda address: self.new_root.at(*address))
        self.old_sve = _StoredField(old.edition.layout, bytes(old.sve))
        self.new_sve = _StoredField(new.edition.layout, bytes(new.sve))

    def changes(self) -> Iterator[FieldChange]:
        top = _Location()
        yield from self._file_facts(top.child("game"))
        yield from self._history(top)
        for name in game_members(self.old.edition):
            if name != "history" and name in self.new.edition.layout.members:
                yield from self._sve_field(name, top.child("game"))
        yield from self._civs(top.child("civs"))
        for name in TOP_LEVEL_TABLES:
            yield from self._sve_field(name, top)
        yield from self._tiles()

    def _label(self, index_type: str, key: Key) -> str:
        """Return a key's name if it is the same in both saves, or else its number."""
        if index_type and isinstance(key, int):
            label = self.old_root.names[index_type].label(key)
            if label == self.new_root.names[index_type].label(key):
                return label
        return str(key)

    def _file_facts(self, game: _Location) -> Iterator[FieldChange]:
        new_facts = file_facts(self.new)
        for name, old_fact in file_facts(self.old).items():
            if old_fact != new_facts[name]:
                yield game.child(name).change(old_fact, new_facts[name])

    def _sve_field(self, name: str, parent: _Location) -> Iterator[FieldChange]:
        old = self.old_sve.member(name)
        new = self.new_sve.member(name)
        if old.data != new.data:
            yield from self._field(old, new, parent.child(name))

    def _civs(self, civs: _Location) -> Iterator[FieldChange]:
        for slot in range(CIV_SLOTS):
            civ = civs.child(slot, self._label("civ", slot))
            new_members = civ_members(self.new.edition, slot)
            for name, old_member in civ_members(self.old.edition, slot).items():
                old = _StoredField.of(old_member, self.old_sve.data)
                new = _StoredField.of(new_members[name], self.new_sve.data)
                if old.data != new.data:
                    yield from self._field(old, new, civ.child(name))

    def _field(
        self, old: _StoredField, new: _StoredField, where: _Location
    ) -> Iterator[FieldChange]:
        if isinstance(old.field, Number):
            return self._number(old.field, old.read(), new.read(), where)
        if isinstance(old.field, Text):
            return self._text(old, new, where)
        if isinstance(old.field, Record):
            return self._record(old, new, where)
        return self._table(old, new, where)

    def _number(self, field: Number, old: int, new: int, where: _Location) -> Iterator[FieldChange]:
        old_names = self.old_root.names
        new_names = self.new_root.names
        if not field.parts:
            old_word = old_names[field.value_type].word(old)
            new_word = new_names[field.value_type].word(new)
            yield where.change(old_word, new_word)
            return
        differing_bits = old ^ new
        for key, part in field.parts.items():
            if differing_bits & part.mask:
                whole = where
                if where.address[-1] in IMPLIED_FIELDS and key not in field.unknown_bits:
                    whole = where.without_last_label()
                old_value = part_value(old_names, part, old)
                new_value = part_value(new_names, part, new)
                yield whole.child(key, self._label(field.index_type, key)).change(
                    old_value, new_value
                )

    def _text(
        self, old: _StoredField, new: _StoredField, where: _Location
    ) -> Iterator[FieldChange]:
        old_text = _text_of(old, self.old_root, where)
        new_text = _text_of(new, self.new_root, where)
        # The expected bytes, if the new text was simply written over the old.
        expected = bytearray(old.data)
        if old_text != new_text:
            yield where.with_kind("changed").change(old_text, new_text)
            if len(new_text) < old.field.size:
                written = new.data[: len(new_text)] + b"\0"
                expected[: len(written)] = written
        # Editions store a name in different ways, which does not count as a change.
        is_stored_alike = (type(old.field), old.field.size) == (type(new.field), new.field.size)
        if is_stored_alike and expected != new.data:
            yield where.child("bytes").with_kind("leftover").change(old.data.hex(), new.data.hex())

    def _record(
        self, old: _StoredField, new: _StoredField, where: _Location
    ) -> Iterator[FieldChange]:
        for name in compress(old.field.members, old.differences(new)):
            yield from self._field(old.member(name), new.member(name), where.child(name))

    def _table(
        self, old: _StoredField, new: _StoredField, where: _Location, first: int = 0
    ) -> Iterator[FieldChange]:
        table: Table = old.field
        has_free_slots = table.index_type in FREE_MARKERS and isinstance(table.item, Record)
        for index in compress(count(), old.differences(new)):
            if index < first:
                continue
            old_item, new_item = old.item(index), new.item(index)
            item = where.child(index, self._label(table.index_type, index))
            if has_free_slots:
                yield from self._slot(old_item, new_item, item, FREE_MARKERS[table.index_type])
            else:
                yield from self._field(old_item, new_item, item)

    def _slot(
        self, old: _StoredField, new: _StoredField, where: _Location, free_marker: str
    ) -> Iterator[FieldChange]:
        """Compare the slot of a city or a unit, which may be free in either save."""
        was_in_use = old.member(free_marker).data[0] != _FREE_SLOT
        is_in_use = new.member(free_marker).data[0] != _FREE_SLOT
        kind = _kind_of_change(was_in_use, is_in_use)
        if kind in ("added", "removed"):
            yield self._whole_record(where, kind)
        elif kind == "changed" and self._is_reused(where.address):
            yield self._whole_record(where, "removed")
            yield self._whole_record(where, "added")
        else:
            yield from self._record(old, new, where.with_kind(kind))

    def _is_reused(self, address: Address) -> bool:
        return self.identity is not None and not self.identity.is_same_record(address)

    def _whole_record(self, where: _Location, kind: Kind) -> FieldChange:
        old = None
        new = None
        if kind != "added":
            old = self._old_table(where.address[:-1]).child(where.address[-1]).value()
        if kind != "removed":
            new = self._new_table(where.address[:-1]).child(where.address[-1]).value()
        return where.with_kind(kind).change(old, new)

    def _history(self, top: _Location) -> Iterator[FieldChange]:
        old_entries = [entry.data for entry in self.old_root.history.entries]
        new_entries = [entry.data for entry in self.new_root.history.entries]
        for index, (old_entry, new_entry) in enumerate(zip_longest(old_entries, new_entries)):
            if old_entry != new_entry:
                kind = _kind_of_change(old_entry is not None, new_entry is not None)
                yield self._whole_record(top.child("history").child(index), kind)

        # The remaining bytes are unused in both saves.
        end = max(sum(map(len, old_entries)), sum(map(len, new_entries)))
        old = self.old_sve.member("history")
        new = self.new_sve.member("history")
        if old.data[end:] != new.data[end:]:
            where = top.child("game").child("history").with_kind("leftover")
            yield from self._table(old, new, where, first=end)

    def _tiles(self) -> Iterator[FieldChange]:
        for name, field in self._layers_in_both().items():
            old_layer = self.old.tiles.layer(name)
            new_layer = self.new.tiles.layer(name)
            if old_layer == new_layer:
                continue
            # Thousands of tiles can differ, but only in a few ways.
            changes_of = cache(partial(self._tile_changes, name, field))
            for index in compress(count(), map(ne, old_layer, new_layer)):
                tile = f"{index % WIDTH},{index // WIDTH}"
                for path, keys, kind, old, new in changes_of(old_layer[index], new_layer[index]):
                    address = ("tiles", tile, *keys)
                    yield FieldChange(f"tiles.{tile}.{path}", address, kind, old, new)

    def _tile_changes(self, layer: str, field: Number, old: int, new: int) -> list[FieldChange]:
        """Return the changes between two values of a layer, with paths that start within a tile."""
        return list(self._number(field, old, new, _Location().child(layer)))

    def _layers_in_both(self) -> Mapping[str, Number]:
        """Return the field of each layer that both saves have. Only `explored` is in the SVE."""
        layers = {}
        if self.old.has_map and self.new.has_map:
            layers = {name: layer.field for name, layer in LAYERS.items()}
        columns = self.old.edition.layout.members["explored"].field
        layers["explored"] = columns.item.item
        return layers
