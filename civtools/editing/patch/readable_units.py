"""The edits of units in a readable patch.

Units are named by type and tile, as in `Legion@21,20`, because slots mean nothing in another game.
A slot is used only to tell apart units of one such group.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from civtools.editing.patch.draft import Draft, FieldPair
from civtools.model.geometry import Position
from civtools.model.ids import Domain
from civtools.model.paths.nodes import NumberNode
from civtools.model.save import Civ, Unit

_FIELDS = ("status", "home")
_INTERNAL_FIELDS = ("moves", "fuel", "goto_x", "goto_y", "heading", "seen_by")


class _Group(NamedTuple):
    """A civ's units of one type on one tile."""

    civ: int
    type: int
    position: Position

    @classmethod
    def of(cls, unit: Unit) -> "_Group":
        return cls(unit.civ.slot, int(unit.type), unit.position)


def _groups(civ: Civ) -> dict[_Group, list[Unit]]:
    groups = defaultdict(list)
    for unit in civ.units:
        if unit.has_known_type and unit.position.on_map:
            groups[_Group.of(unit)].append(unit)
    return groups


def _members(civ: Civ, group: _Group) -> list[Unit]:
    return [unit for unit in civ.units.at(group.position) if unit.type == group.type]


def _group_path(draft: Draft, group: _Group) -> str:
    units = draft.node("civs", group.civ, "units")
    return f"{units.path}.{units.names['unit_type'].label(group.type)}@{group.position}"


def _address(unit: Unit) -> tuple[str, int, str, int]:
    return "civs", unit.civ.slot, "units", unit.slot


def move_and_remove_units(draft: Draft) -> None:
    """Move, change and remove units, which clears the tiles for cities and for other civs."""
    in_cities = _changing_cities(draft)
    for civ, target in zip(draft.save.civs, draft.target.civs, strict=True):
        # Ships go first, because they take their cargo along.
        for group in sorted(_groups(civ), key=lambda each: not _is_ship(draft, each)):
            if group.position not in in_cities:
                _follow_slots(draft, group, target)
    _remove_surplus(draft, skipped=in_cities)


def _changing_cities(draft: Draft) -> set[Position]:
    """Return the tiles of the cities that move, vanish or change owner along with units."""
    owners = {city.position: city.owner for city in draft.target.cities}
    return {city.position for city in draft.save.cities if owners.get(city.position) != city.owner}


def _remove_surplus(draft: Draft, skipped: Container[Position] = ()) -> None:
    for civ, target in zip(draft.save.civs, draft.target.civs, strict=True):
        for group, units in _groups(civ).items():
            if group.position not in skipped and len(units) > len(_members(target, group)):
                _set_count(draft, group)


def _is_ship(draft: Draft, group: _Group) -> bool:
    return draft.save.unit_types[group.type].domain == Domain.SEA


def _follow_slots(draft: Draft, group: _Group, target: Civ) -> None:
    """Edit the units of a group whose slots show that they moved, changed type or were removed."""
    units, remaining = _members(draft.save.civs[group.civ], group), _members(target, group)
    if len(units) <= len(remaining) or not all(draft.selection.covers(_address(u)) for u in units):
        return
    edits = [_slot_edit(draft, unit, target.units[unit.slot]) for unit in units]
    if not remaining and len(set(edits)) == 1:
        if edits[0] and edits[0] != ("type", "none"):
            field, value = edits[0]
            draft.add(f"{_group_path(draft, group)}.{field}", value, is_optional=True)
    elif draft.is_same_turn:
        for unit, edit in zip(units, edits, strict=True):
            if edit:
                draft.add(
                    f"{draft.node(*_address(unit)).path}.{edit[0]}", edit[1], is_optional=True
                )


def _slot_edit(draft: Draft, unit: Unit, later: Unit) -> tuple[str, str] | None:
    """Return the field and value that make a unit like the one in its slot in the target."""
    if not later.in_use:
        return "type", "none"
    if unit.type == later.type and unit.position != later.position:
        return "position", str(later.position)
    if unit.type != later.type and unit.position == later.position and draft.is_same_turn:
        return "type", draft.node().names["unit_type"].label(later.type)
    return None


def _set_count(draft: Draft, group: _Group) -> None:
    units, wanted = (_members(save.civs[group.civ], group) for save in (draft.save, draft.target))
    is_selected = all(draft.selection.covers(_address(unit)) for unit in (*units, *wanted))
    if len(units) != len(wanted) and is_selected:
        draft.add(f"{_group_path(draft, group)}.count", len(wanted))


def copy_units(draft: Draft) -> None:
    """Add the missing units, and give all units the target's status and home."""
    _remove_surplus(draft)
    for civ in draft.target.civs:
        for group in sorted(_groups(civ), key=lambda each: not _is_ship(draft, each)):
            _set_count(draft, group)
            draft.copy_fields(_differing_fields(draft, group, _FIELDS))


def internal_fields(draft: Draft) -> Iterator[FieldPair]:
    """Yield the differences in fields such as a unit's remaining moves."""
    for civ in draft.target.civs:
        for group in _groups(civ):
            yield from _differing_fields(draft, group, _INTERNAL_FIELDS)


def _differing_fields(draft: Draft, group: _Group, keys: Sequence[str]) -> Iterator[FieldPair]:
    """Yield the fields that differ, by the group's path if the target's units agree on them."""
    units, wanted = (_members(save.civs[group.civ], group) for save in (draft.save, draft.target))
    shared = {unit.slot for unit in units} & {unit.slot for unit in wanted}
    for each in (units, wanted):
        each.sort(key=lambda unit: (unit.slot not in shared, unit.slot))
    targets = [draft.target_root.at(*_address(unit)) for unit in wanted]
    for unit, target in zip(units, targets, strict=False):
        edited = draft.node(*_address(unit))
        for field in draft.differing(edited, target, keys):
            rest = field.target.address[len(target.address) :]
            nodes = [draft.target_root.at(*each.address, *rest) for each in targets]
            if len({node.number for node in nodes if isinstance(node, NumberNode)}) == 1:
                path = _group_path(draft, group) + field.path.removeprefix(edited.path)
                yield field._replace(path=path)
            else:
                yield field
