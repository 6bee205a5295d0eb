"""The defenders that the game packs into the human's cities, as `units.*` has to reach them."""

from collections.abc import Sequence

from civtools.common.errors import UnknownNameError
from civtools.common.naming import as_flag, fold
from civtools.common.path_syntax import ALL
from civtools.editing.patch.edits import Edit
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.names import number_of
from civtools.model.save import City, Save
from civtools.paths.tree import Root


def set_packed(session: Session, steps: Sequence[str], edit: Edit) -> bool:
    """Apply an edit of all of a civ's units to its packed defenders. False if there are none."""
    if not _is_field_of_all_units(steps):
        return False
    *path_to_units, _all, last_step = steps
    cities = _cities_with_packed_defenders(session.save, path_to_units)
    if not cities:
        return False
    field = fold(last_step)
    if field not in ("veteran", "type") or edit.operator != "=":
        session.remark(["Packed defenders have only a type and a rank, so they stay as they are."])
        return False
    session.watch_counters()
    for city in cities:
        city.garrison = [
            _edited_defender(session.save, packed, field, edit.value) for packed in city.garrison
        ]
    return True


def _is_field_of_all_units(steps: Sequence[str]) -> bool:
    """Tell whether a path ends in `units.*.FIELD`."""
    match steps:
        case [*_, table, slot, _field]:
            return fold(table) == "units" and slot == ALL
    return False


def _cities_with_packed_defenders(save: Save, path_to_units: Sequence[str]) -> list[City]:
    try:
        unit_tables = Root(save).select(path_to_units)
    except UnknownNameError:
        return []
    cities = []
    for table in unit_tables:
        civ = save.civs[table.parent.key]
        cities += [city for city in civ.cities if city.packed_defenders]
    return cities


def _edited_defender(save: Save, packed: int, field: str, value: object) -> int:
    """Give a defender's byte with a new rank or type."""
    if packed == tables.NO_GARRISON:
        return packed
    if field == "veteran":
        if as_flag(value):
            return packed | tables.GARRISON_VETERAN
        return packed & ~tables.GARRISON_VETERAN
    type_id = number_of(save, "unit_type_or_none", value)
    if type_id == tables.NONE:
        return tables.NO_GARRISON
    rank = packed & tables.GARRISON_VETERAN
    return rank | save.unit_types[type_id].slot
