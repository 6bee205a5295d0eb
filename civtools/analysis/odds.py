"""The chance that an attack succeeds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from civtools.common.errors import CivError, OutOfRangeError, damage_errors
from civtools.common.results import to_jsonable
from civtools.common.wording import pluralize
from civtools.model.geometry import Position, Where
from civtools.model.ids import Domain, UnitId
from civtools.model.lookup import city_in_use
from civtools.model.names import Named
from civtools.model.save import Civ, Tile, Unit
from civtools.output.document import Document, Fields, Headline, Span, Table, Text
from civtools.output.result import Result, view
from civtools.rules.attack_setup import is_overseas
from civtools.rules.events import Duel, UnitRef
from civtools.rules.fight import WHOLE_MOVE, Factor, Fight, best_defender, fight
from civtools.rules.simulation import Simulation
from civtools.rules.units import delete_unit, unpack_garrison
from civtools.save import Save, SaveLike, opened


@dataclass(frozen=True)
class Odds(Result):
    """The odds of one attack. If the tile is undefended, `defender` and `fight` are None.

    distance: how many tiles the attacker is from `target`.
    is_overseas: whether the attacker is a land unit on another continent.
    civ_names: the name of the civ in each slot.
    """

    attacker: UnitRef
    defender: UnitRef | None
    fight: Fight | None
    target: Position
    distance: int
    is_overseas: bool
    civ_names: list[str]

    @property
    def chance(self) -> float:
        """The chance that the attacker wins, from 0 to 1."""
        if self.fight is None:
            return 1.0
        return self.fight.chance

    def to_json(self) -> dict[str, Any]:
        """Return both strengths, the chance and the factors as JSON data."""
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


def _final_strength(factors: list[Factor]) -> int:
    return factors[-1].strength


def odds(
    save: SaveLike,
    target: Where | Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    thirds: int = WHOLE_MOVE,
) -> Odds:
    """Return the odds of an attack on a tile or a city.

    `unit` is the attacker's slot, and defaults to the nearest unit that can attack. `thirds` is how
    many thirds of a move it has left.
    """
    with opened(save) as copy, damage_errors():
        tile = _target_tile(copy, target)
        attacker = _choose_attacker(copy.civs[by], unit, tile)
        _require_enemy(attacker, tile)
        defender = next(_defenders(tile), None)
        return Odds(
            attacker=UnitRef.of(attacker),
            defender=UnitRef.of(defender) if defender else None,
            fight=fight(attacker, defender, thirds) if defender else None,
            target=tile.position,
            distance=tile.position.distance(attacker.position),
            is_overseas=is_overseas(attacker, tile),
            civ_names=[civ.title for civ in copy.civs],
        )


def describe_reach(distance: int, overseas: bool) -> str:
    """Describe how far a unit is from its target."""
    text = f"{pluralize(distance, 'tile')} away"
    return f"{text}, on another continent" if overseas else text


def _target_tile(save: Save, target: Where | Named) -> Tile:
    if isinstance(target, tuple) or "," in str(target):
        return save.tiles[Position.of(target)]
    return city_in_use(save, target).tile


def _choose_attacker(civ: Civ, slot: int | None, tile: Tile) -> Unit:
    """Return the unit in a slot, or else the nearest one that can attack the tile."""
    if slot is None:
        candidates = [unit for unit in civ.units if _can_attack(unit, tile)]
        if not candidates:
            raise CivError(f"the {civ.title} have no unit that can attack {tile.position}")
        return min(candidates, key=lambda unit: tile.position.distance(unit.position))
    unit = next((unit for unit in civ.units if unit.slot == slot), None)
    if unit is None:
        raise CivError(f"the {civ.title} have no unit in slot {slot}", "unknown-name")
    if unit.type == UnitId.NUCLEAR:
        raise CivError(f"unit {slot} is {unit.title}, which destroys its target without a fight")
    return unit


def _can_attack(unit: Unit, tile: Tile) -> bool:
    if not unit.has_known_type or unit.stats.attack <= 0 or unit.type == UnitId.NUCLEAR:
        return False
    if tile.is_ocean:
        return not unit.moves_on(Domain.LAND)
    return not unit.moves_on(Domain.SEA)


def _require_enemy(attacker: Unit, tile: Tile) -> None:
    city = tile.save.cities.at(tile.position)
    if city:
        owner: int = city.owner
    elif tile.unit_flag:
        owner = tile.occupier_slot
    else:
        raise CivError(f"there is no unit and no city at {tile.position}")
    if owner == attacker.civ.slot:
        raise CivError(
            f"the {attacker.civ.title} already hold {tile.position}. Choose another attacker"
        )


def _defenders(tile: Tile) -> Iterator[Unit]:
    """Yield a tile's defenders in the order in which they fight, removing each in turn."""
    city = tile.save.cities.at(tile.position)
    if city:
        unpack_garrison(Simulation(tile.save), city)
    while defender := best_defender(tile):
        yield defender
        delete_unit(defender)


def duels(attacker: Unit, place: Position) -> list[Duel]:
    """Return a unit's chance against each defender of a city, stopping at any damaged record."""
    copy = attacker.save.copy()
    found = []
    with suppress(OutOfRangeError):
        for defender in _defenders(copy.tiles[place]):
            if defender.civ.slot != attacker.civ.slot:
                found.append(Duel(UnitRef.of(defender), fight(attacker, defender).chance))
    return found


@view
def _odds(result: Odds) -> Document:
    target = Span(str(result.target), places=[result.target])
    attacker = _unit_text(result, result.attacker)
    if result.distance > 1:
        attacker.append(f", {describe_reach(result.distance, result.is_overseas)}")
    if result.fight is None or result.defender is None:
        yield Headline(["The attack on ", target, " succeeds: it is undefended"])
        yield Fields([("Attacker", attacker)])
        return
    yield Headline(["The attack on ", target, f" has a {result.chance:.1%} chance to win"])
    yield Fields([("Attacker", attacker), ("Defender", _unit_text(result, result.defender))])
    rows: list[list[Text]] = []
    for side, factors in (("Attack", result.fight.attack), ("Defense", result.fight.defense)):
        for index, factor in enumerate(factors):
            rows.append([None if index else side, factor.name, factor.strength])
    yield Table(("Side", "Factor", "Strength"), rows)


def _unit_text(result: Odds, unit: UnitRef) -> list[Text]:
    name = Span(unit.name, places=[unit.position], path=f"civs.{unit.civ}.units.{unit.slot}")
    return [name, " (", Span(result.civ_names[unit.civ], civ=unit.civ), f", unit {unit.slot})"]
