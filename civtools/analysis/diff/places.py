"""Where on the map a change took place."""

from collections.abc import Sequence

from civtools.analysis.diff.fields import Address, FieldChange
from civtools.analysis.identity import Identity
from civtools.model.geometry import Position
from civtools.model.save import City, Unit
from civtools.save import Save


def places_of(change: FieldChange, identity: Identity, in_words: bool) -> Sequence[Position]:
    """Find a change's tiles. A change to a civ has none, unless it is told `in_words`."""
    match change.address:
        case ("history", _):
            entry = change.new or change.old
            if "x" in entry:
                return [Position(entry["x"], entry["y"])]
        case ("tiles", str(tile), *_):
            return (Position.parse(tile),)
        case ("civs", civ, "units", slot, *_):
            return _places_of_record(("civs", civ, "units", slot), change, identity)
        case ("game", "active_mask", slot):
            return _places_of_record(("civs", slot), change, identity)
        case ("civs", slot, *_) if in_words:
            return _places_of_record(("civs", slot), change, identity)
        case ("cities" | "wonders" as table, slot, *_):
            return _places_of_record((table, slot), change, identity)
    return ()


def _places_of_record(
    record: Address, change: FieldChange, identity: Identity
) -> Sequence[Position]:
    places: list[Position] = []
    for save in _saves_concerned(record, change, identity):
        for piece in _cities_or_units(save, record):
            position = piece.position
            if piece.in_use and position.on_map and position not in places:
                places.append(position)
    return tuple(places)


def _saves_concerned(record: Address, change: FieldChange, identity: Identity) -> list[Save]:
    """Tell whether a change is about the old save's record, the new one's, or both."""
    if change.kind == "removed":
        return [identity.old]
    if change.kind == "added":
        return [identity.new]
    match record:
        case ("civs", int(slot)) if not identity.is_same_civ(slot):
            is_end_of_tribe = change.address[-1] == "name" or change.new is False
            if is_end_of_tribe:
                return [identity.old]
            return [identity.new]
    return [identity.old, identity.new]


def _cities_or_units(save: Save, record: Address) -> Sequence[City | Unit]:
    """List what stands for a record on the map."""
    match record:
        case ("civs", int(civ), "units", int(slot)):
            return [save.civs[civ].units[slot]]
        case ("cities", int(slot)):
            return [save.cities[slot]]
        case ("civs", int(civ)):
            return save.civs[civ].cities
        case ("wonders", int(wonder)):
            city = save.cities.get(save.wonders[wonder])
            if city:
                return [city]
    return []
