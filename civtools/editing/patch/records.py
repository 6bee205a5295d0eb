"""The edits of a patch that add or remove a whole unit, city or civ."""

from collections.abc import Sequence

from civtools.common.errors import MISSING, CivError, UnknownNameError
from civtools.common.name_match import normalize_name
from civtools.editing import cities, civs, units
from civtools.editing.patch.edits import Edit, apply_operator
from civtools.editing.patch.renames import PatchNames
from civtools.editing.session import Session, validate_name
from civtools.model import tables
from civtools.model.lookup import place_of
from civtools.model.paths.nodes import Computed
from civtools.model.save import Civ, Tile


class RecordEditor:
    """Adds and removes records. Except for `units.new`, a second time changes nothing."""

    def __init__(self, session: Session, names: PatchNames, raw: bool) -> None:
        self._session = session
        self._save = session.save
        self._names = names
        self._raw = raw

    def apply(self, steps: Sequence[str], edit: Edit) -> bool:
        """Apply an edit if it adds or removes records. Return whether nothing is left to do."""
        is_none = edit.value is None or normalize_name(str(edit.value)[:80]) == "none"
        match [normalize_name(step) for step in steps], edit.operator:
            case [_, *_, "units", _, "count"], _:
                for civ in self._owners(steps[:-2]):
                    self._set_count(civ, steps[-2], edit)
            case [_, *_, "units", _, "position" | "type" as field], "=" if "@" in steps[-2]:
                owners = self._owners(steps[:-2])
                return all(self._is_already_set(civ, steps[-2], field, edit) for civ in owners)
            case [_, *_, "units", "new"], "=":
                for civ in self._owners(steps[:-1]):
                    self._add_unit(civ, str(edit.value))
            case [_, *_, "cities", "new"], "=":
                for civ in self._owners(steps[:-1]):
                    self._found_city(civ, str(edit.value))
            case ["civs", "new"], "=":
                self._add_civ(str(edit.value))
            case [*_, "cities", _], "=" if is_none:
                self._remove_cities(steps)
            case _:
                return False
        return True

    def _begin(self, *slots: int) -> None:
        if self._raw:
            raise CivError("a raw patch cannot add or remove a unit, city or civ", "bad-value")
        self._session.watch_counters(*slots)

    def _owners(self, table: Sequence[str]) -> list[Civ]:
        nodes = self._names.root().select(table)
        if any(node.parent.address[:-1] != ("civs",) for node in nodes):
            raise UnknownNameError("the path must name a civ", hint=f"use civs.CIV.{table[-1]}")
        return [self._save.civs[node.parent.key] for node in nodes]

    def _split(self, text: str, form: str) -> tuple[str, Tile]:
        """Split a text such as `Legion@21,20` into its name and its tile."""
        name, at_sign, place = text.rpartition("@")
        if not at_sign:
            raise CivError(f"expected {form}@X,Y, not {text[:80]!r}", "bad-value")
        names = self._names.root().names
        return name.strip(), self._save.tiles[place_of(self._save, place, names)]

    def _add_unit(self, civ: Civ, text: str) -> None:
        type_name, tile = self._split(text, "TYPE")
        self._begin(civ.slot)
        units.add_unit(civ, self._names.root().names["unit_type"].find(type_name), tile)

    def _set_count(self, civ: Civ, group: str, edit: Edit) -> None:
        """Add or remove units of one type on one tile. The last slots are removed first."""
        type_name, tile = self._split(group, "TYPE")
        root = self._names.root()
        type_id = self._save.unit_types[root.names["unit_type"].find(type_name)].slot
        present = [unit for unit in civ.units.at(tile.position) if unit.type == type_id]
        if edit.operator == "=":
            count = root.names.number("count", edit.value)
        else:
            node = Computed(root, "count", len(present))
            count = apply_operator(node, edit.operator, edit.value, len(present))
        if count < 0:
            raise CivError(f"the count must be at least 0, not {count}", "bad-value")
        self._begin(civ.slot)
        for unit in sorted(present, key=lambda unit: unit.slot)[count:]:
            self._session.remark(units.remove_unit(unit))
        for _ in range(count - len(present)):
            units.add_unit(civ, type_id, tile)

    def _is_already_set(self, civ: Civ, group: str, field: str, edit: Edit) -> bool:
        """Return whether the units of a group are gone, and the edit's result is there instead."""
        type_name, tile = self._split(group, "TYPE")
        names = self._names.root().names
        type_id, place = names["unit_type"].find(type_name), tile.position
        present = {(unit.type, unit.position) for unit in civ.units}
        if (type_id, place) in present:
            return False
        if field == "position":
            place = place_of(self._save, edit.value, names)
        else:
            type_id = names.number("unit_type_or_none", edit.value)
        return type_id == tables.NONE or (type_id, place) in present

    def _found_city(self, civ: Civ, text: str) -> None:
        name, tile = self._split(text, "NAME")
        there = self._save.cities.at(tile.position)
        known = self._names.root().names["city"].matches(name)
        if there and there.owner == civ.slot and there.slot in known:
            return
        self._session.survey()
        self._begin()
        city = cities.found_city(civ, tile, name=validate_name(name))
        self._session.mark_requested("cities", city.slot)

    def _remove_cities(self, steps: Sequence[str]) -> None:
        try:
            nodes = self._names.root().select(steps)
        except UnknownNameError as error:
            if error.subcode != MISSING:
                raise
            self._session.remark([f"Nothing to remove: {error.problem}."])
            return
        for city in (self._save.cities[node.key] for node in nodes if node.in_use):
            self._begin()
            self._session.mark_requested("cities", city.slot)
            cities.remove_city(city)
            self._names.forget_city(city.slot)

    def _add_civ(self, text: str) -> None:
        name, tile = self._split(text, "TRIBE")
        tribe = self._names.root().names["tribe"].find(name)
        if tribe in tables.TRIBES and any(c.active and c.tribe == tribe for c in self._save.civs):
            return
        self._session.survey()
        self._begin()
        civ = civs.add_civ(self._save, tribe, tile)
        self._session.mark_requested("civs", civ.slot)
