"""The chance that an attack succeeds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from civtools.analysis.assault import (
    AssaultPlan,
    adjacent_army,
    make_plan,
    parse_unit,
    plan_blocks,
    unit_name,
)
from civtools.common.errors import CivError, OutOfRangeError, damage_errors
from civtools.common.name_match import as_integer
from civtools.common.results import to_jsonable
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.geometry import Position, Where
from civtools.model.ids import Domain, UnitId
from civtools.model.lookup import find_target
from civtools.model.names import Named
from civtools.model.save import Civ, Tile, Unit
from civtools.output.document import Document, Fields, Headline, Section, Span, Table, Text
from civtools.output.result import Result, view
from civtools.rules.attack_setup import is_overseas
from civtools.rules.events import Duel, UnitRef
from civtools.rules.fight import WHOLE_MOVE, Combatant, Factor, Fight, best_defender, fight
from civtools.rules.simulation import Simulation
from civtools.rules.units import delete_unit, unpack_garrison
from civtools.save import Save, SaveLike, opened

_DIGITS = 6


@dataclass(frozen=True)
class Odds(Result):
    """The odds of one attack. If the tile is undefended, `defender` and `fight` are None.

    attacker: its slot is -1 if the civ has no unit of the type that was asked about.
    distance: how many tiles the attacker is from `target`.
    is_overseas: whether the attacker is a land unit on another continent.
    civ_names: the name of the civ in each slot.
    city: the name of the city at `target`, or empty.
    plan: the assault on that city by all the civ's units beside it, if there are any.
    """

    attacker: UnitRef
    defender: UnitRef | None
    fight: Fight | None
    target: Position
    distance: int
    is_overseas: bool
    civ_names: list[str]
    city: str = ""
    plan: AssaultPlan | None = None

    @property
    def chance(self) -> float:
        """The chance that the attacker wins, from 0 to 1."""
        if self.fight is None:
            return 1.0
        return round(self.fight.chance, _DIGITS)

    def to_json(self) -> dict[str, Any]:
        """Return both strengths, the chance and the factors as JSON data."""
        document: dict[str, Any] = {
            "unit": None if self.attacker.slot == tables.NONE else self.attacker.slot,
            "defender": None,
            "attack": None,
            "defense": None,
            "chance": self.chance,
            "distance": self.distance,
            "is_overseas": self.is_overseas,
            "factors": {"attack": [], "defense": []},
            "assault": None,
        }
        if self.plan is not None:
            document |= self.plan.to_json()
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
    unit: int | str | None = None,
    thirds: int = WHOLE_MOVE,
) -> Odds:
    """Return the odds of an attack on a tile or a city.

    `unit` is the attacker's slot, or a type such as "veteran Legion". The default is the nearest
    unit that can attack. `thirds` is how many thirds of a move it has left.
    """
    with opened(save) as copy, damage_errors():
        tile, civ = _target_tile(copy, target), copy.civs[by]
        combatant, attacker = _choose_attacker(civ, unit, tile)
        _require_enemy(civ, tile)
        city = copy.cities.at(tile.position)
        army = adjacent_army(city, civ) if city else []
        plan = make_plan(city, civ, army) if city and army else None
        defender = next(_defenders(tile), None)
        imagined = UnitRef(
            civ.slot, tables.NONE, unit_name(combatant.stats, combatant.veteran), tile.position
        )
        return Odds(
            attacker=UnitRef.of(attacker) if attacker else imagined,
            defender=UnitRef.of(defender) if defender else None,
            fight=fight(combatant, Combatant.of(defender), tile, thirds) if defender else None,
            target=tile.position,
            distance=tile.position.distance(attacker.position) if attacker else 1,
            is_overseas=attacker is not None and is_overseas(attacker, tile),
            civ_names=[each.title for each in copy.civs],
            city=city.title if city else "",
            plan=plan,
        )


def describe_reach(distance: int, overseas: bool) -> str:
    """Describe how far a unit is from its target."""
    text = f"{pluralize(distance, 'tile')} away"
    return f"{text}, on another continent" if overseas else text


def _target_tile(save: Save, target: Where | Named) -> Tile:
    if isinstance(target, tuple) or "," in str(target):
        return save.tiles[Position.of(target)]
    return find_target(save, target).tile


def _choose_attacker(
    civ: Civ, which: int | str | None, tile: Tile
) -> tuple[Combatant, Unit | None]:
    """Return the attacker, with its unit. A type of which the civ has no unit has none."""
    slot = None if which is None else as_integer(str(which))
    if which is None:
        candidates = [unit for unit in civ.units if _can_attack(unit, tile)]
        if not candidates:
            raise CivError(f"the {civ.title} have no unit that can attack {tile.position}")
    elif slot is None:
        stats, is_veteran = parse_unit(civ.save, str(which))
        of_type = civ.units.having("type", stats.slot)
        candidates = [unit for unit in of_type if unit.veteran or not is_veteran]
        if not candidates:
            return Combatant(civ, stats, is_veteran), None
    else:
        candidates = [unit for unit in civ.units if unit.slot == slot]
        if not candidates:
            raise CivError(f"the {civ.title} have no unit in slot {slot}", "unknown-name")
    unit = min(candidates, key=lambda unit: tile.position.distance(unit.position))
    if unit.type == UnitId.NUCLEAR:
        raise CivError(f"unit {slot} is {unit.title}, which destroys its target without a fight")
    return Combatant.of(unit), unit


def _can_attack(unit: Unit, tile: Tile) -> bool:
    if not unit.has_known_type or unit.stats.attack <= 0 or unit.type == UnitId.NUCLEAR:
        return False
    if tile.is_ocean:
        return not unit.moves_on(Domain.LAND)
    return not unit.moves_on(Domain.SEA)


def _require_enemy(civ: Civ, tile: Tile) -> None:
    city = tile.save.cities.at(tile.position)
    if city:
        owner: int = city.owner
    elif tile.unit_flag:
        owner = tile.occupier_slot
    else:
        raise CivError(f"there is no unit and no city at {tile.position}")
    if owner == civ.slot:
        raise CivError(f"the {civ.title} already hold {tile.position}. Choose another attacker")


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
                sides = Combatant.of(attacker), Combatant.of(defender)
                chance = fight(*sides, defender.tile).chance
                found.append(Duel(UnitRef.of(defender), round(chance, _DIGITS)))
    return found


@view
def _odds(result: Odds) -> Document:
    yield from _one_fight(result)
    if result.plan:
        yield Section("With all units beside the city", plan_blocks(result.plan))


def _one_fight(result: Odds) -> Document:
    target = Span(result.city or str(result.target), places=[result.target])
    attacker = _unit_text(result, result.attacker)
    if result.distance > 1:
        attacker.append(f", {describe_reach(result.distance, result.is_overseas)}")
    if result.fight is None or result.defender is None:
        yield Headline(["The attack on ", target, " succeeds: it is undefended"])
        yield Fields([("Attacker", attacker)])
        return
    yield Headline(["The chance to win the attack on ", target, f" is {result.chance:.1%}"])
    yield Fields([("Attacker", attacker), ("Defender", _unit_text(result, result.defender))])
    rows: list[list[Text]] = []
    for side, factors in (("Attack", result.fight.attack), ("Defense", result.fight.defense)):
        for index, factor in enumerate(factors):
            rows.append([None if index else side, factor.name, factor.strength])
    yield Table(("Side", "Factor", "Strength"), rows)


def _unit_text(result: Odds, unit: UnitRef) -> list[Text]:
    if unit.slot == tables.NONE:
        return [unit.name, f" (the {result.civ_names[unit.civ]} have none)"]
    name = Span(unit.name, places=[unit.position], path=f"civs.{unit.civ}.units.{unit.slot}")
    return [name, " (", Span(result.civ_names[unit.civ], civ=unit.civ), f", unit {unit.slot})"]
