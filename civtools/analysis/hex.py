"""Bytes with the fields that they belong to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from civformats.layers import PICTURE_WIDTH
from civtools.common.changes import brief
from civtools.common.errors import UnknownNameError, concerning
from civtools.common.naming import as_integer
from civtools.common.path_syntax import split_path
from civtools.common.results import as_text, fields_of
from civtools.model.save import Save
from civtools.paths.nodes import Node, NumberNode, Stored, StructNode, TableNode
from civtools.paths.tree import Root

_BYTES_PER_ROW = 8


class Labelled(NamedTuple):
    """Some bytes and their field. In the MAP, the offset is a pixel's in the decoded picture."""

    in_map: bool
    offset: int
    data: bytes
    path: str
    value: Any

    def to_json(self) -> dict[str, Any]:
        place = {"file": "MAP" if self.in_map else "SVE", "offset": self.offset}
        content = {"size": len(self.data), "bytes": self.data.hex(), "value": self.value}
        return {**place, "path": self.path, **content}

    def __str__(self) -> str:
        lines = []
        label = f"{self.path} = {brief(self.value, max(42 - len(self.path), 16))}"
        for start in range(0, len(self.data), _BYTES_PER_ROW):
            y, x = divmod(self.offset + start, PICTURE_WIDTH)
            where = f"pixel {x},{y}" if self.in_map else f"0x{self.offset + start:04X}"
            data = self.data[start : start + _BYTES_PER_ROW].hex(" ")
            lines.append(f"{f'{where}  {data}':<33}{'' if start else label}".rstrip())
        return as_text(*lines)


class HexDump(NamedTuple):
    fields: list[Labelled]

    def to_json(self) -> dict[str, Any]:
        return fields_of(self)

    def __str__(self) -> str:
        return "\n".join(map(str, self.fields))


def label_bytes(save: Save, place: str | int | None = None) -> HexDump:
    """Label the bytes at a path or an offset, or all of the SVE."""
    if place is None:
        return HexDump(label_all(save))
    if (offset := as_integer(str(place))) is not None:
        return HexDump([label_offset(save, offset)])
    return HexDump(label_path(save, str(place)))


def _label(node: Stored) -> Labelled:
    return Labelled(node.in_map, node.offset, node.raw(), node.path, node.value())


def _rows(node: Node, compact: bool) -> Iterator[Labelled]:
    if compact and isinstance(node, StructNode) and not node.in_use:
        yield Labelled(False, node.base, node.raw(), node.path, "free slot")
    elif compact and isinstance(node, TableNode) and _is_plain(node):
        items = [item for item in node.children() if isinstance(item, NumberNode)]
        per_row = _BYTES_PER_ROW // node.field.item.size
        for start in range(0, len(items), per_row):
            row = items[start : start + per_row]
            data, values = b"".join(item.raw() for item in row), [item.value() for item in row]
            yield Labelled(False, row[0].offset, data, row[0].path, values)
    elif isinstance(node, Stored) and not isinstance(node, TableNode):
        yield _label(node)
    else:
        for child in node.children():
            yield from _rows(child, compact)


def _is_plain(table: TableNode) -> bool:
    return not table.axis and type(table.child(0)) is NumberNode


def _sve_nodes(root: Root) -> Iterator[Node]:
    yield from (node for node in root.children() if node.key not in ("tiles", "history"))
    yield from (tile.child("explored") for tile in root.child("tiles").children())


def label_all(save: Save) -> list[Labelled]:
    """Label the whole SVE, each byte once."""
    return sorted(row for node in _sve_nodes(Root(save)) for row in _rows(node, compact=True))


def label_path(save: Save, path: str) -> list[Labelled]:
    """Label each field under a path."""
    with concerning(path=path):
        nodes = Root(save).select(split_path(path))
        rows = [row for node in nodes for row in _rows(node, compact=False)]
        if not rows:
            raise UnknownNameError("no bytes stand for it")
    return rows


def label_offset(save: Save, offset: int) -> Labelled:
    """Find the field that a byte of the SVE belongs to."""

    def holds(node: Node) -> bool:
        return any(span.offset <= offset < span.offset + span.size for span in node.spans())

    root = Root(save)
    nodes = filter(holds, (*root.child("history").children(), *_sve_nodes(root)))
    node = next(nodes, None)
    if node is None:
        raise UnknownNameError(f"there is no offset {offset}: the SVE runs 0..{len(save.sve) - 1}")
    while isinstance(node, TableNode) or not isinstance(node, Stored):
        node = next(filter(holds, node.children()))
    return _label(node)
