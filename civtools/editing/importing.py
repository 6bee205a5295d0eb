"""JSON back to a save. Any value that fits its field is taken, as in `patch --raw`."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from civformats.editions import EDITIONS
from civformats.history import ENTRIES, Kind
from civformats.layers import PICTURE_SIZE, write_layer
from civformats.sve import HEIGHT, HISTORY_SIZE, WIDTH
from civtools.analysis.export.document import (
    ADDED_IN_VERSION_2,
    FORMAT,
    MAP_LAYERS,
    NAMED_TABLES,
    VERSIONS,
    names_from_keys,
)
from civtools.common.errors import CivError, concerning
from civtools.common.jsondata import parse_json
from civtools.common.naming import unknown_name
from civtools.common.wording import listed
from civtools.model.buffers import DamagedMap, MapFile, read_map
from civtools.model.save import Save
from civtools.paths.nodes import (
    Node,
    NumberNode,
    PackedNode,
    PartNode,
    StructNode,
    TableNode,
    TextNode,
)
from civtools.paths.tree import Root

T = TypeVar("T")

_TREE = ("game", "civs", "cities", "unit_types", "wonders", "city_names")
_KEYS = ("format", "version", "edition", *_TREE, "history", "explored", "map", "leftovers")
_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a text",
    int: "a whole number",
    bool: "true or false",
}


def import_export(data: bytes) -> Save:
    """Make a save from the bytes of an export."""
    document = parse_json(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise CivError("this is not a save that civtools has exported", "bad-format")
    if type(document.get("version")) is not int or document["version"] not in VERSIONS:
        version = repr(document.get("version"))[:40]
        raise CivError(
            f"this civtools reads versions {listed(VERSIONS)}, not {version}",
            "bad-format",
            path="version",
        )
    _require_keys(document, _KEYS, "the export", optional=ADDED_IN_VERSION_2)
    if document["edition"] not in list(EDITIONS):
        raise CivError(f"it must be {listed(EDITIONS, 'or')}", "bad-format", path="edition")
    edition, padding = EDITIONS[document["edition"]], _hex(document.get("padding", ""), "padding")
    save = Save(bytes(edition.layout.size) + padding, _map_file(document), edition)
    if document["map"] is not None:
        for name, origin in MAP_LAYERS.items():
            write_layer(save.pixels, origin, _layer(document["map"][name], f"map.{name}"))
    explored = _layer(document["explored"], "explored")
    start = save.edition.layout.members["explored"].offset
    save.sve[start : start + len(explored)] = b"".join(explored[x::WIDTH] for x in range(WIDTH))

    keys = {axis: _keys_by_slot(document[table], table) for table, axis in NAMED_TABLES.items()}
    root = Root(save, names_from_keys(save, keys))
    leftovers = dict(_typed(document["leftovers"], dict, "leftovers"))
    tail = _hex(leftovers.pop("history", ""), "leftovers.history")
    for address, text in leftovers.items():
        _write_leftover(root, address, _hex(text, f"leftovers.{address}"))
    log = _history(root, document["history"])
    game = {"history_length": len(log), **_typed(document["game"], dict, "game")}
    game["history"] = list((log + tail).ljust(HISTORY_SIZE, b"\0")[:HISTORY_SIZE])
    for key in _TREE:
        _fill(root.child(key), game if key == "game" else document[key], key)
    # As a file of these bytes would open: version 1 called a Russian save English.
    return Save.from_bytes(save.sve_bytes(), save.map_bytes())


def _typed(value: Any, kind: type[T], path: str) -> T:
    if type(value) is not kind:
        raise CivError(
            f"it must be {_KINDS[kind]}, not {repr(value)[:40]}", "bad-format", path=path
        )
    return value


def _require_keys(
    record: dict[str, Any], keys: Collection[str], path: str, optional: Collection[str] = ()
) -> None:
    with concerning(path=path):
        for key in record.keys() - {*keys, *optional}:
            raise unknown_name("key", key, keys)
        for key in keys:
            if key not in record:
                raise CivError(f"{key!r} is missing", "bad-format")


def _hex(text: Any, path: str) -> bytes:
    try:
        return bytes.fromhex(_typed(text, str, path))
    except ValueError:
        raise CivError("it must be pairs of hex digits", "bad-format", path=path) from None


def _layer(rows: Any, path: str) -> bytes:
    if len(_typed(rows, list, path)) != HEIGHT:
        raise CivError(f"it must have {HEIGHT} rows, not {len(rows)}", "bad-format", path=path)
    layer = b""
    for y, row in enumerate(rows):
        short = len(_typed(row, str, f"{path}.{y}")) == WIDTH
        layer += _hex("".join(f"0{digit}" for digit in row) if short else row, f"{path}.{y}")
        if len(layer) != (y + 1) * WIDTH:
            raise CivError(
                f"a row must have {WIDTH} tiles, of one or two hex digits",
                "bad-format",
                path=f"{path}.{y}",
            )
    return layer


def _map_file(document: dict[str, Any]) -> MapFile | DamagedMap | None:
    section = document["map"]
    if "damaged_map" in document:
        if section is not None:
            raise CivError("a save has one MAP, sound or damaged", "bad-format", path="damaged_map")
        return read_map(_hex(document["damaged_map"], "damaged_map"))
    if section is None:
        return None
    _require_keys(_typed(section, dict, "map"), MAP_LAYERS, "map", optional=["file"])
    if "file" not in section:
        return MapFile.encode(bytes(PICTURE_SIZE))
    with concerning(path="map.file"):
        return MapFile.decode(_hex(section["file"], "map.file"))


def _keys_by_slot(records: Any, table: str) -> dict[int, str]:
    return {
        _typed(_typed(record, dict, f"{table}.{key}").get("slot"), int, f"{table}.{key}.slot"): key
        for key, record in _typed(records, dict, table).items()
    }


def _write_leftover(root: Root, address: str, data: bytes) -> None:
    with concerning(path=f"leftovers.{address}"):
        steps = address.split(".")
        (node,) = root.select(steps) if "*" not in steps else [root]
        if not isinstance(node, TextNode | StructNode) or len(data) != len(node.raw()):
            raise CivError(
                "it must be a text, city or unit, with as many bytes as that has", "bad-format"
            )
        (span,) = node.spans()
        root.save.sve[span.offset : span.offset + span.size] = data


def _history(root: Root, entries: Any) -> bytes:
    """Entries are built at the start of the log, which is written for good afterwards."""
    log, start = b"", root.save.edition.layout.members["history"].offset
    for index, entry in enumerate(_typed(entries, list, "history")):
        path = f"history.{index}"
        head = _typed(_typed(entry, dict, path).get("head"), dict, f"{path}.head")
        kind = _number(root.names["event"].find, head.get("kind"), f"{path}.head.kind")
        if kind not in ENTRIES:
            raise CivError(f"there is no kind {kind}", "bad-format", path=f"{path}.head.kind")
        node = StructNode(root.child("history"), index, ENTRIES[Kind(kind)], start)
        _fill(node, entry, path)
        log += node.raw()
        if len(log) > HISTORY_SIZE:
            raise CivError(
                f"the history holds {HISTORY_SIZE} bytes at most", "bad-format", path=path
            )
    return log


def _number(parse: Callable[[str], int], value: Any, path: str) -> int:
    if not isinstance(value, str):
        return _typed(value, int, path)
    with concerning(path=path):
        return parse(value)


def _fill(node: Node, value: Any, path: str) -> None:
    if isinstance(node, TextNode):
        with concerning(path=path):
            node.write(_typed(value, str, path))
    elif isinstance(node, NumberNode):
        number = _scalar(node, value, path)
        with concerning(path=path):
            node.write(number)
    elif isinstance(node, TableNode) and not node.axis:
        if len(_typed(value, list, path)) != node.field.count:
            raise CivError(
                f"it must have {node.field.count} items, not {len(value)}", "bad-format", path=path
            )
        for child, item in zip(node.children(), value, strict=True):
            _fill(child, item, f"{path}.{child.key}")
    else:
        _fill_record(node, _typed(value, dict, path), path)


def _scalar(node: NumberNode, value: Any, path: str) -> int:
    if isinstance(node, PartNode) and node.is_flag:
        return _typed(value, bool, path)
    if isinstance(node, PackedNode) and isinstance(value, list):
        with concerning(path=path):
            return node.parse(map(str, value))
    if isinstance(node, PackedNode) and isinstance(value, dict):
        node.write(0)
        for key, item in value.items():
            with concerning(path=path):
                part = node.find(key)
            _fill(part, item, f"{path}.{key}")
        return node.number
    return _number(node.parse, value, path)


def _fill_record(node: Node, record: dict[str, Any], path: str) -> None:
    keys, filled = node.keys(), set()
    for key, value in record.items():
        if key == "slot" and node.parent.axis:
            if value != node.key:
                raise CivError(
                    f"it must be {node.key}, as the key says", "bad-format", path=f"{path}.slot"
                )
            continue
        with concerning(path=f"{path}.{key}"):
            child = node.child(key) if key in keys else node.find(key)
            if child.parent is not node or child.key not in keys or child.key in filled:
                raise CivError("it stands twice, or is no stored field", "bad-format")
        filled.add(child.key)
        _fill(child, value, f"{path}.{key}")
    for child in (node.child(key) for key in keys if key not in filled):
        if not isinstance(child, StructNode) or child.free_marker is None:
            raise CivError("it is missing", "bad-format", path=f"{path}.{child.label}")
        node.save.sve[child.free_marker] = 0xFF
