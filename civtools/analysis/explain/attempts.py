"""Replaying captures with the dice that a later save shows to have fallen."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice, permutations
from operator import ne
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.explain.steering import obstacles_to_war, steer
from civtools.analysis.explain.watched_save import WatchedSave
from civtools.analysis.interval.interval import Fall
from civtools.analysis.replay.replay import Capture, take_city
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Advance
from civtools.model.save import City, Civ, Save
from civtools.rules.advances import computers_choice
from civtools.rules.capture import spared_buildings
from civtools.rules.counters import refresh_counters
from civtools.rules.play import SITE_COLUMNS, SITE_ROWS, Account, Play
from civtools.rules.spawn import TRIES, sites, tries_needed
from civtools.rules.staging import can_capture

T = TypeVar("T")
# One capture can cover the traces of another. Then a few readings are tried, the likeliest first.
_MOST_READINGS = 6
_MOST_ATTEMPTS = 80


class ReplayAttempt(NamedTuple):
    """The falls in the order tried, each with its replay, or with why there is none."""

    expected: WatchedSave
    captures: list[tuple[Fall, Capture | str]]
    readings: dict[Hashable, Sequence[Any]]
    # With turns between, by a fall's entry: what kept the first save's counts from a civil war.
    obstacles: dict[int | None, list[str]]

    def misses(self, after: Save) -> int:
        pairs = (self.expected.sve, after.sve), (self.expected.pixels, after.pixels)
        return sum(sum(map(ne, bytes(a), bytes(b))) for a, b in pairs if a != b)


def best_attempt(before: Save, after: Save, falls: list[Fall], account: Account) -> ReplayAttempt:
    """Replay the falls. Where the traces allow several readings, keep those that fit best."""
    chosen: dict[Hashable, Any] = {}
    best = retry(before, after, falls, account, chosen)
    misses, budget = best.misses(after), _MOST_ATTEMPTS
    while misses and before.game.turn == after.game.turn:
        others = [{key: each} for key, some in best.readings.items() for each in some[1:]]
        for other in islice(others, budget):
            budget -= 1
            trial = retry(before, after, falls, account, chosen | other)
            if (fewer := trial.misses(after)) < misses:
                best, misses, chosen = trial, fewer, chosen | other
                break
        else:
            break
    return best


def retry(
    before: Save, after: Save, falls: list[Fall], account: Account, chosen: Mapping[Hashable, Any]
) -> ReplayAttempt:
    play = _PlayWithKnownDice(WatchedSave(before), after, account, chosen)
    logged = [fall for fall in falls if fall.turn is not None]
    orders = permutations(falls[len(logged) :])
    captures = []
    for fall in (*logged, *play.read("order", orders)):
        if play.is_capture(fall):
            captures.append((fall, play.take(fall)))
    return ReplayAttempt(play.watched, captures, play.readings, play.obstacles)


class _PlayWithKnownDice(Play):
    def __init__(
        self, save: WatchedSave, after: Save, account: Account, chosen: Mapping[Hashable, Any]
    ) -> None:
        super().__init__(save, account=account)
        self.watched, self.after, self._chosen = save, after, chosen
        self.readings: dict[Hashable, Sequence[Any]] = {}
        self.obstacles: dict[int | None, list[str]] = {}
        self._is_one_turn = save.game.turn == after.game.turn
        self._taken: list[int | None] = []
        self._sites: dict[Hashable, Position] = {}

    def _key(self, question: Hashable) -> Hashable:
        """By the city, so that an answer holds when the falls are tried in another order."""
        return question, *(self._taken and (self._taken[-1], self._taken.count(self._taken[-1])))

    def read(self, question: Hashable, readings: Iterator[T] | Sequence[T]) -> T:
        """Answer with the likeliest reading, unless another has been chosen."""
        key, options = self._key(question), list(islice(readings, _MOST_READINGS))
        answer: T = self._chosen[key] if self._chosen.get(key, self) in options else options[0]
        self.readings[key] = [answer, *(each for each in options if each != answer)]
        return answer

    def begin(self, title: str, *writeup_steps: int) -> None:
        self.watched.begin(len(self._taken) - 1, title, writeup_steps)

    def is_capture(self, fall: Fall) -> bool:
        """Tell a razing from a city's own end. Within a turn, the replay knows whose it was."""
        if self._is_one_turn and fall.razed and fall.slot is not None and fall.by is not None:
            return fall.by != self.save.cities[fall.slot].owner
        return fall.is_capture

    def take(self, fall: Fall) -> Capture | str:
        """Replay a fall, or say why that cannot be done."""
        self._taken.append(fall.slot)
        if fall.slot is None:
            return "it was founded after the first save"
        if fall.by is None:
            return "the saves do not show who destroyed it"
        save, self.events = self.save, []
        if fall.turn and fall.turn > save.game.turn:
            refresh_counters(save)
            save.game.turn = fall.turn
        city = save.cities[fall.slot]
        suspects = [fall.by]
        if self._is_one_turn:
            if fall.turn is not None:
                suspects.append(self.after.cities[fall.slot].owner)
            suspects += [civ.slot for civ in self.after.civs if civ.units.at(fall.position)]
        elif city.in_use and save.civs.get(city.owner):
            self.obstacles[fall.entry] = obstacles_to_war(city)
            steer(city, fall)
        start = save.copy()
        attacker = save.civs[self.read("by", [*dict.fromkeys(filter(save.civs.get, suspects))])]
        try:
            unit = self.read("unit", self._units(attacker, city))
            return take_city(start, self, fall.slot, attacker, unit, None)._replace(
                after=save.copy()
            )
        except CivError as error:
            return error.cause

    def _units(self, attacker: Civ, city: City) -> list[int | None]:
        """The attacker stays in the city, unless it went on to take another."""
        later = self.after.civs[attacker.slot].units
        able = sorted(
            filter(can_capture, attacker.units), key=lambda u: city.position.distance(u.position)
        )
        moved = [unit.slot for unit in able if later[unit.slot].position != unit.position]
        inside = [unit.slot for unit in able if later[unit.slot].position == city.position]
        return [*dict.fromkeys([*inside, *moved, None])]

    def draws_first_tribe(self, rebels: Civ) -> bool:
        is_first = self.after.civs[rebels.slot].tribe == rebels.slot
        return self.read("tribe", [is_first, not is_first])

    def draws_advance(self, civ: Civ, advance: int) -> bool:
        is_own = self.after.civs[civ.slot].advance_source[advance] == civ.slot
        sources = (each.advance_source[advance] for each in self.after.civs)
        has_echo = tables.FROM_LIBRARY in sources or advance in (
            Advance.GUNPOWDER,
            Advance.COMBUSTION,
        )
        return self.read(("advance", civ.slot, advance), [is_own, not is_own][: 1 + has_echo])

    def spares_odd_buildings(self, city: City) -> bool:
        left = set(self.after.cities[city.slot].buildings)
        halves = sorted((False, True), key=lambda odd: len(spared_buildings(city, odd) ^ left))
        return self.read("buildings", halves)

    def draw_site(self, civ: Civ) -> Position:
        if (key := self._key(("site", civ.slot))) not in self._sites:
            self._sites[key] = self.read(("site", civ.slot), self._likely_sites(civ))
        return self._sites[key]

    def _likely_sites(self, civ: Civ) -> list[Position]:
        """Where its Settlers stand, or where only their mark is left; else nowhere."""
        later, tiles = self.after.civs[civ.slot], self.save.tiles
        marks = self.after.tiles.where("occupier", lambda mark: mark % 8 == civ.slot)
        fresh = (at for at in marks if self.after.tiles[at].occupier != tiles[at].occupier)
        found = [
            place
            for place in dict.fromkeys([later.units[0].position, *fresh])
            if place.x in SITE_COLUMNS and place.y in SITE_ROWS
            if tries_needed(tiles[place]) < TRIES
        ]
        sea = next((tile for tile in sites(self.save) if tile.is_ocean), None)
        nowhere = (sea or max(sites(self.save), key=tries_needed)).position
        found = found[: _MOST_READINGS - 1]
        return [*found, nowhere] if later.active else [nowhere, *found]

    def pick_advance(self, thief: Civ, victim: Civ, choices: list[int]) -> int | None:
        later = self.after.civs[thief.slot]
        learned = [each for each in choices if later.knows(each)]
        taken = [each for each in learned if later.advance_source[each] == victim.slot] or learned
        usual = computers_choice(thief, choices) if choices else None
        likely = sorted(taken, key=lambda each: each != usual)
        return self.read("steal", [*(None if each == usual else each for each in likely), None])
