"""The editor's edits. Each is one job of the library, and one command that gives the same bytes."""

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
from civtools.editing.playability import allowing_unplayable
from civtools.editing.recount import recount
from civtools.editing.repair.repair import Repaired, repair
from civtools.model.geometry import Position
from civtools.save import Save
from civtools.web.encoding import decode_pair
from civtools.web.protocol_blocks import Step

T = TypeVar("T")

# Older saves are worked out again from their steps, so this does not limit undo.
_SAVES_KEPT = 400
# One save in so many stays for good, so that no more steps than that are ever taken again.
_CHECKPOINT_EVERY = 25
_KEYS_KEPT = 20_000


class Command(NamedTuple):
    """The words of a command before the save's name, and after it."""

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
        """Tell whether `cached` has computed something for a key."""
        return key in self._cache

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something about this save, once for each `key`."""
        if key not in self._cache:
            self._cache[key] = compute()
        value: T = self._cache[key]
        return value


class EditedSaves:
    """The saves that were opened, and a cache of what steps make of them."""

    def __init__(self) -> None:
        self._bases: dict[str, EditedSave] = {}
        self._checkpoints: dict[str, EditedSave] = {}
        self._recent: OrderedDict[str, EditedSave] = OrderedDict()

    def add(self, save: Save) -> str:
        """Keep a save that was opened, and return its checksum."""
        key = hashlib.sha256(save.sve_bytes() + (save.map_bytes() or b"")).hexdigest()
        self._bases[key] = EditedSave(key, save)
        return key

    def after(self, base: str, steps: Sequence[Step]) -> EditedSave:
        """Give the save with the checksum `base` after some steps. Only new ones are taken."""
        if base not in self._bases:
            raise CivError("the editor no longer has this game: reload the page", "no-such-file")
        edited, steps_done = self._furthest_known(base, steps)
        for count, step in enumerate(steps[steps_done:], start=steps_done + 1):
            result = take_step(edited.save, step)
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

    def _furthest_known(self, base: str, steps: Sequence[Step]) -> tuple[EditedSave, int]:
        """Find the last save along some steps that is in the cache, and how many lead to it."""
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
    """The save after a step, what the user should know, and the command that does the same."""

    save: Save
    remarks: Sequence[str]
    command: Command


def take_step(save: Save, step: Step) -> StepResult:
    """Make one edit on a copy of a save."""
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
            return take_step(save, ["paint", *edits])
        case "version-1":
            return _take_old_step(save, arguments)
        case "recount":
            result = recount(save)
            command = Command(("recount",))
        case "repair":
            repaired = repair(save)
            return StepResult(repaired.after, _repair_remarks(repaired), Command(("repair",)))
        case "repair-from":
            # The step holds the earlier save itself, as its file can change or go.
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
    remarks = [f"{repaired.summary}.", *repaired.notes]
    if repaired.lost:
        remarks.append(f"These fields are still lost: {join_and(repaired.lost)}.")
    return remarks


def _take_old_step(save: Save, step: Step) -> StepResult:
    """Apply an edit from an earlier release's draft, even if it would be refused today."""
    verb, *arguments = step
    with allowing_unplayable():
        try:
            return take_step(save, step)
        except CivError:
            if verb not in ("patch", "paint"):
                raise
            return take_step(save, ["raw", *arguments])
