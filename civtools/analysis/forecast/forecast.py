"""The forecast: whether capturing each capital would split its civ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from civtools.analysis.assault import AssaultPlan, best_attacker, make_plan, place_beside
from civtools.analysis.forecast.prediction import SplitPrediction, predict_split
from civtools.analysis.forecast.standings import Standing, standings
from civtools.analysis.forecast.summary import (
    attack_sentences,
    outcome_sentences,
    warning_sentences,
)
from civtools.analysis.forecast.what_if import (
    cost_of_edits,
    edits_to_start,
    ways_to_start,
    ways_to_stop,
)
from civtools.analysis.odds import duels
from civtools.common.errors import CivError, damage_errors
from civtools.common.name_match import as_integer
from civtools.common.results import to_jsonable
from civtools.model import tables
from civtools.model.lookup import city_in_use, civ_or_city
from civtools.model.names import Names
from civtools.model.save import City, Civ, Unit
from civtools.output.result import Result
from civtools.rules import events
from civtools.rules.advances import ai_choice, stealable
from civtools.rules.attack_setup import is_overseas, nearest_attacker
from civtools.rules.counters import refresh_counters
from civtools.save import Save, SaveLike, opened


class Stale(NamedTuple):
    """A counter whose stored value differs from a recount."""

    path: str
    cached: int
    fresh: int


@dataclass(frozen=True)
class Forecast(Result):
    """What capturing one capital would cause, now and after the game updates its counters.

    city_count: the number of cities that the civ owns.
    stored_city_count: the counter for that, which is what the game tests.
    to_change: the changes that would cause a split, or that would prevent one.
    attacker: the player's nearest unit that can take a city.
    odds: that unit's chance against each defender in turn.
    is_overseas: whether that unit is on another continent.
    plan: the garrison, and the army needed of the best unit that the player can build.
    advances: those that the player could take, starting with the AI's choice.
    edits: a patch that forces a split. `cost_of_edits` describes its side effects.
    """

    civ: events.CivRef
    city: events.CityRef
    city_count: int
    stored_city_count: int
    now: SplitPrediction
    next_turn: SplitPrediction
    stale: list[Stale]
    to_change: list[str]
    warnings: list[str]
    attacker: events.UnitRef | None
    odds: list[events.Duel]
    is_overseas: bool
    edits: list[str]
    cost_of_edits: str
    plan: AssaultPlan | None = None
    advances: Sequence[str] = ()

    @property
    def changes_next_turn(self) -> bool:
        """Whether the answer changes when the game updates its counters."""
        return self.next_turn.verdict != self.now.verdict

    @property
    def distance(self) -> int | None:
        """The distance of `attacker` from the city, in tiles."""
        return self.city.position.distance(self.attacker.position) if self.attacker else None

    @property
    def story(self) -> str:
        """The forecast in a few sentences."""
        sentences = list(outcome_sentences(self.city, self.civ, self.now, self.next_turn))
        if self.attacker:
            sentences += attack_sentences(self.city, self.attacker, self.odds, self.is_overseas)
        return " ".join(sentences)

    def to_json(self) -> dict[str, Any]:
        """Return the forecast as JSON data."""
        now, plan = self.now, self.plan.to_json() if self.plan else {}
        return {
            "civ": self.civ.slot,
            "city": self.city.slot,
            "civ_name": self.civ.name,
            "city_name": self.city.name,
            "splits": now.splits,
            "split": now.split,
            "story": self.story,
            "conditions": [condition._asdict() for condition in now.conditions],
            "rebels": now.slot.civ.slot if now.slot.civ else None,
            "tribes": now.tribes,
            "rebel_cities": sorted(city.slot for city in now.cities),
            "rebel_units": [unit.name for unit in now.units],
            "gold": now.gold,
            "plunder": now.plunder,
            "splits_next_turn": self.next_turn.splits,
            "stale": [each._asdict() for each in self.stale],
            "to_change": self.to_change,
            "warnings": self.warnings,
            "odds": to_jsonable(self.odds),
            "distance": self.distance,
            "is_overseas": self.is_overseas,
            "new_palace": now.new_palace.slot if now.new_palace else None,
            "edits": self.edits,
            "cost_of_edits": self.cost_of_edits,
            "advance": next(iter(self.advances), None),
            "advances": list(self.advances),
            **{key: plan.get(key) for key in ("garrison", "needed", "needed_unit")},
        }


class Forecasts(Result, list[Forecast]):
    """A forecast for each capital, and the `standings` of the slots.

    subject: the civ or city that was asked about, or None for all capitals.
    """

    standings: Sequence[Standing] = ()
    subject: str | int | None = None

    def to_json(self) -> dict[str, Any]:
        """Return the capitals and the standings as JSON data."""
        return {"capitals": to_jsonable(list(self)), "standings": to_jsonable(self.standings)}


def forecast_capitals(save: Save, subject: str | int | None = None) -> Forecasts:
    """Return what `forecast` does, for a save that is already open."""
    capitals = _capitals_of(save, subject)
    recounted = save.copy()
    with damage_errors():
        refresh_counters(recounted)
        forecasts = Forecasts(_forecast(city, recounted) for city in capitals)

    forecasts.subject = subject
    forecasts.standings = standings(save, recounted)
    if subject is not None:
        rivals = {save.game.human, *(city.owner for city in capitals)}
        forecasts.standings = [each for each in forecasts.standings if each.slot in rivals]
    return forecasts


def _capitals_of(save: Save, subject: str | int | None) -> list[City]:
    if subject is None:
        capitals = []
        for civ in save.civs:
            if not civ.is_human:
                capitals += civ.capitals
        return capitals

    if as_integer(str(subject)) is not None:
        return [city_in_use(save, subject)]
    found = civ_or_city(save, str(subject))
    if isinstance(found, City):
        return [found]
    if not found.capitals:
        raise CivError(f"the {found.title} have no capital, so they cannot split")
    return found.capitals


def _forecast(city: City, recounted: Save) -> Forecast:
    civ = city.save.civs[city.owner]
    now = predict_split(city)
    next_turn = predict_split(recounted.cities[city.slot])
    changes = ways_to_stop(civ, recounted) if now.splits else ways_to_start(civ, recounted, now)
    attacker = _players_attacker(city)
    return Forecast(
        civ=events.CivRef.of(civ),
        city=events.CityRef.of(city),
        city_count=len(civ.cities),
        stored_city_count=civ.city_count,
        now=now,
        next_turn=next_turn,
        stale=list(_stale_values(civ, recounted, [now.slot, next_turn.slot])),
        to_change=list(changes),
        warnings=list(warning_sentences(now)),
        attacker=events.UnitRef.of(attacker) if attacker else None,
        odds=duels(attacker, city.position) if attacker else [],
        edits=edits_to_start(civ, now),
        cost_of_edits=cost_of_edits(civ, now),
        is_overseas=attacker is not None and is_overseas(attacker, city.tile),
        plan=_players_plan(city),
        advances=_advances_to_take(civ),
    )


def _players_plan(city: City) -> AssaultPlan | None:
    """Return the player's assault on a city, unless the save lacks or damages what that needs."""
    human = city.save.human
    if city.owner == human.slot:
        return None
    stats, need = best_attacker(human), None
    with suppress(CivError):
        need = place_beside(city, stats, is_veteran=False) if stats else None
    with suppress(CivError):
        return make_plan(city, human, need=need)
    return None


def _advances_to_take(victim: Civ) -> list[str]:
    human = victim.save.human
    choices = [] if victim.is_barbarian or human.is_barbarian else stealable(human, victim)
    if choices and human.tribe in tables.TRIBES:
        first = ai_choice(human, choices)
        choices.sort(key=lambda advance: advance != first)
    return [tables.ADVANCES[advance] for advance in choices]


def _players_attacker(city: City) -> Unit | None:
    """Return the player's nearest unit that can take a city."""
    save = city.save
    if not save.has_map or save.civs[city.owner].is_human:
        return None
    return nearest_attacker(save.human, city)


def _stale_values(
    civ: Civ, recounted: Save, rebel_slots: list[events.RebelSlot]
) -> Iterator[Stale]:
    """Yield the counters that affect a civil war and that a recount would change."""
    watched = [(civ.slot, name) for name in ("city_count", "population", "rank")]
    watched.append((civ.save.game.human, "rank"))
    for rebels in rebel_slots:
        if rebels.civ:
            watched += [(rebels.civ.slot, "city_count"), (rebels.civ.slot, "unit_count")]

    labels = Names(recounted)["civ"]
    for slot, name in dict.fromkeys(watched):
        cached = getattr(civ.save.civs[slot], name)
        fresh = getattr(recounted.civs[slot], name)
        if cached != fresh:
            yield Stale(f"civs.{labels.label(slot)}.{name}", cached, fresh)


def forecast(save: SaveLike, subject: str | int | None = None) -> Forecasts:
    """Predict whether capturing each computer civ's capital would start a civil war.

    `subject` selects one civ's capitals, or one city, which need not be a capital.
    """
    with opened(save) as own:
        return forecast_capitals(own, subject)
