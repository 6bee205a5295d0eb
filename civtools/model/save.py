"""A save, and the links between its records: a city's tile, a civ's units, a unit's civ.

The records' own fields are declared in `city`, `civ`, `unit` and `tile`. All links between records
are here, so that those modules need not import each other.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from civformats.declare import Table
from civformats.editions import Edition
from civformats.layers import LAYERS, PICTURE_WIDTH
from civformats.sve import CIV_SLOTS, HEIGHT, WIDTH
from civtools.common.arguments import checked
from civtools.common.errors import OutOfRangeError
from civtools.common.name_match import as_flag
from civtools.model import tables
from civtools.model.attributes import Int, Nested
from civtools.model.buffers import DamagedMap, MapFile, SaveBytes, read_map
from civtools.model.calendar import year_text
from civtools.model.city import CityRecord
from civtools.model.civ import CivRecord
from civtools.model.game import Game
from civtools.model.geometry import Position, Where, all_positions
from civtools.model.members import game_members
from civtools.model.names import Named
from civtools.model.rows import Numbers, Records, Slots, Values
from civtools.model.tile import Layers, TileRecord
from civtools.model.unit import UnitRecord, UnitType, UnitTypes


class City(CityRecord):
    """A city, or a free city slot."""

    __slots__ = ()
    save: SaveData

    @property
    def name(self) -> str:
        return self.save.city_names[self.name_id]

    @name.setter
    def name(self, name: str) -> None:
        self.save.city_names[self.name_id] = name

    @property
    def title(self) -> str:
        """Its display name, which is never blank."""
        return self.name or f"city {self.slot}"

    @property
    def tile(self) -> Tile:
        return self.save.tiles[self.position]

    @property
    def civ(self) -> Civ:
        """The civ that owns it. `owner` is that civ's slot."""
        return self.save.civs[self.owner]

    def __repr__(self) -> str:
        return f"<City {self.slot} {self.name!r}>"

    def __str__(self) -> str:
        return self.title


# The units of a stack, or of a city, all ask for the same tile.
@lru_cache(maxsize=16)
def _nearest_slot(position: Position, statuses: bytes, xs: bytes, ys: bytes) -> int | None:
    in_use = (slot for slot, status in enumerate(statuses) if status != tables.FREE_CITY)
    return min(in_use, key=lambda slot: position.distance((xs[slot], ys[slot])), default=None)


class Cities(Slots[City]):
    """The 128 city slots."""

    __slots__ = ()
    _save: SaveData
    free_marker = "status"

    def _new_view(self, index: int, offset: int) -> City:
        return City(self._save, index, offset)

    def at(self, position: Where) -> City | None:
        """Return the city on a tile, or None."""
        return next(self._at(*Position.from_key(position)), None)

    def nearest(self, position: Position) -> City | None:
        """Return the city that is nearest to a tile. The lowest slot wins a tie."""
        slot = _nearest_slot(position, *(bytes(self.column(name)) for name in ("status", "x", "y")))
        return None if slot is None else self[slot]

    def get(self, key: Named) -> City | None:
        """Return the city with a name or slot, or None if there is none."""
        slot = self._slot_of(key)
        return self[slot] if slot is not None and self[slot].in_use else None


class Unit(UnitRecord):
    """A unit, or a free unit slot."""

    __slots__ = ("civ",)
    save: SaveData

    def __init__(self, civ: Civ, slot: int, offset: int) -> None:
        super().__init__(civ.save, slot, offset)
        self.civ = civ

    @property
    def stats(self) -> UnitType:
        return self.save.unit_types[int(self.type)]

    @property
    def title(self) -> str:
        return self.save.unit_types.title_of(self.type)

    @property
    def tile(self) -> Tile:
        return self.save.tiles[self.position]

    def moves_on(self, domain: int) -> bool:
        type_id = int(self.type)
        return type_id != tables.NONE and int(self.save.unit_types[type_id].domain) == int(domain)

    def __repr__(self) -> str:
        return f"<Unit {self.civ.slot}.{self.slot} {self.title!r}>"

    def __str__(self) -> str:
        return self.title


class Units(Slots[Unit]):
    """One civ's 128 unit slots."""

    __slots__ = ("_civ",)
    free_marker = "type"

    def __init__(self, civ: Civ, table: Table, offset: int) -> None:
        super().__init__(civ.save, table, offset)
        self._civ = civ

    def _new_view(self, index: int, offset: int) -> Unit:
        return Unit(self._civ, index, offset)

    def at(self, position: Where) -> list[Unit]:
        """Return the civ's units on a tile."""
        return list(self._at(*Position.from_key(position)))

    def free_slots_at(self, position: tuple[int, int]) -> list[Unit]:
        """Return the free slots whose last unit stood on a tile."""
        return [unit for unit in self.slots() if not unit.in_use and unit.position == position]


class Civ(CivRecord):
    """One of the eight civ slots, whether or not the civ is alive."""

    __slots__ = ("_units",)
    save: SaveData

    def __init__(self, save: SaveData, slot: int) -> None:
        super().__init__(save, slot)
        offset, table, _ = self._members["units"]
        self._units = Units(self, table, offset)

    @property
    def units(self) -> Units:
        return self._units

    @property
    def active(self) -> bool:
        return self.slot in self.save.game.active_mask

    @active.setter
    def active(self, alive: bool) -> None:
        self.save.game.active_mask.set_to(self.slot, bool(as_flag(alive)))

    @property
    def is_human(self) -> bool:
        return self.slot == self.save.game.human

    @property
    def cities(self) -> list[City]:
        return self.save.cities.having("owner", self.slot)

    @property
    def capital(self) -> City | None:
        """Its city with the Palace, or None. If there are several, the one in the lowest slot."""
        return next((city for city in self.cities if city.has_palace), None)

    @property
    def capitals(self) -> list[City]:
        """Its cities with a Palace. Usually there is one, but there can be none or several."""
        return [city for city in self.cities if city.has_palace]

    @property
    def in_play(self) -> bool:
        return self.active or self.is_human or bool(self.cities) or bool(self.units)

    @property
    def vendettas(self) -> list[Civ]:
        """The civs that it has a vendetta against."""
        return [other for other in self.save.civs if self.diplomacy[other.slot].vendetta]


class Civs(Records[Civ]):
    """All eight civ slots, including those of dead civs."""

    __slots__ = ()
    _save: SaveData

    def __init__(self, save: SaveData) -> None:
        # Any per-civ array provides the count and the index type.
        offset, table, _ = save.edition.layout.members["name"]
        super().__init__(save, table, offset)

    def _new_view(self, index: int, offset: int) -> Civ:
        return Civ(self._save, index)

    @property
    def nations(self) -> list[Civ]:
        """Slots 1..7: all civs except the barbarians."""
        return [self[slot] for slot in range(1, CIV_SLOTS)]

    def get(self, key: Named) -> Civ | None:
        """Return the civ with a name or slot, or None if there is none."""
        slot = self._slot_of(key)
        return None if slot is None else self[slot]

    def title_of(self, slot: int) -> str:
        """Return a display name for any slot number, even an invalid one."""
        civ = self.get(slot)
        return civ.title if civ else f"civ {slot}"


class Tile(TileRecord):
    """One tile of the world."""

    __slots__ = ()
    save: SaveData

    @property
    def units(self) -> list[Unit]:
        """The units of all civs that stand on it."""
        return [unit for civ in self.save.civs for unit in civ.units.at(self.position)]


class Tiles(Layers):
    """The world, indexed as `tiles[x, y]` or `tiles["x,y"]`."""

    _save: SaveData

    def __init__(self, save: SaveData) -> None:
        super().__init__(save)
        self._views: dict[Position, Tile] = {}

    def __getitem__(self, place: tuple[int, int] | str) -> Tile:
        if not isinstance(place, Position):
            place = Position.from_key(place)
        if place not in self._views:
            if not place.on_map:
                raise OutOfRangeError(f"{place} is off the map")
            self._views[place] = Tile(self._save, place)
        return self._views[place]

    def around(self, center: Position, part: slice) -> list[Tile]:
        """Return the tiles of a part of the game's spiral around a tile."""
        views = self._views
        return [views.get(place) or self[place] for place in center.around(part)]

    def occupied(self, places: Iterable[Position]) -> list[Tile]:
        """Return those of some tiles that show a unit or a city."""
        pixels, units, works = self._save.pixels, LAYERS["occupier"], LAYERS["works"]
        unit_flag, city = units.field.parts["unit_flag"].mask, works.field.parts["city"].mask
        return [
            self[place]
            for place in places
            if pixels[units.offset + (at := place.y * PICTURE_WIDTH + place.x)] & unit_flag
            or pixels[works.offset + at] & city
        ]

    def __contains__(self, place: object) -> bool:
        if isinstance(place, Tile):
            return place.save == self._save
        return Position.from_key(place).on_map

    def __iter__(self) -> Iterator[Tile]:
        return (Tile(self._save, position) for position in all_positions())

    def __len__(self) -> int:
        return WIDTH * HEIGHT


_TABLES = ("game", "civs", "tiles", "cities", "wonders", "city_names", "unit_types")
# The record that has each field which might be mistaken for an attribute of the save itself.
_OWNERS = {
    name: owner
    for owner, record in (("human", CivRecord), ("game", Game))
    for name, attribute in vars(record).items()
    if isinstance(attribute, Int | Nested)
}


class SaveData(SaveBytes):
    """The contents of a saved game, as typed views. `Save` adds loading and writing."""

    def __init__(
        self,
        sve: bytes,
        map_file: MapFile | DamagedMap | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(sve, map_file, edition)
        self._create_views()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _TABLES}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._create_views()

    def _create_views(self) -> None:
        members = self.edition.layout.members
        self.game = Game(self, game_members(self.edition), 0)
        self.civs = Civs(self)
        self.tiles = Tiles(self)
        self.cities = Cities(self, members["cities"].field, members["cities"].offset)
        self.wonders = Numbers(self, members["wonders"].field, members["wonders"].offset)
        self.city_names = Values[str](
            self, members["city_names"].field, members["city_names"].offset
        )
        self.unit_types = UnitTypes(self, members["unit_types"].field, members["unit_types"].offset)

    # A type checker would accept every assignment if it saw this method.
    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            """Refuse assignments that would look like edits, but not change the game."""
            if name in _TABLES and hasattr(self, name):
                raise AttributeError(f"{name} cannot be replaced; set its items instead")
            if name in _OWNERS:
                raise AttributeError(f"to change {name}, set save.{_OWNERS[name]}.{name}")
            super().__setattr__(name, value)

    @classmethod
    @checked
    def from_bytes(cls, sve: bytes, map_data: bytes | None = None) -> Self:
        """Create a save from the contents of its SVE and MAP files, or of its SAV."""
        return cls(sve, read_map(map_data))

    @property
    def human(self) -> Civ:
        return self.civs[self.game.human]

    @property
    def units(self) -> list[Unit]:
        return [unit for civ in self.civs for unit in civ.units]

    def take_map(self, other: SaveBytes) -> None:
        """Replace the MAP with another save's."""
        super().take_map(other)
        vars(self)["tiles"] = Tiles(self)

    def copy(self) -> Self:
        """Return an independent save with the same bytes."""
        twin = type(self)(self.padded_variables, self.map_file or self.damaged_map, self.edition)
        twin.origin = self.origin
        if self.has_map:
            twin.pixels[:] = self.pixels
        return twin

    def __repr__(self) -> str:
        name = f"{self.path}: " if self.path else ""
        return f"<Save {name}{self.civs.title_of(self.game.human)}, {year_text(self.game.year)}>"
