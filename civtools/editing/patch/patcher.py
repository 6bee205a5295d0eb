"""Applying edits one by one to a copy of a save."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from civtools.common.errors import MISSING, CivError, UnknownNameError, error_context
from civtools.common.name_match import as_flag, normalize_name, unknown_name
from civtools.common.path_syntax import ALL, split_path
from civtools.editing import cities, units
from civtools.editing.brushes import describe_skipped
from civtools.editing.patch.checks import (
    date_remarks,
    overwrite_remarks,
    prerequisite_remarks,
    vendetta_remarks,
)
from civtools.editing.patch.edits import (
    Edit,
    Edits,
    apply_operator,
    as_edits,
    is_link_list,
    link_list,
)
from civtools.editing.patch.packed import is_field_of_defender, set_defender, set_packed
from civtools.editing.patch.records import RecordEditor
from civtools.editing.patch.renames import PatchNames
from civtools.editing.patch.side_effects import set_number
from civtools.editing.rates import require_rates_fit, set_luxury_rate
from civtools.editing.session import Edited, Session, validate_name
from civtools.editing.sheets.sheet import Lines, Sheet
from civtools.editing.tiles import set_hut
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Advance, Building
from civtools.model.lookup import place_of
from civtools.model.paths.groups import is_plural, names_land
from civtools.model.paths.mistakes import better_path_error
from civtools.model.paths.nodes import Node, NumberNode, TextBytes, TextNode
from civtools.model.save import City
from civtools.save import Save


def _is_values_by_path(value: object, steps: Sequence[str]) -> bool:
    """Return whether a value maps full paths to values, as `get` returns for a path with `*`."""
    if not is_plural(steps) or not isinstance(value, Mapping):
        return False
    return len(steps) == 1 or all("." in str(key) for key in value)


def _ends_with(steps: Sequence[str], *ending: str) -> bool:
    last_steps = steps[-len(ending) :]
    return tuple(normalize_name(step) for step in last_steps) == ending


def _is_value_per_child(node: Node, value: object) -> bool:
    """Return whether a value is a record or list whose items belong to the node's children."""
    if not node.keys():
        return False
    if isinstance(value, Mapping):
        return True
    # For a flags field, a list is a single value: the names of the flags that are set.
    return isinstance(value, list | tuple) and not isinstance(node, NumberNode)


def _already_has(node: Node, value: object) -> bool:
    if value == node.value():
        return True
    return isinstance(node, NumberNode) and value == node.number


def _pair_with_children(node: Node, items: Any) -> list[tuple[Node, Any]]:
    """Pair each item of a record or list with the child that it sets."""
    if isinstance(items, Mapping):
        return [(node.find(str(key)), item) for key, item in items.items() if key != "slot"]
    if len(items) != len(node.keys()):
        raise CivError(f"expected {len(node.keys())} items, but got {len(items)}", "bad-value")
    return list(zip(node.children(), items, strict=True))


def _require_in_use(node: Node) -> None:
    if node.is_leftover:
        raise CivError(
            "this slot is free",
            "bad-value",
            subcode=MISSING,
            hint="to add a unit, set civs.CIV.units.new=TYPE@X,Y",
        )


def _is_already_removed(node: Node, edit: Edit) -> bool:
    is_removal = node.key == "type" and edit.operator == "=" and edit.value == "none"
    return is_removal and node.is_leftover


def _is_skipped_by_wildcard(node: Node, steps: Sequence[str]) -> bool:
    """Return whether a `*` should skip a node, because users do not mean to include it."""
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
            # This bit marks a removed hut, not exploration.
            return True
        case ("tiles", str(place), "hut"):
            return not node.save.tiles[place].is_hut_site
    return False


def _write_hex(node: TextBytes, value: object) -> None:
    try:
        data = bytes.fromhex(str(value))
    except ValueError:
        raise CivError("expected bytes in hexadecimal", "bad-value") from None
    node.write_raw(data)


def _not_settable(node: Node) -> CivError:
    keys = node.keys()
    if keys:
        example = node.child(keys[0]).path
        return CivError(
            "this is a whole record", "bad-value", hint=f"name a field, such as {example}"
        )
    return CivError("this value is calculated from other fields, so it cannot be set", "bad-value")


class Patcher:
    """Applies edits in order, deferring those whose effect depends on later edits."""

    def __init__(self, session: Session, raw: bool = False, skip_missing: bool = False) -> None:
        self.session = session
        self.save = session.save
        self.raw = raw
        self.skip_missing = skip_missing
        self.skipped: list[str] = []
        # By civ and unit slot. x and y are separate edits, and the tile in between may be ocean.
        self.moves: dict[tuple[int, int], Position] = {}
        # By civ. Which rate is adjusted for luxuries depends on which rates the patch sets.
        self.rates: dict[int, dict[str, int]] = defaultdict(dict)
        self.names = PatchNames(self.save)
        self._records = RecordEditor(session, self.names, raw)

    def expand(self, edits: Edits) -> Iterator[Edit]:
        """Yield single edits. A table yields one for each cell that differs from the original."""
        for edit in as_edits(edits):
            if isinstance(edit, Edit):
                yield edit
            else:
                yield from self._edits_of_table(edit)

    def _edits_of_table(self, sheet: Sheet) -> list[Edit]:
        before = self.session.before

        def as_list(lines: Lines) -> list[Edit]:
            return [
                Edit(path, value, file=sheet.file, line=number)
                for number, assignments in lines.items()
                for path, value in assignments
            ]

        def trial_patch(lines: Lines) -> Save:
            return apply_patch(before, as_list(lines), self.raw, self.skip_missing).after

        def skip(line: int, error: CivError) -> None:
            self.skipped.append(f"line {line}: {error.cause}")

        lines, notes = sheet.edits_for(before, trial_patch, skip if self.skip_missing else None)
        self.session.remark(notes)
        return as_list(lines)

    def apply_all(self, edits: Sequence[Edit]) -> Edited:
        """Apply edits in order, and return the result."""
        self.session.remark(self.names.expect(edits))
        for edit in edits:
            self.apply(edit)
        return self.finish()

    def apply(self, edit: Edit) -> None:
        """Apply one edit to every node that its path matches."""
        with edit.error_context():
            steps = split_path(edit.path)
            if edit.needs_raw and not self.raw:
                raise CivError("this is a raw patch", "bad-argument", subcode="needs-raw")
        if self.moves and not (_ends_with(steps, "x") or _ends_with(steps, "y")):
            self._finish_moves()
        self.names.before_edit(edit)
        with edit.error_context():
            try:
                with self.session.undo_on_error() if self.skip_missing else nullcontext():
                    self._apply(steps, edit)
            except CivError as error:
                self._skip_or_raise(steps, edit, error)
        self.names.after_edit(edit)

    def _skip_or_raise(self, steps: tuple[str, ...], edit: Edit, error: CivError) -> None:
        if self._starts_with_missing_name(steps):
            names = self.names.root().names
            known = ["human", *names["civ"].names.values(), *names["city"].names.values()]
            error = unknown_name("civ or city", steps[0], known)
            error.subcode = MISSING
        if not (self.skip_missing and error.subcode == MISSING):
            raise error from None
        self.skipped.append(f"{edit}: {error.problem}")

    def _starts_with_missing_name(self, steps: tuple[str, ...]) -> bool:
        """Return whether a path such as `Athens.size` would be valid if the save had that name."""
        root = self.names.root()

        def is_valid(*path: str) -> bool:
            try:
                root.select(path)
            except UnknownNameError as error:
                return error.subcode == MISSING
            return True

        if len(steps) < 2 or is_valid(steps[0]) or better_path_error(root.names, steps):
            return False
        if root.names["civ"].knows(steps[0]) or root.names["city"].knows(steps[0]):
            return False
        return is_valid("civs", "0", steps[1]) or is_valid("cities", "0", steps[1])

    def _apply(self, steps: tuple[str, ...], edit: Edit) -> None:
        if _is_values_by_path(edit.value, steps):
            for single_edit in self.expand(edit.value):
                self.apply(single_edit)
        elif is_field_of_defender(steps) and not self.raw:
            self._set_defenders(steps, edit)
        elif not self._records.apply(steps, edit):
            self._set_matches(steps, edit)
        self.session.adjust_counters()

    def _set_defenders(self, steps: tuple[str, ...], edit: Edit) -> None:
        for node in self._select(steps[:-1]):
            if unit := set_defender(self.session, node, steps[-1], edit):
                self._set_matches(
                    ("civs", str(unit.civ.slot), "units", str(unit.slot), steps[-1]), edit
                )

    def _set_matches(self, steps: tuple[str, ...], edit: Edit) -> None:
        has_set_packed = False
        if not self.raw:
            has_set_packed = set_packed(self.session, self.names.root(), steps, edit)
        matches = self._select(steps, may_be_none=has_set_packed)
        # Check all matches before setting any, because removing a ship can free its cargo's slots.
        if not self.raw:
            matches = [node for node in matches if not _is_already_removed(node, edit)]
            for node in matches:
                _require_in_use(node)
                match node.address:
                    case ("civs", slot, *_) if self.skip_missing and ALL not in steps[:2]:
                        units.require_alive(self.save.civs[slot])
            matches = [node for node in matches if not _is_skipped_by_wildcard(node, steps)]
        if names_land(steps):
            self._set_where_possible(matches, edit)
            return
        for node in matches:
            self._set(node, self._new_value(node, edit))

    def _set_where_possible(self, tile_fields: list[Node], edit: Edit) -> None:
        """Set a field on many tiles. Skip and count the tiles that do not allow the value."""
        errors = []
        for node in tile_fields:
            try:
                self._set(node, self._new_value(node, edit))
            except CivError as error:
                # Any other code means that the value is invalid for every tile.
                if error.code != "impossible":
                    raise
                errors.append(error)
        if errors:
            self.session.remark([describe_skipped(errors, len(tile_fields))])

    def _new_value(self, node: Node, edit: Edit) -> Any:
        if edit.operator != "=":
            return apply_operator(node, edit.operator, edit.value, self._present_value(node))
        if isinstance(node, NumberNode) and str(edit.value).startswith("+"):
            raise CivError("there is no operator =+", "bad-syntax", hint="use += to add")
        return edit.value

    def _present_value(self, node: Node) -> Any:
        """Return a node's value as it will be after the deferred edits."""
        match node.address:
            case ("civs", int(civ), "units", int(slot), "x" | "y" as axis):
                if (civ, slot) in self.moves:
                    return getattr(self.moves[civ, slot], axis)
            case ("civs", int(civ), "luxury_rate"):
                return self.rates[civ].get("luxury_rate", node.value())
        if isinstance(node, NumberNode):
            return node.number
        return node.value()

    def _select(self, steps: tuple[str, ...], may_be_none: bool = False) -> list[Node]:
        nodes = self.names.root().select(steps)
        if not nodes and not may_be_none:
            raise UnknownNameError("this path matches nothing", subcode=MISSING)
        return nodes

    def _set(self, node: Node, value: Any) -> None:
        """Set a node. Positions, huts and the luxury rate need special handling."""
        if node.is_leftover and not self.raw:
            # An earlier match of the same edit has freed this slot.
            return
        self.session.mark_requested(*node.address)
        match node.address:
            case ("civs", int(civ), "units", int(slot), "position") if value != node.value():
                self._move_unit(civ, slot, place_of(self.save, value, node.names))
            case ("civs", int(civ), "units", int(slot), "x" | "y" as axis) if not self.raw:
                assert isinstance(node, NumberNode)
                self._plan_move(civ, slot, axis, node, node.parse(value))
            case ("cities", int(slot), "position") if value != node.value():
                self._move_city(self.save.cities[slot], place_of(self.save, value, node.names))
            case ("tiles", str(place), "hut"):
                self.session.mark_requested("tiles", place, "explored", tables.BARBARIANS)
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
        """Set only the children that differ, so that an unmodified record changes nothing."""
        pairs = _pair_with_children(node, items)
        differing = [(child, item) for child, item in pairs if not _already_has(child, item)]
        for child, item in differing:
            with error_context(path=child.path):
                if not self.raw:
                    _require_in_use(child)
                self._set(child, item)

    def _plan_move(self, civ: int, slot: int, axis: str, node: NumberNode, number: int) -> None:
        if number == node.number and (civ, slot) not in self.moves:
            return
        if not node.vocabulary.allows(number):
            cause = f"{number} is off the map: {axis} must be in {node.vocabulary.describe()}"
            raise CivError(cause, "bad-value")
        start = self.moves.get((civ, slot), self.save.civs[civ].units[slot].position)
        self.moves[civ, slot] = start._replace(**{axis: number})

    def _set_text(self, node: TextNode, text: Any) -> None:
        if self.raw:
            node.write(text)
            return
        match node.address:
            case ("cities", int(slot), "name"):
                cities.rename_city(self.save.cities[slot], validate_name(text))
            case _:
                node.write(validate_name(text))

    def _move_unit(self, civ: int, slot: int, place: Position) -> None:
        unit = self.save.civs[civ].units[slot]
        if self.raw:
            unit.x = place.x
            unit.y = place.y
        else:
            self.session.watch_counters(civ)
            self.session.remark(units.move_unit(unit, self.save.tiles[place]))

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
        """Apply the deferred edits, and return the result."""
        self._finish_moves()
        if self.raw:
            return self.session.result()
        for slot, rates in self.rates.items():
            self._finish_rates(slot, rates)
        self.session.remark(date_remarks(self.session.before, self.save))
        self.session.remark(prerequisite_remarks(self.session.before, self.save))
        self.session.remark(vendetta_remarks(self.session.before, self.save))
        return self.session.finish()

    def _finish_rates(self, slot: int, rates: dict[str, int]) -> None:
        civ = self.save.civs[slot]
        self.session.remark(overwrite_remarks(civ, "luxury_rate"))
        if "luxury_rate" in rates:
            with error_context(path=f"civs.{slot}.luxury_rate"):
                set_luxury_rate(civ, rates["luxury_rate"], rates)
        require_rates_fit(civ, self.session.before.civs[slot])


def apply_patch(
    before: Save, edits: Edits, raw: bool = False, skip_missing: bool = False
) -> Edited:
    """Apply edits to a copy of a save. If one fails, none is applied."""
    patcher = Patcher(Session(before), raw, skip_missing)
    single_edits = list(patcher.expand(edits))
    try:
        return replace(patcher.apply_all(single_edits), skipped=tuple(patcher.skipped))
    except CivError as error:
        if error.file is not None or not any(edit.line for edit in single_edits):
            raise
        culprit = find_culprit(before, single_edits, error, raw, skip_missing)
        with culprit.error_context():
            raise


def find_culprit(
    before: Save, edits: Sequence[Edit], error: CivError, raw: bool, skip_missing: bool = False
) -> Edit:
    """Return the edit that causes an error which appears only after later edits."""

    def fails_after(count: int) -> bool:
        try:
            Patcher(Session(before), raw, skip_missing).apply_all(edits[:count])
        except CivError as found:
            return found.cause == error.cause
        return False

    return edits[bisect_left(range(1, len(edits)), True, key=fails_after)]
