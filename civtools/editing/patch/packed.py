"""Editing the defenders that the game packs into the player's cities as if they were units."""

from collections.abc import Sequence

from civtools.common.errors import MISSING, UnknownNameError
from civtools.common.name_match import as_flag, as_integer, normalize_name
from civtools.common.path_syntax import ALL
from civtools.editing.cities import unpack_defenders
from civtools.editing.patch.edits import Edit
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.lookup import place_of
from civtools.model.names import number_of
from civtools.model.paths.nodes import Node
from civtools.model.paths.tree import Root
from civtools.model.save import City, Unit
from civtools.save import Save

_PACKED_FIELDS = ("veteran", "type")


def is_field_of_defender(steps: Sequence[str]) -> bool:
    """Return whether a path ends in `garrison.INDEX.FIELD`."""
    match steps:
        case [*_, table, index, _field]:
            return normalize_name(table) == "garrison" and as_integer(index) is not None
    return False


def set_defender(session: Session, node: Node, field: str, edit: Edit) -> Unit | None:
    """Set the type or veteran status of the defender at a `garrison` node.

    Only a unit has other fields, so for those, unpack it and return the unit to be edited.
    """
    save, field = session.save, normalize_name(field)
    city, index = save.cities[node.parent.parent.key], int(node.key)
    if city.garrison[index] == tables.NO_GARRISON:
        raise UnknownNameError(f"{city.title} has no packed defender {index}", subcode=MISSING)
    session.watch_counters()
    session.mark_requested(*node.address)
    if edit.operator == "=" and field in _PACKED_FIELDS:
        city.garrison[index] = _edited_defender(save, city.garrison[index], field, edit.value)
    elif not _is_implied(save, city, field, edit.value):
        return unpack_defenders(city, [index])[0]
    return None


def _is_implied(save: Save, city: City, field: str, value: object) -> bool:
    """Return whether a field has a value for every packed defender of a city."""
    match field:
        case "fortified":
            return bool(as_flag(value))
        case "home":
            return number_of(save, "city_or_none", value) == city.slot
        case "position":
            return place_of(save, str(value)) == city.position
    return False


def set_packed(session: Session, root: Root, steps: Sequence[str], edit: Edit) -> bool:
    """Apply an edit of several units to packed defenders too. Return whether any was set."""
    if not _is_field_of_many_units(steps):
        return False
    save = session.save
    *path_to_units, which, last_step = steps
    places = [
        (city, index)
        for city in _cities_with_packed_defenders(root, path_to_units)
        for index, packed in enumerate(city.garrison)
        if _is_selected(root, packed, which)
    ]
    if not places:
        return False
    field = normalize_name(last_step)
    if field not in _PACKED_FIELDS or edit.operator != "=":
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
            is_group = as_integer(which) is None and "@" not in which
            return normalize_name(table) == "units" and is_group
    return False


def _is_selected(root: Root, packed: int, which: str) -> bool:
    if packed == tables.NO_GARRISON:
        return False
    return which == ALL or packed & tables.GARRISON_TYPE == root.names["unit_type"].find(which)


def _cities_with_packed_defenders(root: Root, path_to_units: Sequence[str]) -> list[City]:
    try:
        unit_tables = root.select(path_to_units)
    except UnknownNameError:
        return []
    cities = []
    for table in unit_tables:
        civ = root.save.civs[table.parent.key]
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
