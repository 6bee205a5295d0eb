"""`history`: the event log in words. It names slots, so the tribe of the day is worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from civformats.history import NOBODY, Entry, Kind, readable_length
from civformats.sve import CIV_SLOTS
from civtools.common.naming import fold
from civtools.common.results import as_text
from civtools.common.wording import counted
from civtools.model import tables
from civtools.model.calendar import parse_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Names
from civtools.model.save import Civ, Save

_TRIBES_BY_NAME_BLOCK = dict(enumerate(tables.TRIBES))


class Happening(NamedTuple):
    turn: int
    year: int
    kind: str
    text: str
    civs: list[int]
    position: Position | None

    def __str__(self) -> str:
        return f"{year_text(self.year)}: {self.text}"

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"position": self.position and list(self.position)}


class History(list[Happening]):
    """The log's entries. It is not `complete` where damage ends it early."""

    complete = True

    def to_json(self) -> dict[str, Any]:
        return {"events": [event.to_json() for event in self], "complete": self.complete}

    def __str__(self) -> str:
        damage = [] if self.complete else ["The log is damaged from here on."]
        return as_text(*self, *damage) or "The log has nothing to tell."


class _People(NamedTuple):
    name: str
    adjective: str


def tribe_that_named(name_id: int) -> int | None:
    """Find the tribe whose block of city names holds this one."""
    return _TRIBES_BY_NAME_BLOCK.get(name_id // tables.NAMES_PER_TRIBE)


def _people(civ: Civ, tribe: int) -> _People:
    # The save has the present tribe's names, and the player may have chosen them.
    if tribe == civ.tribe or civ.is_barbarian:
        return _People(civ.title, civ.adjective or civ.title)
    return _People(tables.TRIBES[tribe].name, tables.TRIBES[tribe].adjective)


def _holders(civ: Civ, entries: list[Entry]) -> list[_People]:
    """Who held the slot at each entry."""
    own = [
        (index, entry.kind, entry.fields())
        for index, entry in enumerate(entries)
        if entry.kind in (Kind.CITY_FOUNDED, Kind.CIV_DESTROYED) and entry.data[2] == civ.slot
    ]
    pair = (civ.slot, civ.slot + CIV_SLOTS)
    signs = {
        index: tribe
        for index, kind, fields in own
        if kind is Kind.CITY_FOUNDED and (tribe := tribe_that_named(fields.name_id)) in pair
    }
    ends = [index + 1 for index, kind, _ in own if kind is Kind.CIV_DESTROYED]
    tribe = pair[civ.slot in civ.save.game.tribe_mask]
    holders: list[_People] = []
    for life, end in enumerate([*ends, len(entries)]):
        span = range(len(holders), end)
        seen = {index: signs[index] for index in span if index in signs}
        # A civil war can rewrite `tribe_mask`, so city names are the better witness.
        tribe = next(iter(seen.values()), tribe)
        if life == len(ends) and civ.tribe in pair:
            holders += _present_life(civ, span, seen)
        else:
            holders += [_people(civ, tribe)] * len(span)
        tribe ^= CIV_SLOTS
    return holders


def _present_life(civ: Civ, span: range, seen: dict[int, int]) -> Iterator[_People]:
    """A civil war can take a slot without any entry. Between the signs, it may be either."""
    now = _people(civ, civ.tribe)
    last_old = max((index for index, tribe in seen.items() if tribe != civ.tribe), default=None)
    if last_old is None:
        yield from [now] * len(span)
        return
    earlier = _people(civ, seen[last_old])
    first_new = min((index for index in seen if index > last_old), default=span.stop)
    either = _People(f"{earlier.name} or {now.name}", f"{earlier.adjective} or {now.adjective}")
    for index in span:
        yield earlier if index <= last_old else either if index < first_new else now


def slots_in(entry: Entry) -> list[int]:
    """List the civ slots that an entry names."""
    kind, fields = entry.kind, entry.fields()
    if kind in (Kind.WAR, Kind.PEACE):
        return list(divmod(fields.sides, 16))
    if kind is Kind.RANKING:
        return [slot for byte in fields.places for slot in divmod(byte, 16) if slot]
    return [fields[name] for name in ("civ", "destroyer") if fields.get(name, NOBODY) != NOBODY]


def _sentence(save: Save, names: Names, kind: Kind, fields: Any, who: list[_People]) -> str:
    def named(meaning: str) -> str:
        return names[meaning].names.get(fields[meaning], f"{meaning} {fields[meaning]}")

    first, second = (people.name for people in (*who, *[_People("Nobody", "")] * 2)[:2])
    city = save.city_names[fields.name_id] if "name_id" in fields else ""
    match kind:
        case Kind.CITY_FOUNDED:
            return f"{first} found the city of {city}" if who else f"{city} destroyed"
        case Kind.CITY_CAPTURED:
            return f"{first} capture {city}"
        case Kind.WAR:
            return f"{first} declare war on {second}"
        case Kind.PEACE:
            return f"{first} make peace with {second}"
        case Kind.ADVANCE:
            return f"{first} discover {named('advance')}"
        case Kind.FIRST_UNIT:
            return f"{first} build the first {named('unit_type')}"
        case Kind.GOVERNMENT:
            return f"{first} change to {named('government')}"
        case Kind.WONDER:
            return f"{first} build {named('wonder')}"
        case Kind.SUMMARY:
            people = f"{fields.population * 10_000:,} people"
            return f"The human has {counted(fields.cities, 'city')} and {people}"
        case Kind.RANKING:
            return f"Ranking: {', '.join(people.name for people in who)}"
        case Kind.CIV_DESTROYED:
            return f"{who[0].adjective if who else 'No'} civilization destroyed by {second}"


def history(save: SaveLike, since: int | str | None = None) -> History:
    """Tell a save's event log in words, as far as it can be read.

    `since` is a year, such as `-1000` or `"1500AD"`, or a turn, as `"turn 200"`.
    """
    with opened(save) as own:
        events = _happenings(own)
        if turn := re.fullmatch(r"t(?:urn)?(\d{1,9})", fold(str(since))):
            events = [event for event in events if event.turn >= int(turn[1])]
        elif since is not None:
            year = parse_year(str(since))
            events = [event for event in events if event.year >= year]
        told = History(events)
        told.complete = readable_length(own.history_bytes) == own.game.history_length
        return told


def _happenings(save: Save) -> list[Happening]:
    entries, names = save.history, Names(save)
    holders = {civ.slot: _holders(civ, entries) for civ in save.civs}
    single_years = start_of_single_years(save.game.turn, save.game.year)
    happenings = []
    for index, entry in enumerate(entries):
        fields = entry.fields()
        slots = slots_in(entry)
        who = [
            holders[slot][index] if slot in holders else _People(f"civ {slot}", f"civ {slot}")
            for slot in slots
        ]
        text = _sentence(save, names, entry.kind, fields, who)
        position = Position(fields.x, fields.y) if "x" in fields else None
        year = year_of(entry.turn, single_years)
        happenings.append(
            Happening(entry.turn, year, entry.kind.name.lower(), text, slots, position)
        )
    return happenings
