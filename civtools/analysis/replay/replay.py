"""A city's capture, and the civil war that it can set off."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias, TypeVar

from civformats.sve import ADVANCES
from civtools.analysis.odds import duels
from civtools.analysis.replay.steps import Step, tell
from civtools.analysis.replay.summary import Summary
from civtools.common.errors import CivError, UnknownNameError, refusing_damage
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.lookup import city_in_use
from civtools.model.names import Named, number_of
from civtools.model.save import Civ
from civtools.rules import events
from civtools.rules.capture import capture
from civtools.rules.events import Event, Split, Staged
from civtools.rules.simulation import Ruleset, Simulation, require_ruleset
from civtools.rules.staging import set_up_attack
from civtools.save import Save, SaveLike, opened

_LEFT_OUT = [
    "the fight before the move",
    "what cities build next",
    "the leaders' talks after a contact",
    "the computer's new orders",
]


class Capture(NamedTuple):
    """One city's fall: the game before and after, and what happened in between."""

    before: Save
    after: Save
    split: events.Split | None
    events: list[events.Event]

    @property
    def rebels(self) -> int | None:
        """The rebels' slot, or None without a civil war."""
        for event in self.events:
            if isinstance(event, events.TribeChosen):
                return event.rebels.slot
        return None

    @property
    def staged(self) -> Staged:
        """The first event: who attacks which city, and with what."""
        return next(event for event in self.events if isinstance(event, Staged))

    @property
    def steps(self) -> list[Step]:
        """The events in words. One that names no place of its own happens at the fallen city."""
        steps = []
        for event in self.events:
            step = tell(event, self.staged.city.position)
            cities = self._cities_weighed(event)
            if cities:
                step = step._replace(places=cities)
            steps.append(step)
        return steps

    def _cities_weighed(self, event: Event) -> list[Position]:
        """Find the cities that an event about continents is about."""
        if not isinstance(event, events.ContinentSums | events.ContinentsWeighed):
            return []
        cities = self.before.civs[self.staged.owner.slot].cities
        if isinstance(event, events.ContinentsWeighed) and event.going:
            cities = [city for city in cities if city.tile.continent in event.going]
        return [city.position for city in cities]

    @property
    def headline(self) -> str:
        """The capture, the civil war and the civs that it ends, in a few sentences."""
        return " ".join(self._summary.headline())

    @property
    def story(self) -> str:
        """The headline, and the consequences for each side."""
        return " ".join([self.headline, *self._summary.consequences()])

    @property
    def obstacles(self) -> list[str]:
        """What prevented a civil war."""
        return self._summary.obstacles()

    @property
    def _summary(self) -> Summary:
        return Summary(self.events, self.after)

    def to_json(self) -> dict[str, Any]:
        """Give the two sides and the result as JSON data, without the steps."""
        return {
            "city": self.staged.city.slot,
            "by": self.staged.attacker.slot,
            "split": self.split,
            "rebels": self.rebels,
            "summary": self.headline,
            "story": self.story,
        }

    def __str__(self) -> str:
        return "\n".join([as_text(self.story), *map(str, self.steps)])


class Replay(NamedTuple):
    """One capture, or several in one turn. `split` and `rebels` tell of the first civil war."""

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
        """The first capture with a civil war; else the first that set one off; else the first."""
        for candidate in self.captures:
            if candidate.rebels is not None:
                return candidate
        for candidate in self.captures:
            if candidate.split:
                return candidate
        return self.captures[0]

    @property
    def split(self) -> Split | None:
        """How the civ was split, or None if no civil war was set off."""
        return self.main.split

    @property
    def rebels(self) -> int | None:
        """The rebels' slot, or None without a civil war."""
        return self.main.rebels

    @property
    def events(self) -> list[Event]:
        """What happened in all captures, as data."""
        return [event for capture in self.captures for event in capture.events]

    @property
    def steps(self) -> list[Step]:
        """What happened in all captures, in words."""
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
        """Give the result, the steps and each capture as JSON data."""
        return {
            "split": self.split,
            "rebels": self.rebels,
            "summary": self.headline,
            "story": self.story,
            "steps": to_jsonable(self.steps),
            "captures": to_jsonable(self.captures),
        }

    def __str__(self) -> str:
        return "\n".join(map(str, self.captures))


T = TypeVar("T")
# One value for all captures, or a list with one for each.
Each: TypeAlias = T | list[T] | tuple[T, ...]


def replay_captures(
    before: Save,
    city: Each[Named],
    by: Each[Named] = "human",
    *,
    unit: Each[int | None] = None,
    seed: Each[int] = 0,
    steal: Each[int | str | None] = None,
    tribe: Each[int | str | None] = None,
    rules: Ruleset = "game",
) -> Replay:
    """Let one city fall, or several in one turn, on a copy of the save."""
    require_ruleset(rules)
    cities = _as_list(city)
    if not cities:
        raise CivError("name the city that falls", "bad-argument")
    attackers = _one_per_city("by", by, len(cities))
    units = _one_per_city("unit", unit, len(cities))
    seeds = _one_per_city("seed", seed, len(cities))
    advances = _one_per_city("steal", steal, len(cities))
    tribes = _one_per_city("tribe", tribe, len(cities))

    captures = []
    save = before
    for index, target in enumerate(cities):
        simulation = _PlayWithChosenTribe(save.copy(), seeds[index], rules)
        if tribes[index] is not None:
            simulation.tribe = number_of(save, "tribe", tribes[index])
        result = take_city(
            save, simulation, target, attackers[index], units[index], advances[index]
        )
        captures.append(with_odds(result))
        simulation.require_tribe(result)
        save = result.after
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
    cause = (
        f"{name} has {len(values)} values for {pluralize(cities, 'city')}: give one, or one each"
    )
    raise CivError(cause, "bad-argument")


class _PlayWithChosenTribe(Simulation):
    """A play in which `tribe`, if it is set, overrules the coin for the rebels' tribe."""

    tribe: int | None = None

    def draws_first_tribe(self, rebels: Civ) -> bool:
        # The coin is tossed in any case, so that the other rolls stay those of the seed.
        drawn = super().draws_first_tribe(rebels)
        if self.tribe is None:
            return drawn
        return self.tribe == rebels.slot

    def require_tribe(self, result: Capture) -> None:
        """Refuse a capture whose rebels could not be the chosen tribe."""
        if self.tribe is None:
            return
        chosen = self.first(events.TribeChosen)
        if chosen is None:
            raise CivError(f"there are no rebels to pick a tribe for: {join_and(result.obstacles)}")
        if self.tribe not in tables.TRIBES or tables.TRIBES[self.tribe].name not in chosen.options:
            slot = chosen.rebels.slot
            options = join_and(chosen.options, "or")
            raise CivError(f"the rebels take slot {slot}, and can only be the {options}")


def with_odds(result: Capture) -> Capture:
    """Add the odds of the fight that a replay takes as won."""
    staged = result.staged
    attacker = result.before.civs[staged.attacker.slot].units[staged.unit.slot]
    odds = duels(attacker, staged.city.position)
    new_events = list(result.events)
    new_events[new_events.index(staged)] = staged._replace(odds=odds)
    return result._replace(events=new_events)


def take_city(
    before: Save, simulation: Simulation, city: Named, by: Named, unit: int | None, steal: Named
) -> Capture:
    """Replay one capture in `simulation`, whose save is a copy of `before`."""
    target = city_in_use(simulation.save, city)
    attacker = simulation.save.civs[by]
    if target.owner == attacker.slot:
        raise CivError(f"{target.title} belongs to the {attacker.title}: name another attacker")
    advance = None
    if steal is not None:
        advance = number_of(before, "advance", steal)
        if not 0 <= advance < ADVANCES:
            raise UnknownNameError(f"there is no advance {advance}")
    seed = simulation.dice.state
    with refusing_damage():
        split = capture(simulation, target, set_up_attack(simulation, target, attacker, unit), advance)
    simulation.emit(
        events.Ending(seed, simulation.dice.rolls, simulation.left_to_chance, _LEFT_OUT)
    )
    assert isinstance(simulation.save, Save)
    return Capture(before, simulation.save, split, simulation.events)


def replay(
    save: SaveLike,
    city: Each[Named],
    by: Each[Named] = "human",
    *,
    unit: Each[int | None] = None,
    seed: Each[int] = 0,
    steal: Each[int | str | None] = None,
    tribe: Each[int | str | None] = None,
    rules: Ruleset = "game",
) -> Replay:
    """Let the civ `by` take a city, exactly as the game does, on a copy of the save.

    With a list of cities, they fall in that order within one turn. Each other argument but `rules`
    then holds for all of them, or is a list too. `tribe` decides the coin for the rebels' tribe.
    """
    with opened(save) as own:
        played = replay_captures(
            own, city, by, unit=unit, seed=seed, steal=steal, tribe=tribe, rules=rules
        )
    for each in played.captures:
        each.after.mark_as_result(own)
    return played
