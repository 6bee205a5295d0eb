"""Who destroyed a city. The log says only that it was destroyed."""

from civformats.history import Entry, Kind
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import Civ, Save
from civtools.rules.advances import stealable


def razer_of(
    place: Position, holder: int | None, entries: list[Entry], old: Save, new: Save
) -> int | None:
    """Find who razed the city of the first of some entries. None if the saves do not show it.

    A city that starved, or lost its last citizen to Settlers or a fight, gives its own civ.
    """
    name_id = entries[0].fields().name_id
    for ruin in new.cities.slots():
        # Until the slot is used again, it names the city's last owner.
        if not ruin.in_use and (ruin.position, ruin.name_id) == (place, name_id):
            return ruin.owner if new.civs.get(ruin.owner) else None
    is_recent = new.game.turn - entries[0].turn <= 1
    mark = _last_on_tile(place, new) if is_recent else None
    ending = entries[1] if entries[1:] and entries[1].kind is Kind.CIV_DESTROYED else None
    if ending and ending.turn == entries[0].turn:
        victim, destroyer = ending.fields().civ, ending.fields().destroyer
        # The barbarians also get the credit for a civ that died out by itself.
        has_died_out = destroyer == tables.BARBARIANS and mark == victim
        return victim if has_died_out else destroyer if new.civs.get(destroyer) else None
    if mark is None or holder is None or not old.civs.get(holder):
        return mark
    if mark == holder or _may_have_looted(new.civs[mark], old.civs[holder]):
        return mark
    return None


def _last_on_tile(place: Position, save: Save) -> int | None:
    """A razer marks the tile, and the mark stays until another civ steps there."""
    if not (save.has_map and place.on_map):
        return None
    return save.tiles[place].occupier_slot


def _may_have_looted(civ: Civ, loser: Civ) -> bool:
    """Whoever walks into a city takes an advance, if there is one. A passer-by takes none."""
    choices = [] if civ.is_barbarian else stealable(loser.save.civs[civ.slot], loser)
    return not choices or any(map(civ.knows, choices))
