"""Detecting lost sectors of the SVE. A bad disk loses 512 bytes at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from civformats.history import readable_length
from civformats.sve import HEIGHT, HISTORY_SIZE, UNIT
from civtools.model.geometry import Position
from civtools.model.members import TOP_LEVEL_TABLES, game_members
from civtools.model.paths.nodes import Key
from civtools.model.save import Civ, SaveData
from civtools.validation.cross_checks import is_by_another_program
from civtools.validation.finding import Finding
from civtools.validation.offsets import describe_bytes, offsets_of

SECTOR_SIZE = 512

# For each byte value, the ranges of fields in which a sector full of it is normal.
_MAY_BE_BLANK = {
    0x00: (
        ("units_active", "units_building"),
        ("continent_defense", "continent_cities"),
        ("power_graph", "war_graph"),
        ("explored", "explored"),
        ("history", "history"),
    ),
    0xFF: (("spaceship", "spaceship"), ("explored", "explored")),
}
# One wrong field, or one raw edit of many records, does not count as an overwritten sector.
_FEWEST_ERRORS, _FEWEST_KINDS_OF_FIELD = 12, 3
_LONGEST_LOG_ENTRY = 6
# The tally of a civ's units can be off by a few.
_SMALLEST_ARMY = 8
# Random or compressed data has about 220 different values in a sector.
_VALUES_IN_NOISE = 200
_ALL_BYTES = bytes(range(256))


class Sector(NamedTuple):
    """One sector of a save's SVE. The last is shorter than the others."""

    save: SaveData
    number: int

    @property
    def offsets(self) -> range:
        """Its offsets in the SVE."""
        start = self.number * SECTOR_SIZE
        return range(start, min(start + SECTOR_SIZE, len(self.save.sve)))

    @property
    def data(self) -> bytes:
        """Its bytes."""
        start = self.number * SECTOR_SIZE
        return bytes(self.save.sve[start : start + SECTOR_SIZE])

    @property
    def is_blank(self) -> bool:
        """Whether it is all 0x00 or all 0xFF."""
        data = self.data
        return data[0] in _MAY_BE_BLANK and data.count(data[0]) == len(data)

    @property
    def is_noise(self) -> bool:
        """Whether nearly every byte value occurs in it."""
        absent = _ALL_BYTES.translate(None, delete=self.data)
        return len(_ALL_BYTES) - len(absent) >= _VALUES_IN_NOISE

    @property
    def fields(self) -> list[str]:
        """The fields of the layout that lie in it, wholly or in part."""
        return [name for name in self.save.edition.layout.members if self.part_of(name)]

    def part_of(self, field: str) -> range:
        """Return the offsets of a field that are in this sector, relative to the field's start."""
        start, declared, _ = self.save.edition.layout.members[field]
        first = max(self.offsets.start - start, 0)
        return range(first, min(self.offsets.stop - start, declared.size))

    def lies_within(self, first_field: str, last_field: str) -> bool:
        """Return whether the whole sector is inside a range of fields."""
        members = self.save.edition.layout.members
        start, last = members[first_field].offset, members[last_field]
        return start <= self.offsets.start and self.offsets.stop <= last.offset + last.field.size


def sectors_of(save: SaveData) -> list[Sector]:
    """Return all sectors of a save's SVE."""
    count = (len(save.sve) + SECTOR_SIZE - 1) // SECTOR_SIZE
    return [Sector(save, number) for number in range(count)]


def sector_holding(save: SaveData, finding: Finding) -> Sector | None:
    """Return the sector in which a finding's own field starts, if that is in the SVE."""
    offsets = offsets_of(save, finding)
    return Sector(save, offsets.start // SECTOR_SIZE) if offsets else None


def find_lost_sectors(save: SaveData, findings: list[Finding]) -> Iterator[tuple[Sector, Finding]]:
    """Find the sectors that are blank, or that other findings show to be overwritten."""
    # A sector of a coded file does not hold a fixed range of fields.
    if save.is_windows or is_by_another_program(save):
        return
    errors: dict[int, list[Finding]] = {}
    for finding in findings:
        if finding.severity == "error" and (sector := sector_holding(save, finding)):
            errors.setdefault(sector.number, []).append(finding)
    for sector in sectors_of(save):
        if sector.is_blank and not _may_be_blank(sector):
            yield sector, sector_finding(sector, "sector-blank", f"are all {sector.data[0]:#04x}")
        elif sector.is_blank and _is_contradicted(sector):
            yield (
                sector,
                sector_finding(
                    sector, "sector-overwritten", "are all 0x00, which contradicts other fields"
                ),
            )
        elif _is_unexpected_noise(sector) or _holds_stray_bytes(errors.get(sector.number, [])):
            yield sector, sector_finding(sector, "sector-overwritten", "look overwritten")


def lost_offsets(save: SaveData, findings: list[Finding]) -> set[int]:
    """Return the offsets of every lost sector."""
    return {offset for sector, _ in find_lost_sectors(save, findings) for offset in sector.offsets}


def _may_be_blank(sector: Sector) -> bool:
    return any(sector.lies_within(*stretch) for stretch in _MAY_BE_BLANK[sector.data[0]])


def _is_contradicted(sector: Sector) -> bool:
    """Return whether other fields show that a zeroed sector, though plausible, once had data."""
    if sector.data[0] != 0:
        return False
    if any(len(civ.units) >= _SMALLEST_ARMY for civ in _civs_with_row_in(sector, "units_active")):
        return True
    # The game counts a civ's land and its attack per continent at the same time.
    civs = _civs_with_row_in(sector, "continent_attack")
    if sum(civ.land_count > 1 and civ.unit_count > 1 for civ in civs) > 1:
        return True
    if sector.lies_within("history", "history"):
        return _cuts_the_log_short(sector)
    return sector.lies_within("explored", "explored") and _hides_a_known_city(sector)


def _cuts_the_log_short(sector: Sector) -> bool:
    save, start = sector.save, sector.part_of("history").start
    if start >= save.game.history_length:
        return False
    readable = readable_length(save.history_bytes)
    is_cut = readable < save.game.history_length < HISTORY_SIZE
    return is_cut and abs(readable - start) < _LONGEST_LOG_ENTRY


def _hides_a_known_city(sector: Sector) -> bool:
    """Return whether the sector marks a city as unexplored by an owner that must have seen it.

    Rebels can own an unexplored city. The player cannot, nor can a civ with a unit in it.
    """
    part = sector.part_of("explored")
    return any(
        civ.is_human or civ.units.at(city.position)
        for civ in sector.save.civs.nations
        for city in civ.cities
        if city.position.on_map and city.x * HEIGHT + city.y in part
    )


def _is_unexpected_noise(sector: Sector) -> bool:
    """Return whether a sector is noise. Only a long game's power graph can look like that."""
    return sector.is_noise and not sector.lies_within("power_graph", "power_graph")


def _civs_with_row_in(sector: Sector, field: str) -> list[Civ]:
    """Return the living civs whose whole row of a table lies in a sector."""
    part = sector.part_of(field)
    size = sector.save.edition.layout.members[field].field.item.size
    return [
        civ
        for civ in sector.save.civs.nations
        if civ.active and civ.slot * size in part and (civ.slot + 1) * size - 1 in part
    ]


def _holds_stray_bytes(errors: list[Finding]) -> bool:
    kinds = {_field_name(finding.address) for finding in errors}
    return len(errors) >= _FEWEST_ERRORS and len(kinds) >= _FEWEST_KINDS_OF_FIELD


def _field_name(address: tuple[Key, ...]) -> str:
    return next(key for key in reversed(address) if isinstance(key, str))


def sector_finding(sector: Sector, code: str, state: str) -> Finding:
    """Return the finding for a lost sector, which names the fields that it held."""
    offsets = sector.offsets
    message = (
        f"Bytes {offsets.start:,} to {offsets[-1]:,} of the SVE (sector {sector.number}) {state}. "
        f"They contained {describe_bytes(sector.save, offsets)}"
    )
    return Finding(code, _first_address(sector), message)


def _first_address(sector: Sector) -> tuple[Key, ...]:
    """Return the address of the first value in a sector."""
    field, edition = sector.fields[0], sector.save.edition
    if field in game_members(edition):
        return "game", field
    item = edition.layout.members[field].field.item
    index, rest = divmod(sector.part_of(field).start, item.size)
    if field in TOP_LEVEL_TABLES:
        return field, index
    if field == "explored":
        return "tiles", str(Position(index, rest)), field
    if field == "units":
        return "civs", index, field, rest // UNIT.size
    return "civs", index, field
