"""A hex dump of a save, labelled with each byte's field."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from textwrap import wrap
from typing import Any, NamedTuple

from civformats.declare import Member
from civformats.layers import PICTURE_WIDTH
from civtools.analysis.reference.descriptions import describe, type_name
from civtools.changes.diff import format_value
from civtools.common.errors import CivError, UnknownNameError, error_context
from civtools.common.name_match import as_integer
from civtools.common.path_syntax import split_path
from civtools.common.wording import pluralize
from civtools.model.paths.nodes import (
    Node,
    NumberNode,
    RecordNode,
    Stored,
    StructNode,
    TableNode,
    TextBytes,
    TextNode,
)
from civtools.model.paths.tree import Root
from civtools.output.document import Document, Notice, Preformatted
from civtools.output.result import Result, view
from civtools.save import Save, SaveLike, load_as, own_copy

_BYTES_PER_ROW = 8
# Column widths in characters: the offset with its bytes, the type, and the path with its value.
_BYTES_WIDTH = 33
_TYPE_WIDTH = 5
_LABEL_WIDTH = 39
_SHORTEST_VALUE = 16
_MEANING_WIDTH = 80
_RANGE = re.compile(r"(\w+) ?(?:-|\.\.) ?(\w+)")

# A whole dump has thousands of fields, but only about a hundred descriptions.
_describe = cache(describe)

_SingleField = NumberNode | TextNode | TextBytes


class Labelled(NamedTuple):
    """A field and its bytes. In the MAP, `offset` counts pixels of the decoded picture.

    Bytes after the last field have no path. A field that is cut short has no value.
    """

    in_map: bool
    offset: int
    data: bytes
    path: str
    value: Any
    type: str = ""
    description: str = ""

    def to_json(self) -> dict[str, Any]:
        """Return the location, the bytes in hex and the value as JSON data."""
        return {
            "file": "MAP" if self.in_map else "SVE",
            "offset": self.offset,
            "path": self.path,
            "size": len(self.data),
            "bytes": self.data.hex(),
            "value": self.value,
            "type": self.type,
            "description": self.description,
        }


@dataclass(frozen=True)
class HexDump(Result):
    """Bytes of a save, field by field. `notes` says so if the file is not a valid SVE."""

    fields: list[Labelled]
    notes: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the fields as JSON data."""
        return {"fields": [field.to_json() for field in self.fields], "notes": list(self.notes)}


@view
def _hex_dump(dump: HexDump) -> Document:
    yield from map(Notice, dump.notes)
    yield Preformatted(_dump_lines(dump.fields))


def _dump_lines(fields: Iterable[Labelled]) -> Iterator[str]:
    """Yield the fields. Each meaning is shown once, under the first field that has it."""
    shown = {""}
    for field in fields:
        yield from _lines(field)
        if field.description not in shown:
            shown.add(field.description)
            indent = " " * _BYTES_WIDTH + "# "
            yield from wrap(
                field.description, _MEANING_WIDTH, initial_indent=indent, subsequent_indent=indent
            )


def _lines(field: Labelled) -> Iterator[str]:
    label = field.path
    if field.value is not None:
        width = max(_LABEL_WIDTH - len(field.path), _SHORTEST_VALUE)
        label += f" = {format_value(field.value, width)}"
    short_type = re.split(r"[ \[]", field.type)[0].replace("record", "")
    for start in range(0, len(field.data), _BYTES_PER_ROW):
        data = field.data[start : start + _BYTES_PER_ROW]
        line = f"{_location(field.offset + start, field.in_map)}  {data.hex(' ')}"
        if start == 0:
            line = f"{line:{_BYTES_WIDTH}}{short_type:{_TYPE_WIDTH}}{label}".rstrip()
        yield line


def _location(offset: int, in_map: bool) -> str:
    if in_map:
        y, x = divmod(offset, PICTURE_WIDTH)
        return f"pixel {x},{y}"
    return f"0x{offset:04X}"


def hex(save: SaveLike, place: str | int | None = None) -> HexDump:
    """Return the labelled bytes at a path, an SVE offset or a range such as `0x100-0x120`.

    By default, return the whole SVE. A file can have the wrong length.
    """
    try:
        own, notes = own_copy(save), []
        assert own is not None
        data = own.padded_variables
        if own.is_windows:
            notes = ["The offsets are those of the decoded file."]
    except CivError as error:
        if error.code != "bad-format" or isinstance(save, Save):
            raise
        own = load_as(save)
        data = (own.origin and own.origin.contents.sve) or b""
        notes = [
            f"This is not a valid SVE: {error.cause}.",
            f"The labels assume the {own.edition.name.title()} layout, and may be wrong.",
        ]
    with error_context(own.path):
        return HexDump(_label_place(own, data, place), notes)


def _label_place(save: Save, data: bytes, place: str | int | None) -> list[Labelled]:
    """Label a place in a save. `data` is its SVE file, which may be shorter or longer."""
    size = len(save.sve)
    extra = Labelled(False, size, data[size:], "", None, "", "bytes after the last field")
    if place is None:
        rows = [*label_all(save), extra]
    elif offsets := _parse_offsets(str(place), len(data)):
        start = max(offsets.start, size)
        rows = _label_range(save, offsets)
        rows.append(extra._replace(offset=start, data=data[start : offsets.stop]))
    else:
        rows = _label_path(save, str(place))
    rows = [row if row.in_map else _within(row, len(data)) for row in rows]
    if not any(row.data for row in rows):
        raise UnknownNameError(f"the file ends after {pluralize(len(data), 'byte')}, before this")
    return [row for row in rows if row.data]


def _within(row: Labelled, size: int) -> Labelled:
    """Return the part of a field that is in a file of some size."""
    if row.offset + len(row.data) <= size:
        return row
    return row._replace(data=row.data[: max(size - row.offset, 0)], value=None)


def _parse_offsets(text: str, size: int) -> range | None:
    """Return the offsets that a number or a range means, or None if the text is a path."""
    match = _RANGE.fullmatch(text.strip())
    first, last = map(as_integer, match.groups() if match else (text, text))
    if first is None or last is None:
        return None
    if not 0 <= first < size:
        raise UnknownNameError(f"offset {first} is outside the SVE (0 to {size - 1})")
    if last < first:
        raise CivError(f"the range {text[:80]} ends before it starts", "bad-value")
    return range(first, min(last + 1, size))


def label_all(save: Save) -> list[Labelled]:
    """Label the whole SVE, each byte once."""
    rows: list[Labelled] = []
    for node in _sve_nodes(Root(save)):
        rows += _compact_rows(node)
    return sorted(rows, key=lambda row: row.offset)


def _label_path(save: Save, path: str) -> list[Labelled]:
    """Label each field under a path."""
    rows: list[Labelled] = []
    with error_context(path=path):
        for node in Root(save).select(split_path(path)):
            rows += _row_per_field(node)
        if not rows:
            raise UnknownNameError("this value is calculated, so it has no bytes in the save")
    return rows


def _label_range(save: Save, offsets: range) -> list[Labelled]:
    """Label each field that has a byte in a range of the SVE."""
    root = Root(save)
    rows = list(_rows_in(offsets, root.history.children()))
    # `game.history` covers the same bytes as the log's entries, undecoded.
    decoded = {offset for row in rows for offset in range(row.offset, row.offset + len(row.data))}
    rows += (row for row in _rows_in(offsets, _sve_nodes(root)) if row.offset not in decoded)
    return sorted(rows, key=lambda row: row.offset)


def _rows_in(offsets: range, nodes: Iterable[Node]) -> Iterator[Labelled]:
    for node in nodes:
        if any(offsets.start - span.size < span.offset < offsets.stop for span in node.spans()):
            if isinstance(node, _SingleField):
                yield _label(node)
            else:
                yield from _rows_in(offsets, node.children())


def _sve_nodes(root: Root) -> Iterator[Node]:
    """Yield nodes that together cover each byte of the SVE once."""
    for node in root.children():
        if node.key not in ("tiles", "history"):
            yield node
    for tile in root.child("tiles").children():
        yield tile.child("explored")


def _label(node: Stored) -> Labelled:
    location = node.in_map, node.offset, node.raw(), node.path
    return Labelled(*location, node.value(), type_name(node.field), _meaning(node))


def _meaning(node: Stored) -> str:
    """Return the description of the declared field that a node is, or is an item or a part of."""
    member: Node = node
    while not isinstance(member.parent, RecordNode | Root):
        member = member.parent
    members: Mapping[str, Member] = node.save.edition.layout.members
    if isinstance(member.parent, RecordNode) and member.key != "explored":
        members = member.parent.members
    return _describe(node.field, members[str(member.key)].doc) if member.key in members else ""


def _row_per_field(node: Node) -> Iterator[Labelled]:
    if isinstance(node, _SingleField):
        yield _label(node)
        return
    for child in node.children():
        yield from _row_per_field(child)


def _compact_rows(node: Node) -> Iterator[Labelled]:
    """Label each field, but give a free slot or a row of plain numbers a single label."""
    if isinstance(node, StructNode) and not node.in_use:
        yield Labelled(
            False, node.base, node.raw(), node.path, "free slot", f"record of {node.size}"
        )
    elif isinstance(node, TableNode) and _has_plain_numbers(node):
        yield from _rows_of_numbers(node)
    elif isinstance(node, _SingleField):
        yield _label(node)
    else:
        for child in node.children():
            yield from _compact_rows(child)


def _has_plain_numbers(table: TableNode) -> bool:
    """Return whether a table's items have neither names nor parts."""
    return not table.index_type and type(table.child(0)) is NumberNode


def _rows_of_numbers(table: TableNode) -> Iterator[Labelled]:
    items = [item for item in table.children() if isinstance(item, NumberNode)]
    per_row = _BYTES_PER_ROW // table.field.item.size
    for start in range(0, len(items), per_row):
        row = items[start : start + per_row]
        data = b"".join(item.raw() for item in row)
        values = [item.value() for item in row]
        kind = f"{type_name(table.field.item)}[{len(row)}]"
        yield Labelled(False, row[0].offset, data, row[0].path, values, kind, _meaning(table))
