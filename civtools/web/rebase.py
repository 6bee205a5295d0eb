"""Applying a game's edits again: to a later save of that game, or from a stored draft.

A step identifies cities, units and civs by slot, and the game reuses slots. The save that a step
was made on records what it expected. On a later save, it is applied only if every record that it
names is as expected, and if it has no major consequence that it did not have at first.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from textwrap import shorten
from typing import NamedTuple

from civtools.analysis.identity import Identity
from civtools.analysis.listing import is_same_game
from civtools.common.errors import CivError
from civtools.common.path_syntax import ALL, split_path
from civtools.common.wording import join_and, pluralize
from civtools.editing.commands import EDITS
from civtools.editing.patch.edits import Edit, parse_edit
from civtools.editing.patch.packed import is_field_of_defender
from civtools.editing.sheets.sheet import Sheet
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.paths.groups import is_plural
from civtools.model.paths.nodes import Key, Node, NumberNode
from civtools.model.paths.tree import Root
from civtools.rules.economy.production import product_name
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence
from civtools.web.protocol import EditHistory, Step
from civtools.web.steps import AppliedStep, EditedSaves, apply_step, edits_of_file, expanded

# Earlier releases put this before each step of a draft that they migrated.
_OLD_STEP_MARKER = "version-1"
_SLOT_IN_PATH = re.compile(r"(cities|units)\W+\d", re.I)
_CITY_VALUES = ("city", "city_or_none", "wonder_site")
_CIV_VALUES = ("civ", "civ_or_nobody")


def replay_draft(
    saves: EditedSaves, base: str, history: EditHistory
) -> tuple[EditHistory, list[str]]:
    """Return a draft's history without the edits that are now refused, and a line on each.

    An earlier release may have accepted an edit that today's safety checks do not.
    """
    refused: dict[str, None] = {}

    def accepted(steps: Sequence[Step], earlier: Sequence[Step] = ()) -> list[Step]:
        applied = list(earlier)
        for stored in steps:
            step = stored[1:] if stored[0] == _OLD_STEP_MARKER else stored
            try:
                saves.after(base, [*applied, step])
                applied.append(step)
            except CivError as error:
                words = shorten(" ".join(str(each) for each in step if each is not None), 80)
                refused[f"{words}: {as_sentence(error.cause)}"] = None
        return applied

    steps, count, kept = history["steps"], history["done"], history["kept"]
    done = accepted(steps[:count])
    replayed: EditHistory = {
        "steps": accepted(steps[count:], done),
        "done": len(done),
        "saved": accepted(history["saved"]),
        "kept": None if kept is None else accepted(kept),
    }
    return replayed, list(refused)


class Skipped(NamedTuple):
    """An edit, or one row of a bulk edit, that is not applied."""

    edit: str
    reason: str

    def __str__(self) -> str:
        return f"{self.edit.removesuffix('.')}. {self.reason}"


class Rebased(NamedTuple):
    """A later `save` with the edits that apply. `redundant` describes those that it already has."""

    save: Save
    applied: list[AppliedStep]
    skipped: list[Skipped]
    redundant: list[str]


def rebase(game: OpenGame, later: Save) -> Rebased:
    """Apply a game's unsaved edits to a later save of it."""
    if not is_same_game(game.stored, later):
        raise CivError("that save is from another game, so your edits cannot be applied to it")
    rebaser = _Rebaser(later)
    if game.undone_step_count:
        undone = f"Undoing {pluralize(game.undone_step_count, 'saved edit')}"
        rebaser.skipped.append(Skipped(undone, "The game has continued from the saved version."))
    for count in game.unsaved_counts:
        rebaser.add(game.applied_step(count))
    return Rebased(rebaser.save, rebaser.applied, rebaser.skipped, rebaser.redundant)


def _applied(save: Save, step: Step) -> AppliedStep:
    return AppliedStep(step, save, apply_step(save, step))


class _Rebaser:
    """The later save, with the steps so far applied."""

    def __init__(self, later: Save) -> None:
        self.save = later
        self.applied: list[AppliedStep] = []
        self.skipped: list[Skipped] = []
        self.redundant: list[str] = []
        self._created = _Created({}, {})

    def add(self, original: AppliedStep) -> None:
        """Apply the rows of a step that have the same effect, together as one step."""
        before = self.save
        translator = _Translator(Identity(original.before, before), self._created)
        rows = _rows(original)
        accepted = []
        for row in rows:
            try:
                translated = translator.step(row.step)
                _require_same_effect(row, _applied(before, translated))
                accepted.append(translated)
            except CivError as error:
                # A bulk edit includes rows that already had the value.
                if len(rows) == 1 or row.result.save != row.before:
                    self.skipped.append(Skipped(row.text, as_sentence(error.cause)))
        if accepted:
            verb = accepted[0][0]
            self._apply([verb, *(word for _, *words in accepted for word in words)], original)
        self._created.match(original.before, original.result.save, before, self.save)

    def _apply(self, step: Step, original: AppliedStep) -> None:
        try:
            applied = _applied(self.save, step)
        except CivError as error:
            self.skipped.append(Skipped(original.text, as_sentence(error.cause)))
            return
        if applied.result.save == self.save:
            self.redundant.append(original.text)
        else:
            self.applied.append(applied)
            self.save = applied.result.save


def _rows(original: AppliedStep) -> list[AppliedStep]:
    """Split a patch into one step for each city, unit or other record that it edits."""
    verb, *edits = step = expanded(original.before, original.step)
    by_record: dict[tuple[str, ...], list[str]] = {}
    if verb in ("patch", "raw"):
        for edit in map(str, edits):
            steps = split_path(parse_edit(edit).path)
            is_unit = len(steps) > 2 and steps[2] in ("units", "garrison")
            by_record.setdefault(steps[: 4 if is_unit else 2], []).append(edit)
    if len(by_record) > 1:
        try:
            return [_applied(original.before, [verb, *row]) for row in by_record.values()]
        except CivError:
            # The rows depend on each other, so they stay together.
            pass
    return [original._replace(step=step)]


def _require_same_effect(original: AppliedStep, again: AppliedStep) -> None:
    if original.step[0] == "replay" and again.text != original.text:
        raise CivError(f"the result would be different. {again.text}")
    known = dict(_consequences(original.before, original.result.save))
    found = _consequences(again.before, again.result.save)
    if new := [words for key, words in found if key not in known]:
        raise CivError(f"it would now {join_and(dict.fromkeys(new))}")


def _require_names(edits: Iterable[Edit | Sheet]) -> None:
    """Refuse a file that may identify a city or a unit by its slot."""
    for edit in edits:
        if isinstance(edit, Sheet) or edit.needs_raw or _SLOT_IN_PATH.search(edit.path):
            raise CivError("the file refers to slots, which may hold other cities or units now")


def _consequences(before: Save, after: Save) -> Iterator[tuple[Hashable, str]]:
    """Yield the major consequences of an edit, each as a key and as words."""
    for civ in before.civs.nations:
        if civ.active and not after.civs[civ.slot].active:
            yield ("civ", civ.slot), f"remove the {civ.title}"
    for city in before.cities:
        now = after.cities[city.slot]
        if not now.in_use:
            yield ("city", city.position), f"remove {city.title}"
        elif now.owner != city.owner:
            yield ("owner", city.position), f"give {city.title} to another civ"
        if city.has_palace and not (now.in_use and now.has_palace):
            yield ("palace", city.position), f"take the Palace from {city.title}"
    for wonder, name in tables.WONDERS.items():
        site = before.cities.get(before.wonders[wonder])
        if site and after.wonders[wonder] != site.slot:
            yield ("wonder", wonder), f"take {name} from {site.title}"
    lost_units = len(before.units) - len(after.units)
    for count in range(lost_units):
        yield ("units", count), f"remove {pluralize(lost_units, 'unit')}"


class _Created(NamedTuple):
    """The records that the steps created: each one's slot in the later save, by its old slot."""

    cities: dict[int, int | None]
    units: dict[tuple[int, int], int | None]

    def match(self, before: Save, after: Save, later_before: Save, later_after: Save) -> None:
        """Match the records that a step created in both saves. A skipped row has no match."""
        cities = {place: slot for slot, place in _new_cities(later_before, later_after).items()}
        for slot, place in _new_cities(before, after).items():
            self.cities[slot] = cities.get(place)
        units = _new_units(later_before, later_after)
        for slots, facts in _new_units(before, after).items():
            twin = next((each for each in units if units[each] == facts), None)
            self.units[slots] = None
            if twin is not None:
                del units[twin]
                _, self.units[slots] = twin


def _new_cities(before: Save, after: Save) -> dict[int, Position]:
    return {
        city.slot: city.position for city in after.cities if not before.cities[city.slot].in_use
    }


def _new_units(before: Save, after: Save) -> dict[tuple[int, int], Hashable]:
    return {
        (unit.civ.slot, unit.slot): (unit.civ.slot, unit.type, unit.position)
        for unit in after.units
        if not before.civs[unit.civ.slot].units[unit.slot].in_use
    }


class _Translator:
    """Rewrites a step with the slots of a later save, or refuses if a record is not as expected."""

    def __init__(self, identity: Identity, created: _Created) -> None:
        self._identity = identity
        self._old, self._new = identity.old, identity.new
        self._created = created

    def step(self, step: Step) -> Step:
        """Return a step for the later save."""
        verb, *arguments = step
        if verb in ("patch", "raw"):
            return [verb, *(self._edit(str(edit)) for edit in arguments)]
        if verb == "replay":
            city, attacker, *rest = arguments
            return [verb, self._city(city), self._civ(attacker), *rest]
        if verb == "patch-file":
            _require_names(edits_of_file(str(arguments[0]), str(arguments[1])))
        if verb == "paint":
            # All tiles of a stroke have the same setting, and only a civ in it can have changed.
            self._edit(str(arguments[0]))
        if verb == "finish":
            self._require_same_production(*arguments)
        if verb not in EDITS:
            return step
        translated: list[Key | None] = [verb]
        for declared, value in zip(EDITS[str(verb)].arguments, arguments, strict=False):
            if declared.kind == "civ":
                value = self._civ(value)
            elif declared.kind == "city" or (declared.kind == "city_or_civ" and value != "human"):
                value = self._city(value)
            elif declared.kind == "unit":
                # The argument before a unit is its civ.
                value = self._unit(self._civ(translated[-1]), value)
            translated.append(value)
        return translated

    def _edit(self, edit: str) -> str:
        parsed = parse_edit(edit)
        steps = split_path(parsed.path)
        if is_plural(steps) or steps[-1] == "new":
            # It names no single city or unit, and the editor starts such a path with a civ.
            if steps[0] == "civs" and steps[1] != ALL:
                self._civ(steps[1])
            return edit
        field = steps[-1:] if is_field_of_defender(steps) else ()
        node = Root(self._old).select(steps[: len(steps) - len(field)])[0]
        if node.address[0] == "history":
            return edit
        path = ".".join(map(str, [*self._address(node), *field]))
        return f"{path}{parsed.operator}{self._value(node, parsed.value)}"

    def _address(self, node: Node) -> list[Key]:
        address = list(node.address)
        match address:
            case ["cities", city, "garrison", int(index)]:
                address[1] = self._city_with_defender(city, index)
            case ["cities", city, *_]:
                address[1] = self._city(city)
            case ["civs", civ, "units", unit, *_]:
                address[3] = self._unit(self._civ(civ), unit)
            case ["civs", civ, "diplomacy", other, *_]:
                address[1], address[3] = self._civ(civ), self._civ(other)
            case ["civs", civ, *_] | ["game", "active_mask", civ] | ["tiles", _, "explored", civ]:
                self._civ(civ)
        return address

    def _value(self, node: Node, value: object) -> object:
        """Return a value, with the later slot if it refers to a city or a civ."""
        if not isinstance(node, NumberNode):
            return value
        if node.field.value_type in _CIV_VALUES:
            self._civ(node.parse(value))
        if node.field.value_type in _CITY_VALUES and self._old.cities.get(node.parse(value)):
            return self._city(node.parse(value))
        return value

    def _civ(self, name: Key | None) -> int:
        civ = self._old.civs[name]
        if not self._identity.is_same_civ(civ.slot):
            raise CivError(f"the {civ.title} are no longer in the game")
        return civ.slot

    def _city(self, name: Key | None) -> int:
        city = self._old.cities[name]
        slot = city.slot if self._identity.is_same_city(city.slot) else None
        slot = self._created.cities.get(city.slot, slot)
        if slot is None:
            raise CivError(f"{city.title} is not in the newer save")
        owner = self._new.cities[slot].owner
        if owner != city.owner or not self._identity.is_same_civ(owner):
            raise CivError(f"{city.title} now belongs to the {self._new.civs.title_of(owner)}")
        return slot

    def _city_with_defender(self, name: Key, index: int) -> int:
        was, now = self._old.cities[name], self._new.cities[self._city(name)]
        if (was.garrison[index] ^ now.garrison[index]) & tables.GARRISON_TYPE:
            raise CivError(f"{was.title} has other defenders now")
        return now.slot

    def _require_same_production(self, name: Key | None) -> None:
        was, now = self._old.cities[name], self._new.cities[self._city(name)]
        if was.production != now.production:
            raise CivError(f"{was.title} is now building {product_name(now)}")

    def _unit(self, civ: int, number: Key | None) -> int:
        unit = self._old.civs[civ].units[number]
        home = self._created.cities.get(unit.home, unit.home)
        # Units have no names, so the home city must match as well as the type.
        is_same = self._identity.is_same_unit(civ, unit.slot)
        is_same = is_same and self._new.civs[civ].units[unit.slot].home == home
        slot = self._created.units.get((civ, unit.slot), unit.slot if is_same else None)
        if slot is None:
            raise CivError(f"the {unit.title} unit from {unit.position} is not in the newer save")
        return slot
