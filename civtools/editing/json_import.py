"""Importing exported JSON as a save. Any value that fits its field is accepted unchecked."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

from civformats.editions import EDITIONS, WINDOWS
from civformats.history import ENTRIES, Kind
from civformats.layers import PICTURE_SIZE, write_layer
from civformats.picture import Picture
from civformats.sve import HEIGHT, HISTORY_SIZE, WIDTH
from civtools.analysis.export.schema import (
    ADDED_IN_VERSION_2,
    FORMAT,
    MAP_LAYERS,
    NAMED_TABLES,
    VERSIONS,
    names_from_keys,
)
from civtools.common import limits
from civtools.common.errors import CivError, FileName, error_context
from civtools.common.files import read_file
from civtools.common.jsondata import parse_json
from civtools.common.name_match import unknown_name
from civtools.common.wording import join_and
from civtools.model.buffers import DamagedMap, MapFile, read_map
from civtools.model.paths.groups import is_plural
from civtools.model.paths.nodes import (
    Node,
    NumberNode,
    PackedNode,
    PartNode,
    StructNode,
    TableNode,
    TextNode,
)
from civtools.model.paths.tree import Root
from civtools.save import Save

T = TypeVar("T")

_FREE_SLOT = 0xFF
# The parts of an export that are also top-level paths.
_TREE = ("game", "civs", "cities", "unit_types", "wonders", "city_names")
_KEYS = ("format", "version", "edition", *_TREE, "history", "explored", "map", "leftovers")
_TYPE_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}


def import_json(export: bytes | FileName) -> Save:
    """Return the save in an export, given either its text or the name of its file."""
    if isinstance(export, bytes):
        return _build_save(export)
    if isinstance(export, str) and not export.lower().endswith(".json"):
        return _build_save(export.encode())
    with error_context(export):
        return _build_save(read_file(Path(export), limits.EXPORT_BYTES))


def _build_save(data: bytes) -> Save:
    document = _read_document(data)
    save = _blank_save(document)
    _write_layers(save, document)
    keys = {
        index_type: _keys_by_slot(document[table], table)
        for table, index_type in NAMED_TABLES.items()
    }
    root = Root(save, names_from_keys(save, keys))

    # Write the unused bytes first, so that the readable values overwrite them.
    leftovers = dict(_typed(document["leftovers"], dict, "leftovers"))
    after_log = _hex(leftovers.pop("history", ""), "leftovers.history")
    for address, text in leftovers.items():
        _write_leftover(root, address, _hex(text, f"leftovers.{address}"))

    log = _build_log(root, document["history"])
    game = _typed(document["game"], dict, "game")
    document["game"] = {"history_length": len(log), **game}
    document["game"]["history"] = list((log + after_log).ljust(HISTORY_SIZE, b"\0")[:HISTORY_SIZE])
    for key in _TREE:
        _fill(root.child(key), document[key], key)
    # Detect the edition again, because version 1 exports label a Russian save as English.
    return Save.from_bytes(save.sve_bytes(), save.map_bytes())


def _bad_format(cause: str, path: str | None = None) -> CivError:
    return CivError(cause, "bad-format", path=path)


def _read_document(data: bytes) -> dict[str, Any]:
    """Parse an export, and check its format, its version and its top-level keys."""
    document = parse_json(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _bad_format("this JSON is not a save exported by civtools")
    version = document.get("version")
    if type(version) is not int or version not in VERSIONS:
        cause = f"unsupported version {repr(version)[:40]}: only {join_and(VERSIONS)} are supported"
        raise _bad_format(cause, "version")
    _require_keys(document, _KEYS, "the export", optional=ADDED_IN_VERSION_2)
    return document


def _blank_save(document: dict[str, Any]) -> Save:
    """Return a zero-filled save with an export's edition, padding and kind of MAP."""
    # Search a list, because the value may be unhashable.
    if document["edition"] not in list(EDITIONS):
        raise _bad_format(f"expected {join_and(EDITIONS, 'or')}", "edition")
    edition = EDITIONS[document["edition"]]
    padding = _hex(document.get("padding", ""), "padding")
    if edition is WINDOWS:
        _typed(document["map"], dict, "map")
    return Save(bytes(edition.layout.size) + padding, _map_file(document), edition)


def _write_layers(save: Save, document: dict[str, Any]) -> None:
    if document["map"] is not None:
        for name, origin in MAP_LAYERS.items():
            write_layer(save.pixels, origin, _layer(document["map"][name], f"map.{name}"))
    explored = _layer(document["explored"], "explored")
    # The SVE stores this layer column by column.
    columns = b"".join(explored[x::WIDTH] for x in range(WIDTH))
    start = save.edition.layout.members["explored"].offset
    save.sve[start : start + len(columns)] = columns


def _typed(value: Any, kind: type[T], path: str) -> T:
    """Return a value after checking that it has exactly the given JSON type."""
    if type(value) is not kind:
        raise _bad_format(f"expected {_TYPE_NAMES[kind]}, found {repr(value)[:40]}", path)
    return value


def _require_keys(
    record: dict[str, Any], keys: Collection[str], path: str, optional: Collection[str] = ()
) -> None:
    with error_context(path=path):
        for key in record:
            if key not in keys and key not in optional:
                raise unknown_name("key", key, keys)
        for key in keys:
            if key not in record:
                raise _bad_format(f"the key {key!r} is missing")


def _hex(text: Any, path: str) -> bytes:
    try:
        return bytes.fromhex(_typed(text, str, path))
    except ValueError:
        raise _bad_format("expected pairs of hex digits", path) from None


def _layer(rows: Any, path: str) -> bytes:
    _typed(rows, list, path)
    if len(rows) != HEIGHT:
        raise _bad_format(f"expected {HEIGHT} rows, found {len(rows)}", path)
    return b"".join(_layer_row(row, f"{path}.{y}") for y, row in enumerate(rows))


def _layer_row(row: Any, path: str) -> bytes:
    digits = _typed(row, str, path)
    has_one_digit_per_tile = len(digits) == WIDTH
    if has_one_digit_per_tile:
        digits = "".join(f"0{digit}" for digit in digits)
    tiles = _hex(digits, path)
    if len(tiles) != WIDTH:
        raise _bad_format(f"expected {WIDTH} tiles of one or two hex digits each", path)
    return tiles


def _map_file(document: dict[str, Any]) -> MapFile | DamagedMap | None:
    section = document["map"]
    if "damaged_map" in document:
        if section is not None:
            raise _bad_format("an export cannot have both map and damaged_map", "damaged_map")
        return read_map(_hex(document["damaged_map"], "damaged_map"))
    if section is None:
        return None
    _require_keys(_typed(section, dict, "map"), MAP_LAYERS, "map", optional=["file"])
    if "file" not in section:
        return MapFile.encode(bytes(PICTURE_SIZE))
    with error_context(path="map.file"):
        data = _hex(section["file"], "map.file")
        is_windows = document["edition"] == WINDOWS.name
        return MapFile(data, Picture(bytes(PICTURE_SIZE))) if is_windows else MapFile.decode(data)


def _keys_by_slot(records: Any, table: str) -> dict[int, str]:
    """Return the JSON key of each of a table's records, by slot."""
    keys = {}
    for key, record in _typed(records, dict, table).items():
        fields = _typed(record, dict, f"{table}.{key}")
        slot = _typed(fields.get("slot"), int, f"{table}.{key}.slot")
        keys[slot] = key
    return keys


def _write_leftover(root: Root, address: str, data: bytes) -> None:
    with error_context(path=f"leftovers.{address}"):
        node = _find_one(root, address)
        if not isinstance(node, TextNode | StructNode) or len(data) != len(node.raw()):
            raise _bad_format(
                "expected a text field, city or unit, with exactly its number of bytes"
            )
        (span,) = node.spans()
        root.save.sve[span.offset : span.offset + span.size] = data


def _find_one(root: Root, address: str) -> Node | None:
    """Return the node at an address, or None if the address can match several."""
    steps = address.split(".")
    if is_plural(steps):
        return None
    (node,) = root.select(steps)
    return node


def _build_log(root: Root, entries: Any) -> bytes:
    log = b""
    for index, entry in enumerate(_typed(entries, list, "history")):
        log += _build_entry(root, index, entry)
        if len(log) > HISTORY_SIZE:
            raise _bad_format(
                f"the history exceeds its limit of {HISTORY_SIZE} bytes", f"history.{index}"
            )
    return log


def _build_entry(root: Root, index: int, entry: Any) -> bytes:
    """Return an entry's bytes, using the start of the log as scratch space."""
    path = f"history.{index}"
    fields = _typed(entry, dict, path)
    head = _typed(fields.get("head"), dict, f"{path}.head")
    kind = _number(root.names["event"].find, head.get("kind"), f"{path}.head.kind")
    if kind not in ENTRIES:
        raise _bad_format(f"unknown event kind {kind}", f"{path}.head.kind")
    start = root.save.edition.layout.members["history"].offset
    node = StructNode(root.history, index, ENTRIES[Kind(kind)], start)
    _fill(node, entry, path)
    return node.raw()


def _number(parse: Callable[[str], int], value: Any, path: str) -> int:
    """Return a value that is given as a number or as its name."""
    if not isinstance(value, str):
        return _typed(value, int, path)
    with error_context(path=path):
        return parse(value)


def _fill(node: Node, value: Any, path: str) -> None:
    """Write a value of the export into its node, recursively."""
    if isinstance(node, TextNode):
        with error_context(path=path):
            node.write(_typed(value, str, path))
    elif isinstance(node, NumberNode):
        number = _number_for(node, value, path)
        with error_context(path=path):
            node.write(number)
    elif isinstance(node, TableNode) and not node.index_type:
        _fill_list(node, _typed(value, list, path), path)
    else:
        _fill_record(node, _typed(value, dict, path), path)


def _number_for(node: NumberNode, value: Any, path: str) -> int:
    if isinstance(node, PartNode) and node.is_flag:
        return _typed(value, bool, path)
    if isinstance(node, PackedNode) and isinstance(value, list):
        with error_context(path=path):
            return node.parse(map(str, value))
    if isinstance(node, PackedNode) and isinstance(value, dict):
        _fill_parts(node, value, path)
        return node.number
    return _number(node.parse, value, path)


def _fill_parts(node: PackedNode, parts: dict[str, Any], path: str) -> None:
    node.write(0)
    for key, value in parts.items():
        with error_context(path=path):
            part = node.find(key)
        _fill(part, value, f"{path}.{key}")


def _fill_list(node: TableNode, items: list[Any], path: str) -> None:
    if len(items) != node.field.count:
        raise _bad_format(f"expected {node.field.count} items, found {len(items)}", path)
    for child, item in zip(node.children(), items, strict=True):
        _fill(child, item, f"{path}.{child.key}")


def _fill_record(node: Node, record: dict[str, Any], path: str) -> None:
    unfilled = list(node.keys())
    for key, value in record.items():
        if key == "slot" and node.parent.index_type:
            if value != node.key:
                raise _bad_format(f"expected {node.key}, to match the record's key", f"{path}.slot")
            continue
        with error_context(path=f"{path}.{key}"):
            child = node.child(key) if key in unfilled else node.find(key)
            if child.parent is not node or child.key not in unfilled:
                raise _bad_format("this key is a duplicate, or is not a stored field")
        unfilled.remove(child.key)
        _fill(child, value, f"{path}.{key}")
    for missing in unfilled:
        _mark_free(node.child(missing), path)


def _mark_free(node: Node, parent_path: str) -> None:
    """Free the slot of a city or a unit that the export omits. Nothing else may be missing."""
    if not isinstance(node, StructNode) or node.free_marker is None:
        raise _bad_format("this key is missing", f"{parent_path}.{node.label}")
    node.save.sve[node.free_marker] = _FREE_SLOT
