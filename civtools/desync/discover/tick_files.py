"""The files that make up the state of one tick."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from civtools.common import limits
from civtools.common.errors import CivError, UnknownNameError, error_context
from civtools.common.files import os_errors, require_within, walk_files
from civtools.common.path_syntax import ALL, escape, join_path
from civtools.common.wording import join_some
from civtools.desync.comparison import Skipped
from civtools.desync.formats.registry import content_of, native_format, read_state, recognise
from civtools.desync.formats.sqlite_state import SIDE_FILES, is_side_file
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.wrappers import zip_of
from civtools.desync.journal.records import require_tick
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

TICK_KEY = re.compile(
    r"@?(?:current_?|game_?)?(?:turn|tick|frame|ticks_?game)(?:_?(?:at|no|num|number|count))?", re.I
)
_DEEPEST_TICK_FIELD = 4
_BACKUP = re.compile(r".*\.bak\d*(-undone)?", re.I | re.S)
_TEMPORARY = re.compile(r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal))", re.I | re.S)


def is_backup(name: str) -> bool:
    """Return whether a name ends like a backup's, as in `.bak2` or `.bak2-undone`."""
    return bool(_BACKUP.fullmatch(name))


def is_scratch(name: str) -> bool:
    """Return whether a file is hidden, temporary, a backup or a journal."""
    return bool(_TEMPORARY.fullmatch(name)) or is_backup(name)


class TickFiles(NamedTuple):
    """The files or folders of one state.

    tick: None where it has to be read from the state.
    parts: the files or folders, by their names within the state.
    slot: the number in its name, where names rotate.
    piece: the state's suffix and content, where it is only a part of a log.
    """

    tick: int | None
    parts: dict[str, Path]
    slot: int | None = None
    piece: tuple[str, bytes] | None = None

    @classmethod
    def of_one(cls, path: Path, tick: int | None = None) -> Self:
        """Return the state of one file or folder."""
        return cls(tick, {"": path})

    @property
    def path(self) -> Path:
        """The first part, by which the state is named to users."""
        return next(iter(self.parts.values()))

    def files(self) -> dict[str, Path]:
        """Return every file by its name within the state, including those in folders."""
        found = {}
        for name, part in self.parts.items():
            if not part.is_dir():
                found[name] = part
                continue
            prefix = f"{name}/" if len(self.parts) > 1 else ""
            for file in sorted(walk_files(part)):
                if file.is_file() and not is_scratch(file.name) and not is_side_file(file):
                    found[prefix + file.relative_to(part).as_posix()] = file
        return found

    def files_on_disk(self) -> list[Path]:
        """Return every file, including those that a format keeps beside the named one."""
        if native := native_format(self.path):
            return native.parts(self.path)
        files = list(self.files().values())
        side_files = [f"{file}{ending}" for file in files for ending in SIDE_FILES]
        return files + [
            Path(name) for name in side_files if os.path.exists(name) and is_side_file(Path(name))
        ]

    def read(self, options: CompareOptions) -> State:
        """Read the state. Several files are read as a zip of them would be."""
        if self.piece:
            return recognise(*self.piece, options)
        if len(self.parts) == 1 and not self.path.is_dir():
            return read_state(self.path, options)
        with error_context(self.path), os_errors(self.path, "read it"):
            files = self.files()
            size = sum(file.stat().st_size for file in files.values())
            if size == 0:
                raise CivError("it is empty", "bad-format")
            require_within(size, limits.BINARY_STATE_BYTES)
            contents = {}
            for name, file in files.items():
                if options.decode:
                    # Its own suffix no longer describes its format.
                    name += ".decoded"
                contents[name] = content_of(file, options)
            if all("/" in name for name in contents):
                # A folder around all of a zip's members does not count, but the game's own must.
                contents = {f"tick/{name}": data for name, data in contents.items()}
            return recognise(".zip", zip_of(contents), options)

    def tick_in(self, state: State, options: CompareOptions) -> int:
        """Return the tick: from the name, the tick field, or a game's own format."""
        with error_context(self.path):
            if self.tick is not None:
                # A countdown in the names is the only source of negative ticks.
                require_tick(abs(self.tick))
                return self.tick
            if options.tick_field:
                return tick_at(state, options.tick_field)
            if self.slot is not None:
                return require_tick(_tick_of_slot(state, self.slot))
            if not isinstance(state, NativeState):
                raise UnknownNameError("no line of it starts a tick")
            return require_tick(state.tick)

    def skipped_for(self, error: CivError) -> Skipped:
        """Return why the state could not be read. An error in the options is raised again."""
        if error.code in ("bad-argument", "which-tick"):
            raise error
        if error.code == "unknown-name":
            reason = f"it has no tick at {error.path}" if error.path else error.cause
            return Skipped(str(self.path), reason)
        subject = "it" if self.tick is None else f"tick {self.tick}"
        reason = f"{subject} could not be read: {error.cause}"
        return Skipped(error.file or str(self.path), reason, is_evidence=True)


def tick_at(state: State, path: str) -> int:
    """Read the tick at a path of a state."""
    value = state.get(path)
    # A path with a wildcard gives its matches by their paths.
    if ALL in path and isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if isinstance(value, str) and value.isdecimal():
        value = int(value)
    return require_tick(value)


def _tick_of_slot(state: State, slot: int) -> int:
    """Return the tick of a state in a numbered slot: the slot's number if a field has it."""
    fields = fields_named(TICK_KEY, state)
    ticks = set(fields.values())
    if slot in ticks:
        return slot
    if len(ticks) == 1:
        return ticks.pop()
    cause = "file names like this rotate, so its number is not a tick"
    if fields:
        cause += f", and the tick could be {join_some(fields)}"
    raise CivError(cause, "which-tick")


def fields_named(key: re.Pattern[str], state: State) -> dict[str, int]:
    """Return the whole numbers near the top of a state whose keys match, by path."""

    def search(value: Any, path: str, depth: int) -> Iterator[tuple[str, int]]:
        for name, part in value.items() if isinstance(value, dict) and depth else ():
            if isinstance(part, dict):
                yield from search(part, join_path(path, escape(name)), depth - 1)
            elif type(part) is int and part >= 0 and key.fullmatch(name):
                yield join_path(path, escape(name)), part

    found: dict[str, int] = {}
    for leaf in state.leaves(DEFAULT_OPTIONS):
        if document := leaf.state.document:
            found.update(search(document.value, leaf.path, _DEEPEST_TICK_FIELD))
    return found


def spread(ticks: list[int], count: int) -> list[int]:
    """Return at most `count` ticks, evenly spaced from the first to the last."""
    if len(ticks) <= count:
        return ticks
    return [ticks[index * (len(ticks) - 1) // (count - 1)] for index in range(count)]
