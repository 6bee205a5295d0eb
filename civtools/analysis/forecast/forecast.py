"""Would each capital split its civ?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from civtools.analysis.forecast.levers import edits_to_start, ways_to_start, ways_to_stop
from civtools.analysis.forecast.outlook import Outlook, outlook_for
from civtools.analysis.forecast.standings import Standing, standings
from civtools.analysis.odds import duels
from civtools.common.errors import CivError, refusing_damage
from civtools.common.naming import as_integer
from civtools.common.results import as_text, plain
from civtools.common.wording import listed, tallied
from civtools.model.lookup import city_in_use, civ_or_city
from civtools.model.names import Names
from civtools.model.save import City, Civ, Save
from civtools.rules import events
from civtools.rules.counters import refresh_counters
from civtools.rules.staging import nearest_captor


class Stale(NamedTuple):
    path: str
    cached: int
    fresh: int


class Forecast(NamedTuple):
    """What the fall of one capital would bring, now and once the counters have caught up."""

    civ: events.CivRef
    city: events.CityRef
    now: Outlook
    next_turn: Outlook
    stale: list[Stale]
    levers: list[str]
    warnings: list[str]
    # The human's nearest unit that can take a city, and its chance against each defender in turn.
    attacker: events.UnitRef | None
    odds: list[events.Duel]
    edits: list[str]

    @property
    def outlook(self) -> str:
        return "the same" if self.next_turn.verdict == self.now.verdict else self.next_turn.verdict

    @property
    def details(self) -> list[str]:
        now, lines = self.now, []
        if now.splits:
            cities = listed(f"{city} ({city.size})" for city in now.cities) or "no city"
            units = tallied(unit.name for unit in now.units) or "no unit"
            lines.append(f"The rebels would be the {listed(now.tribes, 'or')}, with {cities}.")
            lines.append(
                f"They would take {now.gold} gold{'' if now.damage else f', and {units}'}."
            )
        lines += [
            f"{path} is cached as {old}; a fresh count gives {new}."
            for path, old, new in self.stale
        ]
        if self.next_turn.verdict != now.verdict:
            lines.append(f"Next turn the answer changes: {self.next_turn.verdict}.")
        if self.attacker:
            chances = ", then ".join(map(str, self.odds)) or "no defender"
            lines.append(f"The human's nearest {self.attacker.name} would have {chances}.")
        lead = "No split if" if now.splits else "For a split"
        return lines + [f"{lead}: {lever}." for lever in self.levers]

    @property
    def headline(self) -> str:
        return f"{self.city} ({self.civ}): {self.now.verdict}"

    def __str__(self) -> str:
        lines = (*self.now.conditions, *self.details, *self.warnings)
        return as_text(self.headline, *(f"  {line}" for line in lines))

    def to_json(self) -> dict[str, Any]:
        now = self.now
        return {
            "civ": self.civ.slot,
            "city": self.city.slot,
            "civ_name": self.civ.name,
            "city_name": self.city.name,
            "splits": now.splits,
            "split": now.split,
            "conditions": [condition._asdict() for condition in now.conditions],
            "rebels": now.slot.civ.slot if now.slot.civ else None,
            "tribes": now.tribes,
            "rebel_cities": sorted(city.slot for city in now.cities),
            "rebel_units": [unit.name for unit in now.units],
            "gold": now.gold,
            "splits_next_turn": self.next_turn.splits,
            "stale": [each._asdict() for each in self.stale],
            "to_change": self.levers,
            "warnings": self.warnings,
            "odds": plain(self.odds),
            "edits": self.edits,
        }


class Forecasts(list[Forecast]):
    """A forecast for each capital, and the `standings` of the slots."""

    standings: Sequence[Standing] = ()

    def to_json(self) -> dict[str, Any]:
        return {"capitals": plain(list(self)), "standings": plain(self.standings)}

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "No computer civ has a capital."


def forecast_capitals(save: Save, subject: str | int | None = None) -> Forecasts:
    """Forecast the fall of each computer civ's capital, or of the `subject` alone."""
    capitals = [city for civ in save.civs if not civ.is_human for city in civ.capitals]
    if subject is not None:
        is_slot = as_integer(str(subject)) is not None
        found = city_in_use(save, subject) if is_slot else civ_or_city(save, str(subject))
        capitals = [found] if isinstance(found, City) else found.capitals
        if not capitals:
            raise CivError(f"the {found.title} have no capital, so they cannot split")
    later = save.copy()
    with refusing_damage():
        refresh_counters(later)
        told = Forecasts(_forecast(city, later) for city in capitals)
    rivals = {save.game.human, *(city.owner for city in capitals)}
    slots = standings(save, later)
    told.standings = [each for each in slots if subject is None or each.slot in rivals]
    return told


def _forecast(city: City, later: Save) -> Forecast:
    civ = city.save.civs[city.owner]
    now, next_turn = outlook_for(city), outlook_for(later.cities[city.slot])
    levers = ways_to_stop(civ, later) if now.splits else ways_to_start(civ, later, now)
    refs = events.CivRef.of(civ), events.CityRef.of(city)
    stale = list(_stale_values(civ, later, [now.slot, next_turn.slot]))
    unit = nearest_captor(city.save.human, city) if later.has_map and not civ.is_human else None
    attack = events.UnitRef.of(unit) if unit else None, duels(unit, city.position) if unit else []
    advice = list(levers), list(_warnings(now))
    return Forecast(*refs, now, next_turn, stale, *advice, *attack, edits_to_start(civ, now))


def _stale_values(civ: Civ, later: Save, slots: list[events.RebelSlot]) -> Iterator[Stale]:
    watched = [(civ.slot, name) for name in ("city_count", "population", "rank")]
    watched.append((civ.save.game.human, "rank"))
    for slot in slots:
        watched += [(slot.civ.slot, name) for name in ("city_count", "unit_count") if slot.civ]
    labels = Names(later)["civ"]
    for index, name in dict.fromkeys(watched):
        cached, fresh = (getattr(save.civs[index], name) for save in (civ.save, later))
        if cached != fresh:
            yield Stale(f"civs.{labels.label(index)}.{name}", cached, fresh)


def _warnings(outlook: Outlook) -> Iterator[str]:
    slot = outlook.slot
    if outlook.damage:
        yield f"The units cannot be foreseen, as the save is damaged: {outlook.damage}."
    if slot.is_human:
        yield "The rebel slot is the human's: the human would become the rebels."
    elif slot.alive:
        yield f"The rebel slot holds a living civ, the {slot.civ}: a civil war would wipe them out."
