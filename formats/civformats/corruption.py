"""Damage that affects a file as a whole: a text-mode transfer, or inserted or missing bytes."""

import re

from civformats.declare import Record
from civformats.history import readable_length
from civformats.sve import CIV_SLOTS, UNIT_TYPES

_CTRL_Z = b"\x1a"
_MIN_LINE_BREAKS = 3
_LARGEST_SHIFT = 512
# `rule_flags` is 15 in every save of the game, and eight science rates follow it.
_RULE_FLAGS = re.compile(rb"\x0f\0(?:[\0-\x0a]\0){8}")
_CITY_NAMES = re.compile(rb"(?:[^\0].{11}\0){256}", re.S)
_LANDMARKS = ("tribe", "unit_types", "city_names", "history_length", "rule_flags")


def describe_line_conversion(data: bytes) -> str | None:
    """Describe how a text-mode transfer changed a binary file, or return None if none did."""
    line_feeds = data.count(b"\n")
    if line_feeds >= _MIN_LINE_BREAKS and line_feeds == data.count(b"\r\n"):
        return f"a text-mode transfer added a CR before each of its {line_feeds} LF bytes"
    return None


def describe_text_mode(data: bytes, layout: Record) -> str | None:
    """Describe how an SVE was changed by being treated as text, or return None if it was not."""
    if conversion := describe_line_conversion(data):
        return conversion
    if len(data) > layout.size and b"\0" in data and not data.isascii() and _is_utf8(data):
        return "a text editor or a text-mode transfer converted it to UTF-8"
    if len(data) < layout.size and _CTRL_Z not in data and _has_valid_header(data, layout):
        return "it is cut short, possibly by a text-mode transfer that stopped at a Ctrl-Z byte"
    # Every save has 0xFF bytes, and its unit types have values of 10, which is LF.
    if data.isascii() and _has_landmark(data, layout, "unit_types", 0):
        return "a 7-bit text-mode transfer cleared the top bit of every byte"
    if b"\n" not in data and b"\r" in data and _has_landmark(data, layout, "unit_types", 0):
        return "a text-mode transfer changed every LF byte to CR"
    return None


def _has_valid_header(data: bytes, layout: Record) -> bool:
    human, mask = (layout.members[name] for name in ("human", "human_mask"))
    slot = int(human.field.read(data, human.offset))
    return 0 <= slot < CIV_SLOTS and int(mask.field.read(data, mask.offset)) == 1 << slot


def _is_utf8(data: bytes) -> bool:
    return data.decode("utf-8", "ignore").encode() == data


def describe_shift(data: bytes, layout: Record) -> str | None:
    """Describe where bytes were inserted into an SVE or removed from it, or return None.

    Some fields have a recognizable shape. A shift moves all of those that follow it equally far.
    """
    expected = layout.members["rule_flags"].offset
    if _has_landmark(data, layout, "rule_flags", 0):
        return None
    for match in _RULE_FLAGS.finditer(data, expected - _LARGEST_SHIFT, expected + _LARGEST_SHIFT):
        shift = match.start() - expected
        moved = [name for name in _LANDMARKS if _has_moved(data, layout, name, shift)]
        if len(moved) > 1 or _spaceships_have_moved(data, layout, shift):
            return _shift_text(data, layout, shift, layout.members[moved[0]].offset)
    return None


def _has_moved(data: bytes, layout: Record, field: str, shift: int) -> bool:
    return _has_landmark(data, layout, field, shift) and not _has_landmark(data, layout, field, 0)


def _spaceships_have_moved(data: bytes, layout: Record, shift: int) -> bool:
    """Return whether the barbarians' spaceship, which is always empty, starts at a shift."""
    offset, table, _ = layout.members["spaceship"]
    start, size = offset + shift, table.item.size
    return data[start - 1 : start] != b"\xff" and data[start : start + size] == b"\xff" * size


def _shift_text(data: bytes, layout: Record, shift: int, first_moved: int) -> str:
    # A table of similar rows also matches when shifted by whole rows, which proves nothing.
    in_place = [
        name
        for name in _LANDMARKS
        if _has_landmark(data, layout, name, 0) and not _has_landmark(data, layout, name, shift)
    ]
    offsets = (layout.members[name].offset for name in in_place)
    start = max((offset for offset in offsets if offset < first_moved), default=0)
    amount = "1 byte was" if abs(shift) == 1 else f"{abs(shift)} bytes were"
    change = "inserted" if shift > 0 else "removed"
    return (
        f"{amount} {change} between offsets {start:#06x} and {first_moved:#06x}, "
        "so all later fields are shifted"
    )


def _has_landmark(data: bytes, layout: Record, name: str, shift: int) -> bool:
    """Return whether a field has its usual shape when it is read at a shifted offset."""
    offset, field, _ = layout.members[name]
    start = offset + shift
    match name:
        case "tribe":
            tribes = field.read(data, start)
            fits = all(tribe in (-1, slot, slot + CIV_SLOTS) for slot, tribe in enumerate(tribes))
            return fits and max(tribes) > 0
        case "unit_types":
            rows = (data[at : at + field.item.size] for at in _rows(start, field.item.size))
            return sum(map(_is_unit_type, rows)) > UNIT_TYPES // 2
        case "city_names":
            return bool(_CITY_NAMES.match(data, start))
        case "history_length":
            length = int(field.read(data, start))
            return 0 < length == readable_length(data[start + field.size :][:length])
    return bool(_RULE_FLAGS.match(data, start))


def _rows(start: int, size: int) -> range:
    return range(start, start + UNIT_TYPES * size, size)


def _is_unit_type(row: bytes) -> bool:
    """Return whether a row starts with a name, and has ten small numbers before its last."""
    high_bytes = row[-21:-2:2]
    return len(row) > 22 and row[0] > ord(" ") and not any(high_bytes) and row[-22] + row[-18] > 0
