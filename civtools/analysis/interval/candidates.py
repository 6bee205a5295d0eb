"""The civil wars that one fall can have set off, each with what speaks against it."""

from collections.abc import Iterator
from typing import NamedTuple

from civformats.sve import CIV_SLOTS
from civtools.analysis.interval.divisions import Divider, Division
from civtools.analysis.interval.evidence import Evidence
from civtools.analysis.interval.realms import Realms

# These add up with the doubts in `hypotheses`.
_ANY_WAR = 3
_SIZES_WERE_OTHER = 4
_PALACE_WAS_REBUILT = 4
_OFF_THE_RULES = 9
_PALACE_WAS_ELSEWHERE = 16
_SLOT_WAS_TAKEN = 16


class SupposedWar(NamedTuple):
    """A civil war at the fall that is deed number `deed`. `doubt` is what speaks against it."""

    deed: int
    rebels: int
    division: Division
    doubt: int


def possible_wars(evidence: Evidence, realms: Realms, number: int) -> Iterator[SupposedWar]:
    """Go through the wars that the fall of this number can have set off."""
    deed = evidence.deeds[number]
    owner = realms.owners.get(deed.town)
    if owner is None or owner in (deed.civ, evidence.human) or not 0 <= owner < CIV_SLOTS:
        return
    slots = dict(_rebel_slots(evidence, realms, number))
    if not slots:
        return
    doubt = _ANY_WAR + _doubt_of_palace(realms, deed.town)
    for division, division_doubt in _divisions(evidence, realms, number).items():
        for rebels, slot_doubt in slots.items():
            yield SupposedWar(number, rebels, division, doubt + division_doubt + slot_doubt)


def _doubt_of_palace(realms: Realms, town: int) -> int:
    """Weigh what speaks against a town's having had a Palace."""
    if town in realms.palaces:
        return 0
    if realms.palaces.isdisjoint(realms.towns_of(realms.owners[town])):
        return _PALACE_WAS_REBUILT
    return _PALACE_WAS_ELSEWHERE


def _rebel_slots(evidence: Evidence, realms: Realms, number: int) -> Iterator[tuple[int, int]]:
    """Find the slots where rebels live now, or can have lived and ended, each with its doubt."""
    deed = evidence.deeds[number]
    for slot in range(1, CIV_SLOTS):
        is_attacker = slot == deed.civ and slot != evidence.human
        if is_attacker or slot == realms.owners[deed.town]:
            continue
        is_free = realms.city_count[slot] == 0 or deed.turn is None
        if is_free and (slot in evidence.rebels or evidence.ends_after(slot, number)):
            yield slot, 0
        elif slot in evidence.rebels:
            yield slot, _SLOT_WAS_TAKEN


def _divisions(evidence: Evidence, realms: Realms, number: int) -> dict[Division, int]:
    """List how the falling town's civ can have split, each way with its doubt."""
    falling = evidence.deeds[number].town
    loyalists = realms.owners[falling]
    # Only of towns that do not fall later does the new save show where they went.
    shown = {
        town: owner
        for town, owner in evidence.final_owners.items()
        if town in realms.owners and not evidence.falls_from(town, number)
    }
    moved = {town for town, owner in shown.items() if owner != realms.owners[town]}
    lost = {town for town in moved if realms.owners[town] == loyalists}
    divider = Divider(realms, falling, evidence.world)

    doubts = {}
    if lost:
        doubts[Division("unknown", tuple(sorted(lost)))] = _OFF_THE_RULES
    for division in divider.with_other_sizes(lost):
        if lost.issuperset(shown.keys() & division.went):
            doubts[division] = _SIZES_WERE_OTHER
    in_first_slot = {town for town in realms.owners if realms.towns[town].slot_before == 0}
    for division in divider.with_a_stray_pick(sorted(moved | in_first_slot)):
        doubts[division] = _SIZES_WERE_OTHER
    doubts[divider.by_the_rules()] = 0
    return doubts
