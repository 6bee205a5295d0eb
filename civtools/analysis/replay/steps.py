"""Events in words. The terminal, the JSON and the HTML page all show these steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.odds import describe_reach
from civtools.analysis.replay.phrases import (
    chance_of_winning,
    describe_undefined,
    verdict_on,
    why_no_city,
)
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import join_and, join_counts, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Government
from civtools.rules import events

E = TypeVar("E")


class Step(NamedTuple):
    """One event in words, with the tiles where it happened."""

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
        """The write-up's steps, as `[8-9]`; empty for what it does not cover."""
        if not self.writeup_steps:
            return ""
        first = self.writeup_steps[0]
        last = self.writeup_steps[-1]
        if first == last:
            return f"[{first}]"
        return f"[{first}-{last}]"

    def to_json(self) -> dict[str, Any]:
        """Give the words, the places and the event itself as JSON data."""
        return {
            "kind": self.kind,
            "title": self.title,
            "writeup_steps": list(self.writeup_steps),
            "text": self.lines,
            "places": [list(place) for place in self.places],
            "data": to_jsonable(self.event),
        }

    def __str__(self) -> str:
        return as_text(f"{self.number} {self.title}: {' '.join(self.lines)}".lstrip())


class _Wording(NamedTuple):
    """How one kind of event is told."""

    title: str
    writeup_steps: tuple[int, ...]
    lines: Callable[[Any], Iterator[str]]


_WORDINGS: dict[type, _Wording] = {}


def tell(event: events.Event, scene: Position) -> Step:
    """Put an event into words. `scene` is its place if it names none."""
    wording = _WORDINGS[type(event)]
    places = list(dict.fromkeys(_positions_in(event)))
    return Step(
        event=event,
        title=wording.title,
        writeup_steps=_writeup_steps(event, wording),
        lines=list(wording.lines(event)),
        places=places or [scene],
    )


def _positions_in(value: object) -> Iterator[Position]:
    if isinstance(value, Position):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _positions_in(item)


def _writeup_steps(event: events.Event, wording: _Wording) -> tuple[int, ...]:
    """Give an event's steps in the write-up. For a few kinds, they depend on what happened."""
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


def _tells(
    kind: type[E], title: str, writeup_steps: tuple[int, ...] = ()
) -> Callable[[Callable[[E], Iterator[str]]], None]:
    """Register the function below as the one that gives the lines of a kind of event."""

    def register(lines: Callable[[E], Iterator[str]]) -> None:
        _WORDINGS[kind] = _Wording(title, writeup_steps, lines)

    return register


def _tally(units: list[events.UnitRef]) -> str:
    return join_counts(unit.name for unit in units)


@_tells(events.Staged, "The attack")
def _staged(event: events.Staged) -> Iterator[str]:
    city = f"{event.city} ({event.city.position}, size {event.city.size})"
    yield f"The {event.attacker} enter {city} with {event.unit.name} (unit {event.unit.slot})."
    if event.distance > 1:
        which = "Their nearest unit that can attack"
        if event.unit_was_chosen:
            which = "That unit"
        reach = describe_reach(event.distance, event.is_overseas)
        yield f"{which} was moved here from {event.unit.position}, {reach}."
    if event.defenders:
        yield f"The defenders are taken as beaten: {_tally(event.defenders)}."
    if event.odds:
        yield f"In play, that {event.unit.name} {chance_of_winning(event.odds)}."


@_tells(events.Trigger, "Conditions", (1,))
def _trigger(event: events.Trigger) -> Iterator[str]:
    yield verdict_on(event.conditions)


@_tells(events.RebelSlot, "Rebel slot", (2,))
def _rebel_slot(event: events.RebelSlot) -> Iterator[str]:
    if event.civ is None:
        yield "The rebels find no free slot: by the game's count, every civ has a city or an army."
        return
    color = tables.COLORS[event.civ.slot]
    yield f"The rebels take slot {event.civ.slot} ({color}), the first with no city and no army."
    if event.is_human:
        yield "That is your slot: you become the rebels, and keep your units, Settlers included."
    elif event.has_cities:
        yield f"The {event.civ} in it do have cities, but the counts date from before this turn."
    elif event.alive:
        yield (
            f"The {event.civ} in it are alive (Settlers and nukes do not count), and are wiped out."
        )


@_tells(events.ContinentSums, "Continents", (3, 4))
def _sums(event: events.ContinentSums) -> Iterator[str]:
    sums = join_and(
        f"{pluralize(size, 'citizen')} on continent {number}"
        for number, size in event.population.items()
    )
    yield f"The empire has {sums}. {event.capital} is on continent {event.home_continent}."


@_tells(events.Spawned, "Fresh start")
def _spawned(event: events.Spawned) -> Iterator[str]:
    if event.for_rebels:
        yield f"The game clears slot {event.civ.slot} for the rebels."
    else:
        yield f"The game clears slot {event.civ.slot} for a new tribe."
        if event.advances:
            yield f"It would start with {len(event.advances)} of the human's advances."
    if event.wiped_units:
        units = _tally(event.wiped_units)
        yield f"Its units vanish, though the map still marks their tiles: {units}."
    if event.failure:
        yield f"It stays empty: {event.failure}."
    if event.site:
        yield f"The {event.civ} start with Settlers at {event.site}."
    if event.barbarians_removed:
        barbarians = pluralize(event.barbarians_removed, "barbarian unit")
        yield f"The game clears {barbarians} from around them."


@_tells(events.TribeChosen, "Tribe", (5, 6, 7))
def _tribe(event: events.TribeChosen) -> Iterator[str]:
    if len(event.options) > 1:
        how = f"A coin decides between the {join_and(event.options, 'and the')}"
    else:
        how = f"It is their turn, as {event.reason}"
    yield f"The rebels are the {event.rebels}, under {event.leader}. {how}."


@_tells(events.GoldShared, "Gold", (8, 9))
def _gold(event: events.GoldShared) -> Iterator[str]:
    kept = event.treasury - event.gold
    yield (
        f"The {event.rebels} take {event.gold} of {event.treasury} gold, "
        f"and the {event.loyalists} keep {kept}."
    )
    yield f"On paper, they also get half of the army's strength ({event.military_power})."


@_tells(events.Inherited, "Knowledge", (10, 11, 12))
def _inherited(event: events.Inherited) -> Iterator[str]:
    government = Government.titles().get(event.government, event.government)
    knowledge = f"{pluralize(event.advances, 'advance')} and {pluralize(event.bulbs, 'bulb')}"
    yield f"The {event.rebels} inherit {knowledge}, and stay under {government}."


@_tells(events.Vendetta, "Vendetta", (13, 14, 15))
def _vendetta(event: events.Vendetta) -> Iterator[str]:
    yield f"The two are at war. The {event.holder} hold a vendetta against the {event.target}."


@_tells(events.ContinentsWeighed, "The split", (16,))
def _weighed(event: events.ContinentsWeighed) -> Iterator[str]:
    if not event.going:
        yield "All cities are on one continent, so the split is by distance."
        return
    yield (
        f"A split by continents would give the rebels {pluralize(event.rebel, 'citizen')} "
        f"(continent {join_and(event.going)}), "
        f"and leave {event.loyal} (continent {join_and(event.staying)})."
    )
    if event.taken:
        yield "That is even enough: the rebels get no more than stay, but over half as many."
    elif event.rebel > event.loyal:
        yield "That is too many for the rebels, so the split is by distance."
    else:
        yield "That is too few for the rebels, so the split is by distance."


@_tells(events.CitiesHandedOver, "Cities")
def _handed_over(event: events.CitiesHandedOver) -> Iterator[str]:
    if not event.cities:
        yield f"The {event.rebels} get no city: {why_no_city(event)}."
        return
    cities = join_and(f"{city} ({city.size})" for city in event.cities)
    yield f"The {event.rebels} get {cities}."
    if event.split == "distance":
        share = f"{event.moved} of {event.population}"
        yield f"The farthest cities go until they hold a third of the stored population ({share})."
    if event.repeated_picks:
        again = pluralize(event.repeated_picks, "more time")
        yield f"The far cities ran out, so the game counted the last one {again}."


@_tells(events.UnitsSorted, "Units", (19,))
def _sorted(event: events.UnitsSorted) -> Iterator[str]:
    yield f"The {event.rebels} get {_tally(event.defected) or 'no unit'}."
    if event.reassigned:
        remade = _tally(event.reassigned)
        yield f"These follow the city that they stand in, and lose their rank and orders: {remade}."
    if event.rehomed:
        yield f"These stay loyal with their stack, and get a new home: {_tally(event.rehomed)}."


@_tells(events.CargoLost, "Lost at sea")
def _cargo(event: events.CargoLost) -> Iterator[str]:
    ship = event.ship
    yield f"Removing the {ship.name} at {ship.position} drowns its cargo: {_tally(event.cargo)}."


@_tells(events.NewCapital, "Capital")
def _capital(event: events.NewCapital) -> Iterator[str]:
    yield f"{event.city}, the most central city of the {event.civ}, gets a Palace."


@_tells(events.PalaceOrdered, "Capital", (22,))
def _palace_ordered(event: events.PalaceOrdered) -> Iterator[str]:
    yield f"The civil war has failed. The {event.civ} start to build a Palace in {event.city}."


@_tells(events.SpaceshipScrapped, "Spaceship")
def _spaceship(event: events.SpaceshipScrapped) -> Iterator[str]:
    yield f"The {event.civ} lose their spaceship."


@_tells(events.Plundered, "Plunder")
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


@_tells(events.Sacked, "Capture")
def _sacked(event: events.Sacked) -> Iterator[str]:
    yield f"{event.city} goes to the {event.attacker}, and shrinks to size {event.city.size}."
    if event.buildings_lost:
        yield f"It loses its {join_and(event.buildings_lost)}."


@_tells(events.Razed, "Razed")
def _razed(event: events.Razed) -> Iterator[str]:
    if event.wonders:
        yield f"{event.city} is destroyed, and with it {join_and(event.wonders)}."
    else:
        yield f"{event.city} is destroyed."
    if event.supported_units:
        yield f"The units it supported are disbanded: {_tally(event.supported_units)}."
    if event.unrelated_units:
        yield f"A bug of the game also removes units elsewhere: {_tally(event.unrelated_units)}."


@_tells(events.AdvanceTaken, "Advance")
def _advance(event: events.AdvanceTaken) -> Iterator[str]:
    if event.advance is None:
        yield f"The {event.civ} find no advance that they lack."
        return
    choices = pluralize(len(event.choices), "choice")
    yield f"The {event.civ} take {event.advance}, out of {choices}."
    if len(event.choices) > 1 and event.by_human and not event.was_chosen:
        yield "The human may choose; this is what the computer would pick."
    elif event.was_chosen and not event.by_human:
        yield "That is as asked: in the game, the computer makes its own choice."


@_tells(events.LibraryGrant, "Great Library")
def _library(event: events.LibraryGrant) -> Iterator[str]:
    yield f"Two civs know {event.advance}, so the Great Library gives it to the {event.civ}."


@_tells(events.UnitsDisbanded, "Disbanded")
def _disbanded(event: events.UnitsDisbanded) -> Iterator[str]:
    yield f"The units that {event.city} supported are gone: {_tally(event.units)}."


@_tells(events.Disorder, "Disorder")
def _disorder(event: events.Disorder) -> Iterator[str]:
    yield f"{event.city} is in disorder, as the human has no Republic or Democracy."


@_tells(events.CivDestroyed, "Destroyed")
def _destroyed(event: events.CivDestroyed) -> Iterator[str]:
    yield f"That was the last city of the {event.civ}: the {event.destroyer} have destroyed them."
    if event.units:
        yield f"Their units are removed: {_tally(event.units)}."


@_tells(events.Contact, "Contact")
def _contact(event: events.Contact) -> Iterator[str]:
    yield f"The {event.civ} meet the {event.other} at {event.position}."


@_tells(events.GarrisonUnpacked, "Garrison")
def _garrison(event: events.GarrisonUnpacked) -> Iterator[str]:
    defenders = _tally(event.units)
    yield f"With strangers at the gate, {event.city} calls out its defenders: {defenders}."


@_tells(events.Undefined, "Undefined")
def _undefined(event: events.Undefined) -> Iterator[str]:
    yield describe_undefined(event)


@_tells(events.Ending, "Chance")
def _ending(event: events.Ending) -> Iterator[str]:
    if event.left_to_chance:
        yield f"The dice, with seed {event.seed}, decided {join_and(event.left_to_chance)}."
    else:
        yield "Nothing was left to chance."
    yield f"The replay leaves out {join_and(event.left_out)}."
