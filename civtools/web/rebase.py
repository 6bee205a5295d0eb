"""Applying a game's edits again: to a later save of that game, or from a stored draft.

A step identifies cities, units and civs by slot, and the game reuses slots. So a step is applied
to a later save only if every record that it names is still the same.
"""

from collections.abc import Sequence
from textwrap import shorten

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.identity import Identity
from civtools.analysis.listing import is_same_game
from civtools.common.errors import CivError
from civtools.common.path_syntax import ALL, split_path
from civtools.common.wording import pluralize
from civtools.editing.commands import EDITS
from civtools.editing.patch.edits import parse_edit
from civtools.model.paths.groups import is_plural
from civtools.model.paths.nodes import Key
from civtools.model.paths.tree import Root
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence
from civtools.web.protocol import EditHistory, Step
from civtools.web.steps import EditedSaves, apply_step

_PATCHING_VERBS = ("patch", "raw")
# Earlier releases put this before each step of a draft that they migrated.
_OLD_STEP_MARKER = "version-1"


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


def rebase(game: OpenGame, later: Save) -> tuple[list[Step], list[str]]:
    """Return a game's unsaved edits as steps for a later save, and a line on each skipped one."""
    if not is_same_game(game.stored, later):
        raise CivError("that file now contains another game, so your edits cannot be applied to it")
    steps, skipped = [], []
    if game.undone_step_count:
        undone = pluralize(game.undone_step_count, "saved edit")
        skipped.append(f"Undoing {undone}: The game has continued from the saved version.")
    translator = _Translator(later)
    for step, before, after in game.unsaved_steps():
        try:
            steps.append(translator.apply(step, before, after))
        except CivError as error:
            skipped.append(f"{_summary(before, after)}: {as_sentence(error.cause)}")
    return steps, skipped


def _summary(before: Save, after: Save) -> str:
    changes = diff_saves(before, after).changes
    return changes[0].text if changes else "An edit"


class _Translator:
    """The later save with the steps so far applied, and the mapping from old slots to its own."""

    def __init__(self, later: Save) -> None:
        self._save = later
        self._identity = Identity(later, later)
        # The records that the steps created: each one's slot in the later save, by its old slot.
        self._created_cities: dict[int, int | None] = {}
        self._created_units: dict[tuple[int, int], int | None] = {}

    def apply(self, step: Step, before: Save, after: Save) -> Step:
        """Apply a step to the later save, and return it with the slots of that save."""
        self._identity = Identity(before, self._save)
        unchanged = self._save
        try:
            translated = self._translated(step)
            self._save = apply_step(self._save, translated).save
        finally:
            self._match_created(before, after, unchanged)
        return translated

    def _match_created(self, before: Save, after: Save, later_before: Save) -> None:
        """Match the records that a step created in the two saves. A refused step has no match."""
        new_cities = iter(_new_city_slots(later_before, self._save))
        for slot in _new_city_slots(before, after):
            self._created_cities[slot] = next(new_cities, None)
        for civ in after.civs:
            new_units = iter(_new_unit_slots(later_before, self._save, civ.slot))
            for slot in _new_unit_slots(before, after, civ.slot):
                self._created_units[civ.slot, slot] = next(new_units, None)

    def _translated(self, step: Step) -> Step:
        verb, *arguments = step
        if verb in _PATCHING_VERBS:
            return [verb, *(self._translated_edit(str(edit)) for edit in arguments)]
        if verb == "replay":
            city, attacker, seed = arguments
            return [verb, self._city(city), self._civ(attacker), seed]
        if verb in ("brush", "fill"):
            field, *civ = split_path(parse_edit(str(arguments[0])).path)
            if field == "explored":
                self._civ(*civ)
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

    def _translated_edit(self, edit: str) -> str:
        parsed = parse_edit(edit)
        steps = split_path(parsed.path)
        if is_plural(steps) or steps[-1] == "new":
            # It names no single city or unit, and the editor starts such a path with a civ.
            if steps[0] == "civs" and steps[1] != ALL:
                self._civ(steps[1])
            return edit
        address = list(Root(self._identity.old).select(steps)[0].address)
        match address:
            case ["cities", city, *_]:
                address[1] = self._city(city)
            case ["civs", civ, "units", unit, *_]:
                address[3] = self._unit(self._civ(civ), unit)
            case ["civs", civ, "diplomacy", other, *_]:
                address[1], address[3] = self._civ(civ), self._civ(other)
            case ["civs", civ, *_] | ["game", "active_mask", civ] | ["tiles", _, "explored", civ]:
                self._civ(civ)
            case ["history", *_]:
                return edit
        return f"{'.'.join(map(str, address))}{parsed.operator}{parsed.value}"

    def _civ(self, name: Key | None) -> int:
        civ = self._identity.old.civs[name]
        if not self._identity.is_same_civ(civ.slot):
            raise CivError(f"the {civ.title} are no longer in the game")
        return civ.slot

    def _city(self, name: Key | None) -> int:
        city = self._identity.old.cities[name]
        slot = city.slot if self._identity.is_same_city(city.slot) else None
        slot = self._created_cities.get(city.slot, slot)
        if slot is None:
            raise CivError(f"{city.title} is not in the newer game")
        return slot

    def _unit(self, civ: int, number: Key | None) -> int:
        unit = self._identity.old.civs[civ].units[number]
        successor = self._save.civs[civ].units[unit.slot]
        # Units have no names, so the home city must match as well as the type.
        is_same = self._identity.is_same_unit(civ, unit.slot) and unit.home == successor.home
        slot = self._created_units.get((civ, unit.slot), unit.slot if is_same else None)
        if slot is None:
            raise CivError(f"that {unit.title} is not in the newer game")
        return slot


def _new_city_slots(before: Save, after: Save) -> list[int]:
    return [city.slot for city in after.cities if not before.cities[city.slot].in_use]


def _new_unit_slots(before: Save, after: Save, civ: int) -> list[int]:
    old_units = before.civs[civ].units
    return [unit.slot for unit in after.civs[civ].units if not old_units[unit.slot].in_use]
