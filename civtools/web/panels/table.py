"""The Tables panel: cities, units, civs or unit types, to sort, filter, select and edit."""

from collections.abc import Sequence

from civtools.common.name_match import normalize_name
from civtools.common.wording import pluralize, printable
from civtools.model.paths.nodes import Node, NumberNode
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.fields import base_of, field
from civtools.web.panels.many import controls_for
from civtools.web.panels.table_kinds import TABLES, Column, Row, Table
from civtools.web.protocol_addresses import TableAddress, TableKind
from civtools.web.protocol_blocks import Block, Cell, SelectField, SheetBlock, SheetColumn

_ROWS_ON_A_PAGE = 30
_ALL_CIVS = -1


def table_panel(
    game: OpenGame,
    kind: TableKind = "cities",
    civ: int = _ALL_CIVS,
    query: str = "",
    sort: str = "",
    descending: bool = False,
    page: int = 0,
    chosen: Sequence[str] = (),
) -> Panel:
    """Show one page of a table. Only the rows that pass the filter can stay selected."""
    table = TABLES[kind]
    rows = [row for row in table.rows(game.save) if _passes(table, row, civ, query)]
    if sorting := next((column for column in table.columns if column.title == sort), None):
        rows.sort(key=lambda row: sorting.read(row.record), reverse=descending)
    wanted = set(chosen)
    selected = [row for row in rows if row.path in wanted]
    page = min(page, max(len(rows) - 1, 0) // _ROWS_ON_A_PAGE)
    here: TableAddress = {
        "name": "table",
        "kind": kind,
        "civ": civ,
        "query": query,
        "sort": sort,
        "descending": descending,
        "page": page,
        "chosen": [row.path for row in selected],
    }

    kinds = {each.title: _address_of(name, civ) for name, each in TABLES.items()}
    content: list[Block] = [blocks.switch(kinds, table.title), _filters(game, here)]
    content.append(_sheet(game, table, rows, here))
    content.append(_pages(table, len(rows), here))
    if selected:
        lead = blocks.text(f"Set for the {pluralize(len(selected), table.noun)} selected")
        controls = controls_for(game.root, kind, selected)
        content.append({"type": "row", "blocks": [lead, *controls], "tone": "pinned"})
    lit = [row.place for row in selected if row.place and row.place.on_map]
    return Panel("Tables", content, lit, wide=True, address=here)


def _address_of(kind: TableKind, civ: int) -> TableAddress:
    return {"name": "table", "kind": kind, "civ": civ}


def _passes(table: Table, row: Row, civ: int, query: str) -> bool:
    if civ != _ALL_CIVS and row.civ not in (civ, None):
        return False
    if not query.strip():
        return True
    values = [column.read(row.record) for column in table.columns]
    # A flag goes by the title of its column, so that "veteran" finds the veterans.
    words = [
        column.title if value is True else str(value)
        for column, value in zip(table.columns, values, strict=True)
    ]
    text = " ".join(map(normalize_name, words))
    return all(normalize_name(word) in text for word in query.split())


def _filters(game: OpenGame, here: TableAddress) -> Block:
    controls: list[Block] = [blocks.text_box("Filter", "query", here["query"])]
    if here["kind"] in ("cities", "units"):
        civs = {
            civ.slot: civ.title for civ in game.save.civs if civ.in_play or civ.slot == here["civ"]
        }
        controls.append(blocks.choice("Of", "civ", here["civ"], {_ALL_CIVS: "all civs"} | civs))
    return {"type": "row", "blocks": controls, "tone": "filters"}


def _sheet(game: OpenGame, table: Table, rows: list[Row], here: TableAddress) -> SheetBlock:
    start = here["page"] * _ROWS_ON_A_PAGE
    shown = {row.path: game.root.at(*row.address) for row in rows[start : start + _ROWS_ON_A_PAGE]}
    records = {row.path: row.record for row in rows}
    _, *columns = table.columns
    any_node = next(iter(shown.values()), None)
    return {
        "type": "sheet",
        "columns": [_heading(column, any_node, here) for column in table.columns],
        "rows": [
            {
                "key": path,
                "cells": [
                    table.link(records[path]),
                    *(_cell(column, records[path], node) for column in columns),
                ],
            }
            for path, node in shown.items()
        ],
        "keys": list(records),
        "chosen": here["chosen"],
    }


def _heading(column: Column, any_node: Node | None, here: TableAddress) -> SheetColumn:
    is_sorted = here["sort"] == column.title
    descending = is_sorted and not here["descending"]
    to: TableAddress = {**here, "sort": column.title, "descending": descending, "page": 0}
    heading: SheetColumn = {"text": column.title, "to": to, "order": "none", "options": []}
    if is_sorted:
        heading["order"] = "descending" if here["descending"] else "ascending"
    if column.field and any_node:
        example = field(any_node.find(column.field))
        if example["type"] == "field" and example["input"] == "select":
            heading["options"] = example["options"]
    return heading


def _cell(column: Column, record: object, row_node: Node) -> Cell:
    if not column.field:
        value = column.read(record)
        return printable(value) if isinstance(value, str) else value
    node = row_node.find(column.field)
    label = f"{column.title} of {row_node.label}"
    if not (isinstance(node, NumberNode) and node.vocabulary.names) or node.vocabulary.numbers:
        return field(node, label)
    if isinstance(node.value(), bool):
        return field(node, label)
    word = node.vocabulary.label(node.number)
    name = printable(node.vocabulary.names.get(node.number) or word)
    cell: SelectField = {
        **base_of(node, label),
        "input": "select",
        "value": word,
        "options": [(word, name)],
    }
    return cell


def _pages(table: Table, count: int, here: TableAddress) -> Block:
    page = here["page"]
    first = page * _ROWS_ON_A_PAGE
    last = min(first + _ROWS_ON_A_PAGE, count)
    total = pluralize(count, table.noun)
    if count <= _ROWS_ON_A_PAGE:
        return blocks.text(total, "soft")
    return blocks.pages(f"{first + 1} to {last} of {total}", here, page)
