"""The rings that link the units on a tile."""

from collections.abc import Iterator

from civtools.jobs.check.findings import Finding
from civtools.model.save import Save
from civtools.rules.stacks import is_sound_ring, stacks_of


def verify_rings(save: Save) -> Iterator[Finding]:
    for civ in save.civs:
        stacks = stacks_of(civ)
        places = {unit.slot: position for position, units in stacks.items() for unit in units}
        for position, units in stacks.items():
            if is_sound_ring(units):
                continue
            stray = next(
                (unit for unit in units if places.get(unit.next, position) != position), None
            )
            subject = f"{civ.possessive} stack at {position}"
            if stray:
                code = "ring-mixed"
                message = f"{subject} links to unit {stray.next} at {places[stray.next]}"
            else:
                code = "ring-broken"
                links = ", ".join(f"{unit.slot} -> {unit.next}" for unit in units)
                message = f"{subject} is not one ring: {links}"
            yield Finding(
                code, ("civs", civ.slot, "units", (stray or units[0]).slot, "next"), message
            )
