"""The controls that set a field of many cities, units, civs or unit types as one edit."""

from collections.abc import Sequence

from civtools.common.wording import printable
from civtools.model import tables
from civtools.model.ids import Building
from civtools.model.paths.tree import Root
from civtools.web.panels.fields import field
from civtools.web.panels.table_kinds import TABLES, Row
from civtools.web.protocol_addresses import TableKind
from civtools.web.protocol_blocks import Block, FieldBase, SelectField, TextField

_NEVER_FOR_ALL = ("position", "food", "shields")
_BLANK = ("", "Choose")
_YES_OR_NO = [("true", "Yes"), ("false", "No")]
# Only one city of a civ has the Palace, and none has a part of a spaceship.
ORDINARY_BUILDINGS = [
    tables.BUILDINGS[each] for each in range(Building.BARRACKS, Building.SS_STRUCTURAL)
]


def controls_for(root: Root, kind: TableKind, rows: Sequence[Row]) -> list[Block]:
    """Make a control for each column that can be edited, which sets it in all of some rows."""
    first = root.at(*rows[0].address)
    controls: list[Block] = []
    for column in TABLES[kind].columns:
        if column.field and column.field not in _NEVER_FOR_ALL:
            single = field(first.find(column.field))
            base = _base(column.title, rows, column.field)
            if single["type"] == "field" and single["input"] == "select":
                controls.append(_list(base, single["options"]))
            elif single["type"] == "field" and single["input"] == "flag":
                controls.append(_list(base, _YES_OR_NO))
            else:
                box: TextField = {**base, "input": "text", "value": ""}
                controls.append(box)
    if kind == "cities":
        names = [(name, name) for name in ORDINARY_BUILDINGS]
        controls.append(_list(_base("Add a building", rows, "buildings+"), names))
        controls.append(_list(_base("Remove a building", rows, "buildings-"), names))
    return [{"type": "row", "blocks": controls, "tone": "many"}]


def _base(label: str, rows: Sequence[Row], ending: str) -> FieldBase:
    paths = [f"{row.path}.{ending}" for row in rows]
    return {"type": "field", "text": printable(label), "paths": paths, "key": f"all {label}"}


def _list(base: FieldBase, options: Sequence[tuple[str, str]]) -> SelectField:
    return {**base, "input": "select", "value": "", "options": [_BLANK, *options]}
