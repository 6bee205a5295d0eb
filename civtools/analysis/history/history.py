"""The `history` function: a save's event log, with its civil wars."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from civformats.history import readable_length, slots_in
from civtools.analysis.history.tribes import CivName, names_by_entry
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.analysis.history.wording import describe_entry, describe_war
from civtools.common.name_match import normalize_name
from civtools.common.results import fields_of
from civtools.model.calendar import parse_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.output.result import Result
from civtools.save import Save, SaveLike, opened


class CivilWarFacts(NamedTuple):
    """What is known of a past civil war, with None for what is not.

    `city` is the slot of the lost capital, if it still exists.
    """

    turn: int | None
    rebels: int
    loyalists: int | None
    city: int | None
    cities: list[str]
    signs: list[str]


class HistoryEvent(NamedTuple):
    """An entry of the log, or an inferred civil `war`."""

    turn: int
    year: int
    kind: str
    text: str
    civs: list[int]
    position: Position | None
    war: CivilWarFacts | None = None

    @property
    def is_undated(self) -> bool:
        """Whether the date is unknown, so that `turn` and `year` are the latest possible."""
        return self.war is not None and self.war.turn is None

    @property
    def date(self) -> str:
        """The year as text, after "By" if it is only the latest possible."""
        return f"By {year_text(self.year)}" if self.is_undated else year_text(self.year)

    def __str__(self) -> str:
        return f"{self.date}: {self.text}"

    def to_json(self) -> dict[str, Any]:
        """Return the event as JSON data, with the facts of a war as further keys."""
        fields = fields_of(self)
        war = fields.pop("war") or {}
        if self.is_undated:
            fields["year"] = None
        return {**fields, "inferred": bool(war), **war}


class History(Result, list[HistoryEvent]):
    """The events of a game. `complete` is False if the log is damaged and ends early."""

    complete = True

    def to_json(self) -> dict[str, Any]:
        """Return the events as JSON data."""
        return {"events": [event.to_json() for event in self], "complete": self.complete}


def history(save: SaveLike, since: int | str | None = None) -> History:
    """Return the readable part of a save's event log, with its past civil wars.

    `since` is a year, such as `-1000` or `"1500AD"`, or a turn, such as `"turn 200"`.
    """
    with opened(save) as own:
        return read_history(own, since)


def read_history(save: Save, since: int | str | None = None) -> History:
    """Return the history of a save that is already open."""
    events = [event for _, event in Narrator(save).with_wars(past_wars(save))]
    if turn := re.fullmatch(r"t(?:urn)?(\d{1,9})", normalize_name(str(since))):
        events = [event for event in events if event.turn >= int(turn[1])]
    elif since is not None:
        year = parse_year(str(since))
        events = [event for event in events if event.year >= year]
    result = History(events)
    result.complete = readable_length(save.history_bytes) == save.game.history_length
    return result


class Narrator:
    """Describes a save's log, using the name that each civ had at the time."""

    def __init__(self, save: Save) -> None:
        self.save, self.log, self._names = save, save.history, Names(save)
        self._holders = {civ.slot: names_by_entry(civ, self.log) for civ in save.civs}
        self._single_years = start_of_single_years(save.game.turn, save.game.year)

    def civ_name(self, slot: int, index: int) -> CivName:
        """Return the names of the civ in a slot at an entry, or at the end of the log."""
        if slot in self._holders and index < len(self.log):
            return self._holders[slot][index]
        civ = self.save.civs.get(slot)
        if civ is None:
            return CivName(f"civ {slot}", f"civ {slot}", "?")
        return CivName.of(civ)

    def rebel_name(self, war: PastWar) -> str:
        """Return the name of a war's rebels."""
        return self.save.civs[war.rebels].title

    def entries(self, first: int = 0) -> list[HistoryEvent]:
        """Return the log's entries, from an index on."""
        return [self.entry(index) for index in range(first, len(self.log))]

    def with_wars(self, wars: list[PastWar]) -> list[tuple[int | PastWar, HistoryEvent]]:
        """Return the entries and some wars in order, each with its index or its war."""
        events: list[tuple[int | PastWar, HistoryEvent]] = list(enumerate(self.entries()))
        for war in sorted(wars, key=lambda war: (war.entry, war.rebels), reverse=True):
            events.insert(war.entry, (war, self.war(war)))
        return events

    def entry(self, index: int) -> HistoryEvent:
        """Return one entry of the log."""
        entry = self.log[index]
        fields, slots = entry.fields(), slots_in(entry)
        who = [self.civ_name(slot, index) for slot in slots]
        text = describe_entry(self.save, self._names, entry.kind, fields, who)
        position = Position(fields.x, fields.y) if "x" in fields else None
        year = year_of(entry.turn, self._single_years)
        return HistoryEvent(entry.turn, year, entry.kind.name.lower(), text, slots, position)

    def war(self, war: PastWar) -> HistoryEvent:
        """Return a civil war as an event."""
        civs, parent, cities = [war.rebels], None, list(war.cities_taken.values())
        if war.loyalists is not None:
            civs.append(war.loyalists)
            parent = self.civ_name(war.loyalists, war.entry).name
        capital = position = slot = None
        if war.capital_loss:
            capital, position, slot = (
                war.capital_loss.name,
                war.capital_loss.position,
                war.capital_loss.slot,
            )
        text = describe_war(self.rebel_name(war), parent, capital, cities)
        facts = CivilWarFacts(war.turn, war.rebels, war.loyalists, slot, cities, war.signs)
        turn = self.log[war.entry].turn if war.entry < len(self.log) else self.save.game.turn
        return HistoryEvent(
            turn, year_of(turn, self._single_years), "civil_war", text, civs, position, facts
        )
