"""A city's capture, and the civil war that it can trigger."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

from civformats.sve import ADVANCES
from civtools.analysis.odds import duels
from civtools.analysis.replay.steps import Step, describe_event
from civtools.analysis.replay.summary import Summary
from civtools.common.errors import CivError, UnknownNameError, damage_errors
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.lookup import city_in_use
from civtools.model.names import Named, number_of
from civtools.model.save import Civ
from civtools.output.result import Result
from civtools.rules import events
from civtools.rules.attack_setup import set_up_attack
from civtools.rules.capture import capture
from civtools.rules.events import Event, Split, Staged
from civtools.rules.simulation import Ruleset, Simulation, require_ruleset
from civtools.save import Save, SaveLike, opened

T = TypeVar("T")
# One value for all captures, or a list with one for each.
PerCity: TypeAlias = T | list[T] | tuple[T, ...]

_OMITTED = [
    "the fight before the move",
    "what cities build next",
    "diplomatic talks",
    "the AI's new orders",
]


@dataclass(frozen=True)
class Capture(Result):
    """The capture of one city: the game before and after it, and the events in between."""

    before: Save
    after: Save
    split: events.Split | None
    events: list[events.Event]

    def first(self, kind: type[T]) -> T | None:
        """Return the first event of a kind, if there is one."""
        return next((event for event in self.events if isinstance(event, kind)), None)

    @property
    def rebels(self) -> int | None:
        """The rebels' slot, or None without a civil war."""
        chosen = self.first(events.TribeChosen)
        return chosen.rebels.slot if chosen else None

    @property
    def rebel_cities(self) -> list[str]:
        """The names of the cities that went to the rebels."""
        divided = self.first(events.CitiesHandedOver)
        # With two Palaces, the captured city itself can go to the rebels just before the capture.
        captured = self.staged.city.slot
        return [city.name for city in divided.cities if city.slot != captured] if divided else []

    @property
    def plunder(self) -> int:
        """The gold that the city's owner lost. The attacker gains it, unless it is barbarian."""
        plundered = self.first(events.Plundered)
        return plundered.gold if plundered else 0

    @property
    def staged(self) -> Staged:
        """The first event: who attacks which city, and with what."""
        return next(event for event in self.events if isinstance(event, Staged))

    @property
    def steps(self) -> list[Step]:
        """The description of each event. An event without a position is placed at the city."""
        steps = []
        for event in self.events:
            step = describe_event(event, self.staged.city.position)
            cities = self._cities_on_continents(event)
            if cities:
                step = step._replace(places=cities)
            steps.append(step)
        return steps

    def _cities_on_continents(self, event: Event) -> list[Position]:
        """Return the positions of the cities that an event about continents refers to."""
        if not isinstance(event, events.ContinentSums | events.ContinentsWeighed):
            return []
        cities = self.before.civs[self.staged.owner.slot].cities
        if isinstance(event, events.ContinentsWeighed) and event.going:
            cities = [city for city in cities if city.tile.continent in event.going]
        return [city.position for city in cities]

    @property
    def headline(self) -> str:
        """The capture, the civil war and any civ that it destroys, in a few sentences."""
        return " ".join(self.summary.headline())

    @property
    def story(self) -> str:
        """The headline, and the consequences for each side."""
        return " ".join([self.headline, *self.summary.consequences()])

    @property
    def obstacles(self) -> list[str]:
        """What prevented a civil war."""
        return self.summary.obstacles()

    @property
    def summary(self) -> Summary:
        """The source of the sentences above."""
        return Summary(self.events, self.after)

    def to_json(self) -> dict[str, Any]:
        """Return the two sides and the result as JSON data, without the steps."""
        return {
            "city": self.staged.city.slot,
            "by": self.staged.attacker.slot,
            "split": self.split,
            "rebels": self.rebels,
            "summary": self.headline,
            "story": self.story,
        }


@dataclass(frozen=True)
class Replay(Result):
    """One capture, or several in one turn.

    `split`, `rebels` and `rebel_cities` describe the first civil war.
    """

    captures: list[Capture]

    @property
    def before(self) -> Save:
        """The game before the first capture."""
        return self.captures[0].before

    @property
    def after(self) -> Save:
        """The game after the last capture."""
        return self.captures[-1].after

    @property
    def main(self) -> Capture:
        """The first capture with a civil war, or else with a failed one, or else the first."""
        for candidate in self.captures:
            if candidate.rebels is not None:
                return candidate
        for candidate in self.captures:
            if candidate.split:
                return candidate
        return self.captures[0]

    @property
    def split(self) -> Split | None:
        """How the civ was split, or None if no civil war was triggered."""
        return self.main.split

    @property
    def rebels(self) -> int | None:
        """The rebels' slot, or None without a civil war."""
        return self.main.rebels

    @property
    def rebel_cities(self) -> list[str]:
        """The names of the cities that went to the rebels."""
        return self.main.rebel_cities

    @property
    def plunder(self) -> int:
        """The gold plundered in all captures."""
        return sum(capture.plunder for capture in self.captures)

    @property
    def events(self) -> list[Event]:
        """What happened in all captures, as data."""
        return [event for capture in self.captures for event in capture.events]

    @property
    def steps(self) -> list[Step]:
        """What happened in all captures, as text."""
        return [step for capture in self.captures for step in capture.steps]

    @property
    def headline(self) -> str:
        """The headlines of all captures."""
        return " ".join(capture.headline for capture in self.captures)

    @property
    def story(self) -> str:
        """The stories of all captures."""
        return " ".join(capture.story for capture in self.captures)

    def to_json(self) -> dict[str, Any]:
        """Return the result, the steps and each capture as JSON data."""
        return {
            "split": self.split,
            "rebels": self.rebels,
            "summary": self.headline,
            "story": self.story,
            "steps": to_jsonable(self.steps),
            "captures": to_jsonable(self.captures),
        }


def replay(
    save: SaveLike,
    city: PerCity[Named],
    by: PerCity[Named] = "human",
    *,
    unit: PerCity[int | None] = None,
    seed: PerCity[int] = 0,
    steal: PerCity[int | str | None] = None,
    tribe: PerCity[int | str | None] = None,
    rules: Ruleset = "game",
) -> Replay:
    """Replay the capture of a city by the civ `by`, exactly as the game does, on a copy of a save.

    A list of cities is captured in that order within one turn. Each other argument except `rules`
    then applies to all of them, or is a list too. `tribe` picks the rebels' tribe if it is random.
    """
    with opened(save) as original:
        require_ruleset(rules)
        cities = _as_list(city)
        if not cities:
            raise CivError("no city was given", "bad-argument", hint="name at least one to capture")
        attackers = _one_per_city("by", by, len(cities))
        units = _one_per_city("unit", unit, len(cities))
        seeds = _one_per_city("seed", seed, len(cities))
        advances = _one_per_city("steal", steal, len(cities))
        tribes = _one_per_city("tribe", tribe, len(cities))

        captures = []
        before = original
        for index, target in enumerate(cities):
            simulation = _FixedTribeSimulation(before.copy(), seeds[index], rules)
            if tribes[index] is not None:
                simulation.tribe = number_of(before, "tribe", tribes[index])
            result = take_city(
                before, simulation, target, attackers[index], units[index], advances[index]
            )
            captures.append(with_odds(result))
            simulation.require_tribe(result)
            before = result.after
    for each in captures:
        each.after.mark_as_result(original)
    return Replay(captures)


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [value]


def _one_per_city(name: str, value: Any, cities: int) -> list[Any]:
    """Repeat an argument that is given once, so that each city has its own."""
    values = _as_list(value)
    if len(values) == 1:
        return values * cities
    if len(values) == cities:
        return values
    counts = f"{len(values)} values for {pluralize(cities, 'city')}"
    cause = f"'{name}' has {counts}. Give one value, or one per city"
    raise CivError(cause, "bad-argument")


class _FixedTribeSimulation(Simulation):
    """A simulation in which `tribe`, if set, overrides the random choice of the rebels' tribe."""

    tribe: int | None = None

    def draws_first_tribe(self, rebels: Civ) -> bool:
        # Roll in any case, so that the seed's later rolls are unchanged.
        drawn = super().draws_first_tribe(rebels)
        if self.tribe is None:
            return drawn
        return self.tribe == rebels.slot

    def require_tribe(self, result: Capture) -> None:
        """Raise an error if the rebels could not be the chosen tribe."""
        if self.tribe is None:
            return
        chosen = self.first(events.TribeChosen)
        if chosen is None:
            reason = join_and(result.obstacles)
            raise CivError(f"cannot choose a tribe, because there are no rebels: {reason}")
        if self.tribe not in tables.TRIBES or tables.TRIBES[self.tribe].name not in chosen.options:
            slot = chosen.rebels.slot
            options = join_and(chosen.options, "or")
            raise CivError(f"the rebels take slot {slot}, and can only be the {options}")


def with_odds(result: Capture) -> Capture:
    """Return a capture with the odds of the fight that the replay assumes is won."""
    staged = result.staged
    attacker = result.before.civs[staged.attacker.slot].units[staged.unit.slot]
    odds = duels(attacker, staged.city.position)
    new_events = list(result.events)
    new_events[new_events.index(staged)] = staged._replace(odds=odds)
    return replace(result, events=new_events)


def take_city(
    before: Save, simulation: Simulation, city: Named, by: Named, unit: int | None, steal: Named
) -> Capture:
    """Replay one capture in `simulation`, whose save is a copy of `before`."""
    target = city_in_use(simulation.save, city)
    attacker = simulation.save.civs[by]
    if target.owner == attacker.slot:
        raise CivError(f"{target.title} belongs to the {attacker.title}. Choose another attacker")
    advance = None
    if steal is not None:
        advance = number_of(before, "advance", steal)
        if not 0 <= advance < ADVANCES:
            raise UnknownNameError(f"there is no advance {advance}")
    seed = simulation.rng.state
    with damage_errors():
        split = capture(
            simulation, target, set_up_attack(simulation, target, attacker, unit), advance
        )
    simulation.emit(events.Ending(seed, simulation.rng.rolls, simulation.left_to_chance, _OMITTED))
    assert isinstance(simulation.save, Save)
    return Capture(before, simulation.save, split, simulation.events)
