"""Where on the map a change took place."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

from civtools.analysis.diff.fields import Address, FieldChange
from civtools.analysis.identity import Identity
from civtools.model.geometry import Position
from civtools.model.save import City, Save, Unit


class ChangeLocator:
    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self._of_record = cache(self._locate)

    def places(self, change: FieldChange, in_words: bool) -> Sequence[Position]:
        """Find a change's tiles. A civ's bookkeeping has none."""
        address = change.address
        if address[0] == "history":
            entry = change.new or change.old
            return [Position(entry["x"], entry["y"])] if "x" in entry else ()
        if address[2:3] == ("units",):
            record = address[:4]
        elif address[:2] == ("game", "active_mask"):
            record = ("civs", address[2])
        elif in_words or address[0] != "civs":
            record = address[:2]
        else:
            return ()
        return self._of_record(record, *self._sides_concerned(change, record))

    def _sides_concerned(self, change: FieldChange, record: Address) -> tuple[bool, bool]:
        """Tell whether a change is about the old save's record, and about the new one's."""
        if change.kind in ("added", "removed"):
            return change.kind == "removed", change.kind == "added"
        match record:
            case ("civs", int(slot)) if not self._identity.is_same_civ(slot):
                is_end = change.address[-1] == "name" or change.new is False
                return is_end, not is_end
        return True, True

    def _locate(self, address: Address, in_old: bool, in_new: bool) -> Sequence[Position]:
        if address[0] == "tiles":
            x, y = str(address[1]).split(",")
            return (Position(int(x), int(y)),)
        saves = compress((self._identity.old, self._identity.new), (in_old, in_new))
        records = (each for save in saves for each in _records(save, address) if each.in_use)
        return tuple(dict.fromkeys(each.position for each in records if each.position.on_map))


def _records(save: Save, address: Address) -> Sequence[City | Unit]:
    match address:
        case ("civs", int(civ), "units", int(slot)):
            return [save.civs[civ].units[slot]]
        case ("cities", int(slot)):
            return [save.cities[slot]]
        case ("civs", int(civ)):
            return save.civs[civ].cities
        case ("wonders", int(wonder)) if city := save.cities.get(save.wonders[wonder]):
            return [city]
    return []
