from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from civformats import history, picture
from civformats.editions import edition_of
from civformats.sve import HISTORY_SIZE
from civtools.common.errors import MissingMapError
from civtools.model.city import Cities
from civtools.model.civ import Civ, Civs
from civtools.model.game import Game
from civtools.model.regrouping import game_members
from civtools.model.tile import Tiles
from civtools.model.unit import Unit, UnitTypes
from civtools.model.views import Numbers, Texts

if TYPE_CHECKING:
    from civtools.storage.writing import Written


class MapFile(NamedTuple):
    """A MAP as it was loaded."""

    data: bytes
    picture: picture.Picture

    @classmethod
    def decode(cls, data: bytes) -> MapFile:
        return cls(data, picture.decode(data))

    @classmethod
    def encode(cls, pixels: bytes) -> MapFile:
        return cls(picture.encode(picture.Picture(pixels)), picture.Picture(pixels))


class Save:
    """A saved game. Its attributes are views of the loaded bytes, and set one field each."""

    def __init__(self, sve: bytes, map_file: MapFile | None = None, path: Path | None = None):
        self.edition = edition_of(sve)
        self.sve = bytearray(sve)
        self.path = path
        self.map_file = map_file
        self._pixels = bytearray(map_file.picture.pixels) if map_file else None

        members = self.edition.layout.members
        self._history_offset = members["history"].offset
        self.game = Game(self, game_members(self.edition), 0)
        self.civs = Civs(self)
        self.tiles = Tiles(self)
        self.cities = Cities(self, members["cities"].field, members["cities"].offset)
        self.wonders = Numbers(self, members["wonders"].field, members["wonders"].offset)
        self.city_names = Texts(self, members["city_names"].field, members["city_names"].offset)
        self.unit_types = UnitTypes(self, members["unit_types"].field, members["unit_types"].offset)

    @classmethod
    def from_bytes(cls, sve: bytes, map_data: bytes | None = None) -> Save:
        return cls(sve, None if map_data is None else MapFile.decode(map_data))

    @property
    def has_map(self) -> bool:
        return self._pixels is not None

    @property
    def pixels(self) -> bytearray:
        return self.require_map()

    def require_map(self) -> bytearray:
        if self._pixels is None:
            name = self.path.with_suffix(".MAP").name if self.path else "its MAP file"
            raise MissingMapError(f"this needs the map, and {name} is not beside the SVE")
        return self._pixels

    @property
    def human(self) -> Civ:
        return self.civs[self.game.human]

    @property
    def units(self) -> list[Unit]:
        return [unit for civ in self.civs for unit in civ.units]

    @property
    def history_bytes(self) -> bytes:
        """The used part of the event log."""
        length = min(max(self.game.history_length, 0), HISTORY_SIZE)
        return bytes(self.sve[self._history_offset : self._history_offset + length])

    @property
    def history(self) -> list[history.Entry]:
        return list(history.read_entries(self.history_bytes))

    def map_bytes(self) -> bytes | None:
        """The MAP to write: the loaded file itself, unless a pixel has changed."""
        if self.map_file is None:
            return None
        if self.pixels == self.map_file.picture.pixels:
            return self.map_file.data
        return picture.encode(self.map_file.picture._replace(pixels=bytes(self.pixels)))

    def copy(self) -> Save:
        twin = Save(bytes(self.sve), self.map_file, self.path)
        if self.has_map:
            twin.pixels[:] = self.pixels
        return twin

    def write(self, path: str | os.PathLike[str], *, force: bool = False) -> Written:
        """Write the pair. An existing file is replaced only with `force`."""
        from civtools.storage.writing import write_pair

        return write_pair(self, Path(path), force=force)

    def write_in_place(self) -> Written:
        """Replace the files that this was loaded from, after backing them up."""
        from civtools.storage.writing import write_in_place

        return write_in_place(self)
