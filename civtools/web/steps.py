"""The editor's edits. Each is one library call, and has a command that writes the same bytes."""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.replay.replay import replay
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.editing.brushes import brush_edits, connected_terrain
from civtools.editing.commands import EDITS, edit
from civtools.editing.patch.patch import patch, patch_skipping_errors
from civtools.editing.recount import recount
from civtools.editing.repair.repair import Repaired, repair
from civtools.editing.repair.view import headline
from civtools.model.geometry import Position
from civtools.output.document import plain_text
from civtools.save import Save
from civtools.web.protocol import Step, decode_pair

T = TypeVar("T")

# Older saves are recomputed from their steps, so this does not limit undo.
_SAVES_KEPT = 400
# Every 25th save is kept permanently, which limits how many steps are ever replayed.
_CHECKPOINT_EVERY = 25
_KEYS_KEPT = 20_000


class Command(NamedTuple):
    """The words of a command that come before and after the save's name."""

    verb: tuple[str, ...]
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class EditedSave:
    """A save after some steps, with the `remarks` of the last one and the `commands` of all.

    `key` is a checksum of the save as it was opened, and of the steps.
    """

    key: str
    save: Save
    remarks: Sequence[str] = ()
    commands: tuple[Command, ...] = ()
    _cache: dict[Hashable, Any] = field(default_factory=dict)

    def has_cached(self, key: Hashable) -> bool:
        """Return whether `cached` has a value for a key."""
        return key in self._cache

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return a value derived from this save, computing it once per `key`."""
        if key not in self._cache:
            self._cache[key] = compute()
        value: T = self._cache[key]
        return value


class EditedSaves:
    """The saves that were opened, and a cache of the results of applying steps to them."""

    def __init__(self) -> None:
        self._bases: dict[str, EditedSave] = {}
        self._checkpoints: dict[str, EditedSave] = {}
        self._recent: OrderedDict[str, EditedSave] = OrderedDict()

    def add(self, save: Save) -> str:
        """Store a save that was opened, and return its checksum."""
        key = hashlib.sha256(save.sve_bytes() + (save.map_bytes() or b"")).hexdigest()
        self._bases[key] = EditedSave(key, save)
        return key

    def after(self, base: str, steps: Sequence[Step]) -> EditedSave:
        """Return the save with the checksum `base` after some steps, reusing cached results."""
        if base not in self._bases:
            raise CivError("the editor no longer has this game. Reload the page", "no-such-file")
        edited, steps_done = self._last_cached(base, steps)
        for count, step in enumerate(steps[steps_done:], start=steps_done + 1):
            result = apply_step(edited.save, step)
            key = _key_after(edited.key, tuple(step))
            commands = (*edited.commands, result.command)
            edited = EditedSave(key, result.save, result.remarks, commands)
            self._recent[key] = edited
            if count % _CHECKPOINT_EVERY == 0:
                self._checkpoints[key] = edited
            if len(self._recent) > _SAVES_KEPT:
                self._recent.popitem(last=False)
        if edited.key in self._recent:
            self._recent.move_to_end(edited.key)
        return edited

    def _last_cached(self, base: str, steps: Sequence[Step]) -> tuple[EditedSave, int]:
        """Return the last cached save along some steps, and the number of steps to it."""
        furthest = self._bases[base], 0
        key = base
        for count, step in enumerate(steps, start=1):
            key = _key_after(key, tuple(step))
            if known := self._recent.get(key) or self._checkpoints.get(key):
                furthest = known, count
        return furthest


@lru_cache(maxsize=_KEYS_KEPT)
def _key_after(key: str, step: Step) -> str:
    return hashlib.sha256(json.dumps([key, step]).encode()).hexdigest()


class StepResult(NamedTuple):
    """The save after a step, remarks for the user, and the equivalent command."""

    save: Save
    remarks: Sequence[str]
    command: Command


def apply_step(save: Save, step: Step) -> StepResult:
    """Apply one edit to a copy of a save."""
    verb, *arguments = step
    words = tuple(map(str, arguments))
    match verb:
        case "patch":
            result = patch(save, words)
            command = Command(("patch",), words)
        case "raw":
            result = patch(save, words, raw=True)
            command = Command(("patch",), (*words, "--raw"))
        case "paint":
            result, made = patch_skipping_errors(save, words)
            command = Command(("patch",), tuple(f"{each.path}={each.value}" for each in made))
        case "brush" | "fill":
            setting, at_sea, *tiles = words
            places = list(map(Position.parse, tiles))
            if verb == "fill":
                places = connected_terrain(save, places[0])
            edits = brush_edits(save, setting, places, at_sea == "1")
            return apply_step(save, ["paint", *edits])
        case "recount":
            result = recount(save)
            command = Command(("recount",))
        case "repair":
            repaired = repair(save)
            return StepResult(repaired.after, _repair_remarks(repaired), Command(("repair",)))
        case "repair-from":
            # The step contains the earlier save itself, because its file can change or disappear.
            name, sve, map_data = words
            repaired = repair(save, decode_pair((sve, map_data)))
            command = Command(("repair",), ("--from", name))
            return StepResult(repaired.after, _repair_remarks(repaired), command)
        case "replay":
            city, attacker, seed = words
            played = replay(save, city, attacker, seed=int(seed))
            command = Command(("replay",), (city, "--by", attacker, "--seed", seed))
            return StepResult(played.after, [played.headline], command)
        case _:
            name = str(verb)
            result = edit(save, name, arguments)
            command = Command(("edit", name), tuple(EDITS[name].command_words(arguments)))
    return StepResult(result.after, result.remarks, command)


def _repair_remarks(repaired: Repaired) -> list[str]:
    remarks = [f"{plain_text(headline(repaired).text)}.", *repaired.notes]
    if repaired.lost:
        remarks.append(f"These fields are still lost: {join_and(repaired.lost)}.")
    return remarks
