"""An assault on a city: a series of attacks in one turn, and the exact chance of each result.

The defender gets no reinforcements during the attacker's turn, so only the fights' rolls matter.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from civtools.model import tables
from civtools.model.ids import Building, Difficulty, Domain, UnitId, Wonder
from civtools.model.save import City, Civ, Unit
from civtools.model.unit import UnitType
from civtools.rules import stacks
from civtools.rules.capture import razes_any_city
from civtools.rules.fight import Combatant, defender_rating, fight
from civtools.rules.simulation import Simulation
from civtools.rules.units import unpack_garrison
from civtools.rules.wonders import owns

# The game cancels a computer unit's fifth order in a row on one tile.
_MOST_COMPUTER_ATTACKS = 4
_ROUNDING = 1e-12
_NON_COMBATANTS = (UnitId.DIPLOMAT, UnitId.CARAVAN)


class Attacker(NamedTuple):
    """A unit beside the city, with full moves."""

    stats: UnitType
    veteran: bool
    on_ocean: bool

    @property
    def can_attack(self) -> bool:
        """Whether it can attack a city. A land unit cannot do so from a ship."""
        if self.stats.slot in (*_NON_COMBATANTS, UnitId.SUBMARINE) or self.stats.attack <= 0:
            return False
        return not (self.stats.domain == Domain.LAND and self.on_ocean)

    @property
    def can_enter(self) -> bool:
        """Whether it can take an empty city."""
        is_soldier = self.stats.domain == Domain.LAND and self.stats.slot not in _NON_COMBATANTS
        return is_soldier and self.stats.moves > 0


class AssaultChances(NamedTuple):
    """The chances of the four results, which add up to 1, and the expected number of losses.

    captured: the garrison is dead, and a land unit has a move left to enter.
    emptied: the garrison is dead, but no unit can enter this turn.
    destroyed: the attacks kill the last citizen, so there is no plunder and no civil war.
    held: a defender survives.
    razed_on_entry: the part of `captured` in which entering destroys the city.
    """

    captured: float = 0.0
    emptied: float = 0.0
    destroyed: float = 0.0
    held: float = 0.0
    expected_losses: float = 0.0
    razed_on_entry: float = 0.0


class _Defender(NamedTuple):
    slot: int
    veteran: bool


class _Siege(NamedTuple):
    """The living defenders in the order of their stack, and the city's size."""

    defenders: tuple[_Defender, ...]
    size: int


class _Breach(NamedTuple):
    """The last defender has died: the attacker's place in the army, and whether it can enter."""

    attacker: int
    can_enter: bool
    size: int


def garrison_of(city: City) -> list[Unit]:
    """Return a city's defenders in the order of their stack, with packed ones, from a copy."""
    save = city.save.copy()
    unpack_garrison(Simulation(save), save.cities[city.slot])
    unvisited = {unit.slot: unit for unit in save.civs[city.owner].units.at(city.position)}
    garrison: list[Unit] = []
    while unvisited:
        following = garrison[-1].next if garrison else tables.NONE
        garrison.append(unvisited.pop(following if following in unvisited else min(unvisited)))
    return garrison


class Assault:
    """The distribution of a city's states, as the units of an army attack it one by one."""

    def __init__(self, city: City, civ: Civ) -> None:
        self._city, self._civ = city, civ
        self._garrison = {unit.slot: Combatant.of(unit) for unit in garrison_of(city)}
        self._army: list[Attacker] = []
        # By place in the army: the units that can enter, those of them that keep their moves
        # because they cannot attack, and whether each unit would raze the city.
        self._entrants: list[int] = []
        self._idle: list[int] = []
        self._razes: list[bool] = []
        defenders = tuple(_Defender(slot, unit.veteran) for slot, unit in self._garrison.items())
        self._sieges = {_Siege(defenders, city.size): 1.0} if defenders else {}
        self._breaches: dict[_Breach, float] = defaultdict(float)
        if not defenders:
            self._breaches[_Breach(-1, False, city.size)] = 1.0
        self._destroyed = self._losses = 0.0
        self._fights: dict[tuple[int, bool, _Defender], float] = {}
        self._choices: dict[tuple[_Defender, ...], _Defender] = {}

    def add(self, attacker: Attacker) -> None:
        """Let one more unit attack until it dies or has used all its attacks."""
        if attacker.can_enter:
            self._entrants.append(len(self._army))
            self._idle += [] if attacker.can_attack else [len(self._army)]
        self._army.append(attacker)
        self._razes.append(razes_any_city(self._civ, attacker.stats))
        population_loss = int(self._kills_a_citizen(attacker))
        left: dict[_Siege, float] = defaultdict(float)
        fighting = {(siege, attacker.veteran): chance for siege, chance in self._sieges.items()}
        for number in range(1, self._attacks_of(attacker) + 1):
            winning: dict[tuple[_Siege, bool], float] = defaultdict(float)
            for (siege, is_veteran), chance in fighting.items():
                defender = self._chosen_defender(siege.defenders)
                wins = chance * self._chance_to_win(attacker.stats, is_veteran, defender)
                self._losses += chance - wins
                # The winner of a fight becomes a veteran half of the time.
                left[siege] += (chance - wins) / 2
                left[_with_promoted(siege, defender)] += (chance - wins) / 2
                survivors = tuple(each for each in siege.defenders if each != defender)
                later = _Siege(survivors, siege.size - population_loss)
                if not self._ends_assault(later, wins, number):
                    winning[later, is_veteran] += wins / 2
                    winning[later, True] += wins / 2
            fighting = winning
        for (siege, _), chance in fighting.items():
            left[siege] += chance
        self._sieges = {siege: chance for siege, chance in left.items() if chance}

    def _attacks_of(self, attacker: Attacker) -> int:
        stats, civ = attacker.stats, self._civ
        if not attacker.can_attack:
            return 0
        if stats.slot == UnitId.BOMBER:
            return 1
        moves = stats.moves
        if stats.domain == Domain.SEA:
            moves += owns(civ, Wonder.MAGELLANS_EXPEDITION) or owns(civ, Wonder.LIGHTHOUSE)
        most = len(self._garrison) if civ.is_human else _MOST_COMPUTER_ATTACKS
        return min(moves, most)

    def _chosen_defender(self, defenders: tuple[_Defender, ...]) -> _Defender:
        """Return the best of the first ten units, counted from the one in the lowest slot."""
        if defenders not in self._choices:
            top = defenders.index(min(defenders))
            considered = (defenders[top:] + defenders[:top])[: stacks.WALK_VISITS]
            self._choices[defenders] = max(
                considered, key=lambda each: defender_rating(self._unit(each), self._city.tile)
            )
        return self._choices[defenders]

    def _unit(self, defender: _Defender) -> Combatant:
        return self._garrison[defender.slot]._replace(veteran=defender.veteran)

    def _chance_to_win(self, stats: UnitType, is_veteran: bool, defender: _Defender) -> float:
        key = stats.slot, is_veteran, defender
        if key not in self._fights:
            attacker = Combatant(self._civ, stats, is_veteran)
            self._fights[key] = fight(attacker, self._unit(defender), self._city.tile).chance
        return self._fights[key]

    def _ends_assault(self, siege: _Siege, chance: float, attacks_made: int) -> bool:
        """Return whether a victory has destroyed or emptied the city, and record that."""
        if siege.size <= 0:
            self._destroyed += chance
        elif not siege.defenders:
            attacker = self._army[-1]
            can_enter = attacker.can_enter and attacker.stats.moves > attacks_made
            self._breaches[_Breach(len(self._army) - 1, can_enter, siege.size)] += chance
        return siege.size <= 0 or not siege.defenders

    def _kills_a_citizen(self, attacker: Attacker) -> bool:
        game = self._city.save.game
        is_protected = game.difficulty == Difficulty.CHIEFTAIN and self._city.owner == game.human
        return not (
            Building.CITY_WALLS in self._city.buildings or attacker.on_ocean or is_protected
        )

    def chances(self) -> AssaultChances:
        """Return the chances with the units that have been added so far."""
        captured = emptied = razed = 0.0
        for breach, chance in self._breaches.items():
            entrant = self._first_to_enter(breach)
            if entrant is None:
                emptied += chance
                continue
            captured += chance
            if breach.size == 1 or self._razes[entrant]:
                razed += chance
        held = float(sum(self._sieges.values()))
        return AssaultChances(captured, emptied, self._destroyed, held, self._losses, razed)

    def _first_to_enter(self, breach: _Breach) -> int | None:
        """Return the place in the army of the first unit that can enter the empty city."""
        if self._idle and self._idle[0] < breach.attacker:
            return self._idle[0]
        if breach.can_enter:
            return breach.attacker
        later = bisect_right(self._entrants, breach.attacker)
        return self._entrants[later] if later < len(self._entrants) else None


def _with_promoted(siege: _Siege, winner: _Defender) -> _Siege:
    if winner.veteran:
        return siege
    promoted = winner._replace(veteran=True)
    return siege._replace(
        defenders=tuple(promoted if each == winner else each for each in siege.defenders)
    )


def assault_chances(city: City, civ: Civ, army: Sequence[Attacker]) -> AssaultChances:
    """Return the chances of an assault by some units, which attack in order."""
    assault = Assault(city, civ)
    for attacker in army:
        assault.add(attacker)
    return assault.chances()


def army_needed(
    city: City, civ: Civ, unit: Attacker, goals: Sequence[float]
) -> list[tuple[int, AssaultChances] | None]:
    """Return the fewest units of one kind for each chance, or None if no civ can have enough.

    The goal is to capture the city. For ships and aircraft, which cannot, it is to empty it.
    """
    assault = Assault(city, civ)
    needed: dict[float, tuple[int, AssaultChances]] = {}
    for count in range(1, tables.USABLE_UNIT_SLOTS + 1):
        assault.add(unit)
        chances = assault.chances()
        chance = chances.captured if unit.can_enter else chances.emptied
        needed = {goal: (count, chances) for goal in goals if chance >= goal - _ROUNDING} | needed
        if all(goal in needed or goal > 1 - chances.destroyed + _ROUNDING for goal in goals):
            break
    return [needed.get(goal) for goal in goals]
