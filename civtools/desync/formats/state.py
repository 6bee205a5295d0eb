"""What the desync finder needs to know of a kind of state. A format is one subclass of `State`."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from civtools.common.changes import Change, Diff
from civtools.common.path_syntax import ROOT
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.diff.hints import find_hints


class State(ABC):
    """A game at one tick, in some format.

    `kind` names the format to users. `files` has the content by suffix, as a journal keeps it, and
    `data` is the first file's content without its wrappers.
    """

    kind: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.data = next(iter(files.values()))

    @classmethod
    def of_data(cls, data: bytes) -> Self:
        """Read some content as this format."""
        return cls({cls.suffixes[0]: data})

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read some content, if it or the suffix of its name says that it is of this format."""
        if suffix in cls.suffixes:
            return cls.of_data(data)
        return None

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        """Make a state of a Python value, or return None if the value is not of this format."""
        return None

    def proves_whole(self, renewed_parts: int) -> bool:
        """Tell whether the game has surely finished writing it, given how many files are new."""
        return False

    @abstractmethod
    def canonical(self, options: CompareOptions) -> bytes:
        """Give bytes that are equal for two states exactly where their diff is empty."""

    @abstractmethod
    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Find what differs in another state of the same format."""

    @abstractmethod
    def matches(self, options: CompareOptions) -> bool:
        """Tell whether any of the options' rules matches anything."""

    @abstractmethod
    def get(self, path: str) -> Any:
        """Return the value at a path."""

    def as_text_state(self) -> "State | None":
        """Give the same content as lines of text, to compare with a state of another format."""
        return None

    def checksum(self, ignore: Ignored = ()) -> str:
        """Work out the SHA-256 of the canonical form, in hex."""
        return hashlib.sha256(self.canonical(CompareOptions.of(ignore))).hexdigest()

    def changes_to(self, new: "State", options: CompareOptions) -> Diff:
        """Find what differs in a state of any format."""
        if type(new) is type(self):
            return self.differences(new, options)
        if self.canonical(options) == new.canonical(options):
            return Diff()
        old_text = self.as_text_state()
        new_text = new.as_text_state()
        if old_text and new_text:
            found = old_text.changes_to(new_text, options)
            if not found.equal:
                return found
        text = f"the states are of different kinds: {self.kind} and {new.kind}"
        return Diff(changes=[Change(ROOT, "changed", self.kind, new.kind, text)])

    def diff(self, new: "State", ignore: Ignored = ()) -> Diff:
        """Find what differs in a state of any format, with hints and the rules that go unused."""
        options = CompareOptions.of(ignore)
        found = self.changes_to(new, options)
        notes = [
            unmatched_rule_note(rule)
            for rule, alone in options.each_rule().items()
            if not self.matches(alone) and not new.matches(alone)
        ]
        return with_hints(found, notes)


def with_hints(found: Diff, more_notes: Sequence[str] = ()) -> Diff:
    """Give a diff its hints at the cause."""
    return Diff(
        changes=found.changes,
        hints=list(find_hints(found)),
        notes=[*found.notes, *more_notes],
        events=found.events,
    )


def unmatched_rule_note(rule: str) -> str:
    """Word the note on an ignore rule that matches nothing."""
    return f"The ignored path {rule} matches nothing."


class NativeState(State):
    """A game's own format, which is known by the names of its files, and holds its own tick."""

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> None:
        """Decline, as the content of one file is not enough."""
        return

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
    def tick(self) -> int:
        """The tick that the state says it is of."""
