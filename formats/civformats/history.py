"""The event log inside the SVE."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from construct import Container

from civformats.declare import Number, Part, Record, Table, u8


class Kind(IntEnum):
    """The type of an event."""

    CITY_FOUNDED = 1
    WAR = 2
    PEACE = 3
    ADVANCE = 5
    FIRST_UNIT = 6
    GOVERNMENT = 8
    CITY_CAPTURED = 9
    WONDER = 10
    SUMMARY = 11
    RANKING = 12
    CIV_DESTROYED = 13


NOBODY = 0xFF
HEAD = Number(2, order="big", parts={"kind": Part(0xF000, "event"), "turn": Part(0x0FFF, "count")})
_SIDES = Number(1, parts={"civ": Part(0xF0, "slot"), "other": Part(0x0F, "slot")})
_TWO_PLACES = Number(1, parts={"first": Part(0xF0, "slot"), "second": Part(0x0F, "slot")})


def _entry(*payload: Any) -> Record:
    return Record("head" / HEAD, *payload)


_CIV = "civ" / u8("slot")
_CITY = ("name_id" / u8(), "x" / u8("x"), "y" / u8("y"))

ENTRIES = {
    Kind.CITY_FOUNDED: _entry("civ" / u8("slot_or_none") * "0xFF: it was destroyed", *_CITY),
    Kind.WAR: _entry("sides" / _SIDES),
    Kind.PEACE: _entry("sides" / _SIDES),
    Kind.ADVANCE: _entry(_CIV, "advance" / u8("advance")),
    Kind.FIRST_UNIT: _entry(_CIV, "unit_type" / u8("unit_type")),
    Kind.GOVERNMENT: _entry(_CIV, "government" / u8("government")),
    Kind.CITY_CAPTURED: _entry(_CIV, *_CITY),
    Kind.WONDER: _entry(_CIV, "wonder" / u8("wonder")),
    Kind.SUMMARY: _entry(
        "cities" / u8() * "the player's", "population" / Number(2, order="big") * "in 10,000s"
    ),
    Kind.RANKING: _entry("places" / Table(4, _TWO_PLACES) * "strongest first; 0 for a dead civ"),
    Kind.CIV_DESTROYED: _entry(_CIV, "destroyer" / u8("slot")),
}


class Entry(NamedTuple):
    """One event, with its offset in the log and its raw bytes."""

    offset: int
    kind: Kind
    turn: int
    data: bytes

    @property
    def end(self) -> int:
        return self.offset + len(self.data)

    def fields(self) -> Any:
        members = ENTRIES[self.kind].members.items()
        return Container({name: field.read(self.data, at) for name, (at, field, _) in members})


def read_entries(log: bytes) -> Iterator[Entry]:
    """Yield the entries up to the first one that is unknown or truncated."""
    offset = 0
    kind_part, turn_part = HEAD.parts["kind"], HEAD.parts["turn"]
    kinds = {kind_part.put(0, kind): (kind, record.size) for kind, record in ENTRIES.items()}
    while offset + HEAD.size <= len(log):
        head = HEAD.read(log, offset)
        if head & kind_part.mask not in kinds:
            return
        kind, size = kinds[head & kind_part.mask]
        if offset + size > len(log):
            return
        yield Entry(offset, kind, head & turn_part.mask, log[offset : offset + size])
        offset += size


def readable_length(log: bytes) -> int:
    """Return the number of bytes of a log that can be decoded."""
    return sum(len(entry.data) for entry in read_entries(log))


def build_entry(kind: Kind, turn: int, **payload: Any) -> bytes:
    """Encode one entry."""
    head = HEAD.parts["kind"].put(turn & HEAD.parts["turn"].mask, kind)
    return bytes(ENTRIES[kind].build({"head": head, **payload}))


def slots_in(entry: Entry) -> list[int]:
    """Return the civ slots that an entry names."""
    kind, fields = entry.kind, entry.fields()
    if kind in (Kind.WAR, Kind.PEACE):
        return list(divmod(fields.sides, 16))
    if kind is Kind.RANKING:
        return [slot for byte in fields.places for slot in divmod(byte, 16) if slot]
    return [fields[name] for name in ("civ", "destroyer") if fields.get(name, NOBODY) != NOBODY]
