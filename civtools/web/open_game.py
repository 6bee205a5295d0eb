"""The game that a request is about."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from civtools.analysis.turn.next_turn import NextTurn, forecast_turn
from civtools.common.errors import CivError
from civtools.editing.patch.patch import patch
from civtools.model.paths.tree import Root
from civtools.save import Save
from civtools.storage.pair import Contents, Origin, SaveFiles
from civtools.storage.places import Folder
from civtools.validation.verify import is_damaged
from civtools.web.catalog import SaveCatalog, title_of
from civtools.web.protocol import GameRef
from civtools.web.steps import AppliedStep, Command, EditedSave, EditedSaves

T = TypeVar("T")


class OpenGame:
    """The game that a page has open, rebuilt from the `GameRef` of a request.

    save: the game with all of its edits.
    file: its key in the `catalog`.
    defer_slow_panels: whether a panel leaves its slow parts for a later request.
    """

    def __init__(self, catalog: SaveCatalog, edited_saves: EditedSaves, reference: GameRef) -> None:
        self.catalog = catalog
        self.file = str(reference["file"])
        self._edited_saves = edited_saves
        self._base = str(reference["base"])
        self._steps = list(reference["steps"])
        self._saved_steps = list(reference["saved"])
        self.edited = edited_saves.after(self._base, self._steps)
        self.save = self.cached("named", lambda: named(self.edited.save, self.title))
        self.defer_slow_panels = False

    @property
    def title(self) -> str:
        """The name of its file, as the page shows it."""
        return title_of(self.file)

    @property
    def stem(self) -> str:
        """That name without its folders and suffixes."""
        return Path(self.title).name.partition(".")[0]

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
        """The game as the editor last read it from its file, or wrote it there."""
        return self._as_last_saved().save

    def is_stored_in(self, contents: Contents) -> bool:
        """Return whether two files contain `stored`, as the game's own do until overwritten."""
        stored = self._as_last_saved()
        own = stored.cached("contents", lambda: _contents_of(stored.save))
        if contents == own or contents.sve is None:
            return contents == own
        if contents.sve != own.sve and not stored.save.is_windows:
            return False
        # An uncompressed MAP or SAV is compressed for writing.
        with suppress(CivError):
            return _contents_of(Save.from_bytes(contents.sve, contents.map)) == own
        return False

    def applied_step(self, count: int) -> AppliedStep:
        """Return the step with which the game had `count` edits."""
        before = self._edited_saves.after(self._base, self._steps[: count - 1]).save
        after = self._edited_saves.after(self._base, self._steps[:count])
        return AppliedStep(self._steps[count - 1], before, after)

    @property
    def unsaved_counts(self) -> range:
        """The counts, for `applied_step`, of the steps that are not in the file."""
        return range(self._shared_step_count + 1, len(self._steps) + 1)

    @property
    def undone_step_count(self) -> int:
        """How many of the steps that are in the file have been undone since."""
        return len(self._saved_steps) - self._shared_step_count

    @property
    def _shared_step_count(self) -> int:
        pairs = zip(self._steps, self._saved_steps, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    @property
    def was_opened_damaged(self) -> bool:
        """Whether the save had errors when it was opened."""
        base = self._edited_saves.after(self._base, [])
        return base.cached("is damaged", lambda: is_damaged(base.save))

    def _as_last_saved(self) -> EditedSave:
        return self._edited_saves.after(self._base, self._saved_steps)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return a value derived from the current game, computing it once per `key`."""
        return self.edited.cached((self.file, key), compute)

    def next_turn(self) -> NextTurn:
        """Return the player's next turn."""
        return self.cached("turn", lambda: forecast_turn(self.save))

    def has_cached(self, key: Hashable) -> bool:
        """Return whether `cached` has a value for a key."""
        return self.edited.has_cached((self.file, key))

    def commands(self) -> list[Command]:
        """Return the commands that turn the file into the current game, if that is possible."""
        if self.undone_step_count:
            # A saved edit has been undone, and there is no command for that.
            return []
        commands = list(self.edited.commands[len(self._saved_steps) :])
        if single := self._as_one_patch(commands):
            return [single]
        return commands

    def _as_one_patch(self, commands: list[Command]) -> Command | None:
        """Return the commands as one, if all are patches and it produces the same game."""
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


def named(save: Save, name: str) -> Save:
    """Return a copy of a save that appears to come from a file with a name, in no folder.

    Results depend on the name: they show it, and the game loads an autosave differently.
    """
    copy = save.copy()
    name = Path(name).name
    copy.origin = Origin(SaveFiles(Folder(Path()), name, name), Contents(sve=None, map=None))
    return copy


def _contents_of(save: Save) -> Contents:
    return Contents(save.sve_bytes(), save.map_bytes())
