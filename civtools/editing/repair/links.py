"""Repairs to the links between intact records, and to the map's unit flags."""

from civtools.model.ids import Domain
from civtools.model.paths.nodes import NumberNode
from civtools.model.paths.tree import Root
from civtools.model.save import City, Unit
from civtools.model.tables import NONE
from civtools.rules import stacks
from civtools.save import Save
from civtools.validation.finding import Finding


def unlink(save: Save, finding: Finding) -> None:
    """Clear a home or route that leads to a nonexistent city, unless that city may be lost."""
    node = Root(save).at(*finding.address)
    assert isinstance(node, NumberNode)
    if node.number < 0 or not _may_be_lost(save.cities[node.number]):
        node.write(NONE)


def _may_be_lost(city: City) -> bool:
    """Return whether a free slot may be a lost city.

    Its position may be damaged too, so any city that appears only on the map counts.
    """
    save = city.save
    if not save.has_map:
        return city.size != 0 or city.position != (0, 0)
    return any(not save.cities.at(place) for place in save.tiles.flagged("works", "city"))


def relink(save: Save, finding: Finding) -> None:
    """Link a stack's units into one cycle, keeping every valid link."""
    _, civ, _, slot, _ = finding.address
    units = save.civs[civ].units
    stack = {unit.slot: unit for unit in units.at(units[slot].position)}
    linked = [units[unit.next] for unit in stack.values() if unit.next >= 0]
    if any(_has_left_its_stack(each, stack) for each in linked if each.slot not in stack):
        return
    ordered: list[Unit] = []
    targets = {unit.next for unit in stack.values()}
    # A chain starts at a unit that no other links to.
    for unit in sorted(stack.values(), key=lambda unit: unit.slot in targets):
        following: Unit | None = unit
        while following and following.slot in stack:
            ordered.append(stack.pop(following.slot))
            following = stack.get(following.next)
    stacks.link_stack(ordered)


def _has_left_its_stack(outsider: Unit, stack: dict[int, Unit]) -> bool:
    """Return whether a link out of a stack is correct, and the slot that it leads to is damaged.

    The game clears the link of a unit that moves or is removed, so such a unit would not link back.
    """
    if not outsider.position.on_map:
        return True
    stood_here = any(outsider.position == unit.position for unit in stack.values())
    return outsider.next in stack and (outsider.in_use or stood_here)


def clear_flag(save: Save, finding: Finding) -> None:
    """Clear the flag of a tile where no unit stands, unless a unit's record may have been lost."""
    tile = save.tiles[str(finding.address[1])]
    free_slots = (unit for unit in save.civs[tile.occupier_slot].units.slots() if not unit.in_use)
    if not any(unit.position == tile.position or not unit.position.on_map for unit in free_slots):
        tile.unit_flag = False


def set_flag(save: Save, finding: Finding) -> None:
    """Show the units on a tile, unless their position may be the real fault."""
    tile = save.tiles[str(finding.address[1])]
    units = [unit for civ in save.civs for unit in civ.units.at(tile.position)]
    if finding.cause or all(map(_can_stand_there, units)):
        if save.cities.at(tile.position):
            tile.unit_flag = True
        else:
            stacks.update_occupier(tile)


def _can_stand_there(unit: Unit) -> bool:
    """Return whether a unit's position is plausible.

    A civ has explored the tile of each of its units, except that barbarians explore nothing.
    """
    tile = unit.tile
    has_explored = unit.civ.is_barbarian or unit.civ.slot in tile.explored
    has_ship = any(each.moves_on(Domain.SEA) for each in unit.civ.units.at(tile.position))
    if tile.city or unit.moves_on(Domain.AIR):
        return has_explored
    return has_explored and has_ship == tile.is_ocean
