"""The SVE's layout as a Kaitai Struct file."""

from typing import Any

import yaml

from civformats.declare import Record, Table, Text
from civformats.editions import WINDOWS, Edition
from civtools.analysis.reference.descriptions import (
    CREDITS,
    DECODE_FIRST,
    RECORD_NAMES,
    as_words,
    describe,
    named_masks,
)

_Spec = dict[str, Any]


def kaitai_struct(edition: Edition) -> str:
    """Return a .ksy file. A table within a table becomes a type with the list `items`."""
    types: dict[str, _Spec] = {}
    is_windows = edition is WINDOWS
    document = {
        "meta": {
            "id": "civ1_save",
            "title": f"Sid Meier's Civilization (1991) saved game, {edition.name.title()} edition",
            "file-extension": "bin" if is_windows else "sve",
            "license": "MIT",
            "endian": "le",
            "encoding": edition.code_page.replace("cp", "windows-" if is_windows else "IBM"),
        },
        "doc": f"{DECODE_FIRST} {CREDITS}" if is_windows else CREDITS,
        **_record(edition.layout, types),
        "types": types,
    }
    return yaml.safe_dump(document, sort_keys=False, width=100)


def _record(record: Record, types: dict[str, _Spec]) -> _Spec:
    """Return a record's fields, with an instance for each named part of a number."""
    seq, instances = [], {}
    for name, (_, field, doc) in record.members.items():
        seq.append({"id": name, **_attribute(name, field, types), "doc": describe(field, doc)})
        for key in named_masks(field):
            part = field.parts[key]
            bits = f"({name} & {part.mask:#x})"
            value = f"{bits} >> {part.shift}" if part.value_type else f"{bits} != 0"
            instances[f"{name}_{key}"] = {"value": value}
    return {"seq": seq} | ({"instances": instances} if instances else {})


def _attribute(name: str, field: Any, types: dict[str, _Spec]) -> _Spec:
    """Return the keys that read a field, and add the types that they need."""
    field = as_words(field)
    if isinstance(field, Text):
        return {"type": "strz", "size": field.size}
    if isinstance(field, Record):
        types[RECORD_NAMES[name]] = _record(field, types)
        return {"type": RECORD_NAMES[name]}
    if isinstance(field, Table):
        item = _attribute(name, field.item, types)
        if "repeat" in item:
            kind = f"{name}_grid" if f"{name}_row" in types else f"{name}_row"
            types[kind] = {"seq": [{"id": "items", **item}]}
            item = {"type": kind}
        return item | {"repeat": "expr", "repeat-expr": field.count}
    return {"type": f"{'s' if field.signed else 'u'}{field.size}"}
