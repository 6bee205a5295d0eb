"""The files that make up the state of one tick, and reading them."""

import re
from pathlib import Path
from typing import NamedTuple, Self

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, require_within
from civtools.common.path_syntax import ALL
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import content_of, read_state, recognise
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.wrappers import zip_of
from civtools.desync.journal.records import require_tick
from civtools.desync.skipped import Skipped

_SCRATCH = re.compile(
    r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal|sqlite3?|bak\d*))", re.I | re.S
)


def is_scratch(name: str) -> bool:
    """Tell whether a file is hidden, temporary, a backup or a journal."""
    return bool(_SCRATCH.fullmatch(name))


class TickFiles(NamedTuple):
    """The files or folders of one state.

    tick: None where it has to be read from the state.
    parts: the files or folders, by their names within the state.
    """

    tick: int | None
    parts: dict[str, Path]

    @classmethod
    def of_one(cls, path: Path, tick: int | None = None) -> Self:
        """Make a state of one file or folder."""
        return cls(tick, {"": path})

    @property
    def path(self) -> Path:
        """The first part, by which the state is named to users."""
        return next(iter(self.parts.values()))

    def files(self) -> dict[str, Path]:
        """List every file by its name within the state, with the folders opened."""
        found = {}
        for name, part in self.parts.items():
            if not part.is_dir():
                found[name] = part
                continue
            prefix = f"{name}/" if len(self.parts) > 1 else ""
            for file in sorted(part.rglob("*")):
                if file.is_file() and not is_scratch(file.name):
                    found[prefix + file.relative_to(part).as_posix()] = file
        return found

    def read(self, options: CompareOptions) -> State:
        """Read the state. Several files are read as a zip of them would be."""
        if len(self.parts) == 1 and not self.path.is_dir():
            return read_state(self.path, options)
        with concerning(self.path), os_errors(self.path, "read it"):
            files = self.files()
            if not files:
                raise CivError("it is empty", "bad-format")
            require_within(sum(file.stat().st_size for file in files.values()), limits.STATE_BYTES)
            contents = {}
            for name, file in files.items():
                if options.decode:
                    # Its own suffix no longer tells its format.
                    name += ".decoded"
                contents[name] = content_of(file, options)
            return recognise(".zip", zip_of(contents), options)

    def tick_in(self, state: State, options: CompareOptions) -> int:
        """Find the tick: in the name, at the tick field, or where a game's own format has it."""
        with concerning(self.path):
            if self.tick is not None:
                return require_tick(self.tick)
            if options.tick_field:
                return _tick_at(state, options.tick_field)
            assert isinstance(state, NativeState), "only these are listed without a tick"
            return require_tick(state.tick)

    def skipped_for(self, error: CivError) -> Skipped:
        """Say why the state could not be read. An error of the options is raised again."""
        if error.code == "bad-argument":
            raise error
        if error.code == "unknown-name":
            return Skipped(str(self.path), f"it has no tick at {error.path}")
        subject = "it" if self.tick is None else f"tick {self.tick}"
        reason = f"{subject} could not be read: {error.cause}"
        return Skipped(error.file or str(self.path), reason, is_evidence=True)


def _tick_at(state: State, path: str) -> int:
    value = state.get(path)
    # A path with a wildcard gives its matches by their paths.
    if ALL in path and isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if isinstance(value, str) and value.isdecimal():
        value = int(value)
    return require_tick(value)
