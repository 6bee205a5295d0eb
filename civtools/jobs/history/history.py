"""`history`: the event log in words."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from civformats.history import readable_length
from civtools.common.naming import fold
from civtools.common.results import as_text
from civtools.jobs.history.entries import sentence, slots_in
from civtools.jobs.history.tribes import People, holders_of
from civtools.model.calendar import parse_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Names
from civtools.model.save import Save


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
    holders = {civ.slot: holders_of(civ, entries) for civ in save.civs}
    single_years = start_of_single_years(save.game.turn, save.game.year)
    happenings = []
    for index, entry in enumerate(entries):
        fields = entry.fields()
        slots = slots_in(entry)
        who = [
            holders[slot][index] if slot in holders else People(f"civ {slot}", f"civ {slot}")
            for slot in slots
        ]
        text = sentence(save, names, entry.kind, fields, who)
        position = Position(fields.x, fields.y) if "x" in fields else None
        year = year_of(entry.turn, single_years)
        happenings.append(
            Happening(entry.turn, year, entry.kind.name.lower(), text, slots, position)
        )
    return happenings
