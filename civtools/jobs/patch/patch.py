"""Edits written as PATH=VALUE: all of them, or none."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError, UnknownNameError, concerning
from civtools.common.files import read_text
from civtools.common.naming import as_integer, fold
from civtools.common.path_syntax import ALL, split_path
from civtools.jobs.edit import cities, units
from civtools.jobs.edit.session import Edited, Session
from civtools.jobs.patch.consequences import set_number
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.model.save import Save
from civtools.paths.nodes import Node, NumberNode, TextBytes, TextNode
from civtools.paths.tree import Root

Edits = Iterable[str] | Mapping[str, object]


def read_edits(path: Path) -> list[str]:
    """One edit a line. Blank lines and those that start with # are passed over."""
    edits = []
    for number, line in enumerate(read_text(path, limits.EDIT_LIST_BYTES).splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            with concerning(path, detail=f"line {number}"):
                where, value = _split_edit(line)
            quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
            edits.append(f"{where}={value[1:-1] if quoted else value}")
    if not edits:
        raise CivError("there are no edits in it", "bad-syntax", file=path)
    return edits


def _split_edit(edit: str) -> tuple[str, str]:
    path, equals, value = edit.partition("=")
    if not equals:
        raise CivError(f"{edit[:80]!r} is no edit: write PATH=VALUE", "bad-syntax")
    return path.strip(), value.strip()


def patch(save: Save, edits: Edits, *, raw: bool = False) -> Edited:
    """`save` stays as it is. With `raw`, any value that fits is set, and that field alone."""
    if isinstance(edits, Mapping):
        edits = [f"{path}={value}" for path, value in edits.items()]
    patcher = _Patcher(Session(save), raw)
    for path, value in map(_split_edit, [edits] if isinstance(edits, str) else edits):
        with concerning(path=path):
            patcher.apply(split_path(path), value)
    return patcher.finish()


class _Patcher:
    def __init__(self, session: Session, raw: bool) -> None:
        self.session, self.save, self.raw = session, session.save, raw
        # x and y come as two edits, and the tile between them may be sea.
        self.moves: dict[tuple[int, int], Position] = {}

    def apply(self, steps: tuple[str, ...], value: str) -> None:
        if not steps or fold(steps[-1]) not in ("x", "y"):
            self._finish_moves()
        if len(steps) == 4 and (fold(steps[2]), fold(steps[3])) == ("units", "new"):
            for node in self._select(steps[:3]):
                self._add_unit(int(node.parent.key), value)
        else:
            # Taken first: removing a ship can free the slots of its cargo.
            for node in [node for node in self._select(steps) if self._wanted(node, steps)]:
                self._set(node, value)
        self.session.adjust_counters()

    def _select(self, steps: tuple[str, ...]) -> list[Node]:
        try:
            nodes = Root(self.save).select(steps)
        except UnknownNameError:
            # An earlier edit may have renamed what this one still calls by its old name.
            old = Names(self.session.before)
            names = Names(self.save, {axis: old[axis] for axis in ("civ", "city", "unit_type")})
            nodes = Root(self.save, names).select(steps)
        if not nodes:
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
        return True

    def _set(self, node: Node, value: str) -> None:
        match node.address:
            case _ if node.is_leftover and not self.raw:
                pass
            case ("civs", int(civ), "units", int(slot), "position"):
                self._move(civ, slot, Position.parse(value))
            case ("civs", int(civ), "units", int(slot), "x" | "y" as axis) if not self.raw:
                assert isinstance(node, NumberNode)
                number = node.parse(value)
                if not node.vocabulary.allows(number):
                    raise CivError(
                        f"{number} is off the map: {axis} is {node.vocabulary.describe()}",
                        "bad-value",
                    )
                start = self.moves.get((civ, slot), self.save.civs[civ].units[slot].position)
                self.moves[civ, slot] = start._replace(**{axis: number})
            case _ if isinstance(node, NumberNode):
                if self.raw:
                    node.write(node.parse(value))
                else:
                    set_number(self.session, node, node.parse(value))
            case _ if isinstance(node, TextNode):
                self._set_text(node, value)
            case _ if isinstance(node, TextBytes) and self.raw:
                try:
                    node.write_raw(bytes.fromhex(value))
                except ValueError:
                    raise CivError("bytes are written in hex", "bad-value") from None
            case _ if keys := node.keys():
                raise CivError(
                    f"that is a whole record; name a field, such as {node.child(keys[0]).path}",
                    "bad-value",
                )
            case _:
                raise CivError(
                    "that is worked out from other fields, and cannot be set", "bad-value"
                )

    def _set_text(self, node: TextNode, text: str) -> None:
        if not self.raw and (
            not fold(text) or not text.isprintable() or as_integer(text) is not None
        ):
            raise CivError(
                f"{text[:80]!r} is no name: it must be printable, and more than a number",
                "bad-value",
            )
        match node.address:
            case ("cities", int(slot), "name") if not self.raw:
                cities.rename_city(self.save.cities[slot], text)
            case _:
                node.write(text)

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

    def _finish_moves(self) -> None:
        for (civ, slot), place in self.moves.items():
            with concerning(path=f"civs.{civ}.units.{slot}"):
                self._move(civ, slot, place)
        self.moves.clear()
        self.session.adjust_counters()

    def finish(self) -> Edited:
        self._finish_moves()
        for civ, was in zip(self.save.civs, self.session.before.civs, strict=True):
            total = civ.tax_rate + civ.science_rate
            if not self.raw and total > max(10, was.tax_rate + was.science_rate):
                raise CivError(
                    f"the {civ.possessive} tax_rate and science_rate add up to {total}, above 10",
                    "bad-value",
                )
        return self.session.finish()
