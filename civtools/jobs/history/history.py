"""`history`: the event log in words."""

from __future__ import annotations

import re
from operator import itemgetter
from typing import Any, NamedTuple

from civformats.history import readable_length
from civtools.common.naming import fold
from civtools.common.results import as_text, fields_of
from civtools.common.wording import listed
from civtools.jobs.history.entries import sentence, slots_in
from civtools.jobs.history.tribes import People, holders_of
from civtools.jobs.history.wars import PastWar, past_wars
from civtools.model.calendar import parse_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Names
from civtools.model.save import Save


class Schism(NamedTuple):
    """What is known of a past civil war. `city` is the capital's slot, if it still stands."""

    turn: int | None
    rebels: int
    loyalists: int
    city: int | None
    cities: list[str]
    signs: list[str]


class Happening(NamedTuple):
    """An entry of the log, or a civil `war`, which is inferred."""

    turn: int
    year: int
    kind: str
    text: str
    civs: list[int]
    position: Position | None
    war: Schism | None = None

    def __str__(self) -> str:
        lead = "By " if self.war and self.war.turn is None else ""
        return f"{lead}{year_text(self.year)}: {self.text}"

    def to_json(self) -> dict[str, Any]:
        told = fields_of(self)
        war = told.pop("war") or {}
        year = {"year": None} if war and war["turn"] is None else {}
        return {**told, "inferred": bool(war), **war, **year}


class History(list[Happening]):
    """The log's entries. It is not `complete` where damage ends it early."""

    complete = True

    def to_json(self) -> dict[str, Any]:
        return {"events": [event.to_json() for event in self], "complete": self.complete}

    def __str__(self) -> str:
        damage = [] if self.complete else ["The log is damaged from here on."]
        return as_text(*self, *damage) or "The log has nothing to tell."


def history(save: SaveLike, since: int | str | None = None) -> History:
    """Tell a save's event log in words, as far as it can be read, and its civil wars.

    `since` is a year, such as `-1000` or `"1500AD"`, or a turn, as `"turn 200"`.
    """
    with opened(save) as own:
        events = told_with_wars(own)
        if turn := re.fullmatch(r"t(?:urn)?(\d{1,9})", fold(str(since))):
            events = [event for event in events if event.turn >= int(turn[1])]
        elif since is not None:
            year = parse_year(str(since))
            events = [event for event in events if event.year >= year]
        told = History(events)
        told.complete = readable_length(own.history_bytes) == own.game.history_length
        return told


def logged(save: Save) -> list[Happening]:
    """Put each entry of the log into words."""
    return _Teller(save).entries()


def told_with_wars(save: Save, first_entry: int = 0) -> list[Happening]:
    """Tell the log from one entry on, with all the civil wars in their places."""
    teller = _Teller(save)
    events = [
        ((index, 1), event) for index, event in enumerate(teller.entries(first_entry), first_entry)
    ]
    events += [((war.entry, 0), teller.war(war)) for war in past_wars(save)]
    return [event for _, event in sorted(events, key=itemgetter(0))]


class _Teller:
    def __init__(self, save: Save) -> None:
        self.save, self.log, self.names = save, save.history, Names(save)
        self.holders = {civ.slot: holders_of(civ, self.log) for civ in save.civs}
        self.single_years = start_of_single_years(save.game.turn, save.game.year)

    def people(self, slot: int, index: int) -> People:
        if slot in self.holders and index < len(self.log):
            return self.holders[slot][index]
        return People(*[self.save.civs.title_of(slot)] * 2)

    def entries(self, first: int = 0) -> list[Happening]:
        return [self.entry(index) for index in range(first, len(self.log))]

    def entry(self, index: int) -> Happening:
        entry = self.log[index]
        fields, slots = entry.fields(), slots_in(entry)
        who = [self.people(slot, index) for slot in slots]
        text = sentence(self.save, self.names, entry.kind, fields, who)
        position = Position(fields.x, fields.y) if "x" in fields else None
        year = year_of(entry.turn, self.single_years)
        return Happening(entry.turn, year, entry.kind.name.lower(), text, slots, position)

    def war(self, war: PastWar) -> Happening:
        save, fall = self.save, war.fall
        sides = save.civs[war.rebels].title, self.people(war.loyalists, war.entry).name
        text = "Civil war (inferred): the {} break from the {}".format(*sides)
        text += f" as {save.city_names[fall.name_id]} falls" if fall else ""
        text += f", with {listed(war.gone.values())}" if war.gone else ""
        latest = self.log[war.entry].turn if war.entry < len(self.log) else save.game.turn
        turn = latest if war.turn is None else war.turn
        city = fall and save.cities.at(fall.position)
        slot = city.slot if city and fall and city.name_id == fall.name_id else None
        facts = Schism(war.turn, war.rebels, war.loyalists, slot, [*war.gone.values()], war.signs)
        year, civs = year_of(turn, self.single_years), [war.rebels, war.loyalists]
        return Happening(turn, year, "civil_war", text, civs, fall and fall.position, facts)
