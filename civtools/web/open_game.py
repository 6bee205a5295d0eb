"""The game that a request is about."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar

from civtools.common.errors import CivError
from civtools.common.shells import command_line
from civtools.jobs.patch import patch
from civtools.model.save import Save
from civtools.paths.tree import Root
from civtools.storage.pair import Contents
from civtools.web.catalog import SaveCatalog, is_dropped, title_of
from civtools.web.protocol import GameRef
from civtools.web.steps import Command, EditedSave, EditedSaves

T = TypeVar("T")


class OpenGame:
    """The game that a page has open, worked out from the `GameRef` of a request.

    `save` is the game with all of its edits, and `file` is its key in the `catalog`.
    """

    def __init__(self, catalog: SaveCatalog, edited_saves: EditedSaves, reference: GameRef) -> None:
        self.catalog = catalog
        self.file = str(reference["file"])
        self._edited_saves = edited_saves
        self._base = str(reference["base"])
        self._steps = list(reference["steps"])
        self._saved_steps = list(reference["saved"])
        self.edited = edited_saves.after(self._base, self._steps)
        self.save = self.edited.save

    @property
    def title(self) -> str:
        """The name of its file, as the page shows it."""
        return title_of(self.file)

    @cached_property
    def root(self) -> Root:
        """The tree of its paths."""
        return Root(self.save)

    @property
    def before_last_step(self) -> Save:
        """The game as it was one edit ago."""
        return self._edited_saves.after(self._base, self._steps[:-1]).save

    @property
    def stored(self) -> Save:
        """The game that the editor last read from the file, or wrote to it."""
        return self._as_last_saved().save

    @property
    def stored_contents(self) -> Contents:
        """The bytes of `stored`. The file has others only if something else has written it."""
        stored = self._as_last_saved()
        return stored.cached(
            "contents", lambda: Contents(stored.save.sve_bytes(), stored.save.map_bytes())
        )

    def _as_last_saved(self) -> EditedSave:
        return self._edited_saves.after(self._base, self._saved_steps)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something about the present game, once for each `key`."""
        return self.edited.cached(key, compute)

    def command_lines(self) -> list[str]:
        """List the commands that turn the file into the present game, if any can."""
        saved_count = len(self._saved_steps)
        if self._steps[:saved_count] != self._saved_steps:
            # An edit that is in the file has been undone, and no command does that.
            return []
        commands = list(self.edited.commands[saved_count:])
        if single := self._as_one_patch(commands):
            commands = [single]

        name = self.title if is_dropped(self.file) else self.catalog.path(self.file)
        return [
            command_line("civtools", *command.verb, name, *command.arguments, "--in-place")
            for command in commands
        ]

    def _as_one_patch(self, commands: list[Command]) -> Command | None:
        """Join commands into one, if all are patches and the one gives the same game."""
        edits: list[str] = []
        for command in commands:
            if command.verb != ("patch",) or "--raw" in command.arguments:
                return None
            edits += command.arguments
        try:
            if edits and patch(self.stored, edits).after == self.save:
                return Command(("patch",), tuple(edits))
        except CivError:
            return None
        return None
