"""The editor's edits. Each is one library call, and has a command that writes the same bytes."""

import base64
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.diff.fields import Address
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.replay.replay import replay
from civtools.changes.diff import TILES, by_text
from civtools.common.errors import CivError
from civtools.common.wording import join_and, pluralize
from civtools.editing.brushes import brush_edits, connected_terrain
from civtools.editing.commands import EDITS, edit
from civtools.editing.patch.edits import Edit
from civtools.editing.patch.patch import patch, patch_skipping_errors
from civtools.editing.patch.patch_file import parse_edits
from civtools.editing.recount import recount
from civtools.editing.repair.repair import Repaired, repair
from civtools.editing.repair.view import headline
from civtools.editing.session import Edited
from civtools.editing.sheets.sheet import Sheet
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

    `key` is a checksum of the save as it was opened, and of the steps. `summary` and `requested`
    are those of the last step, as in `Edited`.
    """

    key: str
    save: Save
    remarks: Sequence[str] = ()
    commands: tuple[Command, ...] = ()
    summary: str = ""
    requested: frozenset[Address] = frozenset()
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
        key = checksum_of(save)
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
            edited = replace(result, key=key, commands=edited.commands + result.commands)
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


def checksum_of(save: Save) -> str:
    """Return a checksum of a save's two files."""
    return hashlib.sha256(save.sve_bytes() + (save.map_bytes() or b"")).hexdigest()


@lru_cache(maxsize=_KEYS_KEPT)
def _key_after(key: str, step: Step) -> str:
    return hashlib.sha256(json.dumps([key, step]).encode()).hexdigest()


class AppliedStep(NamedTuple):
    """A step, with the game before it and its result."""

    step: Step
    before: Save
    result: EditedSave

    @property
    def lines(self) -> list[str]:
        """What it did: its summary, or else the changes that it asked for."""
        return self.result.cached("lines", self._describe)

    @property
    def text(self) -> str:
        """What it did, in one line."""
        first, *others = self.lines
        return f"{first}, and {pluralize(len(others), 'more change')}" if others else first

    def _describe(self) -> list[str]:
        if self.result.summary:
            return [self.result.summary]
        changes = diff_saves(self.before, self.result.save).changes
        edited = Edited(self.before, self.result.save, [], "", self.result.requested)
        changes = list(filter(edited.is_requested, changes)) or changes
        if changes and all(change.section == TILES for change in changes):
            places = {place for change in changes for place in change.places}
            where = f"tile {min(places)}" if len(places) == 1 else f"{len(places):,} tiles"
            return [f"Changed {where}: {join_and(dict.fromkeys(each.topic for each in changes))}"]
        return list(by_text(changes)) or ["No change"]


def expanded(save: Save, step: Step) -> Step:
    """Return a step that stands for a patch as that patch. Any other step stays as it is."""
    verb, *arguments = step
    words = tuple(map(str, arguments))
    if verb in ("brush", "fill"):
        setting, at_sea, *tiles = words
        places = list(map(Position.parse, tiles))
        if verb == "fill":
            places = connected_terrain(save, places[0])
        return ["paint", *brush_edits(save, setting, places, at_sea == "1")]
    if verb == "place":
        path, tile = words
        return ["patch", f"{path}.position={tile}"]
    return step


def apply_step(save: Save, step: Step) -> EditedSave:
    """Apply one edit to a copy of a save. The result has no key, and only this step's command."""
    verb, *arguments = expanded(save, step)
    words = tuple(map(str, arguments))
    match verb:
        case "patch":
            result = patch(save, words)
            command = Command(("patch",), words)
        case "raw":
            result = patch(save, words, raw=True)
            command = Command(("patch",), (*words, "--raw"))
        case "patch-file":
            result, command = _apply_patch_file(save, *words)
        case "paint":
            result, made = patch_skipping_errors(save, words)
            command = Command(("patch",), tuple(f"{each.path}={each.value}" for each in made))
        case "recount":
            result = replace(recount(save), summary="Recounted the ranks and counters.")
            command = Command(("recount",))
        case "repair":
            result = _as_edited(save, repair(save))
            command = Command(("repair",))
        case "repair-from":
            # The step contains the earlier save itself, because its file can change or disappear.
            name, sve, map_data = words
            result = _as_edited(save, repair(save, decode_pair((sve, map_data))))
            command = Command(("repair",), ("--from", name))
        case "replay":
            city, attacker, seed, *repeat = words
            played = replay(save, city, attacker, seed=int(seed), repeat=bool(repeat))
            result = Edited(save, played.after, [played.headline], played.headline)
            command = Command(
                ("replay",),
                (city, "--by", attacker, "--seed", seed, *(["--repeat"] if repeat else [])),
            )
        case _:
            name = str(verb)
            result = edit(save, name, arguments)
            command = Command(("edit", name), tuple(EDITS[name].command_words(arguments)))
    return EditedSave(
        "", result.after, result.remarks, (command,), result.summary, result.requested
    )


def edits_of_file(name: str, data: str) -> list[Edit | Sheet]:
    """Return the edits of a patch file or a table, whose contents a step has in base64."""
    return parse_edits(base64.b64decode(data), name)


def _apply_patch_file(save: Save, name: str, data: str, skips: str) -> tuple[Edited, Command]:
    edits = edits_of_file(name, data)
    raw = any(isinstance(edit, Edit) and edit.needs_raw for edit in edits)
    options = {"--raw": raw, "--skip-missing": skips == "1"}
    result = patch(save, edits, raw=raw, skip_missing=skips == "1")
    remarks = [*result.remarks, *(f"Skipped {each}." for each in result.skipped)]
    command = Command(("patch",), ("--from", name, *filter(options.get, options)))
    return replace(result, remarks=remarks, summary=f"Applied {name}."), command


def _as_edited(save: Save, repaired: Repaired) -> Edited:
    summary = f"{plain_text(headline(repaired).text)}."
    remarks = [summary, *repaired.notes]
    if repaired.lost:
        remarks.append(f"These fields are still lost: {join_and(repaired.lost)}.")
    return Edited(save, repaired.after, remarks, summary)
