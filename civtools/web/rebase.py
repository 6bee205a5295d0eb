"""Making the edits of one save again on a later save of the same game.

A step names cities and units by their slots, and play gives those slots to others. So each step is
made again only where it still means the same thing.
"""

from typing import NamedTuple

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
from civtools.web.protocol_blocks import Step
from civtools.web.steps import take_step

_PATCHING_VERBS = ("patch", "raw")


class Carried(NamedTuple):
    """The steps for the later save, and a sentence on each edit that no longer applies."""

    steps: list[Step]
    left_out: list[str]


def carry_edits(game: OpenGame, later: Save) -> Carried:
    """Find the steps that make a game's unsaved edits on a later save."""
    if not is_same_game(game.stored, later):
        raise CivError("that file holds another game now, so your edits are not made on it")
    carried = Carried([], [])
    if game.undone_step_count:
        undone = pluralize(game.undone_step_count, "saved edit")
        carried.left_out.append(f"Undoing {undone}: the game has been played on from those.")
    matcher = _Matcher(later)
    for step, before, after in game.unsaved_steps():
        try:
            carried.steps.append(matcher.take(step, before, after))
        except CivError as error:
            carried.left_out.append(f"{_summary(before, after)}: {error.cause}.")
    return carried


def _summary(before: Save, after: Save) -> str:
    changes = diff_saves(before, after).changes
    return changes[0].text if changes else "An edit"


class _Matcher:
    """The later save as the steps so far have left it, and what its slots stand for."""

    def __init__(self, later: Save) -> None:
        self._save = later
        self._identity = Identity(later, later)
        # What the steps have made, from its slot in the old game to that in the later one.
        self._made_cities: dict[int, int | None] = {}
        self._made_units: dict[tuple[int, int], int | None] = {}

    def take(self, step: Step, before: Save, after: Save) -> Step:
        """Make a step on the later save, and return it as it reads there."""
        self._identity = Identity(before, self._save)
        unchanged = self._save
        try:
            translated = self._translated(step)
            self._save = take_step(self._save, translated).save
        finally:
            self._note_what_was_made(before, after, unchanged)
        return translated

    def _note_what_was_made(self, before: Save, after: Save, later_before: Save) -> None:
        """Pair what a step has made in the two games. Where it was refused, there is no partner."""
        new_cities = iter(_new_city_slots(later_before, self._save))
        for slot in _new_city_slots(before, after):
            self._made_cities[slot] = next(new_cities, None)
        for civ in after.civs:
            new_units = iter(_new_unit_slots(later_before, self._save, civ.slot))
            for slot in _new_unit_slots(before, after, civ.slot):
                self._made_units[civ.slot, slot] = next(new_units, None)

    def _translated(self, step: Step) -> Step:
        verb, *arguments = step
        if verb == "version-1":
            return self._translated(arguments)
        if verb in _PATCHING_VERBS:
            return [verb, *(self._translated_edit(str(edit)) for edit in arguments)]
        if verb == "replay":
            city, attacker, seed = arguments
            return [verb, self._city(city), self._civ(attacker), seed]
        if verb not in EDITS:
            return step
        translated: list[Key | None] = [verb]
        for declared, value in zip(EDITS[str(verb)].arguments, arguments, strict=False):
            if declared.kind == "civ":
                value = self._civ(value)
            elif declared.kind == "city" or (declared.kind == "city_or_civ" and value != "human"):
                value = self._city(value)
            elif declared.kind == "unit":
                # A unit's slot follows that of its civ.
                value = self._unit(self._civ(translated[-1]), value)
            translated.append(value)
        return translated

    def _translated_edit(self, edit: str) -> str:
        parsed = parse_edit(edit)
        steps = split_path(parsed.path)
        if is_plural(steps) or steps[-1] == "new":
            # It names no one city or unit, and the editor starts such a path with a civ.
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
            case ["civs", civ, *_] | ["game", "active_mask", civ]:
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
        slot = self._made_cities.get(city.slot, slot)
        if slot is None:
            raise CivError(f"{city.title} is not in the newer game")
        return slot

    def _unit(self, civ: int, number: Key | None) -> int:
        unit = self._identity.old.civs[civ].units[number]
        successor = self._save.civs[civ].units[unit.slot]
        # Units have no names, so the home has to bear the type out.
        is_same = self._identity.is_same_unit(civ, unit.slot) and unit.home == successor.home
        slot = self._made_units.get((civ, unit.slot), unit.slot if is_same else None)
        if slot is None:
            raise CivError(f"that {unit.title} is not in the newer game")
        return slot


def _new_city_slots(before: Save, after: Save) -> list[int]:
    return [city.slot for city in after.cities if not before.cities[city.slot].in_use]


def _new_unit_slots(before: Save, after: Save, civ: int) -> list[int]:
    old_units = before.civs[civ].units
    return [unit.slot for unit in after.civs[civ].units if not old_units[unit.slot].in_use]
