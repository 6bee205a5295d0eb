"""The fields of a unit, and of a unit type."""

from __future__ import annotations

from collections.abc import Mapping

from civformats.declare import Member
from civformats.sve import UNIT, UNIT_TYPES
from civtools.model import tables
from civtools.model.attributes import Bits, Flag, Id, Int, Nested, Place, RecordView, Str
from civtools.model.buffers import SaveBytes
from civtools.model.flags import FlagSet
from civtools.model.ids import Domain, UnitId
from civtools.model.names import SlotRecord, unit_type_name
from civtools.model.rows import Records


class _UnitName(Str):
    def __get__(self, view: RecordView, owner: object = None) -> str:
        assert isinstance(view, UnitType)
        return unit_type_name(view.save, view.slot)


class UnitType(RecordView, SlotRecord):
    """One row of the save's own table of unit types."""

    __slots__ = ("slot",)
    noun = "unit type"

    name = _UnitName()
    obsoleted_by = Int()
    domain = Id(Domain)
    moves = Int()
    fuel = Int()
    attack = Int()
    defense = Int()
    cost = Int()
    sight = Int()
    capacity = Int()
    role = Int()
    requires = Int()

    def __init__(self, save: SaveBytes, members: Mapping[str, Member], slot: int, offset: int):
        super().__init__(save, members, offset)
        self.slot = slot

    def __repr__(self) -> str:
        return f"<UnitType {self.slot} {self.name!r}>"

    def __str__(self) -> str:
        return self.name


class UnitTypes(Records[UnitType]):
    """The save's 28 unit types."""

    __slots__ = ()

    def _new_view(self, index: int, offset: int) -> UnitType:
        return UnitType(self._save, self._table.item.members, index, offset)

    def title_of(self, type_id: int) -> str:
        is_valid = 0 <= type_id < UNIT_TYPES
        return (unit_type_name(self._save, int(type_id)) if is_valid else "") or f"type {type_id:d}"


class UnitRecord(RecordView, SlotRecord):
    """The stored fields of a unit. `Unit` adds its links to other records."""

    __slots__ = ("slot",)
    noun = "unit"

    status = Int()
    sentry = Flag("status")
    fortifying = Flag("status")
    fortified = Flag("status")
    ai_flag = Flag("status")
    veteran = Flag("status")
    work = Bits("status")
    x = Int()
    y = Int()
    position = Place()
    type = Id(UnitId)
    moves = Int()
    fuel = Int()
    goto_x = Int()
    goto_y = Int()
    heading = Int()
    seen_by = Nested(FlagSet[int])
    next = Int()
    home = Int()

    def __init__(self, save: SaveBytes, slot: int, offset: int) -> None:
        super().__init__(save, UNIT.members, offset)
        self.slot = slot

    @property
    def in_use(self) -> bool:
        return int(self.type) != tables.NONE

    @property
    def has_known_type(self) -> bool:
        return 0 <= self.type < UNIT_TYPES
