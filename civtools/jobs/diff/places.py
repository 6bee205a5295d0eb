"""Where on the map a change took place."""

from collections.abc import Sequence
from functools import cache

from civtools.jobs.diff.fields import Address, FieldChange
from civtools.model.geometry import Position
from civtools.model.save import City, Save, Unit


class Gazetteer:
    def __init__(self, old: Save, new: Save) -> None:
        self._saves = old, new
        self._of_record = cache(self._locate)

    def places(self, change: FieldChange, in_words: bool) -> Sequence[Position]:
        """Find a change's tiles, in either save. A civ's bookkeeping has none."""
        address = change.address
        if address[0] == "history":
            entry = change.new or change.old
            return [Position(entry["x"], entry["y"])] if "x" in entry else ()
        if address[2:3] == ("units",):
            return self._of_record(address[:4])
        if address[:2] == ("game", "active_mask"):
            return self._of_record(("civs", address[2]))
        return self._of_record(address[:2]) if in_words or address[0] != "civs" else ()

    def _locate(self, address: Address) -> Sequence[Position]:
        if address[0] == "tiles":
            x, y = str(address[1]).split(",")
            return (Position(int(x), int(y)),)
        records = (each for save in self._saves for each in _records(save, address) if each.in_use)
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
