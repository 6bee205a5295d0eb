"""What the map marks as changed between two saves."""

from collections import defaultdict

from civtools.analysis.identity import Identity
from civtools.model.geometry import Position
from civtools.model.save import City
from civtools.save import Save


def fate_of(city: City, change: Identity) -> str:
    """Return how a city from either save changed between the two, or "" if it did not."""
    if not change.is_same_city(city.slot):
        if city.save is change.old:
            return "lost"
        return "founded"
    before = change.old.cities[city.slot]
    after = change.new.cities[city.slot]
    if before.owner != after.owner or not change.is_same_civ(after.owner):
        return "changed hands"
    if after.size > before.size:
        return "grown"
    if after.size < before.size:
        return "shrunk"
    return ""


def changed_units(save: Save, change: Identity) -> set[tuple[int, int]]:
    """Return the civ and slot of each unit whose stack changed, or whose civ was replaced."""
    before = _stacks(change.old)
    after = _stacks(change.new)
    changed = set()
    for unit in save.units:
        stack_differs = before.get(unit.position) != after.get(unit.position)
        if stack_differs or unit.civ.slot in change.renewed_civs:
            changed.add((unit.civ.slot, unit.slot))
    return changed


def _stacks(save: Save) -> dict[Position, list[tuple[int, int]]]:
    """Return the civ and the type of the units on each tile."""
    stacks = defaultdict(list)
    for unit in save.units:
        stacks[unit.position].append((unit.civ.slot, unit.type))
    return {place: sorted(stack) for place, stack in stacks.items()}
