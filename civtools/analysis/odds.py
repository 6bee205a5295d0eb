"""The chance that an attack succeeds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from civtools.common.errors import CivError, OutOfRangeError, refusing_damage
from civtools.common.results import as_text, plain
from civtools.model.geometry import Position, Where
from civtools.model.ids import Domain, UnitId
from civtools.model.lookup import city_in_use
from civtools.model.names import Named
from civtools.model.save import Civ, Save, Tile, Unit
from civtools.rules.events import Duel, UnitRef
from civtools.rules.fight import WHOLE_MOVE, Fight, best_defender, fight
from civtools.rules.play import Play
from civtools.rules.units import delete_unit, unpack_garrison


class Odds(NamedTuple):
    """One attack. Where nobody defends the tile, there is no `fight`."""

    attacker: UnitRef
    defender: UnitRef | None
    fight: Fight | None
    headline: str

    @property
    def chance(self) -> float:
        return self.fight.chance if self.fight else 1.0

    def to_json(self) -> dict[str, Any]:
        sides = self.fight._asdict() if self.fight else {"attack": [], "defense": []}
        return {
            "unit": self.attacker.slot,
            "defender": self.defender.slot if self.defender else None,
            **{side: sides[side][-1].strength if self.fight else None for side in _SIDES},
            "chance": self.chance,
            "factors": {side: plain(sides[side]) for side in _SIDES},
        }

    def __str__(self) -> str:
        lines = [self.headline]
        for side, factors in zip(_SIDES, self.fight[:2] if self.fight else (), strict=False):
            lines += ["", f"{side.title()} {factors[-1].strength}"]
            lines += [f"  {factor.strength:>4}  {factor.name}" for factor in factors]
        return as_text(*lines)


_SIDES = ("attack", "defense")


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
        own = save.copy()
        if isinstance(target, tuple) or "," in str(target):
            tile = own.tiles[Position.of(target)]
        else:
            tile = city_in_use(own, target).tile
        attacker = _attacker(own.civs[by], unit, tile)
        _require_foe(attacker, tile)
        who = f"The {attacker.civ.possessive} {attacker.title} (unit {attacker.slot})"
        if (defender := next(_defenders(tile), None)) is None:
            return Odds(
                UnitRef.of(attacker), None, None, f"{who} finds {tile.position} undefended."
            )
        duel = fight(attacker, defender, thirds)
        whom = f"the {defender.civ.possessive} {defender.title} (unit {defender.slot})"
        headline = f"{who} beats {whom} at {tile.position} with a chance of {duel.chance:.1%}."
        return Odds(UnitRef.of(attacker), UnitRef.of(defender), duel, headline)


def _attacker(civ: Civ, slot: int | None, tile: Tile) -> Unit:
    if slot is None:
        armed = (each for each in civ.units if each.has_known_type and each.stats.attack > 0)
        able = [each for each in armed if each.type != UnitId.NUCLEAR and _reaches(each, tile)]
        if not able:
            raise CivError(f"the {civ.title} have no unit that can attack {tile.position}")
        return min(able, key=lambda each: tile.position.distance(each.position))
    unit = next((each for each in civ.units if each.slot == slot), None)
    if unit is None:
        raise CivError(f"the {civ.title} have no unit in slot {slot}", "unknown-name")
    if unit.type == UnitId.NUCLEAR:
        raise CivError(f"unit {slot} is {unit.title}, which strikes without a fight")
    return unit


def _reaches(unit: Unit, tile: Tile) -> bool:
    return not unit.moves_on(Domain.LAND if tile.is_ocean else Domain.SEA)


def _require_foe(attacker: Unit, tile: Tile) -> None:
    city = tile.save.cities.at(tile.position)
    if not (city or tile.unit_flag):
        raise CivError(f"there is no unit and no city at {tile.position}")
    if (city.owner if city else tile.occupier_slot) == attacker.civ.slot:
        raise CivError(f"the {attacker.civ.title} hold {tile.position}: name another attacker")


def _defenders(tile: Tile) -> Iterator[Unit]:
    """In the order in which they would fight. Each is removed when the next is asked for."""
    if city := tile.save.cities.at(tile.position):
        unpack_garrison(Play(tile.save), city)
    while defender := best_defender(tile):
        yield defender
        delete_unit(defender)


def duels(attacker: Unit, place: Position) -> list[Duel]:
    """Give a unit's chance against each defender of a city in turn, as far as damage allows."""
    save, found = attacker.save.copy(), []
    with suppress(OutOfRangeError):
        for defender in _defenders(save.tiles[place]):
            if defender.civ.slot != attacker.civ.slot:
                found.append(Duel(UnitRef.of(defender), fight(attacker, defender).chance))
    return found
