"""A save as a tree. Each kind of field has its own node class, and `tree` assembles them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from civformats.declare import Member, Number, Part, Record, SkippedText, Table, Text
from civtools.common.errors import CivError, UnknownNameError
from civtools.common.name_match import as_flag, as_integer, normalize_name, unknown_name
from civtools.common.path_syntax import ALL, join_path
from civtools.model.buffers import put
from civtools.model.flags import bits_of
from civtools.model.geometry import Position
from civtools.model.lookup import place_of
from civtools.model.names import Names, unit_type_name
from civtools.model.paths.groups import LAND_WORDS, land_of
from civtools.model.paths.synonyms import fields_meant_by
from civtools.model.paths.values import label_of, number_value, part_value
from civtools.model.save import SaveData
from civtools.model.vocabulary import Vocabulary

Key = str | int


FREE_MARKERS = {"city": "status", "unit": "type"}
# Paths skip these fields and name their parts directly.
IMPLIED_FIELDS = ("status", "works", "works2", "head", "sides")


class Span(NamedTuple):
    """Bytes of the SVE, or pixels of the MAP. A part of a number has a mask per byte."""

    in_map: bool
    offset: int
    size: int
    mask: bytes = b""


class Node:
    """A field or a group of fields in a save."""

    index_type = ""

    def __init__(self, parent: Node, key: Key) -> None:
        self.parent = parent
        self.key = key
        self.names: Names = parent.names
        self.save: SaveData = parent.save

    def keys(self) -> Sequence[Key]:
        """Return the keys of its children, excluding shortcuts to grandchildren."""
        return ()

    def child(self, key: Key) -> Node:
        raise KeyError(key)

    def shortcuts(self) -> Mapping[str, Node]:
        return {}

    def children(self) -> Iterator[Node]:
        return map(self.child, self.keys())

    def spans(self) -> Iterator[Span]:
        for child in self.children():
            yield from child.spans()

    def raw(self) -> bytes:
        """Return the bytes that store it."""
        return b"".join(
            (self.save.pixels if in_map else self.save.sve)[offset : offset + size]
            for in_map, offset, size, _ in self.spans()
        )

    @property
    def in_use(self) -> bool:
        return True

    @property
    def is_leftover(self) -> bool:
        return not self.in_use or (self.parent is not self and self.parent.is_leftover)

    def value(self) -> Any:
        """Return its value as JSON data, with names in place of numbers."""
        return {child.label: child.value() for child in self.children() if child.in_use}

    @property
    def label(self) -> str:
        return label_of(self.names, self.parent.index_type, self.key)

    @property
    def lineage(self) -> list[Node]:
        return [] if self.parent is self else [*self.parent.lineage, self]

    @property
    def address(self) -> tuple[Key, ...]:
        """Its keys from the root, with numbers in place of names."""
        return () if self.parent is self else (*self.parent.address, self.key)

    @property
    def steps(self) -> list[Node]:
        """The nodes that its path names."""
        return self.lineage

    @property
    def path(self) -> str:
        return join_path(*(node.label for node in self.steps))

    def find(self, word: str) -> Node:
        """Return the child or shortcut that one step of a path names."""
        keys = self.keys()
        named = {normalize_name(key): key for key in keys if isinstance(key, str)}
        if normalize_name(word) in named:
            return self.child(named[normalize_name(word)])
        shortcuts = self.shortcuts()
        for name, node in shortcuts.items():
            if normalize_name(name) == normalize_name(word):
                return node
        number = self.names[self.index_type].find(word) if self.index_type else as_integer(word)
        if number is not None and number in keys:
            return self.child(number)
        numbered = [key for key in keys if isinstance(key, int)]
        if numbered:
            span = f"{numbered[0]}..{numbered[-1]}"
            raise UnknownNameError(f"{self.path} has no {word[:80]!r}: the valid range is {span}")
        if not keys and not shortcuts:
            raise UnknownNameError(f"{self.path} is a single value, so the path must end there")
        raise unknown_name("field", word, [*named.values(), *shortcuts], fields_meant_by(word))

    def find_all(self, word: str) -> list[Node]:
        """Return the nodes that one step of a path matches. Usually there is one."""
        return [self.find(word)]

    def tiles_at(self, places: Sequence[Position]) -> list[Node]:
        """Return the nodes of some tiles. Their paths start with `tiles`."""
        tiles = self.lineage[0].parent.child("tiles")
        return [tiles.child(str(place)) for place in places]

    def select(self, steps: Sequence[str], free_slots: bool = False) -> list[Node]:
        """Return the nodes that a path matches, starting from this one."""
        nodes = [self]
        for step in steps:
            if step == ALL:
                nodes = [each for node in nodes for each in node.everything(free_slots)]
            else:
                nodes = [each for node in nodes for each in node.find_all(step)]
        return nodes

    def everything(self, free_slots: bool) -> list[Node]:
        """Return the children that `*` matches."""
        if not self.keys():
            raise UnknownNameError(f"{self.path} is a single value, so the path must end there")
        return [child for child in self.children() if free_slots or child.in_use]


class Computed(Node):
    """A value that is computed rather than stored."""

    def __init__(self, parent: Node, key: str, value: Any) -> None:
        super().__init__(parent, key)
        self._value = value

    def value(self) -> Any:
        return self._value


class Stored(Node):
    """A node that is one declared field."""

    def __init__(self, parent: Node, key: Key, field: Any, offset: int, in_map: bool = False):
        super().__init__(parent, key)
        self.field = field
        self.offset = offset
        self.in_map = in_map

    @property
    def buffer(self) -> bytearray:
        return self.save.pixels if self.in_map else self.save.sve

    def spans(self) -> Iterator[Span]:
        yield Span(self.in_map, self.offset, self.field.size)

    def write_raw(self, data: bytes) -> None:
        if len(data) != self.field.size:
            raise CivError(f"expected {self.field.size} bytes, not {len(data)}", "bad-value")
        self.buffer[self.offset : self.offset + len(data)] = data


class TextNode(Stored):
    def value(self) -> str:
        if isinstance(self.field, SkippedText):
            return unit_type_name(self.save, int(self.parent.key))
        return str(self.field.read(self.buffer, self.offset))

    def write(self, text: str) -> None:
        # Rewriting the same text would still remove its padding.
        if text != self.value():
            put(self.field, self.buffer, self.offset, text)

    def shortcuts(self) -> Mapping[str, Node]:
        return {"bytes": TextBytes(self, "bytes", self.field, self.offset)}


class TextBytes(Stored):
    """A whole text field in hex, including the bytes after its NUL."""

    def value(self) -> str:
        return self.raw().hex()


class NumberNode(Stored):
    @property
    def number(self) -> int:
        return int(self.field.read(self.buffer, self.offset))

    def write(self, number: int) -> None:
        put(self.field, self.buffer, self.offset, number)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.names[self.field.value_type]

    def value(self) -> Any:
        return number_value(self.names, self.field, self.number)

    def parse(self, value: object) -> int:
        """Return the number that a value means in this field."""
        return self.names.number(self.field.value_type, value)


class PartNode(NumberNode):
    """A flag, or a small number inside a larger one."""

    def __init__(self, whole: PackedNode, key: Key) -> None:
        super().__init__(whole, key, whole.field, whole.offset, whole.in_map)
        self.part: Part = whole.field.parts[key]

    @property
    def has_shortcut(self) -> bool:
        """Whether its path skips the number that holds it, as in `units.12.veteran`."""
        return self.parent.key in IMPLIED_FIELDS and self.key not in self.field.unknown_bits

    @property
    def steps(self) -> list[Node]:
        return [*self.parent.parent.lineage, self] if self.has_shortcut else self.lineage

    @property
    def is_flag(self) -> bool:
        return not self.part.value_type

    @property
    def number(self) -> int:
        return self.part.take(super().number)

    def write(self, number: int) -> None:
        put(self.field, self.buffer, self.offset, number, self.part)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.names[self.part.value_type]

    def value(self) -> Any:
        return part_value(self.names, self.part, super().number)

    def parse(self, value: object) -> int:
        return as_flag(value) if self.is_flag else self.names.number(self.part.value_type, value)

    def spans(self) -> Iterator[Span]:
        mask = self.part.mask.to_bytes(self.field.size, self.field.order)
        yield Span(self.in_map, self.offset, self.field.size, mask)


class PackedNode(NumberNode):
    """A number made of parts."""

    @property
    def index_type(self) -> str:  # type: ignore[override]
        return str(self.field.index_type)

    def keys(self) -> Sequence[Key]:
        return list(self.field.parts)

    def child(self, key: Key) -> PartNode:
        return PartNode(self, key)

    def everything(self, free_slots: bool) -> list[Node]:
        """Return the parts that `*` matches, so that it never sets a bit of unknown meaning."""
        unknown = self.field.unknown_bits
        return [part for part in self.children() if free_slots or part.key not in unknown]

    def parse(self, value: object) -> int:
        return bits_of(self.names, self.field, value)


class TableNode(Stored):
    @property
    def index_type(self) -> str:  # type: ignore[override]
        return str(self.field.index_type)

    def keys(self) -> Sequence[Key]:
        return range(self.field.count)

    def child(self, key: Key) -> Node:
        item = self.field.item
        return node_for(self, key, item, self.offset + int(key) * item.size)

    def find_all(self, word: str) -> list[Node]:
        """Return a slot. Among a civ's units, `Legion` and `Legion@21,20` can match several."""
        if self.index_type != "unit" or as_integer(word) is not None:
            return super().find_all(word)
        type_name, at_sign, where = word.partition("@")
        unit_type = self.names["unit_type"].find(type_name)
        units = self.save.civs[self.parent.key].units.having("type", unit_type)
        place = place_of(self.save, where, self.names) if at_sign else None
        return [self.child(unit.slot) for unit in units if place in (None, unit.position)]

    def value(self) -> Any:
        return super().value() if self.index_type else [child.value() for child in self.children()]


class RecordNode(Node):
    """Named fields, which need not be adjacent in the file."""

    def __init__(self, parent: Node, key: Key, members: Mapping[str, Member], base: int = 0):
        super().__init__(parent, key)
        self.members = members
        self.base = base

    def keys(self) -> Sequence[Key]:
        return list(self.members)

    def child(self, key: Key) -> Node:
        offset, field, _ = self.members[str(key)]
        return node_for(self, key, field, self.base + offset)

    def shortcuts(self) -> Mapping[str, Node]:
        wholes = [self.child(key) for key in IMPLIED_FIELDS if key in self.keys()]
        return {
            str(part.key): part
            for whole in wholes
            for part in whole.children()
            if isinstance(part, PartNode) and part.has_shortcut
        }

    def value(self) -> Any:
        slot = {"slot": self.key} if self.parent.index_type else {}
        return slot | super().value()


class StructNode(RecordNode):
    """A record of the layout. A city's or a unit's record can be free."""

    def __init__(self, parent: Node, key: Key, record: Record, offset: int) -> None:
        super().__init__(parent, key, record.members, offset)
        self.size = record.size

    def spans(self) -> Iterator[Span]:
        yield Span(False, self.base, self.size)

    def find_all(self, word: str) -> list[Node]:
        """Return a field, or the tiles of a city's land."""
        if self.parent.index_type == "city" and normalize_name(word) in LAND_WORDS and self.in_use:
            return self.tiles_at(land_of([self.save.cities[self.key]]))
        return super().find_all(word)

    def value(self) -> Any:
        # Avoid creating a node per number, because a diff or an export shows hundreds of records.
        record: dict[str, Any] = {"slot": self.key} if self.parent.index_type else {}
        names, sve = self.names, self.save.sve
        for name, (offset, field, _) in self.members.items():
            if isinstance(field, Number):
                record[name] = number_value(names, field, field.read(sve, self.base + offset))
            else:
                record[name] = self.child(name).value()
        return record

    @property
    def free_marker(self) -> int | None:
        """The offset of the byte that is 0xFF in a free slot."""
        name = FREE_MARKERS.get(self.parent.index_type)
        return self.base + self.members[name].offset if name else None

    @property
    def in_use(self) -> bool:
        marker = self.free_marker
        return marker is None or self.save.sve[marker] != 0xFF

    def shortcuts(self) -> Mapping[str, Node]:
        shortcuts = dict(super().shortcuts())
        if "x" in self.members:
            x, y = (
                self.save.sve[self.base + self.members[index_type].offset] for index_type in "xy"
            )
            shortcuts["position"] = Computed(self, "position", f"{x},{y}")
        if "name_id" in self.members:
            name_id = self.save.sve[self.base + self.members["name_id"].offset]
            name = self.lineage[0].parent.child("city_names").child(name_id)
            assert isinstance(name, TextNode)
            shortcuts["name"] = TextNode(self, "name", name.field, name.offset)
        return shortcuts


def node_for(parent: Node, key: Key, field: Any, offset: int, in_map: bool = False) -> Node:
    """Return the right kind of node for a field."""
    if isinstance(field, Number):
        kind = PackedNode if field.parts else NumberNode
        return kind(parent, key, field, offset, in_map)
    if isinstance(field, Text):
        return TextNode(parent, key, field, offset)
    if isinstance(field, Table):
        return TableNode(parent, key, field, offset)
    return StructNode(parent, key, field, offset)
