"""The standard unit types. The rules use the table in the save instead, which can differ."""

from typing import NamedTuple

from civformats.editions import ENGLISH
from civtools.model.ids import UnitId
from civtools.model.unit import UnitType


class StockUnit(NamedTuple):
    """The statistics of one unit type, with the same field names as `UnitType`."""

    obsoleted_by: int
    domain: int
    moves: int
    fuel: int
    attack: int
    defense: int
    cost: int
    sight: int
    capacity: int
    role: int
    requires: int


STOCK_UNITS: dict[int, StockUnit] = {
    UnitId.SETTLERS: StockUnit(127, 0, 1, 0, 0, 1, 4, 0, 0, 0, -1),
    UnitId.MILITIA: StockUnit(34, 0, 1, 0, 1, 1, 1, 0, 0, 2, -1),
    UnitId.PHALANX: StockUnit(34, 0, 1, 0, 1, 2, 2, 0, 0, 2, 17),
    UnitId.LEGION: StockUnit(64, 0, 1, 0, 3, 1, 2, 0, 0, 1, 18),
    UnitId.MUSKETEERS: StockUnit(64, 0, 1, 0, 2, 3, 3, 0, 0, 2, 34),
    UnitId.RIFLEMEN: StockUnit(127, 0, 1, 0, 3, 5, 3, 0, 0, 2, 64),
    UnitId.CAVALRY: StockUnit(64, 0, 2, 0, 2, 1, 2, 0, 0, 1, 31),
    UnitId.KNIGHTS: StockUnit(58, 0, 2, 0, 4, 2, 4, 0, 0, 1, 62),
    UnitId.CATAPULT: StockUnit(48, 0, 1, 0, 6, 1, 4, 0, 0, 1, 9),
    UnitId.CANNON: StockUnit(63, 0, 1, 0, 8, 1, 4, 0, 0, 1, 48),
    UnitId.CHARIOT: StockUnit(62, 0, 2, 0, 4, 1, 4, 0, 0, 1, 33),
    UnitId.ARMOR: StockUnit(127, 0, 3, 0, 10, 5, 8, 0, 0, 1, 58),
    UnitId.MECH_INF: StockUnit(127, 0, 3, 0, 6, 6, 5, 0, 0, 2, 65),
    UnitId.ARTILLERY: StockUnit(127, 0, 2, 0, 12, 2, 6, 0, 0, 1, 63),
    UnitId.FIGHTER: StockUnit(127, 1, 10, 1, 4, 2, 6, 2, 0, 4, 38),
    UnitId.BOMBER: StockUnit(127, 1, 8, 2, 12, 1, 12, 2, 0, 1, 39),
    UnitId.TRIREME: StockUnit(8, 2, 3, 0, 1, 0, 4, 0, 2, 5, 7),
    UnitId.SAIL: StockUnit(14, 2, 3, 0, 1, 1, 4, 0, 3, 5, 8),
    UnitId.FRIGATE: StockUnit(35, 2, 3, 0, 2, 2, 4, 0, 4, 5, 14),
    UnitId.IRONCLAD: StockUnit(37, 2, 4, 0, 4, 4, 6, 0, 0, 3, 23),
    UnitId.CRUISER: StockUnit(127, 2, 6, 0, 6, 6, 8, 3, 0, 3, 37),
    UnitId.BATTLESHIP: StockUnit(127, 2, 4, 0, 18, 12, 16, 3, 0, 3, 52),
    UnitId.SUBMARINE: StockUnit(127, 2, 3, 0, 8, 2, 5, 3, 0, 3, 41),
    UnitId.CARRIER: StockUnit(127, 2, 5, 0, 1, 12, 16, 3, 0, 3, 39),
    UnitId.TRANSPORT: StockUnit(127, 2, 4, 0, 0, 3, 5, 0, 8, 5, 35),
    UnitId.NUCLEAR: StockUnit(127, 1, 16, 1, 99, 0, 16, 0, 0, 1, 46),
    UnitId.DIPLOMAT: StockUnit(127, 0, 2, 0, 0, 0, 3, 0, 0, 6, 22),
    UnitId.CARAVAN: StockUnit(127, 0, 1, 0, 0, 1, 5, 0, 0, 6, 24),
}


def modified_fields(unit_type: UnitType) -> dict[str, int | str]:
    """Return the standard value of each field that differs. Only English names are known."""
    standard: dict[str, int | str] = {}
    if unit_type.save.edition is ENGLISH:
        standard["name"] = UnitId(unit_type.slot).title
    standard |= STOCK_UNITS[unit_type.slot]._asdict()
    return {name: value for name, value in standard.items() if getattr(unit_type, name) != value}
