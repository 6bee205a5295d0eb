"""The fields of a city."""

from __future__ import annotations

from civformats.sve import CITY
from civtools.model import tables
from civtools.model.attributes import Bits, Flag, Int, Nested, Place, RecordView
from civtools.model.buffers import SaveBytes
from civtools.model.flags import FlagSet
from civtools.model.ids import Building
from civtools.model.names import SlotRecord
from civtools.model.rows import Numbers


class CityRecord(RecordView, SlotRecord):
    """The stored fields of a city. `City` adds its links to other records."""

    __slots__ = ("slot",)
    noun = "city"

    buildings = Nested(FlagSet[Building])
    x = Int()
    y = Int()
    position = Place()
    status = Int()
    disorder = Flag("status")
    coastal = Flag("status")
    garrison_flag = Flag("status")
    river = Flag("status")
    auto_build = Flag("status")
    advance_stolen = Flag("status")
    celebrating = Flag("status")
    building_sold = Flag("status")
    size = Int()
    seen_size = Int()
    production = Int()
    trade = Int()
    owner = Int()
    food = Int()
    shields = Int()
    workers = Nested(FlagSet[int])
    specialist_count = Bits("workers")
    specialists = Int()
    name_id = Int()
    routes = Nested(Numbers)
    garrison = Nested(Numbers)

    def __init__(self, save: SaveBytes, slot: int, offset: int) -> None:
        super().__init__(save, CITY.members, offset)
        self.slot = slot

    @property
    def in_use(self) -> bool:
        return self.status != tables.FREE_CITY

    @property
    def has_palace(self) -> bool:
        return Building.PALACE in self.buildings

    def clear(self) -> None:
        """Set the whole record to zero, which also marks it as in use."""
        self._buffer[self._base : self._base + CITY.size] = bytes(CITY.size)

    @property
    def packed_defenders(self) -> list[int]:
        """The bytes of `garrison` that are in use."""
        return [packed for packed in self.garrison if packed != tables.NO_GARRISON]
