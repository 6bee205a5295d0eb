"""Combat: which unit defends a tile, the strength of each side and the chance to win."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, Self

from civtools.common.errors import OutOfRangeError
from civtools.model import tables
from civtools.model.ids import Building, Difficulty, Domain
from civtools.model.prices import TERRAIN_STATS
from civtools.model.save import City, Civ, Tile, Unit
from civtools.model.unit import UnitType
from civtools.rules import stacks
from civtools.rules.arithmetic import divide

WHOLE_MOVE = 3
# The attack of Artillery. Any unit with this attack ignores City Walls, including a modded one.
_BREACHING_ATTACK = 12


class Factor(NamedTuple):
    """A modifier, and the unit's strength after it is applied."""

    name: str
    strength: int


class Fight(NamedTuple):
    attack: list[Factor]
    defense: list[Factor]
    chance: float


class Combatant(NamedTuple):
    """What a fight needs to know of a unit, which need not exist in the save."""

    civ: Civ
    stats: UnitType
    veteran: bool = False
    fortified: bool = False

    @classmethod
    def of(cls, unit: Unit) -> Self:
        return cls(unit.civ, unit.stats, unit.veteran, unit.fortified)

    def moves_on(self, domain: int) -> bool:
        return self.stats.domain == domain


def _defense_halves(tile: Tile) -> int:
    if tile.terrain not in TERRAIN_STATS:
        raise OutOfRangeError(f"tile {tile.position} has an invalid terrain ({tile.terrain})")
    return TERRAIN_STATS[tile.terrain].defense_halves


def defender_rating(unit: Combatant, tile: Tile) -> int:
    """Return the value by which the game picks a defender. It ignores walls and a fortress."""
    value = 16 * unit.stats.defense
    if unit.moves_on(Domain.LAND):
        value = (24 if unit.fortified else 16) * unit.stats.defense * _defense_halves(tile)
    return value + divide(value, 2) * unit.veteran


def best_defender(tile: Tile) -> Unit | None:
    """Return the unit that defends a tile."""
    top = stacks.top_unit(tile)
    stack = [unit for unit in stacks.walk_stack(top) if unit.in_use] if top else []
    defenders = [unit for unit in stack if unit.moves_on(Domain.SEA) or not tile.is_ocean]
    return max(defenders, key=lambda unit: defender_rating(Combatant.of(unit), tile), default=top)


def fight(attacker: Combatant, defender: Combatant, tile: Tile, thirds: int = WHOLE_MOVE) -> Fight:
    """Return both strengths, and the chance that the attacker wins against a unit on a tile."""
    city = tile.save.cities.at(tile.position) if tile.city else None
    attack = list(_attack(attacker, defender, city, thirds))
    defense = list(_defense(attacker, defender, tile, city))
    strengths = attack[-1].strength, defense[-1].strength
    chance = _chance(*strengths, wins_ties=False)
    if city and attacker.civ.is_barbarian:
        chance *= _chance(*strengths, wins_ties=True)
    return Fight(attack, defense, float(chance))


def _chance(attack: int, defense: int, wins_ties: bool) -> Fraction:
    attack, defense = max(attack, 1), max(defense, 1)
    wins = sum(min(roll + wins_ties, defense) for roll in range(attack))
    return Fraction(wins, attack * defense)


def _attack(unit: Combatant, enemy: Combatant, city: City | None, thirds: int) -> Iterator[Factor]:
    level, barbarian = unit.civ.save.game.difficulty, unit.civ.is_barbarian
    is_easy = level <= Difficulty.WARLORD and not barbarian
    modifiers = (
        (barbarian and enemy.civ.is_human, f"barbarians at difficulty {level:d}", level + 1, 4),
        (barbarian and not enemy.civ.is_human, "barbarians against the computer", 1, 2),
        (barbarian and city and enemy.civ.city_count == 1, "barbarians against a last city", 0, 1),
        (barbarian and city and city.has_palace, "barbarians against a capital", 1, 2),
        (unit.veteran, "veteran", 3, 2),
        (thirds < WHOLE_MOVE, "tired", thirds, WHOLE_MOVE),
        (is_easy and enemy.civ.is_human, "against the player at an easy level", 1, 2),
        (is_easy and unit.civ.is_human and level == 0, "the player at Chieftain", 2, 1),
    )
    strength = 8 * unit.stats.attack
    yield Factor(f"attack {unit.stats.attack} x 8", strength)
    for applies, name, numerator, denominator in modifiers:
        if applies:
            strength = divide(strength * numerator, denominator)
            yield Factor(f"{name}, x {Fraction(numerator, denominator)}", strength)


def _defense(enemy: Combatant, unit: Combatant, tile: Tile, city: City | None) -> Iterator[Factor]:
    strength = 8 * unit.stats.defense
    yield Factor(f"defense {unit.stats.defense} x 8", strength)
    has_walls = city and Building.CITY_WALLS in city.buildings
    is_walled = has_walls and enemy.stats.attack != _BREACHING_ATTACK
    is_walled = is_walled and not unit.moves_on(Domain.AIR)
    is_exposed = not (unit.moves_on(Domain.LAND) or is_walled)
    modifiers = (
        (not is_exposed, tables.TERRAIN.get(tile.terrain), _defense_halves(tile), 2),
        (is_walled, "City Walls", 3, 1),
        (not (is_exposed or is_walled) and tile.fortress, "fortress", 2, 1),
        (not (is_exposed or is_walled or tile.fortress) and unit.fortified, "fortified", 3, 2),
        (unit.veteran, "veteran", 3, 2),
    )
    for applies, name, numerator, denominator in modifiers:
        if applies:
            strength = divide(strength * numerator, denominator)
            yield Factor(f"{name}, x {Fraction(numerator, denominator)}", strength)
