"""A replay whose dice fall as a later save shows them to have fallen."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from civformats.sve import CIV_SLOTS
from civtools.analysis.explain.force_outcome import obstacles_to_war, steer
from civtools.analysis.explain.watched_save import WatchedSave
from civtools.analysis.interval.interval import Fall
from civtools.analysis.replay.replay import Capture, take_city
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Advance
from civtools.model.save import City, Civ
from civtools.rules.advances import computers_choice
from civtools.rules.capture import spared_buildings
from civtools.rules.counters import refresh_counters
from civtools.rules.simulation import SITE_COLUMNS, SITE_ROWS, Ruleset, Simulation
from civtools.rules.spawn import TRIES, sites, tries_needed
from civtools.rules.staging import can_capture
from civtools.save import Save

T = TypeVar("T")

# One capture can cover the traces of another. Then a few readings are tried, the likeliest first.
_MOST_READINGS = 6
_ADVANCES_THAT_END_BARRACKS = (Advance.GUNPOWDER, Advance.COMBUSTION)


class PlayWithKnownDice(Simulation):
    """Answers each question of the rules from the save `after`, unless an answer is `chosen`."""

    save: Save

    def __init__(
        self, save: WatchedSave, after: Save, account: Ruleset, chosen: Mapping[Hashable, Any]
    ) -> None:
        super().__init__(save, account=account)
        self.watched = save
        self.after = after
        self.readings: dict[Hashable, Sequence[Any]] = {}
        self.obstacles: dict[int | None, list[str]] = {}
        self._chosen = chosen
        self._is_one_turn = save.game.turn == after.game.turn
        # The slots of the cities that have been taken so far.
        self._taken: list[int | None] = []
        self._sites: dict[Hashable, Position] = {}

    def read(self, question: Hashable, readings: Iterable[T]) -> T:
        """Answer a question with its first reading, unless another has been chosen."""
        key = self._key_of(question)
        options = list(islice(readings, _MOST_READINGS))
        answer = options[0]
        if key in self._chosen and self._chosen[key] in options:
            answer = self._chosen[key]
        self.readings[key] = [answer, *(each for each in options if each != answer)]
        return answer

    def _key_of(self, question: Hashable) -> Hashable:
        """Tie a question to its city, so that its answer holds in another order of the falls."""
        if not self._taken:
            return question
        city = self._taken[-1]
        return question, city, self._taken.count(city)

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
        self.events = []
        city = self.save.cities[fall.slot]
        if not self._is_one_turn:
            self._catch_up_with(fall, city)
        start = self.save.copy()
        attacker = self.save.civs[self.read("by", self._likely_attackers(fall, fall.by, city))]
        try:
            unit = self.read("unit", self._likely_units(attacker, city))
            capture = take_city(start, self, fall.slot, attacker, unit, None)
        except CivError as error:
            return error.cause
        return capture._replace(after=self.save.copy())

    def _catch_up_with(self, fall: Fall, city: City) -> None:
        """Bring the turn and the counters to where they stood at a later fall."""
        if fall.turn and fall.turn > self.save.game.turn:
            refresh_counters(self.save)
            self.save.game.turn = fall.turn
        if city.in_use and self.save.civs.get(city.owner):
            self.obstacles[fall.entry] = obstacles_to_war(city)
            steer(city, fall)

    def _likely_attackers(self, fall: Fall, logged: int, city: City) -> list[int]:
        """List who can have taken a city. A remake can have logged the wrong civ."""
        slots = [logged]
        if self._is_one_turn:
            if fall.turn is not None:
                slots.append(self.after.cities[city.slot].owner)
            slots += [civ.slot for civ in self.after.civs if civ.units.at(fall.position)]
        return [slot for slot in dict.fromkeys(slots) if self.save.civs.get(slot)]

    def _likely_units(self, attacker: Civ, city: City) -> list[int | None]:
        """List the units that can have taken a city: those in it later, then those that moved."""
        later = self.after.civs[attacker.slot].units
        able = [unit for unit in attacker.units if can_capture(unit)]
        able.sort(key=lambda unit: city.position.distance(unit.position))
        inside = [unit.slot for unit in able if later[unit.slot].position == city.position]
        moved = [unit.slot for unit in able if later[unit.slot].position != unit.position]
        return [*dict.fromkeys([*inside, *moved]), None]

    def draws_first_tribe(self, rebels: Civ) -> bool:
        is_first = self.after.civs[rebels.slot].tribe == rebels.slot
        return self.read("tribe", [is_first, not is_first])

    def draws_advance(self, civ: Civ, advance: int) -> bool:
        is_own = self.after.civs[civ.slot].advance_source[advance] == civ.slot
        readings = [is_own]
        # A later war can wipe this trace. That matters only where the grant left another.
        sources = [each.advance_source[advance] for each in self.after.civs]
        if tables.FROM_LIBRARY in sources or advance in _ADVANCES_THAT_END_BARRACKS:
            readings.append(not is_own)
        return self.read(("advance", civ.slot, advance), readings)

    def spares_odd_buildings(self, city: City) -> bool:
        standing = set(self.after.cities[city.slot].buildings)
        halves = sorted((False, True), key=lambda odd: len(spared_buildings(city, odd) ^ standing))
        return self.read("buildings", halves)

    def draw_site(self, civ: Civ) -> Position:
        question = "site", civ.slot
        key = self._key_of(question)
        # The rules ask again and again, until their demands have dropped far enough.
        if key not in self._sites:
            self._sites[key] = self.read(question, self._likely_sites(civ))
        return self._sites[key]

    def _likely_sites(self, civ: Civ) -> list[Position]:
        """List where a new tribe can have started: at its Settlers, or where their mark is left."""
        later, tiles = self.after.civs[civ.slot], self.save.tiles
        marked = self.after.tiles.where("occupier", lambda mark: mark % CIV_SLOTS == civ.slot)
        newly_marked = [at for at in marked if self.after.tiles[at].occupier != tiles[at].occupier]
        candidates = dict.fromkeys([later.units[0].position, *newly_marked])
        found = [place for place in candidates if self._can_start_at(place)]
        del found[_MOST_READINGS - 1 :]
        if later.active:
            return [*found, self._hopeless_site()]
        return [self._hopeless_site(), *found]

    def _can_start_at(self, place: Position) -> bool:
        is_offered = place.x in SITE_COLUMNS and place.y in SITE_ROWS
        return is_offered and tries_needed(self.save.tiles[place]) < TRIES

    def _hopeless_site(self) -> Position:
        """Find a tile that the rules never accept, which stands for a tribe that found no place."""
        for tile in sites(self.save):
            if tile.is_ocean:
                return tile.position
        return max(sites(self.save), key=tries_needed).position

    def pick_advance(self, thief: Civ, victim: Civ, choices: list[int]) -> int | None:
        later = self.after.civs[thief.slot]
        learned = [each for each in choices if later.knows(each)]
        taken = [each for each in learned if later.advance_source[each] == victim.slot] or learned
        # None leaves the choice to the computer.
        readings: list[int | None] = [*taken, None]
        if taken and (usual := computers_choice(thief, choices)) in taken:
            readings = [None, *(each for each in taken if each != usual)]
        return self.read("steal", readings)
