"""Learning advances: prerequisites, the AI's choice and side effects."""

from civformats.history import Kind
from civtools.common.errors import OutOfRangeError
from civtools.model import tables
from civtools.model.ids import Advance, Building, Wonder
from civtools.model.prerequisites import PREREQUISITES
from civtools.model.save import Civ, SaveData
from civtools.rules.events import CivRef, LibraryGrant, Undefined
from civtools.rules.great_library import OVERFLOW_EFFECT
from civtools.rules.log import log
from civtools.rules.simulation import Simulation
from civtools.rules.wonders import is_obsolete


def tribe_of(civ: Civ) -> tables.Tribe:
    if civ.tribe not in tables.TRIBES:
        raise OutOfRangeError(f"slot {civ.slot} has an invalid tribe ({civ.tribe})")
    return tables.TRIBES[civ.tribe]


def stealable(thief: Civ, victim: Civ) -> list[int]:
    return [int(each) for each in victim.advances if victim.knows(each) and not thief.knows(each)]


def missing_prerequisites(civ: Civ, advance: int) -> list[Advance]:
    """Return the direct prerequisites of an advance that a civ does not know."""
    return [each for each in PREREQUISITES.get(advance, ()) if not civ.knows(each)]


def open_advances(civ: Civ) -> list[int]:
    """Return the advances that a civ could research now, in order of id."""
    unknown = (each for each in PREREQUISITES if not civ.knows(each))
    return [each for each in unknown if not missing_prerequisites(civ, each)]


def ai_choice(civ: Civ, advances: list[int]) -> int:
    """Return the advance that the AI values most."""
    civilized = tribe_of(civ).civilized

    def appeal(advance: int) -> tuple[int, int]:
        worth, bonus = tables.ADVANCE_VALUES[advance]
        return worth + bonus * civilized, advance

    return max(advances, key=appeal)


def grant(simulation: Simulation, civ: Civ, advance: int, source: int) -> None:
    """Grant an advance to a civ, with all side effects."""
    if civ.knows(advance):
        return
    save = simulation.save
    civ.advances.add(advance)
    civ.advance_source[advance] = source
    if save.game.turn == 0:
        return
    civ.add("advance_count", 1)
    if advance in (Advance.GUNPOWDER, Advance.COMBUSTION):
        for city in civ.cities:
            city.buildings.discard(Building.BARRACKS)
    if not first_to_learn(save, advance):
        save.game.discoverer[advance] |= civ.slot
        log(save, Kind.ADVANCE, civ=civ.slot, advance=advance)
    _share_through_library(simulation, advance)


def _share_through_library(simulation: Simulation, advance: int) -> None:
    save = simulation.save
    site = save.wonders[Wonder.GREAT_LIBRARY]
    if site == tables.NONE or is_obsolete(save, Wonder.GREAT_LIBRARY):
        return
    if sum(civ.knows(advance) for civ in save.civs.nations) < 2:
        return
    name = tables.ADVANCES[advance]
    destroyed = site == tables.WONDER_DESTROYED
    owner = None if destroyed else save.civs[save.cities[site].owner]
    if owner is None or owner.is_barbarian:
        state = "destroyed" if destroyed else "in barbarian hands"
        situation, outcome = f"The Great Library is {state}", f"it does not grant {name}"
        simulation.emit(Undefined("library", situation, outcome, OVERFLOW_EFFECT))
    elif not owner.knows(advance):
        simulation.emit(LibraryGrant(CivRef.of(owner), name))
        grant(simulation, owner, advance, tables.FROM_LIBRARY)


_DISCOVERER_SLOT = 7


def first_to_learn(save: SaveData, advance: int) -> int:
    """Return the slot of the civ that first learned an advance, or 0 if none has."""
    return save.game.discoverer[advance] & _DISCOVERER_SLOT
