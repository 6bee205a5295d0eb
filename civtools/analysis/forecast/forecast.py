"""The forecast: whether the fall of each capital would split its civ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from civtools.analysis.forecast.outlook import Outlook, outlook_for
from civtools.analysis.forecast.standings import Standing, standings
from civtools.analysis.forecast.what_if import (
    cost_of_edits,
    edits_to_start,
    ways_to_start,
    ways_to_stop,
)
from civtools.analysis.odds import describe_reach, duels
from civtools.analysis.replay.phrases import chance_of_winning
from civtools.common.errors import CivError, refusing_damage
from civtools.common.naming import as_integer
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model.lookup import city_in_use, civ_or_city
from civtools.model.names import Names
from civtools.model.save import City, Civ, Unit
from civtools.rules import events
from civtools.rules.counters import refresh_counters
from civtools.rules.staging import is_overseas, nearest_attacker
from civtools.save import Save, SaveLike, opened


class Stale(NamedTuple):
    """A counter whose value in the save differs from a fresh count."""

    path: str
    cached: int
    fresh: int


class Forecast(NamedTuple):
    """What the fall of one capital would bring, now and once the counters have caught up.

    `levers` say what would change the answer, and `edits` are a patch that makes it split.
    """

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
    cost_of_edits: str
    # Whether that unit stands on another continent.
    is_overseas: bool = False

    @property
    def outlook(self) -> str:
        """Next turn's verdict, or "the same"."""
        if self.next_turn.verdict == self.now.verdict:
            return "the same"
        return self.next_turn.verdict

    @property
    def story(self) -> str:
        """What the city's fall would bring, in a few sentences."""
        now = self.now
        if now.splits:
            sentences = [f"If {self.city} fell now, the {self.civ} would split in a civil war."]
            sentences += _lines_on_rebels(now)
        else:
            obstacles = join_and(each for each in now.conditions if not each.met)
            obstacles = obstacles or "no rebels can start in the free slot"
            sentences = [f"If {self.city} fell now, the {self.civ} would not split: {obstacles}."]
        if now.new_palace:
            sentences.append(f"{now.new_palace} would start to build a Palace.")
        if self.next_turn.verdict != now.verdict:
            sentences.append(f"Next turn the answer changes: {self.next_turn.verdict}.")
        if self.attacker:
            reach = describe_reach(self._distance or 0, self.is_overseas)
            sentences.append(f"Your nearest unit, {self.attacker.name}, is {reach}.")
            if self.odds:
                sentences.append(f"It {chance_of_winning(self.odds)}.")
            else:
                sentences.append(f"Nobody defends {self.city}.")
        return " ".join(sentences)

    @property
    def _distance(self) -> int | None:
        return self.city.position.distance(self.attacker.position) if self.attacker else None

    @property
    def details(self) -> list[str]:
        """Sentences on the reasons, on stale counters, and on what would change the answer."""
        lines = []
        if self.now.splits:
            lines.append(f"They would split because {join_and(self.now.conditions)}.")
        for stale in self.stale:
            lines.append(
                f"The game still has {stale.cached} for {stale.path}, and will count {stale.fresh}."
            )
        lead = "There is no split if" if self.now.splits else "For a split,"
        return lines + [f"{lead} {lever}." for lever in self.levers]

    @property
    def headline(self) -> str:
        """The capital, its civ and the verdict."""
        return f"{self.city} ({self.civ}): {self.now.verdict}"

    def __str__(self) -> str:
        lines = (self.story, *self.details, *self.warnings)
        return as_text(self.headline, *(f"  {line}" for line in lines))

    def to_json(self) -> dict[str, Any]:
        """Give it as `forecast --json` prints one capital."""
        now = self.now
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
            "splits_next_turn": self.next_turn.splits,
            "stale": [each._asdict() for each in self.stale],
            "to_change": self.levers,
            "warnings": self.warnings,
            "odds": to_jsonable(self.odds),
            "distance": self._distance,
            "is_overseas": self.is_overseas,
            "new_palace": now.new_palace.slot if now.new_palace else None,
            "edits": self.edits,
            "cost_of_edits": self.cost_of_edits,
        }


class Forecasts(list[Forecast]):
    """A forecast for each capital, and the `standings` of the slots."""

    standings: Sequence[Standing] = ()

    def to_json(self) -> dict[str, Any]:
        """Give it as `forecast --json` prints it."""
        return {"capitals": to_jsonable(list(self)), "standings": to_jsonable(self.standings)}

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "No computer civ has a capital."


def forecast_capitals(save: Save, subject: str | int | None = None) -> Forecasts:
    """Forecast the fall of each computer civ's capital, or of the `subject` alone."""
    capitals = _capitals_of(save, subject)
    recounted = save.copy()
    with refusing_damage():
        refresh_counters(recounted)
        forecasts = Forecasts(_forecast(city, recounted) for city in capitals)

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
    now = outlook_for(city)
    next_turn = outlook_for(recounted.cities[city.slot])
    levers = ways_to_stop(civ, recounted) if now.splits else ways_to_start(civ, recounted, now)
    attacker = _nearest_attacker(city)
    return Forecast(
        civ=events.CivRef.of(civ),
        city=events.CityRef.of(city),
        now=now,
        next_turn=next_turn,
        stale=list(_stale_values(civ, recounted, [now.slot, next_turn.slot])),
        levers=list(levers),
        warnings=list(_warnings(now)),
        attacker=events.UnitRef.of(attacker) if attacker else None,
        odds=duels(attacker, city.position) if attacker else [],
        edits=edits_to_start(civ, now),
        cost_of_edits=cost_of_edits(civ, now),
        is_overseas=attacker is not None and is_overseas(attacker, city.tile),
    )


def _nearest_attacker(city: City) -> Unit | None:
    """Return the player's nearest unit that can take a city."""
    save = city.save
    if not save.has_map or save.civs[city.owner].is_human:
        return None
    return nearest_attacker(save.human, city)


def _stale_values(
    civ: Civ, recounted: Save, rebel_slots: list[events.RebelSlot]
) -> Iterator[Stale]:
    """Find the counters that decide on a civil war, and that a fresh count would change."""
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


def _lines_on_rebels(outlook: Outlook) -> list[str]:
    share = f"{outlook.gold:,} gold"
    if not outlook.damage:
        share += f" and {pluralize(len(outlook.units), 'unit')}"
    if outlook.cities:
        share = f"{join_and(outlook.cities)}, with {share}"
    rebels = f"The {join_and(outlook.tribes, 'or the')} would take {share}."
    return ["You would become the rebels.", rebels] if outlook.slot.is_human else [rebels]


def _warnings(outlook: Outlook) -> Iterator[str]:
    slot = outlook.slot
    if outlook.damage:
        yield f"The units cannot be foreseen, as the save is damaged: {outlook.damage}."
    yield from outlook.notes
    if slot.is_human:
        yield "The rebel slot is yours: in a civil war, you become the rebels and keep your units."
    elif slot.has_cities:
        yield (
            f"The rebel slot holds the {slot.civ}: "
            "in a civil war, they become the rebels, keep their cities and lose their units."
        )
    elif slot.alive:
        yield f"The rebel slot holds a living civ, the {slot.civ}: a civil war would wipe them out."


def forecast(save: SaveLike, subject: str | int | None = None) -> Forecasts:
    """Tell for each Palace that the human does not own whether its fall would split its civ.

    `subject` narrows that to one civ's capitals, or to one city, capital or not.
    """
    with opened(save) as own:
        return forecast_capitals(own, subject)
