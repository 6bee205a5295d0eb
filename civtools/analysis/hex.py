"""A hex dump of a save, labelled with each byte's field."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from civformats.layers import PICTURE_WIDTH
from civtools.changes.diff import format_value
from civtools.common.errors import UnknownNameError, error_context
from civtools.common.name_match import as_integer
from civtools.common.path_syntax import split_path
from civtools.model.paths.nodes import (
    Node,
    NumberNode,
    Stored,
    StructNode,
    TableNode,
    TextBytes,
    TextNode,
)
from civtools.model.paths.tree import Root
from civtools.output.document import Document, Preformatted
from civtools.output.result import Result, view
from civtools.save import Save, SaveLike, opened

_BYTES_PER_ROW = 8
# Column widths in characters: the offset with its bytes, and the path with its value.
_BYTES_WIDTH = 33
_LABEL_WIDTH = 42
_SHORTEST_VALUE = 16

_SingleField = NumberNode | TextNode | TextBytes


class Labelled(NamedTuple):
    """A field and its bytes. In the MAP, `offset` counts pixels of the decoded picture."""

    in_map: bool
    offset: int
    data: bytes
    path: str
    value: Any

    def to_json(self) -> dict[str, Any]:
        """Return the location, the bytes in hex and the value as JSON data."""
        return {
            "file": "MAP" if self.in_map else "SVE",
            "offset": self.offset,
            "path": self.path,
            "size": len(self.data),
            "bytes": self.data.hex(),
            "value": self.value,
        }


@dataclass(frozen=True)
class HexDump(Result):
    """Bytes of a save, field by field."""

    fields: list[Labelled]

    def to_json(self) -> dict[str, Any]:
        """Return the fields as JSON data."""
        return {"fields": [field.to_json() for field in self.fields]}


@view
def _hex_dump(dump: HexDump) -> Document:
    yield Preformatted(line for field in dump.fields for line in _lines(field))


def _lines(field: Labelled) -> Iterator[str]:
    value_width = max(_LABEL_WIDTH - len(field.path), _SHORTEST_VALUE)
    for start in range(0, len(field.data), _BYTES_PER_ROW):
        data = field.data[start : start + _BYTES_PER_ROW]
        line = f"{_location(field.offset + start, field.in_map)}  {data.hex(' ')}"
        if start == 0:
            line = (
                line.ljust(_BYTES_WIDTH)
                + f"{field.path} = {format_value(field.value, value_width)}"
            )
        yield line


def _location(offset: int, in_map: bool) -> str:
    if in_map:
        y, x = divmod(offset, PICTURE_WIDTH)
        return f"pixel {x},{y}"
    return f"0x{offset:04X}"


def hex(save: SaveLike, place: str | int | None = None) -> HexDump:
    """Return the labelled bytes at a path or an SVE offset, or by default the whole SVE."""
    with opened(save) as own:
        if place is None:
            return HexDump(label_all(own))
        offset = as_integer(str(place))
        if offset is None:
            return HexDump(_label_path(own, str(place)))
        return HexDump([_label_offset(own, offset)])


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


def _label_offset(save: Save, offset: int) -> Labelled:
    """Label the field that contains a byte of the SVE."""
    root = Root(save)
    # The log's entries come first, because `game.history` covers the same bytes undecoded.
    node = _node_holding(offset, [*root.history.children(), *_sve_nodes(root)])
    while node is not None:
        if isinstance(node, _SingleField):
            return _label(node)
        node = _node_holding(offset, node.children())
    raise UnknownNameError(f"offset {offset} is outside the SVE (0 to {len(save.sve) - 1})")


def _node_holding(offset: int, nodes: Iterable[Node]) -> Node | None:
    for node in nodes:
        for span in node.spans():
            if span.offset <= offset < span.offset + span.size:
                return node
    return None


def _sve_nodes(root: Root) -> Iterator[Node]:
    """Yield nodes that together cover each byte of the SVE once."""
    for node in root.children():
        if node.key not in ("tiles", "history"):
            yield node
    for tile in root.child("tiles").children():
        yield tile.child("explored")


def _label(node: Stored) -> Labelled:
    return Labelled(node.in_map, node.offset, node.raw(), node.path, node.value())


def _row_per_field(node: Node) -> Iterator[Labelled]:
    if isinstance(node, _SingleField):
        yield _label(node)
        return
    for child in node.children():
        yield from _row_per_field(child)


def _compact_rows(node: Node) -> Iterator[Labelled]:
    """Label each field, but give a free slot or a row of plain numbers a single label."""
    if isinstance(node, StructNode) and not node.in_use:
        yield Labelled(False, node.base, node.raw(), node.path, "free slot")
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
        yield Labelled(False, row[0].offset, data, row[0].path, values)
