"""Putting a table in order by one of its columns."""

from typing import Any

from civtools.analysis.inspect.names import Section
from civtools.analysis.inspect.rows import ROW_TYPES
from civtools.common.naming import normalize_name, unknown_name

# The headings on the screen that are not the names of their fields.
_FIELDS_BY_HEADING: dict[Section, dict[str, str]] = {
    "civs": {"civ": "name", "gold": "treasury", "pop": "population", "adv": "advances"},
    "cities": {
        "city": "name",
        "at": "position",
        "yields": "food_surplus",
        "food": "food_surplus",
        "shields": "shield_surplus",
    },
    "units": {"unit": "type", "at": "position"},
    "economy": {"gold": "treasury", "tax": "gold", "shields": "shield_surplus"},
    "spaceships": {"launch": "launch_year", "arrival": "arrival_year"},
    "world": {"at": "position"},
    "sites": {"at": "position"},
}


def sort_rows(rows: list[Any], section: Section, column: str) -> list[Any]:
    """Sort by a column's heading or field, falling with `-` before it. Empty cells come last."""
    field = _field_named(section, column)
    filled = [row for row in rows if getattr(row, field) is not None]
    empty = [row for row in rows if getattr(row, field) is None]
    is_falling = column.strip().startswith("-")
    filled.sort(key=lambda row: _rank(getattr(row, field)), reverse=is_falling)
    return [*filled, *empty]


def _field_named(section: Section, column: str) -> str:
    names = {field: field for field in ROW_TYPES[section]._fields}
    names |= _FIELDS_BY_HEADING.get(section, {})
    for name, field in names.items():
        if normalize_name(name) == normalize_name(column):
            return str(field)
    raise unknown_name("column", column, names)


def _rank(value: Any) -> Any:
    if isinstance(value, str):
        return value.casefold()
    if isinstance(value, list):
        return len(value), value
    return value
