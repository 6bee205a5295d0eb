"""Setting fields by their paths."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from civtools.common.errors import CivError, UnknownNameError, concerning
from civtools.common.naming import as_flag, fold
from civtools.common.path_syntax import ALL, is_plural, split_path
from civtools.common.wording import counted
from civtools.editing import cities, units
from civtools.editing.patch.consequences import set_number
from civtools.editing.patch.edits import Edit, Edits, as_edits
from civtools.editing.patch.packed import set_packed
from civtools.editing.patch.remarks import clock_remarks, overwritten
from civtools.editing.patch.values import combined, is_link_list, link_list
from civtools.editing.rates import require_rates_fit, set_luxury_rate
from civtools.editing.session import Edited, Session, checked_name
from civtools.editing.tiles import set_hut
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Advance, Building
from civtools.model.names import Names
from civtools.model.save import City, Save
from civtools.paths.nodes import Node, NumberNode, TextBytes, TextNode
from civtools.paths.tree import Root


def apply_patch(before: Save, edits: Edits, *, raw: bool = False) -> Edited:
    """Make all of some edits on a copy of the save, or none."""
    patcher = _Patcher(Session(before), raw)
    for edit in list(as_edits(edits, before)):
        patcher.apply(edit)
    return patcher.finish()


def patch_what_fits(before: Save, edits: Edits) -> tuple[Edited, list[Edit]]:
    """Make the edits of a brush, and pass over the tiles that refuse. Also return those made."""
    patcher = _Patcher(Session(before), raw=False)
    made, refusals = [], []
    for edit in as_edits(edits, before):
        try:
            patcher.apply(edit)
            made.append(edit)
        except CivError as refusal:
            refusals.append(refusal)
    if refusals and not made:
        raise refusals[0]
    if refusals:
        left = f"Left {counted(len(refusals), 'tile')} alone: {refusals[0].cause}."
        patcher.session.remark([left])
    return patcher.finish(), made


def _is_by_path(value: object, steps: Sequence[str]) -> bool:
    """What `get` returns for a path with `*`: the values under their whole paths."""
    return isinstance(value, Mapping) and all("." in str(key) or len(steps) == 1 for key in value)


def _holds_items(node: Node, value: object) -> bool:
    """A list for a field of flags names those that are set, and is one value."""
    return isinstance(value, Mapping) or (
        isinstance(value, list | tuple) and not isinstance(node, NumberNode)
    )


def _holds(node: Node, value: object) -> bool:
    return value == node.value() or (isinstance(node, NumberNode) and value == node.number)


class _Patcher:
    def __init__(self, session: Session, raw: bool) -> None:
        self.session, self.save, self.raw = session, session.save, raw
        # x and y come as two edits, and the tile between them may be sea.
        self.moves: dict[tuple[int, int], Position] = {}
        # By civ. Which rate gives way to luxuries depends on which others are set.
        self.rates: dict[int, dict[str, int]] = defaultdict(dict)

    def apply(self, edit: Edit) -> None:
        with concerning(path=edit.path):
            steps = split_path(edit.path)
            if is_plural(steps) and _is_by_path(edit.value, steps):
                for each in as_edits(edit.value, self.save):
                    self.apply(each)
                return
            if not steps or fold(steps[-1]) not in ("x", "y"):
                self._finish_moves()
            if list(map(fold, steps[-2:])) == ["units", "new"] and edit.operator == "=":
                for node in self._select(steps[:-1]):
                    self._add_unit(int(node.parent.key), str(edit.value))
            else:
                packed = not self.raw and set_packed(self.session, steps, edit)
                # Taken first: removing a ship can free the slots of its cargo.
                nodes = self._select(steps, may_be_none=packed)
                for node in [node for node in nodes if self._wanted(node, steps)]:
                    self._set(node, self._value(node, edit))
            self.session.adjust_counters()

    def _value(self, node: Node, edit: Edit) -> Any:
        if edit.operator == "=":
            if isinstance(node, NumberNode) and str(edit.value).startswith("+"):
                raise CivError("there is no operator =+: write += to add", "bad-syntax")
            return edit.value
        present = node.number if isinstance(node, NumberNode) else node.value()
        match node.address:
            case ("civs", int(civ), "units", int(slot), "x" | "y" as axis) if self.moves:
                present = getattr(self.moves.get((civ, slot)), axis, present)
            case ("civs", int(civ), "luxury_rate"):
                present = self.rates[civ].get("luxury_rate", present)
        return combined(node, edit.operator, edit.value, present)

    def _select(self, steps: tuple[str, ...], may_be_none: bool = False) -> list[Node]:
        try:
            nodes = Root(self.save).select(steps)
        except UnknownNameError:
            # An earlier edit may have renamed what this one still calls by its old name.
            old = Names(self.session.before)
            names = Names(self.save, {axis: old[axis] for axis in ("civ", "city", "unit_type")})
            nodes = Root(self.save, names).select(steps)
        if not nodes and not may_be_none:
            raise UnknownNameError("it matches nothing")
        return nodes

    def _wanted(self, node: Node, steps: tuple[str, ...]) -> bool:
        if self.raw:
            return True
        if node.is_leftover:
            raise CivError(
                "that slot is free. civs.CIV.units.new=TYPE@X,Y adds a unit", "bad-value"
            )
        match node.address:
            case ("civs", a, "diplomacy", b, *_):
                return a != b or ALL not in steps
            case ("civs", _, "advances", int(advance)) if steps[-1:] == (ALL,):
                return advance <= Advance.FUSION_POWER or bool(node.value())
            case ("cities", _, "buildings", int(building)) if steps[-1:] == (ALL,):
                return building < Building.SS_STRUCTURAL or bool(node.value())
            case ("tiles", _, "explored", tables.BARBARIANS) if steps[-1:] == (ALL,):
                # This bit is no exploring: it tells that a hut is gone.
                return False
            case ("tiles", str(place), "hut") if is_plural(steps):
                return self.save.tiles[place].is_hut_site
        return True

    def _set(self, node: Node, value: Any) -> None:
        match node.address:
            case _ if node.is_leftover and not self.raw:
                pass
            case ("civs", int(civ), "units", int(slot), "position") if value != node.value():
                self._move(civ, slot, Position.of(value))
            case ("civs", int(civ), "units", int(slot), "x" | "y" as axis) if not self.raw:
                assert isinstance(node, NumberNode)
                self._plan_move(civ, slot, axis, node, node.parse(value))
            case ("cities", int(slot), "position") if value != node.value():
                self._move_city(self.save.cities[slot], Position.of(value))
            case ("tiles", str(place), "hut"):
                set_hut(self.save.tiles[place], bool(as_flag(value)))
            case ("civs", int(civ), "luxury_rate") if not self.raw:
                self.rates[civ]["luxury_rate"] = node.names.number("", value)
            case _ if is_link_list(node):
                self._set_items(node, link_list(node, value))
            case _ if node.keys() and _holds_items(node, value):
                self._set_items(node, value)
            case _ if isinstance(node, NumberNode):
                if self.raw:
                    node.write(node.parse(value))
                else:
                    set_number(self.session, node, node.parse(value))
                if node.key in ("tax_rate", "science_rate"):
                    self.rates[int(node.parent.key)][str(node.key)] = node.number
            case _ if value == node.value():
                pass
            case _ if isinstance(node, TextNode):
                self._set_text(node, value)
            case _ if isinstance(node, TextBytes) and self.raw:
                try:
                    node.write_raw(bytes.fromhex(str(value)))
                except ValueError:
                    raise CivError("bytes are written in hex", "bad-value") from None
            case _ if keys := node.keys():
                example = node.child(keys[0]).path
                raise CivError(
                    f"that is a whole record; name a field, such as {example}", "bad-value"
                )
            case _:
                cause = "that is worked out from other fields, and cannot be set"
                raise CivError(cause, "bad-value")

    def _set_items(self, node: Node, items: Any) -> None:
        """Only what differs is set, so that a record put back as it was changes nothing."""
        if isinstance(items, Mapping):
            pairs = [(node.find(str(key)), item) for key, item in items.items() if key != "slot"]
        elif len(items) == len(node.keys()):
            pairs = list(zip(node.children(), items, strict=True))
        else:
            raise CivError(f"it takes {len(node.keys())} items, not {len(items)}", "bad-value")
        for child, item in [pair for pair in pairs if not _holds(*pair)]:
            with concerning(path=child.path):
                if self._wanted(child, ()):
                    self._set(child, item)

    def _plan_move(self, civ: int, slot: int, axis: str, node: NumberNode, number: int) -> None:
        if number == node.number and (civ, slot) not in self.moves:
            return
        if not node.vocabulary.allows(number):
            cause = f"{number} is off the map: {axis} is {node.vocabulary.describe()}"
            raise CivError(cause, "bad-value")
        start = self.moves.get((civ, slot), self.save.civs[civ].units[slot].position)
        self.moves[civ, slot] = start._replace(**{axis: number})

    def _set_text(self, node: TextNode, text: Any) -> None:
        match node.address:
            case _ if self.raw:
                node.write(text)
            case ("cities", int(slot), "name"):
                cities.rename_city(self.save.cities[slot], checked_name(text))
            case _:
                node.write(checked_name(text))

    def _add_unit(self, slot: int, value: str) -> None:
        kind, at, place = value.rpartition("@")
        if not at or self.raw:
            raise CivError("write a new unit as TYPE@X,Y, in an edit that is not raw", "bad-value")
        type_id = Names(self.save)["unit_type"].find(kind)
        self.session.watch_counters()
        units.add_unit(self.save.civs[slot], type_id, self.save.tiles[Position.parse(place)])

    def _move(self, civ: int, slot: int, place: Position) -> None:
        unit = self.save.civs[civ].units[slot]
        if self.raw:
            unit.x, unit.y = place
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
            with concerning(path=f"civs.{civ}.units.{slot}"):
                self._move(civ, slot, place)
        self.moves.clear()
        self.session.adjust_counters()

    def finish(self) -> Edited:
        self._finish_moves()
        if self.raw:
            return self.session.result()
        for slot, given in self.rates.items():
            self.session.remark(overwritten(self.save.civs[slot], "luxury_rate"))
            if "luxury_rate" in given:
                with concerning(path=f"civs.{slot}.luxury_rate"):
                    set_luxury_rate(self.save.civs[slot], given["luxury_rate"], given)
            require_rates_fit(self.save.civs[slot], self.session.before.civs[slot])
        self.session.remark(clock_remarks(self.session.before, self.save))
        return self.session.finish()
