"""The defenders that the game packs into the human's cities, as `units.*` has to reach them."""

from collections.abc import Sequence

from civtools.common.errors import UnknownNameError
from civtools.common.naming import as_flag, fold
from civtools.common.path_syntax import ALL
from civtools.editing.patch.edits import Edit
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.names import number_of
from civtools.model.save import Save
from civtools.paths.tree import Root


def set_packed(session: Session, steps: Sequence[str], edit: Edit) -> bool:
    """Apply an edit of all of a civ's units to its packed defenders. False if there are none."""
    if list(map(fold, steps[-3:-2])) != ["units"] or steps[-2] != ALL:
        return False
    try:
        civs = [node.parent.key for node in Root(session.save).select(steps[:-2])]
    except UnknownNameError:
        return False
    cities = [
        city for civ in civs for city in session.save.civs[civ].cities if city.packed_defenders
    ]
    field = fold(steps[-1])
    if cities and (field not in ("veteran", "type") or edit.operator != "="):
        session.remark(["Packed defenders have only a type and a rank, so they stay as they are."])
        return False
    for city in cities:
        session.watch_counters()
        city.garrison = [
            _changed(session.save, packed, field, edit.value) for packed in city.garrison
        ]
    return bool(cities)


def _changed(save: Save, packed: int, field: str, value: object) -> int:
    if packed == tables.NO_GARRISON:
        return packed
    if field == "veteran":
        return packed & ~tables.GARRISON_VETERAN | tables.GARRISON_VETERAN * as_flag(value)
    type_id = number_of(save, "unit_type_or_none", value)
    if type_id == tables.NONE:
        return tables.NO_GARRISON
    return packed & tables.GARRISON_VETERAN | save.unit_types[type_id].slot
