"""Mending links between records, where it can be told which end is wrong."""

from civtools.jobs.check.finding import Finding
from civtools.model.geometry import Position
from civtools.model.save import City, Save, Unit
from civtools.model.tables import NONE
from civtools.paths.nodes import NumberNode
from civtools.paths.tree import Root
from civtools.rules import stacks
from civtools.rules.cities import site_flags


def _lost_city(save: Save, position: Position) -> City | None:
    """The one free slot that a city on the map can have come from."""
    if not (save.has_map and position.on_map and save.tiles[position].city):
        return None
    owner = save.tiles[position].occupier_slot
    slots = [city for city in save.cities.slots() if city.position == position]
    fitting = [city for city in slots if city.size > 0 and city.owner == owner]
    return fitting[0] if len(fitting) == 1 and not save.cities.at(position) else None


def revive_city(save: Save, finding: Finding) -> None:
    """Take a slot back into use. Razing clears the tile, so a city there means a wrong status."""
    if city := _lost_city(save, Position.parse(str(finding.address[1]))):
        city.status = 0
        city.river, city.coastal = site_flags(city)


def unlink(save: Save, finding: Finding) -> None:
    """Clear a home or route that leads to no city, unless the city's slot may be what is wrong."""
    node = Root(save).at(*finding.address)
    assert isinstance(node, NumberNode)
    if node.number < 0 or not (
        save.cities.get(node.number) or _may_be_lost(save.cities[node.number])
    ):
        node.write(NONE)


def _may_be_lost(city: City) -> bool:
    """Its place may be damaged too, so any city that only the map has counts."""
    save = city.save
    if not save.has_map:
        return city.size != 0 or city.position != (0, 0)
    return any(tile.city and not save.cities.at(tile.position) for tile in save.tiles)


def _is_lost(unit: Unit) -> bool:
    """Removing a unit clears its `next`, so a free slot that is still in a ring was not removed."""
    in_ring = unit.next != NONE and any(other.next == unit.slot for other in unit.civ.units)
    return not unit.position.on_map if unit.in_use else in_ring


def relink(save: Save, finding: Finding) -> None:
    """Close a stack's ring, keeping each link that is sound."""
    _, civ, _, slot, _ = finding.address
    units = save.civs[civ].units
    stack = {unit.slot: unit for unit in units.at(units[slot].position)}
    linked = [units[unit.next] for unit in stack.values() if unit.next >= 0]
    if any(map(_is_lost, [*stack.values(), *linked])):
        return
    ring: list[Unit] = []
    targets = {unit.next for unit in stack.values()}
    for unit in sorted(stack.values(), key=lambda unit: unit.slot in targets):
        following: Unit | None = unit
        while following and following.slot in stack:
            ring.append(stack.pop(following.slot))
            following = stack.get(following.next)
    stacks.link_ring(ring)


def settle(save: Save, finding: Finding) -> None:
    """Set a tile's flag and mark from who stands there, unless a unit that did may be lost."""
    tile = save.tiles[str(finding.address[1])]
    astray = any(not unit.position.on_map for unit in save.civs[tile.occupier_slot].units)
    if not (astray and finding.code == "ghost-flag"):
        stacks.settle(tile)
