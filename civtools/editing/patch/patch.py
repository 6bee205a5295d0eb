"""Setting fields by their paths."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

from civtools.common.errors import CivError, UnknownNameError, error_context
from civtools.common.naming import as_flag, normalize_name
from civtools.common.path_syntax import ALL, split_path
from civtools.common.wording import pluralize
from civtools.editing import cities, units
from civtools.editing.patch.checks import clock_remarks, gaps_in_knowledge, overwritten
from civtools.editing.patch.edits import Edit, Edits, as_edits, combined, is_link_list, link_list
from civtools.editing.patch.packed import set_packed
from civtools.editing.patch.side_effects import set_number
from civtools.editing.rates import require_rates_fit, set_luxury_rate
from civtools.editing.session import Edited, Session, checked_name
from civtools.editing.sheets.editable import Assignment
from civtools.editing.tiles import set_hut
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Advance, Building
from civtools.model.lookup import place_of
from civtools.model.names import Names, naming_bytes
from civtools.model.paths.groups import is_plural, names_land
from civtools.model.paths.nodes import Node, NumberNode, TextBytes, TextNode
from civtools.model.paths.tree import Root
from civtools.model.save import City
from civtools.save import Save, SaveLike, opened


def apply_patch(before: Save, edits: Edits, *, raw: bool = False) -> Edited:
    """Make all of some edits on a copy of the save, or none."""
    patcher = _Patcher(Session(before), raw)
    for edit in list(patcher.expand(edits)):
        patcher.apply(edit)
    return patcher.finish()


def patch_what_fits(before: Save, edits: Edits) -> tuple[Edited, list[Edit]]:
    """Make the edits of a brush, and pass over the tiles that refuse. Also return those made."""
    patcher = _Patcher(Session(before), raw=False)
    made = []
    refusals = []
    for edit in patcher.expand(edits):
        try:
            patcher.apply(edit)
            made.append(edit)
        except CivError as refusal:
            refusals.append(refusal)
    if refusals and not made:
        raise refusals[0]
    if refusals:
        left = f"Left {pluralize(len(refusals), 'tile')} alone: {refusals[0].cause}."
        patcher.session.remark([left])
    return patcher.finish(), made


def _is_values_by_path(value: object, steps: Sequence[str]) -> bool:
    """Tell whether a value is what `get` returns for a path with `*`: values under whole paths."""
    if not is_plural(steps) or not isinstance(value, Mapping):
        return False
    return len(steps) == 1 or all("." in str(key) for key in value)


def _ends_with(steps: Sequence[str], *ending: str) -> bool:
    last_steps = steps[-len(ending) :]
    return tuple(normalize_name(step) for step in last_steps) == ending


def _is_value_per_child(node: Node, value: object) -> bool:
    """Tell whether a value has an item for each of some children, as a record or a list has."""
    if not node.keys():
        return False
    if isinstance(value, Mapping):
        return True
    # A list for a field of flags names those that are set, and is one value.
    return isinstance(value, list | tuple) and not isinstance(node, NumberNode)


def _already_has(node: Node, value: object) -> bool:
    if value == node.value():
        return True
    return isinstance(node, NumberNode) and value == node.number


def _pair_with_children(node: Node, items: Any) -> list[tuple[Node, Any]]:
    """Find the child that each item of a record or a list is meant for."""
    if isinstance(items, Mapping):
        return [(node.find(str(key)), item) for key, item in items.items() if key != "slot"]
    if len(items) != len(node.keys()):
        raise CivError(f"it takes {len(node.keys())} items, not {len(items)}", "bad-value")
    return list(zip(node.children(), items, strict=True))


def _require_in_use(node: Node) -> None:
    if node.is_leftover:
        raise CivError("that slot is free. civs.CIV.units.new=TYPE@X,Y adds a unit", "bad-value")


def _is_spared_by_wildcard(node: Node, steps: Sequence[str]) -> bool:
    """Tell whether a node is among those that nobody means by a `*`."""
    if not is_plural(steps):
        return False
    ends_in_wildcard = steps[-1] == ALL
    match node.address:
        case ("civs", slot, "diplomacy", other, *_):
            return slot == other and ALL in steps
        case ("civs", _, "advances", int(advance)) if ends_in_wildcard:
            return advance > Advance.FUSION_POWER and not node.value()
        case ("cities", _, "buildings", int(building)) if ends_in_wildcard:
            return building >= Building.SS_STRUCTURAL and not node.value()
        case ("tiles", _, "explored", tables.BARBARIANS) if ends_in_wildcard:
            # This bit is no exploring: it tells that a hut is gone.
            return True
        case ("tiles", str(place), "hut"):
            return not node.save.tiles[place].is_hut_site
    return False


def _write_hex(node: TextBytes, value: object) -> None:
    try:
        data = bytes.fromhex(str(value))
    except ValueError:
        raise CivError("bytes are written in hex", "bad-value") from None
    node.write_raw(data)


def _not_settable(node: Node) -> CivError:
    keys = node.keys()
    if keys:
        example = node.child(keys[0]).path
        return CivError(f"that is a whole record; name a field, such as {example}", "bad-value")
    return CivError("that is worked out from other fields, and cannot be set", "bad-value")


class _Patcher:
    """Applies edits one by one. It holds back those whose effect depends on the next ones."""

    def __init__(self, session: Session, raw: bool) -> None:
        self.session = session
        self.save = session.save
        self.raw = raw
        # By civ and unit slot. x and y come as two edits, and the tile between them may be sea.
        self.moves: dict[tuple[int, int], Position] = {}
        # By civ. Which rate gives way to luxuries depends on which others are set.
        self.rates: dict[int, dict[str, int]] = defaultdict(dict)
        self._names = Names(self.save)
        self._naming = naming_bytes(self.save)

    def expand(self, edits: Edits) -> Iterator[Edit]:
        """Yield single edits. A table's are its cells that differ from the save as it was given."""
        before = self.session.before

        def try_out(assignments: list[Assignment]) -> Save:
            return apply_patch(before, starmap(Edit, assignments), raw=self.raw).after

        for edit in as_edits(edits):
            if isinstance(edit, Edit):
                yield edit
            else:
                assignments, notes = edit.edits_for(before, try_out)
                self.session.remark(notes)
                yield from starmap(Edit, assignments)

    def apply(self, edit: Edit) -> None:
        """Make one edit, at every node that its path leads to."""
        with error_context(path=edit.path):
            steps = split_path(edit.path)
            if _is_values_by_path(edit.value, steps):
                for single_edit in self.expand(edit.value):
                    self.apply(single_edit)
                return
            is_coordinate = _ends_with(steps, "x") or _ends_with(steps, "y")
            if not is_coordinate:
                self._finish_moves()
            if _ends_with(steps, "units", "new") and edit.operator == "=":
                for unit_table in self._select(steps[:-1]):
                    self._add_unit(int(unit_table.parent.key), str(edit.value))
            else:
                self._set_matches(steps, edit)
            self.session.adjust_counters()

    def _set_matches(self, steps: tuple[str, ...], edit: Edit) -> None:
        has_set_packed = False
        if not self.raw:
            has_set_packed = set_packed(self.session, steps, edit)
        matches = self._select(steps, may_be_none=has_set_packed)
        # All are chosen before any is set: removing a ship can free the slots of its cargo.
        if not self.raw:
            for node in matches:
                _require_in_use(node)
            matches = [node for node in matches if not _is_spared_by_wildcard(node, steps)]
        if names_land(steps):
            self._set_where_possible(matches, edit)
            return
        for node in matches:
            self._set(node, self._new_value(node, edit))

    def _set_where_possible(self, tile_fields: list[Node], edit: Edit) -> None:
        """Set a field of many tiles. Those that cannot take the value are counted, and left."""
        refusals = []
        for node in tile_fields:
            try:
                self._set(node, self._new_value(node, edit))
            except CivError as refusal:
                # Any other code is about the value, and so about all the tiles.
                if refusal.code != "impossible":
                    raise
                refusals.append(refusal)
        if refusals:
            tiles = f"{len(refusals):,} of {pluralize(len(tile_fields), 'tile')}"
            self.session.remark([f"Passed over {tiles}. For one, {refusals[0].cause}."])

    def _new_value(self, node: Node, edit: Edit) -> Any:
        if edit.operator != "=":
            return combined(node, edit.operator, edit.value, self._present_value(node))
        if isinstance(node, NumberNode) and str(edit.value).startswith("+"):
            raise CivError("there is no operator =+: write += to add", "bad-syntax")
        return edit.value

    def _present_value(self, node: Node) -> Any:
        """Give a node's value, as it will be after the edits that are held back."""
        match node.address:
            case ("civs", int(civ), "units", int(slot), "x" | "y" as index_type):
                if (civ, slot) in self.moves:
                    return getattr(self.moves[civ, slot], index_type)
            case ("civs", int(civ), "luxury_rate"):
                return self.rates[civ].get("luxury_rate", node.value())
        if isinstance(node, NumberNode):
            return node.number
        return node.value()

    def _root(self) -> Root:
        """Give the tree of paths. Its names are slow to read, so they stay until they change."""
        naming = naming_bytes(self.save)
        if naming != self._naming:
            self._naming = naming
            self._names = Names(self.save)
        return Root(self.save, self._names)

    def _select(self, steps: tuple[str, ...], may_be_none: bool = False) -> list[Node]:
        try:
            nodes = self._root().select(steps)
        except UnknownNameError:
            # An earlier edit may have renamed what this one still calls by its old name.
            before = Names(self.session.before)
            old_names = {
                index_type: before[index_type] for index_type in ("civ", "city", "unit_type")
            }
            nodes = Root(self.save, Names(self.save, old_names)).select(steps)
        if not nodes and not may_be_none:
            raise UnknownNameError("it matches nothing")
        return nodes

    def _set(self, node: Node, value: Any) -> None:
        """Set a node. Places and the luxury rate have ways of their own."""
        if node.is_leftover and not self.raw:
            # An earlier match of the same edit has freed this slot.
            return
        match node.address:
            case ("civs", int(civ), "units", int(slot), "position") if value != node.value():
                self._move_unit(civ, slot, place_of(self.save, value))
            case ("civs", int(civ), "units", int(slot), "x" | "y" as index_type) if not self.raw:
                assert isinstance(node, NumberNode)
                self._plan_move(civ, slot, index_type, node, node.parse(value))
            case ("cities", int(slot), "position") if value != node.value():
                self._move_city(self.save.cities[slot], place_of(self.save, value))
            case ("tiles", str(place), "hut"):
                set_hut(self.save.tiles[place], bool(as_flag(value)))
            case ("civs", int(civ), "luxury_rate") if not self.raw:
                self.rates[civ]["luxury_rate"] = node.names.number("tenths", value)
            case _:
                self._set_by_kind(node, value)

    def _set_by_kind(self, node: Node, value: Any) -> None:
        if is_link_list(node):
            self._set_children(node, link_list(node, value))
        elif _is_value_per_child(node, value):
            self._set_children(node, value)
        elif isinstance(node, NumberNode):
            self._set_number(node, node.parse(value))
        elif value == node.value():
            return
        elif isinstance(node, TextNode):
            self._set_text(node, value)
        elif isinstance(node, TextBytes) and self.raw:
            _write_hex(node, value)
        else:
            raise _not_settable(node)

    def _set_number(self, node: NumberNode, number: int) -> None:
        if self.raw:
            node.write(number)
            return
        set_number(self.session, node, number)
        match node.address:
            case ("civs", int(civ), "tax_rate" | "science_rate" as rate):
                self.rates[civ][rate] = node.number

    def _set_children(self, node: Node, items: Any) -> None:
        """Set the children that differ, so that a record put back as it was changes nothing."""
        pairs = _pair_with_children(node, items)
        differing = [(child, item) for child, item in pairs if not _already_has(child, item)]
        for child, item in differing:
            with error_context(path=child.path):
                if not self.raw:
                    _require_in_use(child)
                self._set(child, item)

    def _plan_move(
        self, civ: int, slot: int, index_type: str, node: NumberNode, number: int
    ) -> None:
        if number == node.number and (civ, slot) not in self.moves:
            return
        if not node.vocabulary.allows(number):
            cause = f"{number} is off the map: {index_type} is {node.vocabulary.describe()}"
            raise CivError(cause, "bad-value")
        start = self.moves.get((civ, slot), self.save.civs[civ].units[slot].position)
        self.moves[civ, slot] = start._replace(**{index_type: number})

    def _set_text(self, node: TextNode, text: Any) -> None:
        if self.raw:
            node.write(text)
            return
        match node.address:
            case ("cities", int(slot), "name"):
                cities.rename_city(self.save.cities[slot], checked_name(text))
            case _:
                node.write(checked_name(text))

    def _add_unit(self, slot: int, value: str) -> None:
        type_name, at_sign, place = value.rpartition("@")
        if not at_sign or self.raw:
            raise CivError("write a new unit as TYPE@X,Y, in an edit that is not raw", "bad-value")
        type_id = Names(self.save)["unit_type"].find(type_name)
        self.session.watch_counters()
        units.add_unit(self.save.civs[slot], type_id, self.save.tiles[place_of(self.save, place)])

    def _move_unit(self, civ: int, slot: int, place: Position) -> None:
        unit = self.save.civs[civ].units[slot]
        if self.raw:
            unit.x = place.x
            unit.y = place.y
        else:
            self.session.watch_counters()
            units.move_unit(unit, self.save.tiles[place])

    def _move_city(self, city: City, place: Position) -> None:
        if self.raw:
            city.position = place
        else:
            self.session.survey()
            self.session.watch_counters()
            cities.move_city(city, self.save.tiles[place])

    def _finish_moves(self) -> None:
        for (civ, slot), place in self.moves.items():
            with error_context(path=f"civs.{civ}.units.{slot}"):
                self._move_unit(civ, slot, place)
        self.moves.clear()
        self.session.adjust_counters()

    def finish(self) -> Edited:
        """Make the edits that were held back, and give the result."""
        self._finish_moves()
        if self.raw:
            return self.session.result()
        for slot, rates in self.rates.items():
            self._finish_rates(slot, rates)
        self.session.remark(clock_remarks(self.session.before, self.save))
        self.session.remark(gaps_in_knowledge(self.session.before, self.save))
        return self.session.finish()

    def _finish_rates(self, slot: int, rates: dict[str, int]) -> None:
        civ = self.save.civs[slot]
        self.session.remark(overwritten(civ, "luxury_rate"))
        if "luxury_rate" in rates:
            with error_context(path=f"civs.{slot}.luxury_rate"):
                set_luxury_rate(civ, rates["luxury_rate"], rates)
        require_rates_fit(civ, self.session.before.civs[slot])


def patch(save: SaveLike, edits: Edits, *, raw: bool = False) -> Edited:
    """Set fields by their paths, with what must change along: all of the edits, or none.

    A value is text as on the command line, or anything that `get` returns. With `raw`, any value
    that fits is set, and that field alone. The save that is given stays as it is.
    """
    with opened(save) as own:
        return apply_patch(own, edits, raw=raw)
