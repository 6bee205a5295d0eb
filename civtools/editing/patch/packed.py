"""Applying `units.*` edits to the defenders that the game packs into the player's cities."""

from collections.abc import Sequence

from civtools.common.errors import UnknownNameError
from civtools.common.name_match import as_flag, as_integer, normalize_name
from civtools.common.path_syntax import ALL
from civtools.editing.patch.edits import Edit
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.names import number_of
from civtools.model.paths.tree import Root
from civtools.model.save import City
from civtools.save import Save


def set_packed(session: Session, steps: Sequence[str], edit: Edit) -> bool:
    """Apply an edit of several units to packed defenders too. Return whether any was set."""
    if not _is_field_of_many_units(steps):
        return False
    save = session.save
    *path_to_units, which, last_step = steps
    places = [
        (city, index)
        for city in _cities_with_packed_defenders(save, path_to_units)
        for index, packed in enumerate(city.garrison)
        if _is_selected(save, packed, which)
    ]
    if not places:
        return False
    field = normalize_name(last_step)
    if field not in ("veteran", "type") or edit.operator != "=":
        session.remark(
            ["Packed defenders were not changed: they have only a type and veteran status."]
        )
        return False
    session.watch_counters()
    for city, index in places:
        city.garrison[index] = _edited_defender(save, city.garrison[index], field, edit.value)
    return True


def _is_field_of_many_units(steps: Sequence[str]) -> bool:
    """Return whether a path ends in `units.*.FIELD` or `units.TYPE.FIELD`."""
    match steps:
        case [*_, table, which, _field]:
            return normalize_name(table) == "units" and as_integer(which) is None
    return False


def _is_selected(save: Save, packed: int, which: str) -> bool:
    if packed == tables.NO_GARRISON:
        return False
    return which == ALL or packed & tables.GARRISON_TYPE == number_of(save, "unit_type", which)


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
    """Return a packed defender's byte with a new veteran status or type."""
    if field == "veteran":
        if as_flag(value):
            return packed | tables.GARRISON_VETERAN
        return packed & ~tables.GARRISON_VETERAN
    type_id = number_of(save, "unit_type_or_none", value)
    if type_id == tables.NONE:
        return tables.NO_GARRISON
    veteran = packed & tables.GARRISON_VETERAN
    return veteran | save.unit_types[type_id].slot
