"""The fields of a tile, and the layers that hold them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from itertools import product

from civformats.layers import LAYERS, PICTURE_SIZE, PICTURE_WIDTH, read_layer, write_layer
from civformats.sve import HEIGHT, WIDTH
from civtools.model import tables
from civtools.model.attributes import Bits, Flag, Id, Int, RecordView
from civtools.model.buffers import SaveBytes
from civtools.model.flags import FlagSet
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.members import explored_field

_BYTE_VALUES = bytes(range(256))


def patterns(save: SaveBytes) -> tuple[frozenset[Position], frozenset[Position]]:
    """Return the tiles where the map's seed places a resource, and those where it allows a hut."""
    seed = save.read("map_seed")
    return _pattern(seed % 16, 16), _pattern((seed + 8) % 32, 32)


@cache
def _pattern(shift: int, period: int) -> frozenset[Position]:
    """Return the seed's pattern, which has at most one tile in each 4 x 4 block."""
    blocks = product(range(WIDTH // 4), range(HEIGHT // 4))
    picks = ((i, j, divmod((13 * i + 11 * j + shift) % period, 4)) for i, j in blocks)
    places = (Position(4 * i + dx, 4 * j + dy) for i, j, (dx, dy) in picks if dx < 4)
    return frozenset(place for place in places if 2 <= place.y < HEIGHT - 2)


def has_shield(place: Position) -> bool:
    """Return whether Grassland or a River at a position yields a shield."""
    return not (7 * place.x + 11 * place.y) & 2


class TileRecord(RecordView):
    """The stored fields of a tile. `Tile` adds its links to other records."""

    __slots__ = ("position",)

    terrain = Id(Terrain)
    claim = Int()
    occupier = Int()
    occupier_slot = Bits("occupier", "slot")
    unit_flag = Flag("occupier")
    minimap = Int()
    continent = Int()
    site_score = Int()
    works = Int()
    city = Flag("works")
    irrigation = Flag("works")
    mine = Flag("works")
    road = Flag("works")
    works2 = Int()
    railroad = Flag("works2")
    fortress = Flag("works2")
    pollution = Flag("works2")
    seen_works = Int()
    seen_works2 = Int()

    def __init__(self, save: SaveBytes, position: Position) -> None:
        super().__init__(save, LAYERS, position.y * PICTURE_WIDTH + position.x, save.require_map())
        self.position = position

    @property
    def x(self) -> int:
        return self.position.x

    @property
    def y(self) -> int:
        return self.position.y

    @property
    def explored(self) -> FlagSet[int]:
        return FlagSet(self.save, *explored_field(self.save.edition, *self.position))

    def explore(self, slot: int) -> None:
        """Add a civ slot to `explored`."""
        self.save.sve[explored_field(self.save.edition, *self.position)[1]] |= 1 << slot

    @property
    def is_ocean(self) -> bool:
        return self.terrain is Terrain.OCEAN

    @property
    def is_hut_site(self) -> bool:
        """Whether the map's seed allows a hut here."""
        return self.position in patterns(self.save)[1] and not self.is_ocean and not self.city

    @property
    def has_shield(self) -> bool:
        """Whether Grassland or a River here yields a shield."""
        return has_shield(self.position)

    @property
    def special(self) -> bool:
        """Whether it has its terrain's special resource."""
        return self.position in patterns(self.save)[0]

    @property
    def is_touched(self) -> bool:
        """Whether it has the mark that the game sets when terrain changes or a hut is entered."""
        return tables.BARBARIANS in self.explored

    @property
    def hut(self) -> bool:
        return self.is_hut_site and not self.is_touched

    def __repr__(self) -> str:
        return f"<Tile {self.position}>"


class Layers:
    """The map as it is stored: one layer per field."""

    def __init__(self, save: SaveBytes) -> None:
        self._save = save

    def layer(self, name: str) -> bytes:
        """Return one field of all tiles, row by row."""
        if name != "explored":
            return read_layer(self._save.pixels, LAYERS[name].offset)
        offset = self._save.edition.layout.members[name].offset
        columns = self._save.sve[offset : offset + WIDTH * HEIGHT]
        return b"".join(columns[y::HEIGHT] for y in range(HEIGHT))

    def where(self, name: str, wanted: Callable[[int], object]) -> list[Position]:
        """Return the tiles whose field satisfies a condition, row by row."""
        layer, table = self.layer(name), bytearray(_BYTE_VALUES)
        absent = _BYTE_VALUES.translate(None, delete=layer)
        for value in _BYTE_VALUES.translate(None, delete=absent):
            table[value] = bool(wanted(value))
        marks = layer.translate(table)
        return [Position.of_index(found.start()) for found in re.finditer(b"\1", marks)]

    def flagged(self, name: str, flag: str) -> list[Position]:
        """Return the tiles on which one flag of a field is set."""
        return self.where(name, LAYERS[name].field.parts[flag].mask.__and__)

    def set_layer(self, name: str, values: bytes) -> None:
        """Write one field of all tiles, row by row."""
        write_layer(self._save.pixels, LAYERS[name].offset, values)

    def peek(self, layer: str, position: Position) -> int:
        """Read a pixel without checking the row, so that it can spill into the next layer.

        The game does this wherever it omits the check.
        """
        index = _pixel_index(layer, position)
        return self._save.pixels[index] if 0 <= index < PICTURE_SIZE else 0

    def poke(self, layer: str, position: Position, value: int) -> None:
        """Write a pixel without checking the row, like `peek`."""
        index = _pixel_index(layer, position)
        if 0 <= index < PICTURE_SIZE:
            self._save.pixels[index] = value


def _pixel_index(layer: str, position: Position) -> int:
    return LAYERS[layer].offset + position.y * PICTURE_WIDTH + position.x
