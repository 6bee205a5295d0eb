"""The JSON Schema of an export."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from civformats.declare import Member, Part, Record, SkippedText, Table, Text
from civformats.editions import EDITIONS, Edition
from civformats.history import ENTRIES
from civformats.sve import CIV_SLOTS, HEIGHT, WIDTH
from civtools.analysis.export.schema import ADDED_IN_VERSION_2, FORMAT, MAP_LAYERS, VERSIONS
from civtools.model.members import TOP_LEVEL_TABLES, civ_members, game_members
from civtools.model.paths.nodes import FREE_MARKERS
from civtools.model.vocabulary import FIXED_VOCABULARIES

_Schema = dict[str, Any]

_HEX: _Schema = {"type": "string", "pattern": "^([0-9a-f]{2})*$"}
_LAYER: _Schema = {
    "description": "rows of tiles, with one or two hex digits per tile",
    "type": "array",
    "items": {"type": "string", "pattern": f"^([0-9a-f]{{{WIDTH}}}){{1,2}}$"},
    "minItems": HEIGHT,
    "maxItems": HEIGHT,
}


def json_schema(edition: Edition | None) -> str:
    """Return the schema of the exports of one edition, or of all editions."""
    editions = [edition] if edition else list(EDITIONS.values())
    # The layouts differ only in the width of some texts, and in the Windows game's version.
    widest = max(editions, key=lambda each: each.layout.size)
    members = widest.layout.members
    game = {name: member for name, member in game_members(widest).items() if name != "history"}
    layer = {"$ref": "#/$defs/layer"}
    properties: dict[str, _Schema] = {
        "format": {"const": FORMAT},
        "version": {"enum": list(VERSIONS)},
        "edition": {"enum": [each.name for each in editions]},
        "game": _object(_members(game), optional=["history_length", "version"]),
        "civs": _keyed(_slot_record(civ_members(widest, 0), CIV_SLOTS), CIV_SLOTS),
        **_members({name: members[name] for name in TOP_LEVEL_TABLES}),
        "history": {"type": "array", "items": {"oneOf": _history_entries()}},
        "explored": layer,
        "map": _object(dict.fromkeys(MAP_LAYERS, layer) | {"file": _HEX}, optional=["file"])
        | {"type": ["object", "null"]},
        "leftovers": {"type": "object", "additionalProperties": _HEX},
        **dict.fromkeys(ADDED_IN_VERSION_2, _HEX),
    }
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A saved game of Sid Meier's Civilization (1991), as civtools exports it",
        **_object(properties, optional=ADDED_IN_VERSION_2),
        "$defs": {"layer": _LAYER},
    }
    return json.dumps(schema, indent=2) + "\n"


def _object(properties: Mapping[str, _Schema], optional: Collection[str] = ()) -> _Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


def _keyed(item: _Schema, count: int, has_free_slots: bool = False) -> _Schema:
    """Return an object whose keys are names or slot numbers."""
    fewest = 0 if has_free_slots else count
    limits = {"minProperties": fewest, "maxProperties": count}
    return {"type": "object", "additionalProperties": item, **limits}


def _members(members: Mapping[str, Member]) -> dict[str, _Schema]:
    return {
        name: ({"description": doc} if doc else {}) | _field(field)
        for name, (_, field, doc) in members.items()
    }


def _slot_record(members: Mapping[str, Member], count: int) -> _Schema:
    return _object({"slot": _integer(0, count - 1), **_members(members)})


def _field(field: Any) -> _Schema:
    if isinstance(field, SkippedText):
        return {"type": "string"}
    if isinstance(field, Text):
        return {"type": "string", "maxLength": field.size}
    if isinstance(field, Table):
        return _table(field)
    if not field.parts:
        return _number(field.value_type, field.lowest, field.highest)
    if field.all_flags:
        flag = {"type": "string"} if field.index_type else {"enum": list(field.parts)}
        return {"type": "array", "items": flag, "uniqueItems": True}
    parts = {str(key): _part(part) for key, part in field.parts.items()}
    return _object(parts, optional=field.unknown_bits)


def _table(table: Table) -> _Schema:
    if isinstance(table.item, Record):
        record = _slot_record(table.item.members, table.count)
        return _keyed(record, table.count, has_free_slots=table.index_type in FREE_MARKERS)
    item = _field(table.item)
    if table.index_type:
        return _keyed(item, table.count)
    return {"type": "array", "items": item, "minItems": table.count, "maxItems": table.count}


def _part(part: Part) -> _Schema:
    if not part.value_type:
        return {"type": "boolean"}
    return _number(part.value_type, 0, part.take(part.mask))


def _integer(lowest: int, highest: int) -> _Schema:
    return {"type": "integer", "minimum": lowest, "maximum": highest}


def _number(value_type: str, lowest: int, highest: int) -> _Schema:
    """Return a name, or any number that fits: a damaged save can be exported too."""
    integer = _integer(lowest, highest)
    if value_type not in FIXED_VOCABULARIES:
        return integer | {"type": ["integer", "string"]}
    names = list(FIXED_VOCABULARIES[value_type].names.values())
    return {"anyOf": [{"enum": names}, integer]} if names else integer


def _history_entries() -> list[_Schema]:
    entries = []
    for kind, record in ENTRIES.items():
        members = _members(record.members)
        members["head"]["properties"]["kind"] = {"const": kind.name.lower()}
        entries.append(_object(members))
    return entries
