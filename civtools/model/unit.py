from __future__ import annotations

from typing import TYPE_CHECKING

from civformats.declare import Table
from civformats.sve import UNIT, UNIT_TYPES
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.views import Bits, Flag, FlagSet, Int, Nested, Row, Slots, Str, View

if TYPE_CHECKING:
    from civtools.model.civ import Civ
    from civtools.model.tile import Tile


class UnitType(View):
    __slots__ = ()

    name = Str()
    obsoleted_by = Int()
    domain = Int()
    moves = Int()
    fuel = Int()
    attack = Int()
    defense = Int()
    cost = Int()
    sight = Int()
    capacity = Int()
    role = Int()
    requires = Int()


class UnitTypes(Row[UnitType]):
    __slots__ = ()

    def _item(self, index: int, offset: int) -> UnitType:
        return UnitType(self._save, self._table.item.members, offset)

    def title_of(self, type_id: int) -> str:
        return (self[type_id].name if 0 <= type_id < UNIT_TYPES else "") or f"type {type_id}"


class Unit(View):
    __slots__ = ("civ", "slot")

    status = Int()
    sentry = Flag("status")
    fortifying = Flag("status")
    fortified = Flag("status")
    ai_flag = Flag("status")
    veteran = Flag("status")
    work = Bits("status")
    x = Int()
    y = Int()
    type = Int()
    moves = Int()
    fuel = Int()
    goto_x = Int()
    goto_y = Int()
    heading = Int()
    seen_by = Nested(FlagSet)
    next = Int()
    home = Int()

    def __init__(self, civ: Civ, slot: int, offset: int) -> None:
        super().__init__(civ.save, UNIT.members, offset)
        self.civ = civ
        self.slot = slot

    @property
    def in_use(self) -> bool:
        return self.type != tables.NONE

    @property
    def has_known_type(self) -> bool:
        return 0 <= self.type < UNIT_TYPES

    @property
    def stats(self) -> UnitType:
        return self.save.unit_types[self.type]

    @property
    def title(self) -> str:
        return self.save.unit_types.title_of(self.type)

    @property
    def position(self) -> Position:
        return Position(self.x, self.y)

    @property
    def tile(self) -> Tile:
        return self.save.tiles[self.position]

    def moves_on(self, domain: int) -> bool:
        return self.in_use and self.stats.domain == domain

    def __repr__(self) -> str:
        return f"<Unit {self.civ.slot}.{self.slot} {self.title!r}>"


class Units(Slots[Unit]):
    __slots__ = ("_civ",)
    free_marker = "type"

    def __init__(self, civ: Civ, table: Table, offset: int) -> None:
        super().__init__(civ.save, table, offset)
        self._civ = civ

    def _item(self, index: int, offset: int) -> Unit:
        return Unit(self._civ, index, offset)

    def at(self, position: tuple[int, int]) -> list[Unit]:
        x, y = position
        return [unit for unit in self if unit.x == x and unit.y == y]
