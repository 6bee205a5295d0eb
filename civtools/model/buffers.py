"""The bytes of a save, which every view reads and writes in place."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from civformats import history, picture, sav
from civformats.corruption import describe_line_conversion
from civformats.declare import Part
from civformats.editions import WINDOWS, Edition, edition_of
from civformats.errors import FormatError
from civformats.sve import HISTORY_SIZE
from civtools.common.arguments import BytesLike, wrong_type
from civtools.common.errors import CivError, MissingMapError
from civtools.storage.pair import Origin


@contextmanager
def format_errors(prefix: str = "") -> Iterator[None]:
    """Convert a `FormatError` from `civformats` to a `CivError`."""
    try:
        yield
    except FormatError as error:
        raise CivError(f"{prefix}{error}", "bad-format") from None


def put(field: Any, buffer: bytearray, offset: int, value: Any, part: Part | None = None) -> None:
    """Write a number or string into a field, or into a part of the field."""
    try:
        field.write(buffer, offset, part.put(field.read(buffer, offset), value) if part else value)
    except FormatError as error:
        raise CivError(str(error), "bad-value") from None


class MapFile(NamedTuple):
    """The file that holds the picture, as it was loaded: a MAP, or a Windows save."""

    data: bytes
    picture: picture.Picture

    @classmethod
    def decode(cls, data: bytes) -> MapFile:
        with format_errors("damaged MAP: "):
            return _map_file(data)

    @classmethod
    def encode(cls, pixels: bytes) -> MapFile:
        with format_errors():
            return cls(picture.encode(picture.Picture(pixels)), picture.Picture(pixels))


class DamagedMap(NamedTuple):
    """An unreadable MAP. It is treated as missing, but its bytes are kept."""

    data: bytes
    cause: str


def _map_file(data: bytes) -> MapFile:
    if picture.is_unpacked(data):
        # The game cannot load uncompressed pixels, so they are compressed for writing.
        unpacked = picture.Picture(data)
        return MapFile(picture.encode(unpacked), unpacked)
    return MapFile(data, picture.decode(data))


def read_map(data: bytes | None) -> MapFile | DamagedMap | None:
    """Decode a MAP. Return None if there is none, and a `DamagedMap` if it is unreadable."""
    try:
        return None if data is None else _map_file(data)
    except FormatError as error:
        return DamagedMap(data or b"", describe_line_conversion(data or b"") or str(error))


def _unpack_sav(data: bytes, map_file: object) -> tuple[bytes, MapFile]:
    if map_file is not None:
        raise CivError("a Windows save contains its map, and takes no MAP file", "bad-argument")
    image = sav.decode(data)
    return image.variables + image.rest, MapFile(data, picture.Picture(image.pixels))


class SaveBytes:
    """A game's variables, in `sve`, and the pixels of its map if it has one.

    The DOS game stores them as an SVE and a MAP, and the Windows game together as a SAV.
    """

    origin: Origin | None = None
    buffer_type: ClassVar[type[bytearray]] = bytearray

    def __init__(
        self,
        sve: bytes,
        map_file: MapFile | DamagedMap | None = None,
        edition: Edition | None = None,
    ) -> None:
        if not isinstance(sve, BytesLike):
            raise wrong_type("Save(): 'sve'", "bytes (to open a file, call load)", sve)
        if not isinstance(map_file, MapFile | DamagedMap | None):
            raise wrong_type("Save(): 'map_file'", "a decoded MAP (for bytes, call load)", map_file)
        if not isinstance(edition, Edition | None):
            raise wrong_type("Save(): 'edition'", "an Edition or None", edition)
        with format_errors():
            if edition is None and sav.is_sav(bytes(sve)):
                sve, map_file = _unpack_sav(bytes(sve), map_file)
                edition = WINDOWS
            self.edition = edition or edition_of(bytes(sve))
        self.sve = self.buffer_type(sve[: self.edition.layout.size])
        self._decoded_log: tuple[bytes, list[history.Entry]] = b"", []
        self._derived: dict[Any, Any] = {}
        self._derived_from: tuple[bytes, bytes] = b"", b""
        self.padding = bytes(sve[self.edition.layout.size :])
        self.map_file = map_file if isinstance(map_file, MapFile) else None
        self.damaged_map = map_file if isinstance(map_file, DamagedMap) else None
        self._pixels = self.buffer_type(self.map_file.picture.pixels) if self.map_file else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SaveBytes):
            return NotImplemented
        return self is other or (self.sve, self._pixels) == (other.sve, other._pixels)

    @property
    def path(self) -> Path | None:
        """The SVE or SAV that it was loaded from."""
        return self.origin.pair.path if self.origin else None

    @property
    def is_windows(self) -> bool:
        """Whether it is a save of Civilization for Windows."""
        return self.edition is WINDOWS

    @property
    def has_map(self) -> bool:
        return self._pixels is not None

    @property
    def pixels(self) -> bytearray:
        return self.require_map()

    def require_map(self) -> bytearray:
        """Return the MAP's pixels, or raise `MissingMapError`."""
        if self._pixels is None:
            name = self.origin.pair.map if self.origin else "its MAP file"
            state = "damaged" if self.damaged_map else "missing"
            raise MissingMapError(f"this needs the map, but {name} is {state}", file=self.path)
        return self._pixels

    def take_map(self, other: SaveBytes) -> None:
        """Replace the MAP with another save's."""
        self.map_file, self.damaged_map = other.map_file, other.damaged_map
        self._pixels = self.buffer_type(other.pixels) if other.has_map else None

    def derived(self) -> dict[Any, Any]:
        """Return a cache for values that are computed from the game. Any change empties it."""
        sve, pixels = self._derived_from
        if self.sve != sve or (self._pixels or b"") != pixels:
            self._derived, self._derived_from = {}, self._snapshot()
        return self._derived

    def _snapshot(self) -> tuple[bytes, bytes]:
        return bytes(self.sve), bytes(self._pixels or b"")

    def read(self, name: str) -> Any:
        """Return a whole field of the layout, by name."""
        offset, field, _ = self.edition.layout.members[name]
        return field.read(self.sve, offset)

    @property
    def history_bytes(self) -> bytes:
        """The used part of the event log."""
        start = self.edition.layout.members["history"].offset
        length = min(max(self.read("history_length"), 0), HISTORY_SIZE)
        return bytes(self.sve[start : start + length])

    @property
    def history(self) -> list[history.Entry]:
        """The entries of the event log, up to the first unreadable one."""
        log = self.history_bytes
        if log != self._decoded_log[0]:
            self._decoded_log = log, list(history.read_entries(log))
        return self._decoded_log[1].copy()

    @property
    def padded_variables(self) -> bytes:
        """The variables and any bytes after them. For a DOS save, this is the SVE."""
        return bytes(self.sve) + self.padding

    def sve_bytes(self) -> bytes:
        """Return the main file to write: the SVE with its original padding, or the whole SAV."""
        if not self.is_windows:
            return self.padded_variables
        image = sav.Image(bytes(self.sve), bytes(self.pixels), self.padding)
        with format_errors():
            return sav.encode(image, self.map_file.data if self.map_file else b"")

    def map_bytes(self) -> bytes | None:
        """Return the MAP to write, if any: the loaded file itself, unless a pixel has changed."""
        if self.is_windows:
            return None
        if self.map_file is None:
            return self.damaged_map.data if self.damaged_map else None
        if self.pixels == self.map_file.picture.pixels:
            return self.map_file.data
        with format_errors():
            return picture.encode(self.map_file.picture._replace(pixels=bytes(self.pixels)))
