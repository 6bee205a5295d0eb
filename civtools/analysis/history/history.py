"""The event log in words."""

from __future__ import annotations

import re
from operator import itemgetter
from typing import Any, NamedTuple

from civformats.history import readable_length
from civtools.analysis.history.entries import sentence, slots_in
from civtools.analysis.history.tribes import People, holders_of
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.common.naming import fold
from civtools.common.results import as_text, fields_of
from civtools.common.wording import listed
from civtools.model.calendar import parse_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.model.save import Save


class Schism(NamedTuple):
    """What is known of a past civil war, and None for what is not.

    `city` is the capital's slot, if it still stands.
    """

    turn: int | None
    rebels: int
    loyalists: int | None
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


def tell_history(save: Save, since: int | str | None = None) -> History:
    """Tell a save's log and its civil wars, from a year or a turn on."""
    events = told_with_wars(save)
    if turn := re.fullmatch(r"t(?:urn)?(\d{1,9})", fold(str(since))):
        events = [event for event in events if event.turn >= int(turn[1])]
    elif since is not None:
        year = parse_year(str(since))
        events = [event for event in events if event.year >= year]
    told = History(events)
    told.complete = readable_length(save.history_bytes) == save.game.history_length
    return told


def logged(save: Save) -> list[Happening]:
    """Put each entry of the log into words."""
    return Teller(save).entries()


def told_with_wars(save: Save) -> list[Happening]:
    """Tell the log, with the civil wars in their places."""
    teller = Teller(save)
    events = [((index, 1), event) for index, event in enumerate(teller.entries())]
    events += [((war.entry, 0), teller.war(war)) for war in past_wars(save)]
    return [event for _, event in sorted(events, key=itemgetter(0))]


def war_text(rebels: str, parent: str | None, capital: str | None, went: list[str]) -> str:
    """Put a civil war into words, as far as it is known."""
    source = f"the {parent}" if parent else "a civ that this save does not show"
    text = f"Civil war (inferred): the {rebels} break from {source}"
    if capital:
        text += f" as {capital} falls"
    if went:
        text += f", with {listed(went)}"
    return text


class Teller:
    """Puts a save's log into words, with the names that the civs had at each entry."""

    def __init__(self, save: Save) -> None:
        self.save, self.log, self.names = save, save.history, Names(save)
        self.holders = {civ.slot: holders_of(civ, self.log) for civ in save.civs}
        self.single_years = start_of_single_years(save.game.turn, save.game.year)

    def people(self, slot: int, index: int) -> People:
        if slot in self.holders and index < len(self.log):
            return self.holders[slot][index]
        civ = self.save.civs.get(slot)
        return People.of(civ) if civ else People(f"civ {slot}", f"civ {slot}", "?")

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
        parent = None if war.loyalists is None else self.people(war.loyalists, war.entry).name
        capital = save.city_names[fall.name_id] if fall else None
        text = war_text(save.civs[war.rebels].title, parent, capital, [*war.gone.values()])
        latest = self.log[war.entry].turn if war.entry < len(self.log) else save.game.turn
        turn = latest if war.turn is None else war.turn
        city = fall and save.cities.at(fall.position)
        slot = city.slot if city and fall and city.name_id == fall.name_id else None
        facts = Schism(war.turn, war.rebels, war.loyalists, slot, [*war.gone.values()], war.signs)
        year = year_of(turn, self.single_years)
        civs = [war.rebels] if war.loyalists is None else [war.rebels, war.loyalists]
        return Happening(turn, year, "civil_war", text, civs, fall and fall.position, facts)
