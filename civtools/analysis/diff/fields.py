"""Walking two saves side by side, down to the fields whose bytes differ.

This reads the layouts itself: a node for each of thousands of fields would take five times as long.
"""

from collections.abc import Mapping
from functools import cache
from itertools import compress, count, zip_longest
from operator import ne
from typing import Any, NamedTuple

from civformats.declare import Member, Number, Record, Table, Text
from civformats.layers import LAYERS
from civformats.sve import CIV_SLOTS, HISTORY_SIZE, WIDTH
from civtools.analysis.identity import Identity
from civtools.common.changes import Kind
from civtools.model.regrouping import TOP_LEVEL_TABLES, civ_members, game_members
from civtools.model.save import Save
from civtools.paths.nodes import FREE_MARKERS, IMPLIED_FIELDS, Key
from civtools.paths.tree import Root, file_facts
from civtools.paths.values import part_value

Address = tuple[Key, ...]


class FieldChange(NamedTuple):
    path: str
    address: Address
    kind: Kind
    old: Any
    new: Any


# How a number differs, as a whole or in one part: (its key if any, the path's end, old, new).
_Step = tuple[tuple[Key, ...], str, Any, Any]


def differing_fields(old: Save, new: Save, identity: Identity | None = None) -> list[FieldChange]:
    """List the fields whose bytes differ, in the order of the paths.

    Given their `identity`, a reused slot is one record removed and another added.
    """
    walk = _Walk(old, new, identity)
    walk.everything()
    return walk.found


# What became of a slot whose bytes differ, by whether it is in use before and after.
_FATES: dict[tuple[bool, ...], Kind] = {
    (True, True): "changed",
    (False, True): "added",
    (True, False): "removed",
    (False, False): "leftover",
}


class _Walk:
    def __init__(self, old: Save, new: Save, identity: Identity | None) -> None:
        self.old, self.new, self.identity = old, new, identity
        self.a, self.b = bytes(old.sve), bytes(new.sve)
        self.roots = Root(old), Root(new)
        self.found: list[FieldChange] = []
        self.label = cache(self._label)
        self.steps = cache(self._steps)

    def everything(self) -> None:
        editions = self.old.edition, self.new.edition
        for name, fact in file_facts(self.old).items():
            facts = fact, file_facts(self.new)[name]
            if facts[0] != facts[1]:
                self.found.append(FieldChange(f"game.{name}", ("game", name), "changed", *facts))
        ours, theirs = (dict(game_members(edition)) for edition in editions)
        self._history(ours.pop("history"), theirs["history"])
        self._record(ours, theirs, 0, 0, "game", ("game",), "changed")
        for slot in range(CIV_SLOTS):
            ours, theirs = (civ_members(edition, slot) for edition in editions)
            self._record(
                ours, theirs, 0, 0, f"civs.{self.label('civ', slot)}", ("civs", slot), "changed"
            )
        ours, theirs = (edition.layout.members for edition in editions)
        self._record(
            {name: ours[name] for name in TOP_LEVEL_TABLES}, theirs, 0, 0, "", (), "changed"
        )
        self._tiles()

    def _label(self, axis: str, key: Key) -> str:
        """A name only where it leads to the same place in both saves."""
        if not axis or isinstance(key, str):
            return str(key)
        old, new = (root.names[axis].label(key) for root in self.roots)
        return old if old == new else str(key)

    def _steps(self, field: Number, name: Key, old: int, new: int) -> list[_Step]:
        before, after = self.roots[0].names, self.roots[1].names
        own = f".{name}"
        if not field.parts:
            return [((), own, before[field.meaning].word(old), after[field.meaning].word(new))]
        steps: list[_Step] = []
        for key, part in field.parts.items():
            if (old ^ new) & part.mask:
                values = part_value(before, part, old), part_value(after, part, new)
                implied = name in IMPLIED_FIELDS and key not in field.unknown_bits
                steps.append(
                    ((key,), f"{'' if implied else own}.{self.label(field.axis, key)}", *values)
                )
        return steps

    def _record(
        self,
        ours: Mapping[str, Member],
        theirs: Mapping[str, Member],
        i: int,
        j: int,
        path: str,
        address: Address,
        kind: Kind,
    ) -> None:
        for name, (offset, field, _) in ours.items():
            other = theirs[name]
            at_old, at_new = i + offset, j + other.offset
            if self.a[at_old : at_old + field.size] != self.b[at_new : at_new + other.field.size]:
                self._field(field, other.field, at_old, at_new, path, name, (*address, name), kind)

    def _field(
        self,
        field: Any,
        twin: Any,
        i: int,
        j: int,
        parent: str,
        label: str,
        address: Address,
        kind: Kind,
    ) -> None:
        """Compare one field. `twin` is the same field in the new save's edition."""
        if isinstance(field, Number):
            for key, suffix, old, new in self.steps(
                field, label, field.read(self.a, i), field.read(self.b, j)
            ):
                self.found.append(FieldChange(parent + suffix, address + key, kind, old, new))
            return
        path = f"{parent}.{label}" if parent else label
        if isinstance(field, Text):
            self._text(field, twin, i, j, path, address)
        elif isinstance(field, Record):
            self._record(field.members, twin.members, i, j, path, address, kind)
        else:
            self._table(field, twin, i, j, path, address, kind, range(field.count))

    def _table(
        self,
        table: Table,
        twin: Table,
        i: int,
        j: int,
        path: str,
        address: Address,
        kind: Kind,
        indexes: range,
    ) -> None:
        item, size, twin_size = table.item, table.item.size, twin.item.size
        pairs = {
            index: (old, new)
            for index in indexes
            if (old := self.a[i + index * size : i + (index + 1) * size])
            != (new := self.b[j + index * twin_size : j + (index + 1) * twin_size])
        }
        has_free_slots = table.axis in FREE_MARKERS and isinstance(item, Record)
        marker = item.members[FREE_MARKERS[table.axis]].offset if has_free_slots else None
        for index, (old, new) in pairs.items():
            label, inner = self.label(table.axis, index), (*address, index)
            fate = kind if marker is None else _FATES[old[marker] != 0xFF, new[marker] != 0xFF]
            if fate in ("added", "removed"):
                self._whole_record(f"{path}.{label}", inner, fate)
            elif marker is not None and fate == "changed" and self._is_reused(inner):
                self._whole_record(f"{path}.{label}", inner, "removed")
                self._whole_record(f"{path}.{label}", inner, "added")
            else:
                self._field(
                    item,
                    twin.item,
                    i + index * size,
                    j + index * twin_size,
                    path,
                    label,
                    inner,
                    fate,
                )

    def _is_reused(self, address: Address) -> bool:
        return self.identity is not None and not self.identity.is_same_record(address)

    def _whole_record(self, path: str, address: Address, kind: Kind) -> None:
        old = None if kind == "added" else self.roots[0].at(*address).value()
        new = None if kind == "removed" else self.roots[1].at(*address).value()
        self.found.append(FieldChange(path, address, kind, old, new))

    def _text(self, field: Text, twin: Text, i: int, j: int, path: str, address: Address) -> None:
        old, new = field.read(self.a, i), twin.read(self.b, j)
        before, after = self.a[i : i + field.size], self.b[j : j + twin.size]
        expected = bytearray(before)
        if old != new:
            self.found.append(FieldChange(path, address, "changed", old, new))
            ending = after[: len(new)] + b"\0"
            if len(new) < field.size:
                expected[: len(ending)] = ending
        # The editions' unit names differ in width, and that alone is no change.
        if expected.rstrip(b"\0") != after.rstrip(b"\0"):
            change = FieldChange(
                f"{path}.bytes", (*address, "bytes"), "leftover", before.hex(), after.hex()
            )
            self.found.append(change)

    def _history(self, ours: Member, theirs: Member) -> None:
        logs = [[entry.data for entry in root.history.entries] for root in self.roots]
        for index, (old, new) in enumerate(zip_longest(*logs)):
            if old != new:
                fate = _FATES[bool(old), bool(new)]
                self._whole_record(f"history.{index}", ("history", index), fate)
        # What is no entry in either save.
        rest = range(max(sum(map(len, log)) for log in logs), HISTORY_SIZE)
        if (
            self.a[ours.offset :][rest.start : rest.stop]
            != self.b[theirs.offset :][rest.start : rest.stop]
        ):
            place = "game.history", ("game", "history")
            self._table(
                ours.field, theirs.field, ours.offset, theirs.offset, *place, "leftover", rest
            )

    def _tiles(self) -> None:
        layers = (
            {name: layer.field for name, layer in LAYERS.items()}
            if self.old.has_map and self.new.has_map
            else {}
        )
        layers["explored"] = self.old.edition.layout.members["explored"].field.item.item
        for name, field in layers.items():
            before, after = self.old.tiles.layer(name), self.new.tiles.layer(name)
            for index in compress(count(), map(ne, before, after)) if before != after else ():
                tile = f"{index % WIDTH},{index // WIDTH}"
                for key, suffix, old, new in self.steps(field, name, before[index], after[index]):
                    address = ("tiles", tile, name, *key)
                    self.found.append(
                        FieldChange(f"tiles.{tile}{suffix}", address, "changed", old, new)
                    )
