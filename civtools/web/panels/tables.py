"""The Tables panel and the panel of a map region, which both edit many records at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from civformats.sve import WIDTH
from civtools.analysis.inspect.columns import Column, Entry
from civtools.analysis.inspect.tables import TABLES
from civtools.common.name_match import normalize_name
from civtools.common.results import cell_text
from civtools.common.wording import pluralize
from civtools.model.geometry import Position, rectangle
from civtools.model.paths.tree import Root
from civtools.web.open_game import OpenGame
from civtools.web.page import ORDINARY_BUILDINGS, control, render
from civtools.web.panels.fields import Field, Options, defender_field, field_for
from civtools.web.panels.panel import Page, Panel, slow_part

# The keys of the columns to show. The first one links to the record.
COLUMNS = {
    "cities": (
        "name",
        "owner",
        "size",
        "production",
        "food_surplus",
        "shield_surplus",
        "trade",
        "stored_food",
        "stored_shields",
        "building_count",
    ),
    "units": ("civ", "type", "position", "home", "veteran", "fortified"),
    "civs": ("name", "government", "treasury", "cities", "population", "units", "advances"),
    "unit_types": ("name", "attack", "defense", "moves", "cost", "requires"),
}
# These columns are slow to calculate. Beside the stores, they need to say that they are rates.
_YIELDS = {
    "food_surplus": "Food per turn",
    "shield_surplus": "Shields per turn",
    "trade": "Trade per turn",
}
_TITLES = _YIELDS | {"building_count": "Buildings"}
_ON_MAP = ("cities", "units")
_ROWS_PER_PAGE = 30
_ALL_CIVS = -1
_NEVER_SET_IN_BULK = ("position", "food", "shields")
_YES_OR_NO = (("true", "Yes"), ("false", "No"))


def table_panel(
    game: OpenGame,
    kind: str = "cities",
    civ: int = _ALL_CIVS,
    query: str = "",
    sort: str = "",
    descending: bool = False,
    page: int = 0,
    chosen: Sequence[str] = (),
) -> Panel:
    """Show one page of a table, filtered by `civ` and `query`, and sorted by a column's key.

    `chosen` has the paths of the selected rows. A row that the filter hides is deselected.
    """
    table, columns = TABLES[kind], _columns(kind)
    rows = [row for row in TABLES[kind].entries(game.save) if _matches(columns, row, query)]
    if civ != _ALL_CIVS and kind in _ON_MAP:
        rows = [row for row in rows if row.civ == civ]
    if sort in COLUMNS[kind]:
        rows = table[sort].sort(rows, descending)
    chosen_paths = set(chosen)
    selected = [row for row in rows if row.path in chosen_paths]
    shown = Page.nearest(page, _ROWS_PER_PAGE, len(rows), table.noun)
    here = {
        "name": "table",
        "kind": kind,
        "civ": civ,
        "query": query,
        "sort": sort,
        "descending": descending,
        "page": shown.number,
        "chosen": [row.path for row in selected],
    }
    civ_names = {
        each.slot: each.title for each in game.save.civs if each.in_play or each.slot == civ
    }
    html = render(
        "table.html",
        here=here,
        title=table.title,
        noun=table.noun,
        kinds={TABLES[each].title: {"name": "table", "kind": each, "civ": civ} for each in COLUMNS},
        civ_names={_ALL_CIVS: "all civs"} | civ_names if kind in _ON_MAP else None,
        paths=[row.path for row in rows],
        columns=[(column, _options(game.root, column, rows)) for column in columns],
        rows=[_row(game, kind, columns, row) for row in shown.of(rows)],
        page=shown,
        bulk_fields=list(_bulk_fields(game.root, kind, selected)) if selected else [],
    )
    highlighted = [row.position for row in selected if row.position and row.position.on_map]
    return Panel("Tables", html, highlighted, wide=True, address=here)


def _columns(kind: str) -> list[Column]:
    columns = (TABLES[kind][key] for key in COLUMNS[kind])
    return [replace(each, title=_TITLES.get(each.key, each.title)) for each in columns]


def _field(root: Root, row: Entry, column: Column, label: str, all_options: bool = True) -> Field:
    if not row.has_fields:
        return defender_field(row, column.field, label, all_options=all_options)
    return field_for(root.at(*row.address).find(column.field), label, all_options=all_options)


def _matches(columns: Sequence[Column], row: Entry, query: str) -> bool:
    if not query.strip():
        return True
    columns = [column for column in columns if column.key not in _YIELDS]
    values = [column.value(row) for column in columns]
    # A flag that is set matches its column's title, so that "veteran" finds the veterans.
    words = [
        column.title if value is True else cell_text(value)
        for column, value in zip(columns, values, strict=True)
    ]
    text = " ".join(map(normalize_name, words))
    return all(normalize_name(word) in text for word in query.split())


def _options(root: Root, column: Column, rows: Sequence[Entry]) -> Markup:
    """Return the options that the lists in a column share."""
    if not column.field or not rows:
        return Markup()
    return control("options", _field(root, rows[0], column, "").options)


def _row(
    game: OpenGame, kind: str, columns: Sequence[Column], row: Entry
) -> tuple[str, str, list[object]]:
    """Return a row's path, its name and its cells."""
    first, *others = columns
    name = first.value(row) or "no name"
    subject = f"{row.record.title} at {row.position}" if kind == "units" else name
    unit_type = None
    if kind in ("units", "unit_types"):
        unit_type = row.record.type if kind == "units" else row.record.slot
    cells: list[object] = [control("record_link", name, row.path, row.civ, unit_type)]
    for column in others:
        if column.field:
            label = f"{column.title} of {subject}"
            cells.append(_field(game.root, row, column, label, all_options=False))
        elif column.key in _YIELDS:
            cells.append(slow_part(game, f"{row.path}.{column.key}", partial(_text, column, row)))
        else:
            cells.append(_text(column, row))
    return row.path, subject, cells


def _text(column: Column, row: Entry) -> str:
    return cell_text(column.value(row))


def _bulk_fields(root: Root, kind: str, rows: Sequence[Entry]) -> Iterator[Field]:
    """Yield an input for each editable column, which sets it in all the rows as one edit."""

    def bulk_field(label: str, suffix: str, options: Options) -> Field:
        paths = tuple(f"{row.path}.{suffix}" for row in rows)
        return Field(label, paths, f"all {label}", "", options and (("", "Choose"), *options))

    for column in _columns(kind)[1:]:
        if column.field and column.field not in _NEVER_SET_IN_BULK:
            single = _field(root, rows[0], column, column.title)
            options = _YES_OR_NO if isinstance(single.value, bool) else single.options
            yield bulk_field(column.title, column.field, options)
    if kind == "cities":
        buildings = tuple((name, name) for name in ORDINARY_BUILDINGS)
        yield bulk_field("Add a building", "buildings+", buildings)
        yield bulk_field("Remove a building", "buildings-", buildings)


def region_panel(game: OpenGame, first: str, last: str) -> Panel:
    """Show the contents of the rectangle that runs east from the tile `first` to `last`."""
    west, east = Position.parse(first), Position.parse(last)
    tiles = rectangle(west, east)
    width, height = (east.x - west.x) % WIDTH + 1, abs(east.y - west.y) + 1
    inside = set(tiles)
    groups = []
    for kind in _ON_MAP:
        if rows := [row for row in TABLES[kind].entries(game.save) if row.position in inside]:
            count = pluralize(len(rows), TABLES[kind].noun)
            paths = [row.path for row in rows]
            groups.append((kind, count, paths, _bulk_fields(game.root, kind, rows)))
    html = render("region.html", first=first, last=last, size=(width, height), groups=groups)
    return Panel(f"A region of {width} by {height} tiles", html, highlighted=tiles)
