"""Events in words. The terminal, the JSON and the HTML page all show these steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from civtools.common.results import as_text, plain
from civtools.common.wording import counted, listed, tallied
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Government
from civtools.rules import events as ev

E = TypeVar("E")


class Step(NamedTuple):
    """One event in words, with the tiles where it happened."""

    event: ev.Event
    title: str
    writeup_steps: tuple[int, ...]
    lines: list[str]
    places: Sequence[Position] = ()

    @property
    def kind(self) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(self.event).__name__).lower()

    @property
    def number(self) -> str:
        """The write-up's steps, as `[8-9]`; empty for what it does not cover."""
        ends = dict.fromkeys(self.writeup_steps[:1] + self.writeup_steps[-1:])
        return f"[{'-'.join(map(str, ends))}]" if ends else ""

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "title": self.title,
            "writeup_steps": list(self.writeup_steps),
            "text": self.lines,
            "places": [list(place) for place in self.places],
            "data": plain(self.event),
        }

    def __str__(self) -> str:
        return as_text(f"{self.number} {self.title}: {' '.join(self.lines)}".lstrip())


def _positions(value: object) -> Iterator[Position]:
    if isinstance(value, Position):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _positions(item)


_TELLERS: dict[type, Callable[[Any], Step]] = {}


def tell(event: ev.Event, scene: Position) -> Step:
    """Put an event into words. `scene` is its place if it names none."""
    places = list(dict.fromkeys(_positions(event))) or [scene]
    return _TELLERS[type(event)](event)._replace(places=places)


def _tells(
    kind: type[E], title: str, steps: tuple[int, ...] | Callable[[E], tuple[int, ...]] = ()
) -> Callable[[Callable[[E], Iterator[str]]], None]:
    def register(lines: Callable[[E], Iterator[str]]) -> None:
        _TELLERS[kind] = lambda event: Step(
            event, title, steps(event) if callable(steps) else steps, list(lines(event))
        )

    return register


def _units(units: list[ev.UnitRef]) -> str:
    return tallied(unit.name for unit in units)


@_tells(ev.Staged, "The attack")
def _staged(e: ev.Staged) -> Iterator[str]:
    unit = f"{e.unit.name} (unit {e.unit.slot})"
    yield f"The {e.attacker} enter {e.city} ({e.city.position}, size {e.city.size}) with {unit}."
    if e.distance > 1:
        which = "That unit" if e.unit_was_chosen else "Their nearest unit that can attack"
        yield f"{which} was brought from afar: {e.distance} tiles, from {e.unit.position}."
    if e.defenders:
        yield f"The defenders are taken as beaten: {_units(e.defenders)}."
    if e.odds:
        yield f"The {e.unit.name}'s odds would be {', then '.join(map(str, e.odds))}."


@_tells(ev.Trigger, "Conditions", (1,))
def _trigger(e: ev.Trigger) -> Iterator[str]:
    yield from map(str, e.conditions)
    yield "All hold, so a civil war starts." if e.fires else "So there is no civil war."


@_tells(ev.RebelSlot, "Rebel slot", (2,))
def _rebel_slot(e: ev.RebelSlot) -> Iterator[str]:
    if e.civ is None:
        counts = (f"{s.civ} {s.city_count}/{s.unit_count}" for s in e.passed_over)
        yield "No slot is free: none has both a city count and a unit count of 0."
        yield f"Cities/units: {', '.join(counts)}."
        return
    color = tables.COLORS[e.civ.slot]
    yield f"Slot {e.civ.slot} ({color}) is the first whose city and unit counts are both 0."
    if e.is_human:
        yield "It is the human's: the human becomes the rebels, and keeps their units."
    elif e.has_cities:
        yield f"The {e.civ} in it do have cities, but the counts date from before this turn."
    elif e.alive:
        yield f"The {e.civ} in it are alive (Settlers and nukes do not count), and are wiped out."


@_tells(ev.ContinentSums, "Continents", (3, 4))
def _sums(e: ev.ContinentSums) -> Iterator[str]:
    sums = listed(f"{size} on continent {number}" for number, size in e.population.items())
    yield f"City sizes add up to {sums}. {e.capital} is on continent {e.home_continent}."


@_tells(ev.Spawned, "Fresh start", lambda e: (5,) if e.for_rebels else ())
def _spawned(e: ev.Spawned) -> Iterator[str]:
    rolled = f", and rolls {counted(len(e.advances), 'advance')}" if e.advances else ""
    yield f"Slot {e.civ.slot} is cleared{rolled}."
    if e.wiped_units:
        yield f"Its units vanish, and leave ghost flags on the map: {_units(e.wiped_units)}."
    if e.failure:
        yield f"It stays empty: {e.failure}."
    if e.site:
        yield f"The {e.civ} start with Settlers at {e.site}, found in {counted(e.tries, 'try')}."
    if e.barbarians_removed:
        yield f"The game clears {counted(e.barbarians_removed, 'barbarian unit')} from around them."


@_tells(ev.TribeChosen, "Tribe", (5, 6, 7))
def _tribe(e: ev.TribeChosen) -> Iterator[str]:
    how = f"a coin picks {listed(e.options, 'or')}" if e.options[1:] else "its other tribe is next"
    yield f"The rebels are the {e.rebels}, under {e.leader}: {e.reason}, so {how}."


@_tells(ev.GoldShared, "Gold", (8, 9))
def _gold(e: ev.GoldShared) -> Iterator[str]:
    left = e.treasury - e.gold
    yield f"The {e.rebels} take {e.gold} of {e.treasury} gold, and the {e.loyalists} keep {left}."
    yield f"They are credited with half the military power: {e.military_power}."


@_tells(ev.Inherited, "Knowledge", (10, 11, 12))
def _inherited(e: ev.Inherited) -> Iterator[str]:
    government = Government.titles().get(e.government, e.government)
    knowledge = f"{counted(e.advances, 'advance')}, {counted(e.bulbs, 'bulb')}"
    yield f"The {e.rebels} copy {knowledge} and the government ({government})."


@_tells(ev.Vendetta, "Vendetta", (13, 14, 15))
def _vendetta(e: ev.Vendetta) -> Iterator[str]:
    yield f"The two are at war. The {e.holder} hold a vendetta against the {e.target}."


@_tells(ev.ContinentsWeighed, "The split", (16,))
def _weighed(e: ev.ContinentsWeighed) -> Iterator[str]:
    if not e.going:
        yield "All cities are on one continent, so the split is by distance."
        return
    yield (
        f"By continents, {e.rebel} would go (continent {listed(e.going)}) "
        f"and {e.loyal} would stay (continent {listed(e.staying)})."
    )
    if e.taken:
        yield f"That is taken: {e.rebel} is more than half of {e.loyal}, and not above it."
    else:
        why = "more than" if e.rebel > e.loyal else "not more than half of"
        yield f"That is dropped, as {e.rebel} is {why} {e.loyal}. The split is by distance."


@_tells(ev.CitiesHandedOver, "Cities", lambda e: (18,) if e.split == "continents" else (17,))
def _handed_over(e: ev.CitiesHandedOver) -> Iterator[str]:
    cities = listed(f"{city} ({city.size})" for city in e.cities) or "no city"
    yield f"The {e.rebels} get {cities}."
    if e.split == "distance":
        yield f"The farthest go, until a third of the people have: {e.moved} of {e.population}."
    if e.repeated_picks:
        again = counted(e.repeated_picks, "more time")
        yield f"The far cities ran out, so the game counted the last one {again}."


@_tells(ev.UnitsSorted, "Units", (19,))
def _sorted(e: ev.UnitsSorted) -> Iterator[str]:
    yield f"The {e.rebels} get {_units(e.defected) or 'no unit'}."
    if e.reassigned:
        yield f"Remade for the city they stand in, without rank or orders: {_units(e.reassigned)}."
    if e.rehomed:
        yield f"Kept loyal by their stack, with a new home: {_units(e.rehomed)}."


@_tells(ev.CargoLost, "Lost at sea")
def _cargo(e: ev.CargoLost) -> Iterator[str]:
    yield f"Removing the {e.ship.name} at {e.ship.position} drowns its cargo: {_units(e.cargo)}."


@_tells(ev.NewCapital, "Capital", lambda e: (20,) if e.of_rebels else (21,))
def _capital(e: ev.NewCapital) -> Iterator[str]:
    yield f"{e.city}, the most central city of the {e.civ}, gets a Palace."


@_tells(ev.PalaceOrdered, "Capital", (22,))
def _palace_ordered(e: ev.PalaceOrdered) -> Iterator[str]:
    yield f"The civil war has failed. The {e.civ} start to build a Palace in {e.city}."


@_tells(ev.SpaceshipScrapped, "Spaceship")
def _spaceship(e: ev.SpaceshipScrapped) -> Iterator[str]:
    yield f"The {e.civ} lose their spaceship."


@_tells(ev.Plundered, "Plunder")
def _plundered(e: ev.Plundered) -> Iterator[str]:
    gain = (
        "nobody gains it" if e.attacker.slot == tables.BARBARIANS else f"the {e.attacker} gain it"
    )
    share = f"treasury {e.treasury} x size {e.size} / (population {e.population} + 1)"
    yield f"The {e.loser} lose {e.gold} gold, and {gain}. The basis: {share}."


@_tells(ev.Sacked, "Capture")
def _sacked(e: ev.Sacked) -> Iterator[str]:
    yield f"{e.city} goes to the {e.attacker}, and shrinks to size {e.city.size}."
    if e.buildings_lost:
        yield f"Destroyed: {listed(e.buildings_lost)}."


@_tells(ev.Razed, "Razed")
def _razed(e: ev.Razed) -> Iterator[str]:
    yield f"{e.city} is destroyed{f', and with it {listed(e.wonders)}' if e.wonders else ''}."
    if e.supported_units:
        yield f"The units it supported are disbanded: {_units(e.supported_units)}."
    if e.unrelated_units:
        yield f"A bug of the game also removes units elsewhere: {_units(e.unrelated_units)}."


@_tells(ev.AdvanceTaken, "Advance")
def _advance(e: ev.AdvanceTaken) -> Iterator[str]:
    if e.advance is None:
        yield f"The {e.civ} find no advance that they lack."
        return
    yield f"The {e.civ} take {e.advance}, out of {counted(len(e.choices), 'choice')}."
    if e.choices[1:] and e.by_human and not e.was_chosen:
        yield "The human may choose; this is what the computer would pick."
    elif e.was_chosen and not e.by_human:
        yield "That is as asked: in the game, the computer makes its own choice."


@_tells(ev.LibraryGrant, "Great Library")
def _library(e: ev.LibraryGrant) -> Iterator[str]:
    yield f"Two civs know {e.advance}, so the Great Library gives it to the {e.civ}."


@_tells(ev.UnitsDisbanded, "Disbanded")
def _disbanded(e: ev.UnitsDisbanded) -> Iterator[str]:
    yield f"The units that {e.city} supported are gone: {_units(e.units)}."


@_tells(ev.Disorder, "Disorder")
def _disorder(e: ev.Disorder) -> Iterator[str]:
    yield f"{e.city} is in disorder, as the human has no Republic or Democracy."


@_tells(ev.CivDestroyed, "Destroyed")
def _destroyed(e: ev.CivDestroyed) -> Iterator[str]:
    yield f"That was the last city of the {e.civ}: the {e.destroyer} have destroyed them."
    if e.units:
        yield f"Their units are removed: {_units(e.units)}."


@_tells(ev.Contact, "Contact")
def _contact(e: ev.Contact) -> Iterator[str]:
    yield f"The {e.civ} meet the {e.other} at {e.position}."


@_tells(ev.GarrisonUnpacked, "Garrison")
def _garrison(e: ev.GarrisonUnpacked) -> Iterator[str]:
    yield f"With strangers at the gate, {e.city} calls out its defenders: {_units(e.units)}."


@_tells(ev.Undefined, "Undefined")
def _undefined(e: ev.Undefined) -> Iterator[str]:
    yield f"{e.situation}. What the game does then is undefined; here, {e.outcome}."


@_tells(ev.Ending, "Chance")
def _ending(e: ev.Ending) -> Iterator[str]:
    if e.left_to_chance:
        dice = f"seed {e.seed}, {counted(e.rolls, 'roll')}"
        yield f"Left to chance ({dice}): {'; '.join(e.left_to_chance)}."
    else:
        yield "Nothing was left to chance."
    yield f"The replay leaves out {listed(e.left_out)}."
