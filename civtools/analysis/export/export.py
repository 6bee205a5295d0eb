"""Exporting a save as readable JSON that preserves every byte."""

import json
from collections.abc import Iterator
from typing import Any

from civformats import sav
from civformats.editions import RUSSIAN
from civformats.history import readable_length
from civformats.layers import read_layer
from civformats.sve import WIDTH
from civtools.analysis.export.schema import (
    ADDED_IN_VERSION_2,
    FORMAT,
    MAP_LAYERS,
    NAMED_TABLES,
    names_from_keys,
)
from civtools.common.errors import CivError
from civtools.model.buffers import MapFile
from civtools.model.names import Names
from civtools.model.paths.nodes import Node, NumberNode, StructNode, TableNode, TextNode
from civtools.model.paths.tree import Root
from civtools.save import Save, SaveLike, opened

_LINE_WIDTH = 110


def export_json(save: SaveLike) -> str:
    """Return a whole save as readable JSON, from which `import_json` restores the same bytes."""
    with opened(save) as own:
        return _format_json(_to_json(own)) + "\n"


def _to_json(save: Save) -> dict[str, Any]:
    root = Root(save, names_from_keys(save, _record_keys(save)))
    document: dict[str, Any] = {"format": FORMAT, "version": 1, "edition": save.edition.name}
    leftovers = {}
    for part in root.children():
        if part.key in ("tiles", "history"):
            continue
        document[str(part.key)] = part.value()
        for node in _nodes_with_leftovers(part):
            leftovers[".".join(map(str, node.address))] = node.raw().hex()

    document["history"] = root.history.value()
    log = bytes(document["game"].pop("history"))
    end_of_entries = readable_length(save.history_bytes)
    leftovers["history"] = log[end_of_entries:].rstrip(b"\0").hex()
    # A valid log's length follows from its entries, so omit it: nobody should have to count bytes.
    if save.game.history_length == end_of_entries:
        del document["game"]["history_length"]

    document["explored"] = layer_rows(save.tiles.layer("explored"))
    document["map"] = _map_section(save)
    document["leftovers"] = leftovers
    if save.padding:
        document["padding"] = save.padding.hex()
    if save.damaged_map:
        document["damaged_map"] = save.damaged_map.data.hex()
    if save.edition is RUSSIAN or any(key in document for key in ADDED_IN_VERSION_2):
        document["version"] = 2
    if save.is_windows:
        document["version"] = 3
    return document


def _record_keys(save: Save) -> dict[str, dict[int, str]]:
    """Return the JSON key of each civ, city and unit type, by slot."""
    names = Names(save)
    keys = {}
    for index_type in NAMED_TABLES.values():
        vocabulary = names[index_type]
        keys[index_type] = {slot: vocabulary.label(slot) for slot in vocabulary.names}
    return keys


def _nodes_with_leftovers(node: Node) -> Iterator[Node]:
    """Yield the text fields and free slots with bytes that the readable values do not preserve."""
    if isinstance(node, TextNode):
        if node.raw() != _bytes_of_clean_text(node):
            yield node
    elif not node.in_use:
        yield node
    elif not _has_only_numbers(node):
        for child in node.children():
            yield from _nodes_with_leftovers(child)


def _bytes_of_clean_text(node: TextNode) -> bytes:
    """Return the bytes that a text field would have if it were padded with at least one zero."""
    size = node.field.size
    encoded: bytes = node.field.read(node.raw(), 0).encode(node.field.code_page, "replace")
    return encoded[: size - 1].ljust(size, b"\0")


def _has_only_numbers(node: Node) -> bool:
    if isinstance(node, TableNode):
        return not isinstance(node.child(0), TextNode | StructNode)
    return isinstance(node, NumberNode)


def layer_rows(layer: bytes) -> list[str]:
    """Return a layer as rows of text: one hex digit per tile, or two if any tile needs them."""
    rows = [layer[start : start + WIDTH] for start in range(0, len(layer), WIDTH)]
    if max(layer) > 0xF:
        return [row.hex() for row in rows]
    return ["".join(f"{value:x}" for value in row) for row in rows]


def _map_section(save: Save) -> dict[str, Any] | None:
    """Return the map's layers, plus the MAP or SAV itself if the values cannot reproduce it."""
    if not save.has_map:
        return None
    section: dict[str, Any] = {}
    for name, origin in MAP_LAYERS.items():
        section[name] = layer_rows(read_layer(save.pixels, origin))
    data = save.map_bytes() or save.sve_bytes()
    if not _follows_from_content(data, save):
        section["file"] = data.hex()
    return section


def _follows_from_content(data: bytes, save: Save) -> bool:
    if save.is_windows:
        return data == sav.encode(sav.Image(bytes(save.sve), bytes(save.pixels), save.padding))
    try:
        return data == MapFile.encode(bytes(save.pixels)).data
    except CivError:
        return False


def _format_json(value: Any, indent: str = "") -> str:
    """Return indented JSON that keeps short values and rows of numbers on one line."""
    one_line = json.dumps(value)
    if len(indent) + len(one_line) <= _LINE_WIDTH or _is_never_split(value):
        return one_line
    inner = indent + "  "
    if isinstance(value, list):
        lines = [inner + _format_json(item, inner) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = [
        f"{inner}{json.dumps(key)}: {_format_json(item, inner)}" for key, item in value.items()
    ]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _is_never_split(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(item, int) for item in value.values())
    if isinstance(value, list):
        return all(isinstance(item, int) for item in value)
    return True
