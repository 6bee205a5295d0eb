"""The one definition of each table, for the terminal, CSV, JSON, the report and the editor."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any, NamedTuple

from civtools.analysis.inspect import cell_edits, rows
from civtools.analysis.inspect.columns import Column, Entry, TableDefinition
from civtools.common.name_match import normalize_name
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.model.save import City, Civ
from civtools.model.spaceship import Spaceship
from civtools.model.stock_units import STOCK_UNITS, modified_fields
from civtools.model.vocabulary import ROLES
from civtools.output.document import Span, Text
from civtools.rules.diplomats import bribe_price
from civtools.rules.spaceship import ship_figures
from civtools.rules.turn import settlers
from civtools.save import Save


def _link(entry: Entry, text: str, civ: int | None = None) -> Span:
    places = [entry.position] if entry.position and entry.position.on_map else []
    return Span(text, civ=civ, places=places, path=entry.path)


def _civ_link(title: str, slot: int | None) -> Span:
    return Span(title, civ=slot, path=f"civs.{slot}")


def _civ_column(key: str, title: str, field: str = "") -> Column:
    """Return a column with the civ that an entry belongs to."""

    def read(entry: Entry) -> str:
        return str(entry.record.save.civs.title_of(entry.civ))

    return Column(key, title, read, field, show=lambda entry: _civ_link(read(entry), entry.civ))


def _named_column(key: str, title: str, value_type: str) -> Column:
    """Return an editable column with the name of a stored number."""
    return Column(key, title, lambda e: e.name(value_type, getattr(e.record, key)), field=key)


_SLOT = Column("slot", "Slot")
_CIV = _civ_column("civ", "Civ")
_CIV_SLOT = Column("civ_slot", "Civ slot", lambda e: e.civ)
_TREASURY = Column("treasury", "Gold", field="treasury")
_POSITION = Column("position", "Position", field="position")


# Civs


def _civ_entries(save: Save) -> list[Entry]:
    names = Names(save)
    return [Entry(civ, names, ("civs", civ.slot), civ.slot) for civ in save.civs if civ.in_play]


def _nation_entries(save: Save) -> list[Entry]:
    return [entry for entry in _civ_entries(save) if not entry.record.is_barbarian]


def _civ_name(entry: Entry) -> Text:
    return [_link(entry, entry.record.title, entry.civ), " (you)" if entry.record.is_human else ""]


def _capital(entry: Entry) -> str:
    return ", ".join(city.title for city in entry.record.cities if city.has_palace)


CIVS = TableDefinition(
    "Civs",
    "civ",
    _civ_entries,
    [
        _SLOT,
        Column("name", "Civ", lambda e: e.record.title, "name", show=_civ_name),
        Column("leader", "Leader", field="leader"),
        Column("color", "Color"),
        Column("human", "Human", lambda e: e.record.is_human, edits=cell_edits.set_human),
        Column(
            "rank",
            "Rank",
            field="rank",
            show=lambda e: None if e.record.is_barbarian else e.record.rank,
        ),
        Column("cities", "Cities", lambda e: len(e.record.cities)),
        Column("population", "Citizens", lambda e: sum(city.size for city in e.record.cities)),
        Column("units", "Units", lambda e: len(e.record.units)),
        Column("advances", "Advances", lambda e: len(e.record.advances)),
        _TREASURY,
        _named_column("government", "Government", "government"),
        Column("capital", "Capital", _capital, edits=cell_edits.set_capital),
        Column("start_x", "Start X", field="start_x"),
        Column(
            "vendettas",
            "Vendetta against",
            lambda e: [other.title for other in e.record.vendettas],
            edits=cell_edits.set_vendettas,
        ),
    ],
    rows.CivRow,
)


# Cities


def _city_entries(save: Save) -> list[Entry]:
    names = Names(save)
    cities = sorted(save.cities, key=lambda city: city.owner)
    return [Entry(city, names, ("cities", city.slot), city.owner, city.position) for city in cities]


def _figure_column(key: str, title: str, figure: str = "") -> Column:
    """Return a column with one of a city's calculated `Figures`."""
    return Column(
        key, title, lambda e: e.figures and getattr(e.figures, figure or key), is_derived=True
    )


def _city_status(entry: Entry) -> list[str]:
    status = ["capital"] if entry.record.has_palace else []
    if entry.record.disorder:
        status.append("disorder")
    elif entry.figures and entry.figures.disorder:
        status.append("disorder next turn")
    return status


def _tiles_to_capital(entry: Entry) -> int | None:
    city = entry.record
    owner = city.save.civs.get(city.owner)
    capitals = owner.capitals if owner else []
    return min((city.position.distance(each.position) for each in capitals), default=None)


CITIES = TableDefinition(
    "Cities",
    "city",
    _city_entries,
    [
        _SLOT,
        Column(
            "name",
            "City",
            lambda e: e.record.title,
            "name",
            show=lambda e: _link(e, e.record.title),
        ),
        _civ_column("owner", "Owner", field="owner"),
        Column("owner_slot", "Owner slot", lambda e: e.civ),
        _POSITION,
        Column("x", "X", lambda e: e.record.position.x, edits=cell_edits.move_city),
        Column("y", "Y", lambda e: e.record.position.y, edits=cell_edits.move_city),
        Column("size", "Size", field="size"),
        Column("capital", "Capital", lambda e: e.record.has_palace, "buildings.Palace"),
        _named_column("production", "Production", "production"),
        Column(
            "buildings",
            "Buildings",
            lambda e: [tables.BUILDINGS[building] for building in e.record.buildings],
            edits=cell_edits.set_buildings,
        ),
        Column("building_count", "Number of buildings", lambda e: len(e.record.buildings)),
        Column("stored_food", "Stored food", lambda e: e.record.food, "food"),
        Column("stored_shields", "Stored shields", lambda e: e.record.shields, "shields"),
        Column("disorder", "In disorder", field="disorder"),
        _figure_column("food_surplus", "Food surplus"),
        _figure_column("shield_surplus", "Shield surplus"),
        _figure_column("trade", "Trade"),
        _figure_column("turns_to_grow", "Turns to grow"),
        _figure_column("turns_to_finish", "Turns to build"),
        _figure_column("disorder_due", "Disorder next turn", "disorder"),
        Column("tiles_to_capital", "Tiles to capital", _tiles_to_capital, is_derived=True),
        Column("status", "Status", _city_status, is_derived=True),
    ],
    rows.CityRow,
)


# Units


class PackedDefender(NamedTuple):
    """A defender that is stored in its city's record, with the attributes of a `Unit`."""

    city: City
    save: Save
    type: int
    veteran: bool
    position: Position
    slot: None = None
    fortified: bool = True

    @property
    def title(self) -> str:
        """The name of its type."""
        return self.save.unit_types.title_of(self.type)


def _unit_entries(save: Save) -> list[Entry]:
    names = Names(save)
    entries = []
    for unit in save.units:
        address = ("civs", unit.civ.slot, "units", unit.slot)
        entries.append(Entry(unit, names, address, unit.civ.slot, unit.position))
    for city in save.cities:
        for index, packed in enumerate(city.garrison):
            if packed != tables.NO_GARRISON:
                entries.append(_packed_entry(save, names, city, index))
    return sorted(entries, key=lambda entry: entry.civ or 0)


def _packed_entry(save: Save, names: Names, city: City, index: int) -> Entry:
    packed = city.garrison[index]
    is_veteran = bool(packed & tables.GARRISON_VETERAN)
    defender = PackedDefender(city, save, packed & tables.GARRISON_TYPE, is_veteran, city.position)
    address = ("cities", city.slot, "garrison", index)
    return Entry(defender, names, address, city.owner, city.position, has_fields=False)


def _home(entry: Entry) -> str:
    if isinstance(entry.record, PackedDefender):
        return entry.record.city.title
    return entry.name("city_or_none", entry.record.home)


def _unit_status(entry: Entry) -> list[str]:
    unit = entry.record
    if isinstance(unit, PackedDefender):
        return ["veteran", "packed"] if unit.veteran else ["packed"]
    status = [flag for flag in cell_edits.UNIT_FLAGS if getattr(unit, flag)]
    if unit.work:
        status.append(entry.name("work", unit.work))
    return status


def _turns_of_work_left(entry: Entry) -> int | None:
    unit = entry.record
    if isinstance(unit, PackedDefender) or not (unit.save.has_map and unit.position.on_map):
        return None
    return settlers.turns_left(unit) if settlers.is_working(unit) else None


def _bribe_price(entry: Entry) -> int | None:
    """Return what the player's Diplomat would pay for a foreign unit."""
    unit = entry.record
    if isinstance(unit, PackedDefender) or unit.civ.is_human or not unit.has_known_type:
        return None
    return bribe_price(unit)


UNITS = TableDefinition(
    "Units",
    "unit",
    _unit_entries,
    [
        _CIV,
        _CIV_SLOT,
        _SLOT,
        Column(
            "type",
            "Unit",
            lambda e: e.record.title,
            "type",
            cell_edits.set_unit_cell,
            show=lambda e: _link(e, e.record.title),
        ),
        _POSITION,
        Column("x", "X", lambda e: e.record.position.x, "x", cell_edits.set_unit_cell),
        Column("y", "Y", lambda e: e.record.position.y, "y", cell_edits.set_unit_cell),
        Column("home", "Home city", _home, "home", cell_edits.set_unit_cell),
        Column("status", "Status", _unit_status, edits=cell_edits.set_unit_cell),
        Column("veteran", "Veteran", field="veteran"),
        Column("fortified", "Fortified", field="fortified"),
        Column("path", "Path", lambda e: e.path),
        Column("turns_left", "Turns of work left", _turns_of_work_left, is_derived=True),
        Column("bribe_price", "Bribe", _bribe_price, is_derived=True),
    ],
    rows.UnitRow,
)


def _unit_type_entries(save: Save) -> list[Entry]:
    names = Names(save)
    return [Entry(kind, names, ("unit_types", kind.slot)) for kind in save.unit_types]


def _rule_column(key: str, title: str, value_type: str = "") -> Column:
    """Return a column of a unit type's rules. A modified cell also shows the standard value."""

    def text(entry: Entry, number: int) -> str | int:
        vocabulary = ROLES if value_type == "role" else entry.names[value_type]
        return vocabulary.names.get(number, str(number)) if value_type else number

    def read(entry: Entry) -> str | int:
        return text(entry, getattr(entry.record, key))

    def show(entry: Entry) -> Text:
        standard = text(entry, getattr(STOCK_UNITS[entry.record.slot], key))
        value = read(entry)
        return value if value == standard else Span(f"{value} ({standard})", "warning")

    return Column(key, title, read, field=key, show=show)


UNIT_TYPES = TableDefinition(
    "Unit types",
    "unit type",
    _unit_type_entries,
    [
        _SLOT,
        Column(
            "name", "Unit type", field="name", show=lambda e: _link(e, e.record.name or "no name")
        ),
        _rule_column("attack", "Attack"),
        _rule_column("defense", "Defense"),
        _rule_column("moves", "Moves"),
        _rule_column("cost", "Cost (shield rows)"),
        _rule_column("domain", "Domain", "domain"),
        _rule_column("capacity", "Capacity"),
        _rule_column("fuel", "Fuel"),
        _rule_column("sight", "Sight"),
        _rule_column("role", "Role", "role"),
        _rule_column("requires", "Requires", "prerequisite"),
        _rule_column("obsoleted_by", "Made obsolete by", "prerequisite"),
        Column("modified", "Modified", lambda e: list(modified_fields(e.record)), is_derived=True),
    ],
    rows.UnitTypeRow,
)


# Each civ's economy, advances and spaceship


def _total_column(key: str, title: str) -> Column:
    """Return a column that sums a figure over a civ's cities. It is empty if one has no figures."""

    def read(entry: Entry) -> int | None:
        if None in entry.city_figures:
            return None
        return sum(getattr(figures, key) for figures in entry.city_figures)

    return Column(key, title, read, is_derived=True)


def _rates(entry: Entry) -> str:
    civ = entry.record
    return f"{10 * civ.tax_rate}/{10 * civ.luxury_rate}/{10 * civ.science_rate}%"


ECONOMY = TableDefinition(
    "Economy",
    "civ",
    _nation_entries,
    [
        _CIV,
        _CIV_SLOT,
        _TREASURY,
        Column("tax_rate", "Tax rate", field="tax_rate"),
        Column("luxury_rate", "Luxury rate", field="luxury_rate"),
        Column("science_rate", "Science rate", field="science_rate"),
        Column("rates", "Tax/Lux/Sci", _rates),
        _total_column("food_surplus", "Food surplus"),
        _total_column("shield_surplus", "Shield surplus"),
        _total_column("trade", "Trade"),
        _total_column("corruption", "Corruption"),
        _total_column("gold", "Tax income"),
        _total_column("upkeep", "Upkeep"),
        _total_column("bulbs", "Bulbs per turn"),
        _total_column("disorder", "Disorder next turn"),
    ],
    rows.EconomyRow,
)

ADVANCES = TableDefinition(
    "Advances",
    "civ",
    _nation_entries,
    [
        _CIV,
        _CIV_SLOT,
        Column("count", "Known", lambda e: len(e.record.advances)),
        Column(
            "advances",
            "Advances",
            lambda e: sorted(tables.ADVANCES[advance] for advance in e.record.advances),
            edits=cell_edits.set_advances,
        ),
    ],
    rows.AdvancesRow,
)


def _spaceship_entries(save: Save) -> list[Entry]:
    ships = {entry: Spaceship.of(entry.record) for entry in _nation_entries(save)}
    return [entry for entry, ship in ships.items() if ship.is_launched or ship.has_parts]


def _flight_year_column(key: str, title: str, attribute: str, field: str = "") -> Column:
    def read(entry: Entry) -> Any:
        return getattr(entry.record, attribute) if Spaceship.of(entry.record).is_launched else None

    def show(entry: Entry) -> Text:
        year = read(entry)
        return "-" if year is None else year_text(year)

    return Column(key, title, read, field, show=show)


def _ship_column(key: str, title: str) -> Column:
    return Column(key, title, lambda e: getattr(ship_figures(e.record), key), is_derived=True)


SPACESHIPS = TableDefinition(
    "Spaceships",
    "spaceship",
    _spaceship_entries,
    [
        _CIV,
        _CIV_SLOT,
        Column("launched", "Launched", lambda e: Spaceship.of(e.record).is_launched),
        Column("structurals", "Structurals", lambda e: Spaceship.of(e.record).structurals),
        Column("components", "Components", lambda e: Spaceship.of(e.record).components),
        Column("modules", "Modules", lambda e: Spaceship.of(e.record).modules),
        _flight_year_column("launch_year", "Launch", "spaceship_launch"),
        _flight_year_column("arrival_year", "Arrival", "spaceship_arrival", "spaceship_arrival"),
        _ship_column("population", "Population (10,000s)"),
        _ship_column("flight_years", "Flight years"),
        _ship_column("success", "Success %"),
    ],
    rows.SpaceshipRow,
)


# Diplomacy


class _Relation(NamedTuple):
    save: Save
    toward: Civ
    state: str
    vendetta: bool
    embassy: bool
    their_state: str


def _relation_entries(save: Save) -> list[Entry]:
    entries = []
    for own, other in permutations(_nation_entries(save), 2):
        flags = own.record.diplomacy[other.civ]
        theirs = other.record.diplomacy[own.civ].state
        relation = _Relation(save, other.record, flags.state, flags.vendetta, flags.embassy, theirs)
        address = (*own.address, "diplomacy", other.record.slot)
        entries.append(Entry(relation, own.names, address, own.civ))
    return entries


DIPLOMACY = TableDefinition(
    "Diplomacy",
    "relation",
    _relation_entries,
    [
        _CIV,
        _CIV_SLOT,
        Column(
            "toward",
            "Toward",
            lambda e: e.record.toward.title,
            show=lambda e: _civ_link(e.record.toward.title, e.record.toward.slot),
        ),
        Column("toward_slot", "Toward slot", lambda e: e.record.toward.slot),
        Column("state", "State", edits=cell_edits.set_relation),
        Column("vendetta", "Vendetta", field="vendetta"),
        Column("embassy", "Embassy", field="embassy"),
        Column("their_state", "Their state", is_derived=True),
    ],
    rows.RelationRow,
)


# Wonders


class _Wonder(NamedTuple):
    wonder: str
    site: int
    owner: str | None


def all_wonder_entries(save: Save) -> list[Entry]:
    """Return an entry for each wonder, including those that are not built."""
    names = Names(save)
    entries = []
    for wonder, title in tables.WONDERS.items():
        site = save.wonders[wonder]
        entry = Entry(_Wonder(title, site, None), names, ("wonders", normalize_name(title)))
        if city := save.cities.get(site):
            entry.record = _Wonder(title, site, save.civs.title_of(city.owner))
            entry.civ, entry.position = city.owner, city.position
        entries.append(entry)
    return entries


WONDERS = TableDefinition(
    "Wonders",
    "wonder",
    lambda save: [entry for entry in all_wonder_entries(save) if entry.record.site != tables.NONE],
    [
        Column("wonder", "Wonder"),
        Column(
            "city",
            "City",
            lambda e: e.name("wonder_site", e.record.site),
            edits=cell_edits.move_wonder,
        ),
        Column(
            "owner",
            "Owner",
            show=lambda e: e.record.owner and _civ_link(e.record.owner, e.civ),
            is_derived=True,
        ),
    ],
    rows.WonderRow,
)

TABLES = {
    "civs": CIVS,
    "cities": CITIES,
    "units": UNITS,
    "diplomacy": DIPLOMACY,
    "advances": ADVANCES,
    "wonders": WONDERS,
    "economy": ECONOMY,
    "spaceships": SPACESHIPS,
    "unit_types": UNIT_TYPES,
}


def table_of_rows(
    title: str, noun: str, row_type: Any, read: Callable[[], Iterable[Any]]
) -> TableDefinition:
    """Return a read-only table for named tuples that another feature calculates."""
    columns = [Column(key, key.replace("_", " ").capitalize()) for key in row_type._fields]

    def entries(save: Save) -> list[Entry]:
        names = Names(save)
        return [Entry(row, names) for row in read()]

    return TableDefinition(title, noun, entries, columns, row_type)
