"""What each of the tables has for its rows and columns."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import City, Civ, Unit
from civtools.model.unit import UnitType
from civtools.rules.economy.production import product_name
from civtools.save import Save
from civtools.web.page import controls


class Column(NamedTuple):
    """A column, which `read` gives for a record. With a `field`, its cells edit that."""

    title: str
    read: Callable[[Any], str | int]
    field: str = ""


class Row(NamedTuple):
    """A record with its path. It may belong to a `civ`, and stand at a `place`."""

    record: Any
    address: tuple[str | int, ...]
    civ: int | None = None
    place: Position | None = None

    @property
    def path(self) -> str:
        """The path of the record."""
        return ".".join(map(str, self.address))


class Table(NamedTuple):
    """A kind of table. The cells of its first column are what `link` makes of a record."""

    title: str
    noun: str
    rows: Callable[[Save], Iterable[Row]]
    link: Callable[[Any], str]
    columns: Sequence[Column]


def _city_rows(save: Save) -> list[Row]:
    return [Row(city, ("cities", city.slot), city.owner, city.position) for city in save.cities]


def _unit_rows(save: Save) -> list[Row]:
    return [
        Row(unit, ("civs", unit.civ.slot, "units", unit.slot), unit.civ.slot, unit.position)
        for unit in save.units
    ]


def _civ_rows(save: Save) -> list[Row]:
    return [Row(civ, ("civs", civ.slot)) for civ in save.civs if civ.in_play]


def _type_rows(save: Save) -> list[Row]:
    return [Row(kind, ("unit_types", kind.slot)) for kind in save.unit_types]


def _type_link(kind: UnitType) -> str:
    to = {"name": "unit_type", "slot": kind.slot}
    return controls().link(kind.name or "no name", to, unit=kind.slot)  # type: ignore[no-any-return]


def _product(city: City) -> str:
    try:
        return product_name(city)
    except CivError:
        return ""


def _home(unit: Unit) -> str:
    home = unit.save.cities.get(unit.home)
    return home.title if home else "none"


def _population(civ: Civ) -> int:
    return sum(city.size for city in civ.cities)


TABLES: dict[str, Table] = {
    "cities": Table(
        "Cities",
        "city",
        _city_rows,
        lambda city: controls().city_link(city),
        [
            Column("City", lambda city: city.title),
            Column("Owner", lambda city: city.save.civs.title_of(city.owner), "owner"),
            Column("Size", lambda city: city.size, "size"),
            Column("Builds", _product, "production"),
            Column("Shields", lambda city: city.shields, "shields"),
            Column("Food", lambda city: city.food, "food"),
            Column("Buildings", lambda city: len(city.buildings)),
        ],
    ),
    "units": Table(
        "Units",
        "unit",
        _unit_rows,
        lambda unit: controls().unit_link(unit, unit.civ.title),
        [
            Column("Owner", lambda unit: unit.civ.title),
            Column("Type", lambda unit: unit.title, "type"),
            Column("Stands at", lambda unit: str(unit.position), "position"),
            Column("Home city", _home, "home"),
            Column("Veteran", lambda unit: unit.veteran, "veteran"),
            Column("Fortified", lambda unit: unit.fortified, "fortified"),
        ],
    ),
    "civs": Table(
        "Civs",
        "civ",
        _civ_rows,
        lambda civ: controls().civ_link(civ),
        [
            Column("Civ", lambda civ: civ.title),
            Column("Government", lambda civ: civ.government.title, "government"),
            Column("Gold", lambda civ: civ.treasury, "treasury"),
            Column("Cities", lambda civ: len(civ.cities)),
            Column("Citizens", _population),
            Column("Units", lambda civ: len(civ.units)),
            Column("Advances", lambda civ: len(civ.advances)),
        ],
    ),
    "unit_types": Table(
        "Unit types",
        "unit type",
        _type_rows,
        _type_link,
        [
            Column("Type", lambda kind: kind.name),
            Column("Attack", lambda kind: kind.attack, "attack"),
            Column("Defense", lambda kind: kind.defense, "defense"),
            Column("Moves", lambda kind: kind.moves, "moves"),
            Column("Cost", lambda kind: kind.cost, "cost"),
            Column("Needs", lambda kind: tables.ADVANCES.get(kind.requires, ""), "requires"),
        ],
    ),
}
