"""The chance that an attack succeeds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from civtools.common.errors import CivError, OutOfRangeError, refusing_damage
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import pluralize
from civtools.model.geometry import Position, Where
from civtools.model.ids import Domain, UnitId
from civtools.model.lookup import city_in_use
from civtools.model.names import Named
from civtools.model.save import Civ, Tile, Unit
from civtools.rules.events import Duel, UnitRef
from civtools.rules.fight import WHOLE_MOVE, Factor, Fight, best_defender, fight
from civtools.rules.simulation import Simulation
from civtools.rules.staging import is_overseas
from civtools.rules.units import delete_unit, unpack_garrison
from civtools.save import Save, SaveLike, opened


class Odds(NamedTuple):
    """One attack. Where nobody defends the tile, there is no `fight`.

    `distance` is in tiles. `is_overseas` is whether a land unit stands on another continent.
    """

    attacker: UnitRef
    defender: UnitRef | None
    fight: Fight | None
    headline: str
    distance: int = 1
    is_overseas: bool = False

    @property
    def chance(self) -> float:
        """The chance that the attacker wins, from 0 to 1."""
        if self.fight is None:
            return 1.0
        return self.fight.chance

    def to_json(self) -> dict[str, Any]:
        """Give both strengths, the chance and the factors as JSON data."""
        document: dict[str, Any] = {
            "unit": self.attacker.slot,
            "defender": None,
            "attack": None,
            "defense": None,
            "chance": self.chance,
            "distance": self.distance,
            "is_overseas": self.is_overseas,
            "factors": {"attack": [], "defense": []},
        }
        if self.defender is not None:
            document["defender"] = self.defender.slot
        if self.fight is not None:
            document["attack"] = _final_strength(self.fight.attack)
            document["defense"] = _final_strength(self.fight.defense)
            document["factors"]["attack"] = to_jsonable(self.fight.attack)
            document["factors"]["defense"] = to_jsonable(self.fight.defense)
        return document

    def __str__(self) -> str:
        lines = [self.headline]
        if self.fight is not None:
            lines += _factor_lines("Attack", self.fight.attack)
            lines += _factor_lines("Defense", self.fight.defense)
        return as_text(*lines)


def _final_strength(factors: list[Factor]) -> int:
    return factors[-1].strength


def _factor_lines(side: str, factors: list[Factor]) -> list[str]:
    lines = ["", f"{side} {_final_strength(factors)}"]
    for factor in factors:
        lines.append(f"  {factor.strength:>4}  {factor.name}")
    return lines


def odds_of_attack(
    save: Save,
    target: Where | Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    thirds: int = WHOLE_MOVE,
) -> Odds:
    """Work out an attack on a tile or a city."""
    with refusing_damage():
        copy = save.copy()
        tile = _target_tile(copy, target)
        attacker = _choose_attacker(copy.civs[by], unit, tile)
        _require_foe(attacker, tile)
        reach = tile.position.distance(attacker.position), is_overseas(attacker, tile)
        remark = f" The attacker is {describe_reach(*reach)}." if reach[0] > 1 else ""
        defender = next(_defenders(tile), None)
        if defender is None:
            headline = f"The {_describe(attacker)} finds {tile.position} undefended.{remark}"
            return Odds(UnitRef.of(attacker), None, None, headline, *reach)
        duel = fight(attacker, defender, thirds)
        headline = (
            f"The {_describe(attacker)} beats the {_describe(defender)} "
            f"at {tile.position} with a chance of {duel.chance:.1%}.{remark}"
        )
        return Odds(UnitRef.of(attacker), UnitRef.of(defender), duel, headline, *reach)


def describe_reach(distance: int, overseas: bool) -> str:
    """Describe how far a unit is from its target."""
    text = f"{pluralize(distance, 'tile')} away"
    return f"{text}, on another continent" if overseas else text


def _describe(unit: Unit) -> str:
    return f"{unit.civ.possessive} {unit.title} (unit {unit.slot})"


def _target_tile(save: Save, target: Where | Named) -> Tile:
    if isinstance(target, tuple) or "," in str(target):
        return save.tiles[Position.of(target)]
    return city_in_use(save, target).tile


def _choose_attacker(civ: Civ, slot: int | None, tile: Tile) -> Unit:
    """Take the unit in a slot, or else the nearest one that can attack the tile."""
    if slot is None:
        able = [unit for unit in civ.units if _can_attack(unit, tile)]
        if not able:
            raise CivError(f"the {civ.title} have no unit that can attack {tile.position}")
        return min(able, key=lambda unit: tile.position.distance(unit.position))
    unit = next((unit for unit in civ.units if unit.slot == slot), None)
    if unit is None:
        raise CivError(f"the {civ.title} have no unit in slot {slot}", "unknown-name")
    if unit.type == UnitId.NUCLEAR:
        raise CivError(f"unit {slot} is {unit.title}, which strikes without a fight")
    return unit


def _can_attack(unit: Unit, tile: Tile) -> bool:
    if not unit.has_known_type or unit.stats.attack <= 0 or unit.type == UnitId.NUCLEAR:
        return False
    if tile.is_ocean:
        return not unit.moves_on(Domain.LAND)
    return not unit.moves_on(Domain.SEA)


def _require_foe(attacker: Unit, tile: Tile) -> None:
    city = tile.save.cities.at(tile.position)
    if city:
        holder: int = city.owner
    elif tile.unit_flag:
        holder = tile.occupier_slot
    else:
        raise CivError(f"there is no unit and no city at {tile.position}")
    if holder == attacker.civ.slot:
        raise CivError(f"the {attacker.civ.title} hold {tile.position}: name another attacker")


def _defenders(tile: Tile) -> Iterator[Unit]:
    """Go through a tile's defenders as they would fight. Each is removed before the next."""
    city = tile.save.cities.at(tile.position)
    if city:
        unpack_garrison(Simulation(tile.save), city)
    while defender := best_defender(tile):
        yield defender
        delete_unit(defender)


def duels(attacker: Unit, place: Position) -> list[Duel]:
    """Give a unit's chance against each defender of a city in turn, as far as damage allows."""
    copy = attacker.save.copy()
    found = []
    with suppress(OutOfRangeError):
        for defender in _defenders(copy.tiles[place]):
            if defender.civ.slot != attacker.civ.slot:
                found.append(Duel(UnitRef.of(defender), fight(attacker, defender).chance))
    return found


def odds(
    save: SaveLike,
    target: Where | Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    thirds: int = WHOLE_MOVE,
) -> Odds:
    """Work out an attack on a tile or a city, by the unit in a slot or else the nearest that can.

    `thirds` is how much of a move the attacker has left.
    """
    with opened(save) as own:
        return odds_of_attack(own, target, by, unit=unit, thirds=thirds)
