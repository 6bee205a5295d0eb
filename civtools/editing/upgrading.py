"""Bringing a civ's units up to the best that it can build."""

from collections import Counter

from civtools.common.wording import join_and
from civtools.editing import units
from civtools.model import tables
from civtools.model.ids import UnitId
from civtools.model.save import Civ

# The game has no upgrades. Each successor here does the same job, and is better at it.
_SUCCESSORS: dict[int, UnitId] = {
    UnitId.MILITIA: UnitId.PHALANX,
    UnitId.PHALANX: UnitId.MUSKETEERS,
    UnitId.MUSKETEERS: UnitId.RIFLEMEN,
    UnitId.LEGION: UnitId.RIFLEMEN,
    UnitId.RIFLEMEN: UnitId.MECH_INF,
    UnitId.CAVALRY: UnitId.CHARIOT,
    UnitId.CHARIOT: UnitId.KNIGHTS,
    UnitId.KNIGHTS: UnitId.ARMOR,
    UnitId.CATAPULT: UnitId.CANNON,
    UnitId.CANNON: UnitId.ARTILLERY,
    UnitId.TRIREME: UnitId.SAIL,
    UnitId.SAIL: UnitId.FRIGATE,
    UnitId.FRIGATE: UnitId.TRANSPORT,
    UnitId.IRONCLAD: UnitId.CRUISER,
}


def upgrade_units(civ: Civ) -> list[str]:
    """Upgrade a civ's units and its packed defenders, and return what to say."""
    upgraded: Counter[tuple[int, int]] = Counter()
    for unit in civ.units:
        best = _best_successor(civ, unit.type)
        if best != unit.type:
            upgraded[unit.type, best] += 1
            units.change_type(unit, best)
    for city in civ.cities:
        for index, packed in enumerate(city.garrison):
            kind = packed & tables.GARRISON_TYPE
            best = _best_successor(civ, kind)
            if civ.is_human and packed != tables.NO_GARRISON and best != kind:
                upgraded[kind, best] += 1
                city.garrison[index] = packed & tables.GARRISON_VETERAN | best
    if not upgraded:
        return [f"The {civ.title} can build nothing better than the units that they have."]
    name_of = civ.save.unit_types.title_of
    steps = (f"{count} {name_of(old)} to {name_of(new)}" for (old, new), count in upgraded.items())
    return [f"The {civ.title} upgrade {join_and(steps)}."]


def _best_successor(civ: Civ, kind: int) -> int:
    """Find the last of a type's successors that a civ can build, or else the type itself."""
    types = civ.save.unit_types
    best = successor = kind
    while successor in _SUCCESSORS:
        successor = int(_SUCCESSORS[successor])
        old, new = types[kind], types[successor]
        is_known = new.requires == tables.NONE or civ.knows(new.requires)
        # A mod can have put anything in the successor's row.
        if is_known and new.domain == old.domain and new.capacity >= old.capacity:
            best = successor
    return best
