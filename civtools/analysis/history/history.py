"""The event log in words."""

from __future__ import annotations

import re
from operator import itemgetter
from typing import Any, NamedTuple

from civformats.history import readable_length, slots_in
from civtools.analysis.history.entries import sentence
from civtools.analysis.history.tribes import People, holders_of
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.common.naming import normalize_name
from civtools.common.results import fields_of
from civtools.common.wording import join_and
from civtools.model.calendar import parse_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.output.result import Result
from civtools.save import Save, SaveLike, opened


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

    @property
    def is_undated(self) -> bool:
        """Whether its turn and year are only the latest that are possible."""
        return self.war is not None and self.war.turn is None

    def __str__(self) -> str:
        line = f"{year_text(self.year)}: {self.text}"
        if self.is_undated:
            return f"By {line}"
        return line

    def to_json(self) -> dict[str, Any]:
        told = fields_of(self)
        war = told.pop("war") or {}
        if self.is_undated:
            told["year"] = None
        return {**told, "inferred": bool(war), **war}


class History(Result, list[Happening]):
    """The log's entries. It is not `complete` where damage ends it early."""

    complete = True

    def to_json(self) -> dict[str, Any]:
        return {"events": [event.to_json() for event in self], "complete": self.complete}


def tell_history(save: Save, since: int | str | None = None) -> History:
    """Tell a save's log and its civil wars, from a year or a turn on."""
    events = told_with_wars(save)
    if turn := re.fullmatch(r"t(?:urn)?(\d{1,9})", normalize_name(str(since))):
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
    source = "a civ that this save does not show"
    if parent:
        source = f"the {parent}"
    text = f"Civil war (inferred): the {rebels} break from {source}"
    if capital:
        text += f" as {capital} falls"
    if went:
        text += f", with {join_and(went)}"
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
        if civ is None:
            return People(f"civ {slot}", f"civ {slot}", "?")
        return People.of(civ)

    def entries(self, first: int = 0) -> list[Happening]:
        return [self.entry(index) for index in range(first, len(self.log))]

    def entry(self, index: int) -> Happening:
        entry = self.log[index]
        fields, slots = entry.fields(), slots_in(entry)
        who = [self.people(slot, index) for slot in slots]
        text = sentence(self.save, self.names, entry.kind, fields, who)
        position = None
        if "x" in fields:
            position = Position(fields.x, fields.y)
        year = year_of(entry.turn, self.single_years)
        return Happening(entry.turn, year, entry.kind.name.lower(), text, slots, position)

    def turn_at(self, index: int) -> int:
        """Give the turn of an entry, or that of the save for the end of the log."""
        if index < len(self.log):
            return self.log[index].turn
        return self.save.game.turn

    def war(self, war: PastWar) -> Happening:
        """Tell a civil war, as far as it is known."""
        save, went = self.save, list(war.gone.values())
        civs, parent = [war.rebels], None
        if war.loyalists is not None:
            civs.append(war.loyalists)
            parent = self.people(war.loyalists, war.entry).name
        capital = position = slot = None
        if war.fall:
            capital, position = save.city_names[war.fall.name_id], war.fall.position
            city = save.cities.at(position)
            if city and city.name_id == war.fall.name_id:
                slot = city.slot
        text = war_text(save.civs[war.rebels].title, parent, capital, went)
        facts = Schism(war.turn, war.rebels, war.loyalists, slot, went, war.signs)
        turn = self.turn_at(war.entry)
        year = year_of(turn, self.single_years)
        return Happening(turn, year, "civil_war", text, civs, position, facts)


def history(save: SaveLike, since: int | str | None = None) -> History:
    """Tell a save's event log in words, as far as it can be read, and its civil wars.

    `since` is a year, such as `-1000` or `"1500AD"`, or a turn, as `"turn 200"`.
    """
    with opened(save) as own:
        return tell_history(own, since)
