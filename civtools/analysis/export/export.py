import json
from collections.abc import Iterator
from typing import Any

from civformats.editions import RUSSIAN
from civformats.history import readable_length
from civformats.layers import read_layer
from civformats.sve import WIDTH
from civtools.analysis.export.document import FORMAT, MAP_LAYERS, NAMED_TABLES, names_from_keys
from civtools.common.errors import CivError
from civtools.model.buffers import MapFile
from civtools.model.names import Names
from civtools.model.save import Save
from civtools.paths.nodes import Node, NumberNode, StructNode, TableNode, TextNode
from civtools.paths.tree import Root

_LINE = 110


def export_document(save: Save) -> dict[str, Any]:
    names = Names(save)
    keys = {
        axis: {slot: names[axis].label(slot) for slot in names[axis].names}
        for axis in NAMED_TABLES.values()
    }
    root = Root(save, names_from_keys(save, keys))
    parts = [node for node in root.children() if node.key not in ("tiles", "history")]
    document = {str(node.key): node.value() for node in (*parts, root.child("history"))}
    leftovers = {path: data.hex() for node in parts for path, data in _leftovers(node)}
    parsed = readable_length(save.history_bytes)
    leftovers["history"] = bytes(document["game"].pop("history"))[parsed:].rstrip(b"\0").hex()
    # A sound log's length follows from its entries, so that a hand edit need not count bytes.
    if save.game.history_length == parsed:
        del document["game"]["history_length"]
    extras = {"padding": save.padding.hex()} if save.padding else {}
    extras |= {"damaged_map": save.damaged_map.data.hex()} if save.damaged_map else {}
    return {
        "format": FORMAT,
        "version": 2 if extras or save.edition is RUSSIAN else 1,
        "edition": save.edition.name,
        **document,
        "explored": layer_rows(save.tiles.layer("explored")),
        "map": _map(save) if save.has_map else None,
        "leftovers": leftovers,
        **extras,
    }


def _leftovers(node: Node) -> Iterator[tuple[str, bytes]]:
    """The bytes that the readable values do not give back."""
    if isinstance(node, TextNode):
        data = node.raw()
        if (
            data
            != node.value()
            .encode(node.field.code_page)
            .ljust(len(data) - 1, b"\0")[: len(data) - 1]
            + b"\0"
        ):
            yield ".".join(map(str, node.address)), data
    elif isinstance(node, StructNode) and not node.in_use:
        yield ".".join(map(str, node.address)), node.raw()
    elif not isinstance(node, TableNode) or isinstance(node.child(0), TextNode | StructNode):
        for child in node.children() if not isinstance(node, NumberNode) else ():
            yield from _leftovers(child)


def layer_rows(layer: bytes) -> list[str]:
    """Write a layer as rows of text: one hex digit a tile, or two where a value needs them."""
    rows = (layer[start : start + WIDTH].hex() for start in range(0, len(layer), WIDTH))
    return [row[1::2] for row in rows] if max(layer) < 16 else list(rows)


def _map(save: Save) -> dict[str, Any]:
    layers = {
        name: layer_rows(read_layer(save.pixels, origin)) for name, origin in MAP_LAYERS.items()
    }
    data = save.map_bytes()
    assert data is not None
    try:
        is_plain = data == MapFile.encode(bytes(save.pixels)).data
    except CivError:
        is_plain = False
    return layers if is_plain else {**layers, "file": data.hex()}


def _layout(value: Any, indent: str = "") -> str:
    """Like `json.dumps(indent=2)`, but what is short or a row of numbers stays on one line."""
    compact = json.dumps(value)
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    is_row = all(isinstance(item, int) for item in items)
    if len(indent) + len(compact) <= _LINE or is_row:
        return compact
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def export_text(save: Save) -> str:
    """Write a whole pair as readable JSON."""
    return _layout(export_document(save)) + "\n"
