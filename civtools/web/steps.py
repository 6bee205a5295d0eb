"""The editor's edits. Each is one job of the library, and one command that gives the same bytes."""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.editing.patch.patch import patch_what_fits
from civtools.editing.verbs import VERBS
from civtools.jobs.edit import edit
from civtools.jobs.patch import patch
from civtools.jobs.recount import recount
from civtools.jobs.repair import repair
from civtools.jobs.replay import replay
from civtools.model.save import Save

# A verb, and its arguments as the command line has them.
Step = Sequence[Any]
# Older states are worked out again from their steps, so this does not limit undo.
_STATES_KEPT = 400


class Command(NamedTuple):
    """The words of a command before the save's name, and after it."""

    verb: tuple[str, ...]
    arguments: tuple[str, ...]


class EditedSave(NamedTuple):
    """A save after some steps, with what the last one had to say."""

    key: str
    save: Save
    answers: dict[Hashable, Any]
    remarks: Sequence[str] = ()
    commands: tuple[Command, ...] = ()


def _take(save: Save, verb: str, arguments: list[Any]) -> tuple[Save, Sequence[str], Command]:
    words = tuple(map(str, arguments))
    match verb:
        case "patch" | "raw":
            result = patch(save, words, raw=verb == "raw")
            command = Command(("patch",), (*words, *["--raw"] * (verb == "raw")))
        case "paint":
            result, made = patch_what_fits(save, words)
            command = Command(("patch",), tuple(f"{each.path}={each.value}" for each in made))
        case "recount":
            result, command = recount(save), Command(("recount",), ())
        case "repair":
            repaired = repair(save)
            return repaired.after, [f"{repaired.summary}."], Command(("repair",), ())
        case "replay":
            city, by, seed = arguments
            played = replay(save, city, by, seed=int(seed))
            options = (words[0], "--by", words[1], "--seed", words[2])
            return played.after, [played.headline], Command(("replay",), options)
        case _:
            result = edit(save, verb, arguments)
            command = Command(("edit", verb), tuple(VERBS[verb].command_words(arguments)))
    return result.after, result.remarks, command


class EditedSaves:
    """Saves by their checksums, and what steps make of them."""

    def __init__(self) -> None:
        self._bases: dict[str, EditedSave] = {}
        self._known: OrderedDict[str, EditedSave] = OrderedDict()

    def add(self, save: Save) -> str:
        key = hashlib.sha256(save.sve_bytes() + (save.map_bytes() or b"")).hexdigest()
        self._bases[key] = EditedSave(key, save, {})
        return key

    def after(self, base: str, steps: Sequence[Step]) -> EditedSave:
        if base not in self._bases:
            raise CivError("the editor no longer has this game: reload the page", "no-such-file")
        keys = [base]
        for step in steps:
            keys.append(hashlib.sha256(json.dumps([keys[-1], step]).encode()).hexdigest())
        done = max((index for index, key in enumerate(keys) if key in self._known), default=0)
        state = self._known.get(keys[done]) or self._bases[base]
        for key, (verb, *arguments) in zip(keys[done + 1 :], steps[done:], strict=True):
            save, remarks, command = _take(state.save, str(verb), arguments)
            state = self._known[key] = EditedSave(
                key, save, {}, remarks, (*state.commands, command)
            )
            if len(self._known) > _STATES_KEPT:
                self._known.popitem(last=False)
        return state
