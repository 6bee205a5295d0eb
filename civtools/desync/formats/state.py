"""What the desync finder needs to know of a kind of state. A format is one subclass of `State`."""

import hashlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Self

from civtools.common.changes import Change, Diff
from civtools.common.path_syntax import ROOT
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.diff.hints import find_hints


class State(ABC):
    """One moment of a game."""

    kind: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]

    def __init__(self, files: dict[str, bytes]) -> None:
        # By suffix, as a journal keeps them. Where `data` came out of a wrapper, they are that.
        self.files = files
        self.data = next(iter(files.values()))

    @classmethod
    def of_data(cls, data: bytes) -> Self:
        return cls({cls.suffixes[0]: data})

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read some content, if it or the suffix of its name says that it is of this format."""
        return cls.of_data(data) if suffix in cls.suffixes else None

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        """Make a state of a Python value, or return None if the value is not of this format."""
        return None

    def proves_whole(self, renewed_parts: int) -> bool:
        """Tell whether the game has surely finished writing it, given how many files are new."""
        return False

    @abstractmethod
    def canonical(self, compare_options: CompareOptions) -> bytes:
        """Give bytes that are equal for two states exactly where their diff is empty."""

    @abstractmethod
    def differences(self, new: Self, compare_options: CompareOptions) -> Diff:
        """Find what differs in another state of the same format."""

    @abstractmethod
    def matches(self, compare_options: CompareOptions) -> bool:
        """Tell whether any of a lens's rules matches anything."""

    @abstractmethod
    def get(self, path: str) -> Any:
        """Return the value at a path."""

    def plainer(self) -> "State | None":
        """Give the same content in a more general format, to compare with another format."""
        return None

    def checksum(self, compare_options: Ignored = ()) -> str:
        return hashlib.sha256(self.canonical(CompareOptions.of(compare_options))).hexdigest()

    def changes_to(self, new: "State", compare_options: CompareOptions) -> Diff:
        """Find what differs in a state of any format."""
        if type(new) is type(self):
            return self.differences(new, compare_options)
        if self.canonical(compare_options) == new.canonical(compare_options):
            return Diff()
        sides = self.plainer(), new.plainer()
        if (
            sides[0]
            and sides[1]
            and not (found := sides[0].changes_to(sides[1], compare_options)).equal
        ):
            return found
        text = f"the states are of different kinds: {self.kind} and {new.kind}"
        return Diff([Change(ROOT, "changed", self.kind, new.kind, text)])

    def diff(self, new: "State", ignore: Ignored = ()) -> Diff:
        """Find what differs in a state of any format, with hints at the cause."""
        compare_options = CompareOptions.of(ignore)
        found = self.changes_to(new, compare_options)
        idle = [
            idle_note(rule)
            for rule, alone in compare_options.each_rule().items()
            if not (self.matches(alone) or new.matches(alone))
        ]
        return found._replace(hints=list(find_hints(found)), notes=[*found.notes, *idle])


def idle_note(rule: str) -> str:
    return f"The ignored path {rule} matches nothing."


class NativeState(State):
    """A game's own format, which is known by the names of its files, and holds its own tick."""

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> None:
        return None

    @classmethod
    @abstractmethod
    def claims(cls, path: Path) -> bool:
        """Tell whether a file is of this format."""

    @classmethod
    @abstractmethod
    def read(cls, path: Path) -> Self:
        """Read the state that a file belongs to."""

    @classmethod
    @abstractmethod
    def named_by(cls, path: Path) -> list[Path]:
        """Find the states that a user means by a name that is not theirs, such as an archive's."""

    @classmethod
    @abstractmethod
    def stands_for_a_tick(cls, path: Path) -> bool:
        """Tell whether one of its files is the one by which its state goes."""

    @classmethod
    @abstractmethod
    def is_autosave(cls, path: Path) -> bool:
        """Tell whether a file goes before another that has the same tick."""

    @classmethod
    @abstractmethod
    def parts(cls, path: Path) -> list[Path]:
        """List the files that make up the state."""

    @property
    @abstractmethod
    def tick(self) -> int: ...
