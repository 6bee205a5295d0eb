"""A simulation that reads the result of each random roll from a later save."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from civformats.sve import CIV_SLOTS
from civtools.analysis.explain.force_outcome import force_outcome, obstacles_to_war
from civtools.analysis.explain.revolts import revolt_signs
from civtools.analysis.explain.watched_save import WatchedSave
from civtools.analysis.history.wars import CityLoss
from civtools.analysis.replay.replay import Capture, Orders, RevoltKind, take_city
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Advance
from civtools.model.save import City, Civ
from civtools.rules.advances import ai_choice
from civtools.rules.attack_setup import can_capture, is_diplomat
from civtools.rules.capture import spared_buildings
from civtools.rules.counters import refresh_counters
from civtools.rules.simulation import SITE_COLUMNS, SITE_ROWS, Ruleset, Simulation
from civtools.rules.spawn import TRIES, sites, tries_needed
from civtools.save import Save

T = TypeVar("T")

# One capture can erase the traces of another. Then a few answers are tried, the likeliest first.
_MAX_ANSWERS = 6
_ADVANCES_THAT_END_BARRACKS = (Advance.GUNPOWDER, Advance.COMBUSTION)


class GuidedSimulation(Simulation):
    """Answers each question that the rules ask from the save `after`, or else from `chosen`."""

    save: Save

    def __init__(
        self, save: WatchedSave, after: Save, ruleset: Ruleset, chosen: Mapping[Hashable, Any]
    ) -> None:
        super().__init__(save, ruleset=ruleset)
        self.watched = save
        self.after = after
        self.answers: dict[Hashable, Sequence[Any]] = {}
        self.obstacles: dict[int | None, list[str]] = {}
        self._chosen = chosen
        self._is_one_turn = save.game.turn == after.game.turn
        # The slots of the cities captured so far.
        self._taken: list[int | None] = []
        self._sites: dict[Hashable, Position] = {}

    def ask(self, question: Hashable, answers: Iterable[T]) -> T:
        """Return the first possible answer to a question, unless another has been chosen."""
        key = self._key_of(question)
        options = list(islice(answers, _MAX_ANSWERS))
        answer = options[0]
        if key in self._chosen and self._chosen[key] in options:
            answer = self._chosen[key]
        self.answers[key] = [answer, *(each for each in options if each != answer)]
        return answer

    def _key_of(self, question: Hashable) -> Hashable:
        """Return a key that ties a question to its city, whatever the order of the captures."""
        if not self._taken:
            return question
        city = self._taken[-1]
        return question, city, self._taken.count(city)

    def begin(self, title: str, *writeup_steps: int) -> None:
        self.watched.begin(len(self._taken) - 1, title, writeup_steps)

    def is_capture(self, loss: CityLoss) -> bool:
        """Return whether an enemy took a city. Within one turn, the replay knows its owner."""
        if self._is_one_turn and loss.razed and loss.slot is not None and loss.by is not None:
            return loss.by != self.save.cities[loss.slot].owner
        return loss.is_capture

    def take(self, loss: CityLoss) -> Capture | str:
        """Replay a capture and return it, or return the reason why it cannot be replayed."""
        self._taken.append(loss.slot)
        if loss.slot is None:
            return "it was founded after the first save"
        if loss.by is None:
            return "the saves do not show who destroyed it"
        self.events = []
        city = self.save.cities[loss.slot]
        if not self._is_one_turn:
            self._catch_up_with(loss, city)
        start = self.save.copy()
        attacker = self.save.civs[self.ask("by", self._likely_attackers(loss, loss.by, city))]
        try:
            revolt = self.ask("revolt", self._likely_revolts(attacker, city))
            unit = self.ask("unit", self._likely_units(attacker, city, revolt is not None))
            capture = take_city(start, self, Orders(loss.slot, attacker, unit, revolt=revolt))
        except CivError as error:
            return error.cause
        return replace(capture, after=self.save.copy())

    def _catch_up_with(self, loss: CityLoss, city: City) -> None:
        """Advance the turn and the counters to the time of a later capture."""
        if loss.turn and loss.turn > self.save.game.turn:
            refresh_counters(self.save)
            self.save.game.turn = loss.turn
        if city.in_use and self.save.civs.get(city.owner):
            self.obstacles[loss.entry] = obstacles_to_war(city)
            force_outcome(city, loss)

    def _likely_attackers(self, loss: CityLoss, logged: int, city: City) -> list[int]:
        """Return the civs that can have captured a city. A remake may have logged the wrong civ."""
        slots = [logged]
        if self._is_one_turn:
            if loss.turn is not None:
                slots.append(self.after.cities[city.slot].owner)
            slots += [civ.slot for civ in self.after.civs if civ.units.at(loss.position)]
        return [slot for slot in dict.fromkeys(slots) if self.save.civs.get(slot)]

    def _likely_revolts(self, attacker: Civ, city: City) -> list[RevoltKind | None]:
        """Return the ways in which a city can have been taken. None is a capture by force."""
        if not (self._is_one_turn and attacker.is_human and any(map(is_diplomat, attacker.units))):
            return [None]
        if city.has_palace or not city.in_use:
            return [None]
        kinds: list[RevoltKind | None] = ["incite"]
        if attacker.diplomacy[city.owner].peace:
            is_at_peace = self.after.civs[attacker.slot].diplomacy[city.owner].peace
            kinds.insert(0 if is_at_peace else 1, "subvert")
        return [*kinds, None] if len(revolt_signs(city, self.after)) > 1 else [None, *kinds]

    def _likely_units(self, attacker: Civ, city: City, is_revolt: bool) -> list[int | None]:
        """Return the possible attacking units: those in the city later, then those that moved."""
        later = self.after.civs[attacker.slot].units
        able = [
            unit for unit in attacker.units if (is_diplomat if is_revolt else can_capture)(unit)
        ]
        able.sort(key=lambda unit: city.position.distance(unit.position))
        inside = [unit.slot for unit in able if later[unit.slot].position == city.position]
        moved = [unit.slot for unit in able if later[unit.slot].position != unit.position]
        gone = [unit.slot for unit in able if is_revolt and later[unit.slot].type != unit.type]
        return [*dict.fromkeys([*gone, *inside, *moved]), None]

    def draws_first_tribe(self, rebels: Civ) -> bool:
        is_first = self.after.civs[rebels.slot].tribe == rebels.slot
        return self.ask("tribe", [is_first, not is_first])

    def draws_advance(self, civ: Civ, advance: int) -> bool:
        is_own = self.after.civs[civ.slot].advance_source[advance] == civ.slot
        answers = [is_own]
        # A later war can erase this trace. That matters only if the advance had a side effect.
        sources = [each.advance_source[advance] for each in self.after.civs]
        if tables.FROM_LIBRARY in sources or advance in _ADVANCES_THAT_END_BARRACKS:
            answers.append(not is_own)
        return self.ask(("advance", civ.slot, advance), answers)

    def spares_odd_buildings(self, city: City) -> bool:
        standing = set(self.after.cities[city.slot].buildings)
        halves = sorted((False, True), key=lambda odd: len(spared_buildings(city, odd) ^ standing))
        return self.ask("buildings", halves)

    def draw_site(self, civ: Civ) -> Position:
        question = "site", civ.slot
        key = self._key_of(question)
        # The rules ask repeatedly, lowering their requirements until the site is accepted.
        if key not in self._sites:
            self._sites[key] = self.ask(question, self._likely_sites(civ))
        return self._sites[key]

    def _likely_sites(self, civ: Civ) -> list[Position]:
        """Return where a new tribe can have started: its Settlers' tile, or one that they left."""
        later, tiles = self.after.civs[civ.slot], self.save.tiles
        marked = self.after.tiles.where("occupier", lambda mark: mark % CIV_SLOTS == civ.slot)
        newly_marked = [at for at in marked if self.after.tiles[at].occupier != tiles[at].occupier]
        candidates = dict.fromkeys([later.units[0].position, *newly_marked])
        found = [place for place in candidates if self._can_start_at(place)]
        del found[_MAX_ANSWERS - 1 :]
        if later.active:
            return [*found, self._unusable_site()]
        return [self._unusable_site(), *found]

    def _can_start_at(self, place: Position) -> bool:
        is_offered = place.x in SITE_COLUMNS and place.y in SITE_ROWS
        return is_offered and tries_needed(self.save.tiles[place]) < TRIES

    def _unusable_site(self) -> Position:
        """Return a tile that the rules never accept, to represent a tribe that found no site."""
        for tile in sites(self.save):
            if tile.is_ocean:
                return tile.position
        return max(sites(self.save), key=tries_needed).position

    def pick_advance(self, thief: Civ, victim: Civ, choices: list[int]) -> int | None:
        later = self.after.civs[thief.slot]
        learned = [each for each in choices if later.knows(each)]
        taken = [each for each in learned if later.advance_source[each] == victim.slot] or learned
        # None leaves the choice to the AI.
        answers: list[int | None] = [*taken, None]
        if taken and (usual := ai_choice(thief, choices)) in taken:
            answers = [None, *(each for each in taken if each != usual)]
        return self.ask("steal", answers)
