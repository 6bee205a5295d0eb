"""A save's tables as a document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from civtools.analysis.inspect.columns import Column, Entry, TableDefinition
from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.rows import GameRow
from civtools.analysis.inspect.tables import (
    ADVANCES,
    CITIES,
    CIVS,
    DIPLOMACY,
    ECONOMY,
    SPACESHIPS,
    UNIT_TYPES,
    UNITS,
    WONDERS,
)
from civtools.common.wording import join_and, join_counts, pluralize
from civtools.model.ids import UnitId
from civtools.model.save import City
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Paragraph,
    Section,
    Table,
    Text,
    plain_text,
)
from civtools.output.result import view

_STANDING = ("slot", "name", "rank", "cities", "treasury", "government", "vendettas")
_SIZE = ("name", "leader", "capital", "population", "units", "advances", "start_x")
_OUTPUT = ("size", "food_surplus", "shield_surplus", "trade", "production", "turns_to_finish")
_CITY_DETAILS = ("slot", "name", "position", "turns_to_grow", "buildings")
_INCOME = ("treasury", "rates", "gold", "upkeep", "bulbs", "disorder")
_YIELDS = ("food_surplus", "shield_surplus", "trade", "corruption")
_UNIT = ("slot", "type", "position", "home", "status")
_UNIT_TYPE = ("attack", "defense", "moves", "cost", "domain", "requires")
_UNIT_TYPE_DETAILS = ("capacity", "fuel", "sight", "role", "obsoleted_by")
_SPACESHIP = ("structurals", "components", "modules", "launch_year", "arrival_year")
_FLIGHT = ("population", "flight_years", "success")
_RELATIONS: dict[str, Callable[[Entry], bool]] = {
    "At war with": lambda entry: entry.record.state == "war",
    "At peace with": lambda entry: entry.record.state == "peace",
    "Vendetta against": lambda entry: entry.record.vendetta,
    "Embassy with": lambda entry: entry.record.embassy,
}


@view
def _inspection(inspection: Inspection) -> Document:
    if inspection.findings:
        yield from _findings(inspection)
        yield from save_notices(inspection.game)
        return
    yield Headline(_headline(inspection))
    yield from save_notices(inspection.game)
    if inspection.entries:
        yield from _whole_civ(inspection) if inspection.is_whole_civ else _section(inspection)


def _findings(inspection: Inspection) -> Document:
    """Yield the score, the research or the world, with its rows in the requested order."""
    findings: Any = inspection.findings
    yield from replace(findings, rows=inspection.rows).to_document()


def save_notices(game: GameRow) -> Document:
    """Yield a notice for a translated edition, and for a missing or damaged MAP."""
    if game.edition != "english":
        yield Notice(f"This save is from the {game.edition.title()} edition.", "muted")
    if not game.has_map:
        problem = "damaged" if game.map_is_damaged else "missing"
        yield Notice(f"The MAP is {problem}, so city yields cannot be calculated.")


def _headline(inspection: Inspection) -> str:
    game, path = inspection.game, inspection.save.path
    file = f"{path.name}, " if path else ""
    if inspection.section is None and inspection.subject is None:
        return f"{file}{game.date}: turn {game.turn} as the {game.human}, {game.difficulty} level"
    return f"{file}{game.date}: {_topic(inspection)}"


def _topic(inspection: Inspection) -> str:
    subject, table, count = inspection.subject, inspection.table, len(inspection.entries)
    if subject is None:
        name = ""
    else:
        name = subject.title if isinstance(subject, City) else f"the {subject.title}"
    if inspection.is_whole_civ:
        return name if count else f"{name} are not in the game"
    if isinstance(subject, City) and table is CITIES:
        return name
    if not count:
        topic = f"no {table.title.lower()}"
    elif table in (DIPLOMACY, ADVANCES, ECONOMY):
        topic = table.title.lower()
    else:
        topic = pluralize(count, table.noun)
    return f"{topic} of {name}" if name else topic


def _section(inspection: Inspection) -> Document:
    entries, sort = inspection.entries, inspection.sort_column
    match inspection.section:
        case None | "civs":
            yield _table(CIVS, entries, _STANDING, sort)
            yield Notice("Rank 7 is the strongest.", "muted")
            more = CIVS.to_table(entries, _SIZE)
            yield more if inspection.section else Details("Leaders and totals", [more])
        case "cities" if isinstance(inspection.subject, City):
            keys = ("owner", "slot", "position", *_OUTPUT, "turns_to_grow", "buildings", "status")
            yield CITIES.to_fields(entries[0], keys)
        case "cities":
            yield from cities_blocks(entries, sort)
        case "units":
            yield units_table(entries, sort)
        case "economy":
            yield from economy_blocks(entries, sort)
        case "diplomacy" if sort:
            yield DIPLOMACY.to_table(entries, ("civ", "toward", "state", "vendetta", "embassy"))
        case "diplomacy":
            yield diplomacy_table(entries)
        case "advances":
            yield ADVANCES.to_table(entries, ("civ", "count", "advances"))
        case "wonders":
            yield WONDERS.to_table(entries, ("wonder", "city", "owner"))
        case "spaceships":
            yield SPACESHIPS.to_table(entries, ("civ", *_SPACESHIP))
            yield SPACESHIPS.to_table(entries, ("civ", *_FLIGHT))
        case "unit_types":
            yield from _unit_types(entries, sort)
        case "sites":
            yield inspection.table.to_table(entries, inspection.table.row_type._fields)
            yield Notice("Score is the game's own rating of a site, from 8 to 15.", "muted")
            yield Notice("Food, shields and trade are totals of its 21 unimproved tiles.", "muted")


def _unit_types(entries: Sequence[Entry], sort: Column | None) -> Document:
    yield _table(UNIT_TYPES, entries, ("name", *_UNIT_TYPE), sort)
    modified = {entry: UNIT_TYPES["modified"].value(entry) for entry in entries}
    lines: list[Text] = [
        [entry.record.name, ": ", _standard_values(entry, keys)]
        for entry, keys in modified.items()
        if keys
    ]
    if lines:
        yield Section("Modified, with the standard values in parentheses", [List(lines)])
    else:
        yield Notice("All unit types have the standard values.", "muted")
    yield Details("Other rules", [UNIT_TYPES.to_table(entries, ("name", *_UNIT_TYPE_DETAILS))])


def _standard_values(entry: Entry, keys: Sequence[str]) -> str:
    cells = {key: plain_text(UNIT_TYPES[key].cell(entry)) for key in keys}
    if "name" in cells:
        cells["name"] += f" ({UnitId(entry.record.slot).title})"
    return ", ".join(f"{key} {cell}" for key, cell in cells.items())


def _table(
    table: TableDefinition, entries: Sequence[Entry], keys: Sequence[str], sort: Column | None
) -> Table:
    """Return some columns, plus the sort column if it is not among them."""
    return table.to_table(entries, dict.fromkeys([*keys, sort.key] if sort else keys))


def _has_several_civs(entries: Sequence[Entry]) -> bool:
    return len({entry.civ for entry in entries}) > 1


def cities_blocks(entries: Sequence[Entry], sort: Column | None = None) -> Document:
    """Yield the table of some cities, their disorder, and their buildings as details."""
    keys = ["name", "owner" if _has_several_civs(entries) else "position", *_OUTPUT]
    if sort and sort.key not in keys:
        # Make room for the sort column within 80 characters.
        keys = [key for key in keys if key not in ("production", "turns_to_finish")]
    yield _table(CITIES, entries, keys, sort)
    rioting = [entry for entry in entries if entry.record.disorder]
    due = [each for each in entries if each not in rioting and CITIES["disorder_due"].value(each)]
    for label, cities in (("In civil disorder", rioting), ("Civil disorder next turn", due)):
        if cities:
            yield Notice([f"{label}: ", _join_cells(CITIES["name"], cities)])
    yield Details("City details", [CITIES.to_table(entries, _CITY_DETAILS)])


def units_table(entries: Sequence[Entry], sort: Column | None = None) -> Table:
    """Return the table of some units."""
    keys = ["civ", *_UNIT] if _has_several_civs(entries) else [*_UNIT]
    for key in ("turns_left", "bribe_price"):
        if any(UNITS[key].value(entry) is not None for entry in entries):
            keys.append(key)
    return _table(UNITS, entries, keys, sort)


def economy_blocks(entries: Sequence[Entry], sort: Column | None = None) -> Document:
    """Yield the income of some civs, and their yields as details."""
    yield _table(ECONOMY, entries, ("civ", *_INCOME), sort)
    yield Notice("Only the human player pays upkeep.", "muted")
    if damaged := [entry.record.title for entry in entries if None in entry.city_figures]:
        yield Notice(f"No totals for the {join_and(damaged)}: a city of theirs is damaged.")
    yield Details("Yields per turn", [ECONOMY.to_table(entries, ("civ", *_YIELDS))])


def diplomacy_table(entries: Sequence[Entry]) -> Table:
    """Return a row for each civ, with its wars, treaties, vendettas and embassies."""
    rows = []
    for civ in dict.fromkeys(entry.civ for entry in entries):
        own = [entry for entry in entries if entry.civ == civ]
        rows.append([DIPLOMACY["civ"].cell(own[0]), *_relation_cells(own)])
    return Table(["Civ", *_RELATIONS], rows)


def _relation_cells(entries: Sequence[Entry]) -> list[Text]:
    groups = [list(filter(applies, entries)) for applies in _RELATIONS.values()]
    return [_join_cells(DIPLOMACY["toward"], group) or "-" for group in groups]


def _join_cells(column: Column, entries: Sequence[Entry]) -> list[Text]:
    return [part for entry in entries for part in (", ", column.cell(entry))][1:]


def _whole_civ(inspection: Inspection) -> Document:
    keys = ("slot", "leader", "government", "capital", "rank", "population", "start_x")
    yield CIVS.to_fields(inspection.entries[0], keys)
    for economy in inspection.entries_of("economy"):
        yield Section("Economy", [ECONOMY.to_fields(economy, (*_INCOME, *_YIELDS))])
    if cities := inspection.entries_of("cities"):
        yield Section(f"Cities ({len(cities)})", cities_blocks(cities))
    if units := inspection.entries_of("units"):
        counts = Paragraph(join_counts(map(UNITS["type"].value, units)))
        yield Section(
            f"Units ({len(units)})", [counts, Details("Unit details", [units_table(units)])]
        )
    for entry in inspection.entries_of("advances"):
        known = Paragraph(ADVANCES["advances"].cell(entry) or "none")
        yield Section(f"Advances ({len(entry.record.advances)})", [known])
    if wonders := inspection.entries_of("wonders"):
        yield Section("Wonders", [WONDERS.to_table(wonders, ("wonder", "city"))])
    if relations := inspection.entries_of("diplomacy"):
        fields = Fields(list(zip(_RELATIONS, _relation_cells(relations), strict=True)))
        yield Section("Diplomacy", [fields])
    for ship in inspection.entries_of("spaceships"):
        yield Section("Spaceship", [SPACESHIPS.to_fields(ship, (*_SPACESHIP, *_FLIGHT))])
