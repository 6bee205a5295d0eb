"""What the desync finder needs to know of a kind of state. A format is one subclass of `State`."""

from __future__ import annotations

import dataclasses
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from civtools.changes.diff import Change, Diff, format_difference
from civtools.changes.ignored import IgnoredKind, in_order
from civtools.common.jsondata import canonical_text
from civtools.common.path_syntax import ROOT
from civtools.desync.diff.binary import diff_bytes
from civtools.desync.diff.hints import find_hints
from civtools.desync.formats.document import Document
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

# The paths of a state's frame start with this.
_FRAME = "packing"


class Leaf(NamedTuple):
    """One file within a state: the path that leads to it, and the options as they apply in it."""

    path: str
    state: State
    options: CompareOptions


class State(ABC):
    """A game at one tick, in some format.

    kind: names the format to users.
    files: the content by suffix, as a journal keeps it.
    data: the first file's content, without its wrappers.
    frame: what the wrappers held beside that, such as a header or the name of a zip's one member.
    """

    kind: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.data = next(iter(files.values()))
        self.frame: dict[str, str] = {}
        self._frame_shares: dict[str, float] = {}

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

    def proves_whole(self, renewed_parts: int) -> bool:
        """Return whether the game has surely finished writing it, given how many files are new."""
        return False

    @abstractmethod
    def canonical(self, options: CompareOptions) -> bytes:
        """Return bytes that are equal for two states exactly where their diff is empty."""

    @abstractmethod
    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return what differs in another state of the same format."""

    @abstractmethod
    def matches(self, options: CompareOptions) -> bool:
        """Return whether any of the options' rules matches anything."""

    @abstractmethod
    def get(self, path: str) -> Any:
        """Return the value at a path."""

    @property
    def document(self) -> Document | None:
        """The tree in which its paths lead somewhere, if it has one."""
        return None

    def leaves(self, options: CompareOptions) -> Iterator[Leaf]:
        """Yield the files that it is made of."""
        yield Leaf("", self, options)

    def as_text_state(self) -> State | None:
        """Return the same content as lines of text, to compare with a state of another format."""
        return None

    def hidden_share(self, options: CompareOptions) -> float:
        """Return the share of the content that the rules hide, from 0 to 1."""
        whole = len(self.canonical(options.without_rules()))
        return max(1 - len(self.canonical(options)) / max(whole, 1), 0.0)

    def format_discounts(self, new: Self, options: CompareOptions) -> set[IgnoredKind]:
        """Return the kinds of difference in `data` from an equal state of the same format."""
        return {"spelling"}

    def add_to_frame(self, key: str, value: str, share: float = 0.0) -> None:
        """Keep what a wrapper held besides the state, with its share of the file's bytes."""
        if key in self.frame:
            value = f"{value} > {self.frame[key]}"
        if value:
            self.frame[key] = value
            self._frame_shares[key] = share + self._frame_shares.get(key, 0.0) * (1 - share)

    def ignored_share(self, options: CompareOptions) -> float:
        """Return the share of the whole file that the rules hide, including its frame."""
        visible = self._visible_frame(options)
        hidden = sum(share for key, share in self._frame_shares.items() if key not in visible)
        content = max(1 - sum(self._frame_shares.values()), 0.0)
        return min(hidden + content * self.hidden_share(options), 1.0)

    def _visible_frame(self, options: CompareOptions) -> dict[str, str]:
        return {
            key: value
            for key, value in self.frame.items()
            if _FRAME not in options.ignore and f"{_FRAME}.{key}" not in options.ignore
        }

    def checksum(self, options: CompareOptions = DEFAULT_OPTIONS) -> str:
        """Return the SHA-256 of the canonical form, in hex."""
        digest = hashlib.sha256(self.canonical(options))
        if frame := self._visible_frame(options):
            digest = hashlib.sha256(canonical_text(frame).encode() + digest.digest())
        return digest.hexdigest()

    def uses(self, options: CompareOptions) -> bool:
        """Return whether any rule matches the content or the frame, or any key a list."""
        if options.keys and self.document:
            lists = [(self.document.select(path), field) for path, field in options.keys]
            if any(_has_field(value, field) for found, field in lists for _, value in found):
                return True
        return self._visible_frame(options) != self.frame or self.matches(options)

    def changes_to(self, new: State, options: CompareOptions) -> Diff:
        """Return what differs in a state of any format."""
        found = self._content_changes_to(new, options)
        before = self._visible_frame(options)
        after = new._visible_frame(options)
        in_frame = []
        for key in sorted(before | after):
            was, now = before.get(key), after.get(key)
            if was != now:
                path = f"{_FRAME}.{key}"
                in_frame.append(
                    Change(path, "changed", was, now, f"{path}: {format_difference(was, now)}")
                )
        return dataclasses.replace(found, changes=[*in_frame, *found.changes])

    def _content_changes_to(self, new: State, options: CompareOptions) -> Diff:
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
        if "bytes" in (self.kind, new.kind) and self.data != new.data and not options.has_rules:
            return Diff(changes=diff_bytes(self.data, new.data))
        text = f"the states are of different kinds: {self.kind} and {new.kind}"
        return Diff(changes=[Change(ROOT, "changed", self.kind, new.kind, text)])

    def discounts(self, new: State, options: CompareOptions) -> set[IgnoredKind]:
        """Return what did not count in an equal state. That is nothing only for equal bytes."""
        if list(self.files.values()) == list(new.files.values()):
            return set()
        if options.has_rules:
            bare = options.without_rules()
            if self.checksum(bare) != new.checksum(bare):
                return {"rules"}
        if self.data == new.data:
            return {"packing"}
        if type(new) is not type(self):
            return {"spelling"}
        return self.format_discounts(new, options) or {"spelling"}

    def diff(self, new: State, options: CompareOptions = DEFAULT_OPTIONS) -> Diff:
        """Return what differs in a state of any format, with hints and the rules that go unused."""
        found = self.changes_to(new, options)
        if found.equal:
            found = dataclasses.replace(found, discounted=in_order(self.discounts(new, options)))
        return with_hints(found, unmatched_option_notes([self, new], options))


def _has_field(records: object, field: str) -> bool:
    items = records if isinstance(records, list) else [records]
    return any(isinstance(item, dict) and field in item for item in items)


def digest_of(contents: Iterable[bytes]) -> str:
    """Return a digest of some files' exact bytes."""
    return " ".join(hashlib.sha256(content).hexdigest() for content in contents)


def with_hints(found: Diff, more_notes: Sequence[str] = ()) -> Diff:
    """Return a diff its hints at the cause."""
    hints = list(find_hints(found))
    return dataclasses.replace(found, hints=hints, notes=[*found.notes, *more_notes])


def unmatched_option_notes(states: Iterable[State], options: CompareOptions) -> list[str]:
    """Return a note for each rule or key that matches nothing in any of one or more states."""
    unmatched = {f"The ignored path {rule}": alone for rule, alone in options.each_rule().items()}
    for path, field in options.keys:
        unmatched[f"The key {path}={field}"] = CompareOptions(keys=((path, field),))
    notes: list[str] = []
    for state in states if unmatched else ():
        unmatched = {name: alone for name, alone in unmatched.items() if not state.uses(alone)}
        notes = [f"{name} matches nothing." for name in unmatched]
        if not notes:
            break
    return notes


class NativeState(State):
    """A game's own format, which is known by the names of its files, and holds its own tick."""

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> None:
        """Return None, because the content of one file is not enough."""
        return

    @classmethod
    def consists_of(cls, suffixes: tuple[str, ...]) -> bool:
        """Return whether files with some suffixes are a state. Its later files may be missing."""
        return bool(suffixes) and suffixes == cls.suffixes[: len(suffixes)]

    @classmethod
    @abstractmethod
    def from_value(cls, value: object) -> Self | None:
        """Return the state of a Python value, or None if the value is not of this format."""

    @classmethod
    @abstractmethod
    def claims(cls, path: Path) -> bool:
        """Return whether a file is of this format."""

    @classmethod
    @abstractmethod
    def read(cls, path: Path) -> Self:
        """Read the state that a file belongs to."""

    @classmethod
    @abstractmethod
    def named_by(cls, path: Path) -> list[Path]:
        """Return the states that an indirect name refers to, such as an archive's."""

    @classmethod
    @abstractmethod
    def stands_for_a_tick(cls, path: Path) -> bool:
        """Return whether one of its files is the one by which its state goes."""

    @classmethod
    @abstractmethod
    def is_autosave(cls, path: Path) -> bool:
        """Return whether a file goes before another that has the same tick."""

    @classmethod
    @abstractmethod
    def parts(cls, path: Path) -> list[Path]:
        """Return the files that make up the state."""

    @property
    @abstractmethod
    def tick(self) -> int:
        """The tick that the state says it is of."""
