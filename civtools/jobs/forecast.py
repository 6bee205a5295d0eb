"""`forecast`: would each capital split its civ? The replay's own rules answer, on copies."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from civtools.common.errors import CivError, OutOfRangeError
from civtools.common.naming import as_integer
from civtools.common.results import as_text
from civtools.common.wording import counted, listed, tallied
from civtools.jobs.replay.replay import refusing_damage
from civtools.model.loading import SaveLike, opened
from civtools.model.lookup import city_in_use, civ_or_city
from civtools.model.names import Names
from civtools.model.save import City, Civ, Save
from civtools.rules import events
from civtools.rules.capture import split_owner
from civtools.rules.civil_war import SAFE_CITY_COUNT, rebel_slot, trigger
from civtools.rules.counters import GOLD_PER_POINT, POINTS_PER_CITIZEN, rank_score, refresh_counters
from civtools.rules.play import Play
from civtools.rules.staging import remove_defenders


class Outlook(NamedTuple):
    """What the fall of one capital would bring."""

    split: events.Split | None
    conditions: list[events.Condition]
    slot: events.RebelSlot
    tribes: list[str]
    cities: list[events.CityRef]
    units: list[events.UnitRef]
    gold: int
    damage: str

    @property
    def splits(self) -> bool:
        return self.split in ("continents", "distance")

    @property
    def verdict(self) -> str:
        return f"splits by {self.split}" if self.splits else "no split"

    def __str__(self) -> str:
        return self.verdict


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
        }


class Forecasts(list[Forecast]):
    """A forecast for each capital."""

    def to_json(self) -> dict[str, Any]:
        return {"capitals": [capital.to_json() for capital in self]}

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "No computer civ has a capital."


def forecast(save: SaveLike, subject: str | int | None = None) -> Forecasts:
    """Tell for each Palace that the human does not own whether its fall would split its civ.

    `subject` narrows that to one civ's capitals, or to one city, capital or not.
    """
    with opened(save) as own:
        capitals = [city for civ in own.civs if not civ.is_human for city in civ.capitals]
        if subject is not None:
            is_slot = as_integer(str(subject)) is not None
            found = city_in_use(own, subject) if is_slot else civ_or_city(own, str(subject))
            capitals = [found] if isinstance(found, City) else found.capitals
            if not capitals:
                raise CivError(f"the {found.title} have no capital, so they cannot split")
        later = own.copy()
        with refusing_damage():
            refresh_counters(later)
            return Forecasts(_forecast(city, later) for city in capitals)


def _forecast(city: City, later: Save) -> Forecast:
    civ = city.save.civs[city.owner]
    now, next_turn = _outlook(city), _outlook(later.cities[city.slot])
    levers = _ways_to_stop(civ, later) if now.splits else _ways_to_start(civ, later, now)
    refs = events.CivRef.of(civ), events.CityRef.of(city)
    stale = list(_stale_values(civ, later, [now.slot, next_turn.slot]))
    return Forecast(*refs, now, next_turn, stale, list(levers), list(_warnings(now)))


def _outlook(capital: City) -> Outlook:
    conditions, slot = trigger(capital), rebel_slot(capital.save)
    play = Play(capital.save.copy())
    city = play.save.cities[capital.slot]
    damage = ""
    try:
        if conditions.fires and slot.civ:
            remove_defenders(play, city)
        split = split_owner(play, city, play.save.human)
    except OutOfRangeError as error:
        # Once the cities are divided, damage among the units no longer changes the answer.
        if not (divided := play.first(events.CitiesHandedOver)):
            raise
        split, damage = divided.split, str(error)
    tribe, gold = play.first(events.TribeChosen), play.first(events.GoldShared)
    cities, units = play.first(events.CitiesHandedOver), play.first(events.UnitsSorted)
    free = f"slot {slot.civ.slot} is free for the rebels" if slot.civ else "no civ slot is free"
    return Outlook(
        split,
        [*conditions.conditions, events.Condition("slot", slot.civ is not None, free)],
        slot,
        tribe.options if tribe else [],
        cities.cities if cities else [],
        units.defected if units else [],
        gold.gold if gold else 0,
        damage,
    )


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


def _points(amount: int) -> str:
    citizens = counted(-(-amount // POINTS_PER_CITIZEN), "citizen")
    return f"{counted(amount, 'rank point')} ({amount * GOLD_PER_POINT:,} gold, or {citizens})"


def points_to_pass(behind: Civ, ahead: Civ) -> int:
    """Count how far the gap must close for `behind` to outrank `ahead`. Lower slots win ties."""
    return rank_score(ahead) - rank_score(behind) + (behind.slot > ahead.slot)


def _ways_to_start(civ: Civ, later: Save, now: Outlook) -> Iterator[str]:
    failed = {condition.name for condition in now.conditions if not condition.met}
    fresh = later.civs[civ.slot]
    if failed & {"computer", "palace"}:
        yield "the city must be the capital of a civ that the computer plays"
        return
    if "cities" in failed:
        needed = SAFE_CITY_COUNT + 1 - fresh.city_count
        more = f"{needed} more {'city' if needed == 1 else 'cities'}"
        yield f"the {civ.title} need {more}" if needed > 0 else "the city count must catch up"
    if "rank" in failed:
        points = points_to_pass(fresh, later.human)
        if civ.is_barbarian or later.human.is_barbarian:
            yield "a rank must be patched, as the barbarians are never ranked"
        elif points > 0:
            yield f"the human must lose {_points(points)}, or the {civ.title} gain as many"
        else:
            yield "the ranks must catch up, as they do when the turn ends"
    if "slot" in failed:
        others = (each for each in later.civs.nations if not each.is_human and each is not fresh)
        weakest = min(others, key=lambda each: (each.city_count, each.unit_count))
        size = f"{counted(weakest.city_count, 'city')}, {counted(weakest.unit_count, 'unit')}"
        yield f"a slot must come free; nearest to it are the {weakest.title} ({size})"


def _ways_to_stop(civ: Civ, later: Save) -> Iterator[str]:
    fresh = later.civs[civ.slot]
    if (cities := fresh.city_count - SAFE_CITY_COUNT) > 0:
        yield f"the {civ.title} lose {counted(cities, 'city')}"
    points = points_to_pass(later.human, fresh)
    if points > 0 and not later.human.is_barbarian:
        yield f"the human gains {_points(points)}"
    free = [each.slot for each in civ.save.civs.nations if not (each.city_count or each.unit_count)]
    yield f"a civ has a city or an army in {'each of slots' if free[1:] else 'slot'} {listed(free)}"
