from __future__ import annotations

from typing import TYPE_CHECKING

from civformats.sve import CITY, CITY_SLOTS
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Building
from civtools.model.views import Flag, FlagSet, Int, Nested, Numbers, Slots, View

if TYPE_CHECKING:
    from civtools.model.save import Save
    from civtools.model.tile import Tile


class City(View):
    __slots__ = ("slot",)

    buildings = Nested(FlagSet)
    x = Int()
    y = Int()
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
    workers = Nested(FlagSet)
    specialists = Int()
    name_id = Int()
    routes = Nested(Numbers)
    garrison = Nested(Numbers)

    def __init__(self, save: Save, slot: int, offset: int) -> None:
        super().__init__(save, CITY.members, offset)
        self.slot = slot

    @property
    def in_use(self) -> bool:
        return self.status != tables.FREE_CITY

    @property
    def name(self) -> str:
        return self.save.city_names[self.name_id]

    @property
    def title(self) -> str:
        return self.name or f"city {self.slot}"

    @property
    def position(self) -> Position:
        return Position(self.x, self.y)

    @property
    def tile(self) -> Tile:
        return self.save.tiles[self.position]

    @property
    def has_palace(self) -> bool:
        return Building.PALACE in self.buildings

    def __repr__(self) -> str:
        return f"<City {self.slot} {self.name!r}>"


class Cities(Slots[City]):
    __slots__ = ()
    free_marker = "status"

    def _item(self, index: int, offset: int) -> City:
        return City(self._save, index, offset)

    def at(self, position: tuple[int, int]) -> City | None:
        return next((city for city in self if (city.x, city.y) == position), None)

    def get(self, slot: int) -> City | None:
        """The city that a link names, if there is one."""
        return self[slot] if 0 <= slot < CITY_SLOTS and self[slot].in_use else None
