"""Unit stacks: circular lists linked through `next`, on tiles that the map flags as occupied."""

from collections.abc import Iterator

from civtools.common.errors import OutOfRangeError
from civtools.model.geometry import Position
from civtools.model.save import Civ, Tile, Unit
from civtools.model.tables import NONE

WALK_VISITS = 10
_LIFT_STEPS = 31


def mark(tile: Tile, civ: Civ) -> None:
    occupy(tile, civ, flagged=tile.unit_flag)


def occupy(tile: Tile, civ: Civ, flagged: bool = True) -> None:
    tile.occupier = civ.slot
    tile.unit_flag = flagged


def top_unit(tile: Tile) -> Unit | None:
    """Return the first unit on a tile. Like the game, clear a ghost flag, which has no unit."""
    if not tile.unit_flag:
        return None
    units = tile.save.civs[tile.occupier_slot].units.at(tile.position)
    if not units:
        tile.occupier = 0
    return units[0] if units else None


def place(unit: Unit, tile: Tile) -> None:
    if top := top_unit(tile):
        # The game looks up that slot number in the new unit's civ, whoever owns the top unit.
        anchor = unit.civ.units[top.slot]
        unit.next = anchor.slot if anchor.next == NONE else anchor.next
        anchor.next = unit.slot
    occupy(tile, unit.civ)


def lift(unit: Unit) -> None:
    if unit.next == NONE:
        occupy(unit.tile, unit.civ, flagged=False)
        return
    units = unit.civ.units
    neighbor = units[unit.next]
    if neighbor.next == unit.slot:
        neighbor.next = NONE
    else:
        for _ in range(_LIFT_STEPS):
            if neighbor.next == NONE:
                break
            neighbor = units[neighbor.next]
            if neighbor.next == unit.slot:
                neighbor.next = unit.next
                break
    unit.next = NONE


def walk_stack(first: Unit) -> Iterator[Unit]:
    """Yield the units of a stack as the game does, which stops after ten.

    The caller may remove each unit, because its `next` has already been read.
    """
    unit = first
    for _ in range(WALK_VISITS):
        following = unit.next
        yield unit
        if following in (NONE, first.slot):
            return
        unit = first.civ.units[following]


def rest_of_stack(first: Unit) -> Iterator[Unit]:
    seen = set()
    slot = first.next
    while slot not in (NONE, first.slot):
        if slot in seen:
            raise OutOfRangeError(f"the links of the unit stack at {first.position} form a loop")
        seen.add(slot)
        unit = first.civ.units[slot]
        yield unit
        slot = unit.next


def link_stack(units: list[Unit]) -> None:
    """Link units of one civ into a valid stack."""
    for unit, following in zip(units, [*units[1:], *units[:1]], strict=True):
        unit.next = NONE if following is unit else following.slot


def stacks_of(civ: Civ) -> dict[Position, list[Unit]]:
    stacks: dict[Position, list[Unit]] = {}
    for unit in civ.units:
        stacks.setdefault(unit.position, []).append(unit)
    return stacks


def is_valid_stack(units: list[Unit]) -> bool:
    if len(units) == 1:
        return units[0].next == NONE
    unvisited = {unit.slot: unit.next for unit in units}
    slot = units[0].slot
    while slot in unvisited:
        slot = unvisited.pop(slot)
    return not unvisited and slot == units[0].slot


def update_occupier(tile: Tile) -> None:
    """Set a tile's occupier and unit flag from what is on it. The game has no such routine."""
    save = tile.save
    present = [civ.slot for civ in save.civs if civ.units.at(tile.position)]
    city = save.cities.at(tile.position)
    if city and save.civs.get(city.owner):
        tile.occupier_slot = city.owner
    elif present and tile.occupier_slot not in present:
        tile.occupier_slot = present[0]
    tile.unit_flag = bool(present)
