"""A city's capture, and the civil war that it can trigger."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args

from civformats.sve import ADVANCES
from civtools.analysis.odds import duels
from civtools.analysis.replay.steps import Step, describe_event
from civtools.analysis.replay.summary import Summary
from civtools.common.errors import CivError, UnknownNameError, damage_errors
from civtools.common.name_match import as_integer
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.lookup import find_target
from civtools.model.names import Named, number_of
from civtools.model.save import City, Civ
from civtools.output.result import Result
from civtools.rules import events
from civtools.rules.attack_setup import set_up_attack, set_up_revolt
from civtools.rules.capture import capture
from civtools.rules.diplomats import price_to_pay, revolt
from civtools.rules.events import Event, Split, Staged
from civtools.rules.simulation import Ruleset, Simulation, require_ruleset
from civtools.save import Save, SaveLike, opened

T = TypeVar("T")
# One value for all captures, or a list with one for each.
PerCity: TypeAlias = T | list[T] | tuple[T, ...]

RevoltKind = Literal["incite", "subvert"]

_FIGHT = "the fight before the move"
_OMITTED = [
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
    def price(self) -> int | None:
        """The gold that a Diplomat paid for the city, or None if it was captured by force."""
        bought = self.first(events.Revolt)
        return bought.price if bought else None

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
            "rebel_cities": self.rebel_cities,
            "plunder": self.plunder,
            "price": self.price,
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


class Orders(NamedTuple):
    """One capture to make. The fields are the arguments of `replay`."""

    city: Named
    by: Named = "human"
    unit: int | str | None = None
    seed: int = 0
    steal: int | str | None = None
    tribe: int | str | None = None
    revolt: RevoltKind | None = None


class Chain:
    """The captures of one turn. With `repeat`, each civil war adds the loyalists' new capital."""

    def __init__(self, city: PerCity[Named], repeat: bool, options: Mapping[str, object]) -> None:
        self._cities, self._repeats = _as_list(city), repeat
        self._options = {name: _as_list(value) for name, value in options.items()}
        if not self._cities:
            raise CivError("no city was given", "bad-argument", hint="name at least one to capture")
        if repeat and self._cities[1:]:
            raise CivError("only the capture of one capital can be repeated", "bad-argument")
        if (kind := options.get("revolt")) not in (None, *get_args(RevoltKind)):
            raise CivError(f"revolt must be 'incite' or 'subvert', not {kind!r}", "bad-argument")
        for name, values in self._options.items():
            if not values or (len(values) not in (1, len(self._cities)) and not repeat):
                counts = f"{len(values)} values for {pluralize(len(self._cities), 'city')}"
                raise CivError(
                    f"'{name}' has {counts}. Give one value, or one per city", "bad-argument"
                )

    @property
    def is_single(self) -> bool:
        """Whether there is exactly one capture."""
        return len(self._cities) == 1 and not self._repeats

    def next_orders(self, done: Sequence[Capture]) -> Orders | None:
        """Return the capture that follows some others, or None at the end."""
        index = len(done)
        cities = self._cities[index:]
        if self._repeats and done and done[-1].rebels is not None:
            loyalists = done[-1].after.civs[done[-1].staged.owner.slot]
            cities = [city.slot for city in loyalists.capitals]
        if not cities:
            return None
        options = {
            name: values[min(index, len(values) - 1)] for name, values in self._options.items()
        }
        if self._repeats:
            # An advance can be taken only once, and the last capture has no rebels.
            for name in options.keys() & {"steal", "tribe"}:
                options[name] = options[name] if index < len(self._options[name]) else None
        return Orders(cities[0], **options)


def replay(
    save: SaveLike,
    city: PerCity[Named],
    by: PerCity[Named] = "human",
    *,
    unit: PerCity[int | str | None] = None,
    seed: PerCity[int] = 0,
    steal: PerCity[int | str | None] = None,
    tribe: PerCity[int | str | None] = None,
    rules: Ruleset = "game",
    repeat: bool = False,
    revolt: RevoltKind | None = None,
) -> Replay:
    """Replay the capture of a city by the civ `by`, exactly as the game does, on a copy of a save.

    A civ's name means its capital. A list of cities is captured in that order within one turn.
    `by`, `unit`, `seed`, `steal` and `tribe` then apply to all of them, or are lists too. `tribe`
    picks the rebels' tribe if it is random.

    With `repeat`, each new capital is captured too, until a capture causes no split. With `revolt`,
    a Diplomat buys the city instead.
    """
    with opened(save) as original:
        require_ruleset(rules)
        choices = {"seed": seed, "steal": steal, "tribe": tribe, "revolt": revolt}
        chain = Chain(city, repeat, {"by": by, "unit": unit, **choices})
        captures: list[Capture] = []
        while orders := chain.next_orders(captures):
            before = captures[-1].after if captures else original
            simulation = _FixedTribeSimulation(before.copy(), orders.seed, rules)
            if orders.tribe is not None:
                simulation.tribe = number_of(before, "tribe", orders.tribe)
            result = take_city(before, simulation, orders)
            captures.append(with_odds(result))
            simulation.require_tribe(result)
    for each in captures:
        each.after.mark_as_result(original)
    return Replay(captures)


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [value]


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
    if staged.is_revolt:
        return result
    attacker = result.before.civs[staged.attacker.slot].units[staged.unit.slot]
    odds = duels(attacker, staged.city.position)
    new_events = list(result.events)
    new_events[new_events.index(staged)] = staged._replace(odds=odds)
    return replace(result, events=new_events)


def require_foreign(city: City, attacker: Civ) -> None:
    """Refuse an attack on a civ's own city."""
    if city.owner == attacker.slot:
        raise CivError(f"{city.title} belongs to the {attacker.title}. Choose another attacker")


def take_city(before: Save, simulation: Simulation, orders: Orders) -> Capture:
    """Replay one capture in `simulation`, whose save is a copy of `before`."""
    target, attacker = find_target(simulation.save, orders.city), simulation.save.civs[orders.by]
    require_foreign(target, attacker)
    advance = None
    if orders.steal is not None:
        advance = number_of(before, "advance", orders.steal)
        if not 0 <= advance < ADVANCES:
            raise UnknownNameError(f"there is no advance {advance}")
    slot = as_integer(str(orders.unit))
    which = orders.unit if slot is None else slot
    seed, split, omitted = simulation.rng.state, None, _OMITTED
    with damage_errors():
        if orders.revolt:
            # The price is checked first, because a Diplomat would not help with a capital.
            price_to_pay(target, attacker, orders.revolt == "subvert")
            diplomat = set_up_revolt(simulation, target, attacker, which)
            revolt(simulation, target, diplomat, orders.revolt == "subvert", advance)
        else:
            unit = set_up_attack(simulation, target, attacker, which)
            split, omitted = capture(simulation, target, unit, advance), [_FIGHT, *_OMITTED]
    rolls, left_to_chance = simulation.rng.rolls, simulation.left_to_chance
    simulation.emit(events.Ending(seed, rolls, left_to_chance, omitted, before.is_windows))
    assert isinstance(simulation.save, Save)
    return Capture(before, simulation.save, split, simulation.events)
