"""What the desync finder needs to know of a kind of state. A format is one subclass of `State`."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from civtools.common import limits
from civtools.common.errors import concerning
from civtools.common.files import read_file
from civtools.common.path_syntax import ROOT, join_path, split_path
from civtools.desync.diff.changes import Change, Diff
from civtools.desync.diff.hints import find_hints

IgnoredPaths = Sequence[str]

_NUMBER = re.compile(r"[0-9]+")


def normal_paths(paths: Iterable[str]) -> tuple[str, ...]:
    """Put ignored paths in one spelling and order, so that two peers' can be compared."""
    paths = [paths] if isinstance(paths, str) else paths
    return tuple(sorted({join_path(*split_path(path)) for path in paths}))


def number_in_name(path: Path) -> int | None:
    """Find the last number of a name. The suffix counts last, so that `turn12.c7` gives 12."""
    numbers = _NUMBER.findall(path.stem) or _NUMBER.findall(path.suffix)
    return int(numbers[-1]) if numbers else None


class State(ABC):
    """One moment of a game. The defaults suit one file with the tick in its name."""

    kind: ClassVar[str]
    # Those of its files, under which a journal keeps them. A state has at least the first.
    suffixes: ClassVar[tuple[str, ...]]

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files

    @classmethod
    def claims(cls, path: Path) -> bool:
        """Tell whether a file is of this format."""
        return path.suffix.lower() in cls.suffixes

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read the state that a file belongs to."""
        with concerning(path):
            return cls({cls.suffixes[0]: read_file(path, limits.STATE_BYTES)})

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        """Make a state of a Python value, or return None if the value is not of this format."""
        return None

    @classmethod
    def named_by(cls, path: Path) -> list[Path]:
        """Find the states that a user means by a name that is not theirs, such as an archive's."""
        return []

    @classmethod
    def stands_for_a_tick(cls, path: Path) -> bool:
        """Tell whether a file that lies in a game's folder is one of its states."""
        return number_in_name(path) is not None

    @classmethod
    def tick_of(cls, path: Path, state: Self | None = None) -> int | None:
        """Find the tick of a file. `state` is its content, where that has been read already."""
        return number_in_name(path)

    @classmethod
    def is_autosave(cls, path: Path) -> bool:
        """Tell whether a file goes before another that has the same tick."""
        return False

    @classmethod
    def parts(cls, path: Path) -> list[Path]:
        """List the files that make up the state."""
        return [path]

    def proves_whole(self, renewed_parts: int) -> bool:
        """Tell whether the game has surely finished writing it, given how many parts are new."""
        return False

    @abstractmethod
    def canonical(self, ignore: IgnoredPaths) -> bytes:
        """Give bytes that are equal for two states exactly where their diff is empty."""

    @abstractmethod
    def differences(self, new: Self, ignore: IgnoredPaths) -> Diff:
        """Find what differs in another state of the same format."""

    @abstractmethod
    def has(self, path: str) -> bool:
        """Tell whether a path matches anything."""

    @abstractmethod
    def get(self, path: str) -> Any:
        """Return the value at a path."""

    def checksum(self, ignore: IgnoredPaths = ()) -> str:
        return hashlib.sha256(self.canonical(ignore)).hexdigest()

    def diff(self, new: "State", ignore: Iterable[str] = ()) -> Diff:
        """Find what differs in a state of any format, with hints at the cause."""
        ignored = normal_paths(ignore)
        if type(new) is type(self):
            found = self.differences(new, ignored)
        elif self.canonical(ignored) == new.canonical(ignored):
            found = Diff()
        else:
            text = f"the states are of different kinds: {self.kind} and {new.kind}"
            found = Diff([Change(ROOT, "changed", self.kind, new.kind, text)])
        idle = [
            f"The ignored path {path} matches nothing."
            for path in ignored
            if not (self.has(path) or new.has(path))
        ]
        return found._replace(hints=list(find_hints(found)), notes=[*found.notes, *idle])
