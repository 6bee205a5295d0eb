"""The SVE's layout as a C header."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from civformats.declare import Record, Text
from civformats.editions import WINDOWS, Edition
from civtools.analysis.reference.descriptions import (
    CREDITS,
    DECODE_FIRST,
    RECORD_NAMES,
    as_words,
    describe,
    named_masks,
    named_values,
    split_tables,
)
from civtools.model.ids import UnitId

_ENUMS = ("difficulty", "government", "advance", "building", "wonder", "tribe", "domain", "role")
_LINE_WIDTH = 92


def c_header(edition: Edition) -> str:
    """Return a header for C99 and C++. It fails to compile if a struct has the wrong size."""
    layout = edition.layout
    records = {
        kind: split_tables(layout.members[name].field)[1] for name, kind in RECORD_NAMES.items()
    }
    records["save"] = layout
    title = (
        f"The {edition.suffix[1:]} file of Sid Meier's Civilization (1991), "
        f"{edition.name.title()} edition. Numbers are little-endian. "
        f"Text is in code page {edition.code_page.removeprefix('cp')}, "
        f"and ends at the first NUL or at the end of its field. {CREDITS}"
    )
    if edition is WINDOWS:
        title += f" {DECODE_FIRST}"
    lines = [*_comment(title), "#ifndef CIV1_SAVE_H", "#define CIV1_SAVE_H", ""]
    lines += ["#include <stdint.h>", "", f"#define CIV1_SAVE_SIZE {layout.size}", ""]
    for value_type in _ENUMS:
        lines += _enum(value_type, named_values(value_type))
    lines += _enum("unit_id", UnitId.titles())
    lines += ["#pragma pack(push, 1)", ""]
    for kind, record in records.items():
        lines += _struct(kind, record)
    return "\n".join([*lines, "#pragma pack(pop)", "", "#endif", ""])


def _comment(text: str, indent: str = "") -> list[str]:
    first, others = f"{indent}/* ", f"{indent}   "
    *lines, last = textwrap.wrap(text, _LINE_WIDTH, initial_indent=first, subsequent_indent=others)
    return [*lines, f"{last} */"]


def _constant(*words: str) -> str:
    return "_".join(re.findall(r"[A-Z0-9]+", " ".join(["civ1", *words]).replace("'", "").upper()))


def _enum(kind: str, names: Mapping[int, str]) -> Iterator[str]:
    yield f"enum civ1_{kind} {{"
    yield from (f"    {_constant(kind, name)} = {number:d}," for number, name in names.items())
    yield from ("};", "")


def _struct(kind: str, record: Record) -> Iterator[str]:
    yield f"struct civ1_{kind} {{"
    for name, (offset, field, doc) in record.members.items():
        yield from _comment(f"0x{offset:04X}: {describe(field, doc)}", indent="    ")
        yield f"    {_declaration(name, field)};"
    yield "};"
    has_its_size = f"sizeof(struct civ1_{kind}) == {record.size}"
    yield f"typedef char civ1_{kind}_size_check[{has_its_size} ? 1 : -1];"
    for name, (_, field, _) in record.members.items():
        for key, mask in named_masks(split_tables(field)[1]).items():
            yield f"#define {_constant(kind, name, key)} {mask:#x}u"
    yield ""


def _declaration(name: str, field: Any) -> str:
    nested, item = split_tables(field)
    words, item = split_tables(as_words(item))
    counts = [table.count for table in (*nested, *words)]
    if isinstance(item, Text):
        kind, counts = "char", [*counts, item.size]
    elif isinstance(item, Record):
        kind = f"struct civ1_{RECORD_NAMES[name]}"
    else:
        kind = f"{'' if item.signed else 'u'}int{8 * item.size}_t"
    return f"{kind} {name}" + "".join(f"[{count}]" for count in counts)
