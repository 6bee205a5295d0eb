"""The rings that link the units on a tile."""

from collections.abc import Iterator

from civformats.sve import UNIT_SLOTS
from civtools.model.geometry import Position
from civtools.model.save import SaveData, Unit
from civtools.model.tables import NONE
from civtools.rules.stacks import is_valid_stack, stacks_of
from civtools.validation.finding import Finding


def verify_rings(save: SaveData) -> Iterator[Finding]:
    """Find stacks whose units do not form one ring."""
    for civ in save.civs:
        stacks = stacks_of(civ)
        places = {unit.slot: position for position, units in stacks.items() for unit in units}
        for units in stacks.values():
            if not is_valid_stack(units):
                yield _describe(units, places)


def _describe(stack: list[Unit], places: dict[int, Position]) -> Finding:
    civ, position = stack[0].civ, stack[0].position
    strays = [unit for unit in stack if places.get(unit.next, position) != position]
    if strays:
        code, culprit = "ring-mixed", strays[0]
        problem = f"links to unit {culprit.next} at {places[culprit.next]}"
    else:
        code, culprit = "ring-broken", stack[0]
        problem = "is not one ring: " + ", ".join(f"{unit.slot} -> {unit.next}" for unit in stack)
    message = f"{civ.possessive} stack at {position} {problem}"
    if any(map(_leads_into_a_loop, stack)):
        message += ". The links never come back, which can hang the game"
    finding = Finding(code, ("civs", civ.slot, "units", culprit.slot, "next"), message)
    return finding.by_game_if(_is_several_rings(stack))


def _is_several_rings(stack: list[Unit]) -> bool:
    """Tell whether each unit stands apart, or is in a closed ring with others of the stack."""
    links = {unit.slot: unit.next for unit in stack if unit.next != NONE}
    has_self_link = any(slot == target for slot, target in links.items())
    return sorted(links) == sorted(links.values()) and not has_self_link


def _leads_into_a_loop(first: Unit) -> bool:
    """Tell whether the links from a unit, through free slots too, circle without reaching it."""
    units = first.civ.units
    visited = set()
    slot = first.next
    while 0 <= slot < UNIT_SLOTS and slot != first.slot:
        if slot in visited:
            return True
        visited.add(slot)
        slot = units[slot].next
    return False
