"""The game that a request is about."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from civtools.common.errors import CivError
from civtools.common.wording import command_line
from civtools.jobs.patch import patch
from civtools.model.save import Save
from civtools.paths.tree import Root
from civtools.storage.pair import Contents
from civtools.web.catalog import SaveCatalog, is_dropped, title_of
from civtools.web.steps import Command, EditedSave, EditedSaves

Json = dict[str, Any]
T = TypeVar("T")


class OpenGame:
    """The front end keeps all of this, and sends it along: so undo, tabs and reloads need no more.

    `base` is the save as it was opened, `steps` lead from it to the present, and `saved` to what
    lies in `file`.
    """

    def __init__(self, shelf: SaveCatalog, states: EditedSaves, told: Json) -> None:
        self.shelf, self._states = shelf, states
        self.file, self._base = str(told["file"]), str(told["base"])
        self._steps, self._saved = list(told["steps"]), list(told["saved"])
        self.state = states.after(self._base, self._steps)
        self.save = self.state.save

    @property
    def title(self) -> str:
        return title_of(self.file)

    @cached_property
    def root(self) -> Root:
        return Root(self.save)

    @property
    def previous(self) -> EditedSave:
        return self._states.after(self._base, self._steps[:-1])

    @property
    def stored(self) -> Save:
        return self._states.after(self._base, self._saved).save

    @property
    def stored_contents(self) -> Contents:
        stored = self._states.after(self._base, self._saved)
        if "contents" not in stored.answers:
            stored.answers["contents"] = Contents(stored.save.sve_bytes(), stored.save.map_bytes())
        return Contents(*stored.answers["contents"])

    def remembered(self, question: Hashable, work_out: Callable[[], T]) -> T:
        """Work something out about the present game, once."""
        if question not in self.state.answers:
            self.state.answers[question] = work_out()
        answer: T = self.state.answers[question]
        return answer

    def command_lines(self) -> list[str]:
        """List the commands that turn the file into the present game, if any can."""
        if self._steps[: len(self._saved)] != self._saved:
            return []
        commands = list(self.state.commands[len(self._saved) :])
        if all(each.verb == ("patch",) and "--raw" not in each.arguments for each in commands):
            together = tuple(word for each in commands for word in each.arguments)
            with suppress(CivError):
                if together and patch(self.stored, together).after == self.save:
                    commands = [Command(("patch",), together)]
        name = self.title if is_dropped(self.file) else self.shelf.path(self.file)
        return [
            command_line("civtools", *verb, name, *rest, "--in-place") for verb, rest in commands
        ]
