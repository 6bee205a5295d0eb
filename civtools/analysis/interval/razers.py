"""Who destroyed a city. The log says only that it was destroyed."""

from civformats.history import Entry, Kind
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import Civ
from civtools.rules.advances import stealable
from civtools.save import Save


def razer_of(
    place: Position, holder: int | None, entries: list[Entry], old: Save, new: Save
) -> int | None:
    """Find who razed the city of the first of some entries. None if the saves do not show it.

    A city that starved, or lost its last citizen to Settlers or a fight, gives its own civ.
    """
    razing, *later = entries
    for ruin in new.cities.slots():
        # Until the slot is used again, it names the city's last owner.
        is_its_slot = (ruin.position, ruin.name_id) == (place, razing.fields().name_id)
        if is_its_slot and not ruin.in_use and new.civs.get(ruin.owner):
            return ruin.owner
    mark = _fresh_mark(place, razing.turn, new)
    if later and (later[0].kind, later[0].turn) == (Kind.CIV_DESTROYED, razing.turn):
        ending = later[0].fields()
        # The barbarians also get the credit for a civ that died out by itself.
        if ending.destroyer == tables.BARBARIANS and mark == ending.civ:
            return mark
        if new.civs.get(ending.destroyer):
            return int(ending.destroyer)
    if mark is None or holder is None or not old.civs.get(holder):
        return mark
    if mark == holder or _may_have_looted(new.civs[mark], old.civs[holder]):
        return mark
    return None


def _fresh_mark(place: Position, turn: int, save: Save) -> int | None:
    """Find who was last on a tile, if so little time has passed that it was likely the razer."""
    if save.game.turn - turn > 1 or not (save.has_map and place.on_map):
        return None
    return save.tiles[place].occupier_slot


def _may_have_looted(civ: Civ, loser: Civ) -> bool:
    """Whoever walks into a city takes an advance, if there is one. A passer-by takes none."""
    if civ.is_barbarian:
        return True
    choices = stealable(loser.save.civs[civ.slot], loser)
    return not choices or any(map(civ.knows, choices))
