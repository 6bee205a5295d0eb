"""The steps of a replay: a title, a description and map positions for each event."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.odds import describe_reach
from civtools.analysis.replay.summary import chance_of_winning, describe_undefined, why_no_city
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and, join_counts, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Government
from civtools.rules import events
from civtools.rules.spawn import PLAYER_CANNOT_REBEL

E = TypeVar("E")


SEEDS_IN_WINDOWS = (
    "Seeds do not carry over to the Windows game, which has another random generator."
)


class Step(NamedTuple):
    """The description of an event, with the tiles where it happened."""

    event: events.Event
    title: str
    writeup_steps: tuple[int, ...]
    lines: list[str]
    places: Sequence[Position] = ()

    @property
    def kind(self) -> str:
        """The name of the event's class, in snake case."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(self.event).__name__).lower()

    @property
    def number(self) -> str:
        """The step numbers in the forum write-up, such as `[8-9]`, or empty if it has none."""
        if not self.writeup_steps:
            return ""
        first = self.writeup_steps[0]
        last = self.writeup_steps[-1]
        if first == last:
            return f"[{first}]"
        return f"[{first}-{last}]"

    def to_json(self) -> dict[str, Any]:
        """Return the description, the places and the event as JSON data."""
        return {
            "kind": self.kind,
            "title": self.title,
            "writeup_steps": list(self.writeup_steps),
            "text": self.lines,
            "places": [list(place) for place in self.places],
            "data": to_jsonable(self.event),
        }


class _Wording(NamedTuple):
    """How one kind of event is described."""

    title: str
    writeup_steps: tuple[int, ...]
    lines: Callable[[Any], Iterator[str]]


_WORDINGS: dict[type, _Wording] = {}


def describe_event(event: events.Event, default_place: Position) -> Step:
    """Return the step for an event. `default_place` is used if the event has no position."""
    wording = _WORDINGS[type(event)]
    places = list(dict.fromkeys(_positions_in(event)))
    return Step(
        event=event,
        title=wording.title,
        writeup_steps=_writeup_steps(event, wording),
        lines=list(wording.lines(event)),
        places=places or [default_place],
    )


def _positions_in(value: object) -> Iterator[Position]:
    if isinstance(value, Position):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _positions_in(item)


def _writeup_steps(event: events.Event, wording: _Wording) -> tuple[int, ...]:
    """Return an event's step numbers in the write-up. Some depend on the event's data."""
    match event:
        case events.Spawned(for_rebels=True):
            return (5,)
        case events.CitiesHandedOver(split="continents"):
            return (18,)
        case events.CitiesHandedOver():
            return (17,)
        case events.NewCapital(of_rebels=True):
            return (20,)
        case events.NewCapital():
            return (21,)
    return wording.writeup_steps


def _describes(
    kind: type[E], title: str, writeup_steps: tuple[int, ...] = ()
) -> Callable[[Callable[[E], Iterator[str]]], None]:
    """Register a function that yields the description of a kind of event."""

    def register(lines: Callable[[E], Iterator[str]]) -> None:
        _WORDINGS[kind] = _Wording(title, writeup_steps, lines)

    return register


def _unit_counts(units: list[events.UnitRef]) -> str:
    return join_counts(unit.name for unit in units)


@_describes(events.Staged, "The attack")
def _staged(event: events.Staged) -> Iterator[str]:
    city = f"{event.city} ({event.city.position}, size {event.city.size})"
    verb = "approach" if event.is_revolt else "enter"
    yield f"The {event.attacker} {verb} {city} with {event.unit.name} (unit {event.unit.slot})."
    if event.distance > 1:
        which = "It" if event.unit_was_chosen else "As their nearest attacker, it"
        reach = describe_reach(event.distance, event.is_overseas)
        yield f"{which} was moved from {event.unit.position}, {reach}."
    if event.defenders:
        yield f"The replay assumes that the defenders ({_unit_counts(event.defenders)}) lose."
    if event.odds:
        yield f"In a real fight, the {event.unit.name} has a {chance_of_winning(event.odds)}."


@_describes(events.Revolt, "Revolt")
def _revolt(event: events.Revolt) -> Iterator[str]:
    verb = "subvert" if event.is_subverted else "incite"
    yield f"The {event.buyer} pay {event.price:,} gold to {verb} {event.city}."
    if event.broke_peace:
        yield f"That ends the peace, and the {event.loser} hold a vendetta."
    if event.defected:
        yield f"These units change sides, and lose veteran status: {_unit_counts(event.defected)}."


@_describes(events.Trigger, "Conditions", (1,))
def _trigger(event: events.Trigger) -> Iterator[str]:
    if obstacles := [condition for condition in event.conditions if not condition.met]:
        yield f"There is no civil war, because {join_and(obstacles)}."
    else:
        yield f"The conditions for a civil war are met: {join_and(event.conditions)}."


@_describes(events.RebelSlot, "Rebel slot", (2,))
def _rebel_slot(event: events.RebelSlot) -> Iterator[str]:
    if event.civ is None:
        yield "No slot is free for the rebels: the stored counters show a city or an army in each."
        return
    color = tables.COLORS[event.civ.slot]
    yield f"The rebels take slot {event.civ.slot} ({color}), the first with no city and no army."
    if event.fails:
        yield "That is your slot, so the civil war fails in the Windows game."
    elif event.is_human:
        yield "That is your slot: you become the rebels, and keep your units, Settlers included."
    elif event.has_cities:
        yield f"The {event.civ} in that slot have cities, but their counters are out of date."
    elif event.alive:
        yield f"The {event.civ} in that slot are wiped out: Settlers and Nuclear do not count."


@_describes(events.ContinentSums, "Continents", (3, 4))
def _sums(event: events.ContinentSums) -> Iterator[str]:
    sums = join_and(
        f"{pluralize(size, 'citizen')} on continent {number}"
        for number, size in event.population.items()
    )
    yield f"The empire has {sums}. {event.capital} is on continent {event.home_continent}."


@_describes(events.Spawned, "Fresh start")
def _spawned(event: events.Spawned) -> Iterator[str]:
    if event.failure == PLAYER_CANNOT_REBEL:
        yield "The game marks your civ as dead, and changes nothing else in its slot."
        return
    if event.for_rebels:
        yield f"The game clears slot {event.civ.slot} for the rebels."
    else:
        yield f"The game clears slot {event.civ.slot} for a new tribe."
        if event.advances:
            yield f"It would start with {len(event.advances)} of your advances."
    if event.wiped_units:
        units = _unit_counts(event.wiped_units)
        yield f"Its units are removed, but their tiles stay flagged as occupied: {units}."
    if event.failure:
        yield f"It stays empty: {event.failure}."
    if event.site:
        yield f"The {event.civ} start with Settlers at {event.site}."
    if event.barbarians_removed:
        barbarians = pluralize(event.barbarians_removed, "barbarian unit")
        yield f"The game removes {barbarians} near them."


@_describes(events.TribeChosen, "Tribe", (5, 6, 7))
def _tribe(event: events.TribeChosen) -> Iterator[str]:
    if len(event.options) > 1:
        how = f"The {join_and(event.options, 'and the')} each have a 50% chance"
    else:
        how = f"They are the slot's other tribe, and {event.reason}"
    yield f"The rebels are the {event.rebels}, led by {event.leader}. {how}."


@_describes(events.GoldShared, "Gold", (8, 9))
def _gold(event: events.GoldShared) -> Iterator[str]:
    kept = event.treasury - event.gold
    yield (
        f"The {event.rebels} take {event.gold} of {event.treasury} gold, "
        f"and the {event.loyalists} keep {kept}."
    )
    yield f"Their stored military power is half of the loyalists' ({event.military_power})."


@_describes(events.Inherited, "Knowledge", (10, 11, 12))
def _inherited(event: events.Inherited) -> Iterator[str]:
    government = Government.titles().get(event.government, event.government)
    knowledge = f"{pluralize(event.advances, 'advance')} and {pluralize(event.bulbs, 'bulb')}"
    yield f"The {event.rebels} inherit {knowledge}. Their government is {government}."


@_describes(events.Vendetta, "Vendetta", (13, 14, 15))
def _vendetta(event: events.Vendetta) -> Iterator[str]:
    yield f"Both sides are at war. The {event.holder} hold a vendetta against the {event.target}."


@_describes(events.ContinentsWeighed, "The split", (16,))
def _continent_plan(event: events.ContinentsWeighed) -> Iterator[str]:
    if not event.going:
        yield "All cities are on one continent, so the split is by distance."
        return
    yield (
        f"A split by continents would give the rebels {pluralize(event.rebel, 'citizen')} "
        f"(continent {join_and(event.going)}), "
        f"and leave {event.loyal} (continent {join_and(event.staying)})."
    )
    if event.taken:
        yield "That is balanced: the rebels get between 50% and 100% of the loyalists' population."
    elif event.rebel > event.loyal:
        yield "The rebels would be larger than the loyalists, so the split is by distance."
    else:
        yield "The rebels would get at most half as many citizens, so the split is by distance."


@_describes(events.CitiesHandedOver, "Cities")
def _handed_over(event: events.CitiesHandedOver) -> Iterator[str]:
    if not event.cities:
        yield f"The {event.rebels} get no city: {why_no_city(event)}."
        return
    cities = join_and(f"{city} (size {city.size})" for city in event.cities)
    yield f"The {event.rebels} get {cities}."
    if event.split == "distance":
        share = f"{event.moved} of {event.population}"
        yield f"These farthest cities hold at least a third of the stored population ({share})."
    if event.repeated_picks:
        again = pluralize(event.repeated_picks, "more time")
        yield f"There were too few distant cities, so the game counted the last one {again}."


@_describes(events.UnitsSorted, "Units", (19,))
def _units(event: events.UnitsSorted) -> Iterator[str]:
    yield f"The {event.rebels} get {_unit_counts(event.defected) or 'no units'}."
    if event.reassigned:
        units = _unit_counts(event.reassigned)
        yield f"These join the owner of their city, and lose veteran status and orders: {units}."
    if event.rehomed:
        units = _unit_counts(event.rehomed)
        yield f"These stay loyal with their stack, and get a new home city: {units}."


@_describes(events.CargoLost, "Lost at sea")
def _cargo(event: events.CargoLost) -> Iterator[str]:
    ship = event.ship
    cargo = _unit_counts(event.cargo)
    yield f"The game removes the {ship.name} at {ship.position}, and its cargo is lost: {cargo}."


@_describes(events.NewCapital, "Capital")
def _capital(event: events.NewCapital) -> Iterator[str]:
    yield f"{event.city}, the most central city of the {event.civ}, gets a Palace."


@_describes(events.PalaceOrdered, "Capital", (22,))
def _palace_ordered(event: events.PalaceOrdered) -> Iterator[str]:
    yield f"The civil war has failed. The {event.civ} start to build a Palace in {event.city}."


@_describes(events.SpaceshipScrapped, "Spaceship")
def _spaceship(event: events.SpaceshipScrapped) -> Iterator[str]:
    yield f"The {event.civ} lose their spaceship."


@_describes(events.Plundered, "Plunder")
def _plundered(event: events.Plundered) -> Iterator[str]:
    if event.attacker.slot == tables.BARBARIANS:
        gain = "nobody gains it"
    else:
        gain = f"the {event.attacker} gain it"
    yield f"The {event.loser} lose {event.gold} of their {event.treasury} gold, and {gain}."
    yield (
        f"The amount depends on the city's size ({event.size}) "
        f"and its owner's stored population ({event.population})."
    )


@_describes(events.Sacked, "Capture")
def _sacked(event: events.Sacked) -> Iterator[str]:
    yield f"{event.city} goes to the {event.attacker}, and is left at size {event.city.size}."
    if event.buildings_lost:
        yield f"It loses its {join_and(event.buildings_lost)}."


@_describes(events.Razed, "Razed")
def _razed(event: events.Razed) -> Iterator[str]:
    if event.wonders:
        yield f"{event.city} is destroyed, along with {join_and(event.wonders)}."
    else:
        yield f"{event.city} is destroyed."
    if event.supported_units:
        yield f"The units it supported are disbanded: {_unit_counts(event.supported_units)}."
    if event.unrelated_units:
        units = _unit_counts(event.unrelated_units)
        yield f"A bug in the game also removes units elsewhere: {units}."


@_describes(events.AdvanceTaken, "Advance")
def _advance(event: events.AdvanceTaken) -> Iterator[str]:
    if event.advance is None:
        yield f"There is no advance for the {event.civ} to take."
        return
    choices = pluralize(len(event.choices), "choice")
    yield f"The {event.civ} take {event.advance}, out of {choices}."
    if len(event.choices) > 1 and event.by_human and not event.was_chosen:
        yield "In the game, you choose. The replay uses the AI's choice."
    elif event.was_chosen and not event.by_human:
        yield "You chose this advance. In the game, the AI would choose."


@_describes(events.LibraryGrant, "Great Library")
def _library(event: events.LibraryGrant) -> Iterator[str]:
    yield f"Two civs know {event.advance}, so the Great Library gives it to the {event.civ}."


@_describes(events.UnitsDisbanded, "Disbanded")
def _disbanded(event: events.UnitsDisbanded) -> Iterator[str]:
    yield f"The units that {event.city} supported are disbanded: {_unit_counts(event.units)}."


@_describes(events.Disorder, "Disorder")
def _disorder(event: events.Disorder) -> Iterator[str]:
    yield f"{event.city} is in disorder, because your government is not a Republic or Democracy."


@_describes(events.CivDestroyed, "Destroyed")
def _destroyed(event: events.CivDestroyed) -> Iterator[str]:
    yield f"That was the last city of the {event.civ}: the {event.destroyer} have destroyed them."
    if event.units:
        yield f"Their units are removed: {_unit_counts(event.units)}."


@_describes(events.Contact, "Contact")
def _contact(event: events.Contact) -> Iterator[str]:
    yield f"The {event.civ} meet the {event.other} at {event.position}."


@_describes(events.GarrisonUnpacked, "Garrison")
def _garrison(event: events.GarrisonUnpacked) -> Iterator[str]:
    defenders = _unit_counts(event.units)
    yield f"A foreign unit is next to {event.city}, so its stored defenders appear: {defenders}."


@_describes(events.Undefined, "Undefined")
def _undefined(event: events.Undefined) -> Iterator[str]:
    yield describe_undefined(event)


@_describes(events.Ending, "Chance")
def _ending(event: events.Ending) -> Iterator[str]:
    if event.left_to_chance:
        yield f"Random rolls (seed {event.seed}) decided {join_and(event.left_to_chance)}."
    else:
        yield "Nothing was left to chance."
    if event.is_windows:
        yield SEEDS_IN_WINDOWS
    yield f"The replay omits {join_and(event.left_out)}."
