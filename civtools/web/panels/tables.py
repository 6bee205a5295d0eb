"""The Tables panel and the panel of a map region, which both edit many records at once."""

from collections.abc import Iterator, Sequence

from civformats.sve import WIDTH
from civtools.common.naming import normalize_name
from civtools.common.wording import pluralize
from civtools.model.geometry import Position, rectangle
from civtools.model.paths.tree import Root
from civtools.web.open_game import OpenGame
from civtools.web.page import ORDINARY_BUILDINGS, render
from civtools.web.panels.fields import Field, Options, field_for
from civtools.web.panels.panel import Page, Panel
from civtools.web.panels.table_kinds import TABLES, Column, Row, Table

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
    """Show one page of a table, filtered by `civ` and `query`, and sorted by a column's title.

    `chosen` has the paths of the selected rows. A row that the filter hides is deselected.
    """
    table = TABLES[kind]
    rows = [row for row in table.rows(game.save) if _matches(table, row, civ, query)]
    if sort_column := next((column for column in table.columns if column.title == sort), None):
        rows.sort(key=lambda row: sort_column.read(row.record), reverse=descending)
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
        kinds={
            each.title: {"name": "table", "kind": name, "civ": civ} for name, each in TABLES.items()
        },
        civ_names={_ALL_CIVS: "all civs"} | civ_names if kind in ("cities", "units") else None,
        paths=[row.path for row in rows],
        columns={column.title: _options(game.root, column, rows) for column in table.columns},
        rows=[_row(game.root, table, row) for row in shown.of(rows)],
        page=shown,
        bulk_fields=list(_bulk_fields(game.root, kind, selected)) if selected else [],
    )
    lit = [row.place for row in selected if row.place and row.place.on_map]
    return Panel("Tables", html, lit, wide=True, address=here)


def _matches(table: Table, row: Row, civ: int, query: str) -> bool:
    if civ != _ALL_CIVS and row.civ not in (civ, None):
        return False
    if not query.strip():
        return True
    values = [column.read(row.record) for column in table.columns]
    # A flag that is set matches its column's title, so that "veteran" finds the veterans.
    words = [
        column.title if value is True else str(value)
        for column, value in zip(table.columns, values, strict=True)
    ]
    text = " ".join(map(normalize_name, words))
    return all(normalize_name(word) in text for word in query.split())


def _options(root: Root, column: Column, rows: Sequence[Row]) -> Options:
    """Return the options that the lists in a column share."""
    if not column.field or not rows:
        return ()
    return field_for(root.at(*rows[0].address).find(column.field), column.title).options


def _row(root: Root, table: Table, row: Row) -> dict[str, object]:
    node = root.at(*row.address)
    first, *others = table.columns
    cells: list[object] = [table.link(row.record)]
    for column in others:
        if column.field:
            label = f"{column.title} of {node.label}"
            cells.append(field_for(node.find(column.field), label, all_options=False))
        else:
            cells.append(column.read(row.record))
    return {"path": row.path, "name": first.read(row.record), "cells": cells}


def _bulk_fields(root: Root, kind: str, rows: Sequence[Row]) -> Iterator[Field]:
    """Yield an input for each editable column, which sets it in all the rows as one edit."""

    def bulk_field(label: str, suffix: str, options: Options) -> Field:
        paths = tuple(f"{row.path}.{suffix}" for row in rows)
        return Field(label, paths, f"all {label}", "", options and (("", "Choose"), *options))

    first = root.at(*rows[0].address)
    for column in TABLES[kind].columns:
        if column.field and column.field not in _NEVER_SET_IN_BULK:
            single = field_for(first.find(column.field), column.title)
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
    for kind in ("cities", "units"):
        if rows := [row for row in TABLES[kind].rows(game.save) if row.place in inside]:
            count = pluralize(len(rows), TABLES[kind].noun)
            paths = [row.path for row in rows]
            groups.append((kind, count, paths, _bulk_fields(game.root, kind, rows)))
    html = render("region.html", first=first, last=last, size=(width, height), groups=groups)
    return Panel(f"A region of {width} by {height} tiles", html, lit=tiles)
