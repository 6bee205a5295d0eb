"""The result of comparing two states: its changes and hints, and how values are formatted."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, Literal, NamedTuple, TypeVar

from civtools.changes.ignored import IgnoredKind
from civtools.common.path_syntax import ROOT, join_path
from civtools.common.results import to_jsonable
from civtools.output.result import Result

T = TypeVar("T")
Kind = Literal["changed", "added", "removed", "reordered", "leftover", "grouped"]

TILES = "Tiles"
COUNTERS = "Internal counters"
UNUSED_BYTES = "Unused bytes"
# These sections can have thousands of changes, so they are counted by topic.
SUMMARIZED_SECTIONS = (TILES, COUNTERS, UNUSED_BYTES)

_MEMBERS_LISTED = 10_000
# How many characters of a long string are shown before and after the first difference.
_SHOWN_BEFORE = 10
_SHOWN_AFTER = 15


class LazyList(list[T]):
    """A list whose items are generated during iteration, because there may be millions.

    It subclasses `list` so that `json` can serialize it.
    """

    def __init__(self, size: int, make: Callable[[], Iterator[T]]) -> None:
        self._size, self._make = size, make

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return self._make()

    def __getitem__(self, key: Any) -> Any:
        return list(self)[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list) and list(self) == list(iter(other))


class Change(NamedTuple):
    """One difference. Changes from one event, such as a move's x and y, share their `words`."""

    path: str
    kind: Kind
    old: Any
    new: Any
    words: str
    section: str = ""
    topic: str = ""
    address: Sequence[str | int] = ()
    # The affected tiles, if the states have a map.
    places: Sequence[tuple[int, int]] = ()
    members: Sequence[Change] = ()
    retyped: bool = False

    @property
    def text(self) -> str:
        """A description of the change, or else its path with its old and new values."""
        return self.words or f"{self.path}: {format_change(self.old, self.new)}"

    @property
    def path_and_values(self) -> str:
        """Its path with its old and new values, or with its kind if it is a whole record."""
        is_record = isinstance(self.old, dict) or isinstance(self.new, dict)
        return f"{self.path}: {self.kind if is_record else format_change(self.old, self.new)}"

    def __str__(self) -> str:
        return self.text

    def under(self, start: str) -> Change:
        """Return a copy whose paths begin with `start`, for one part of a larger state."""
        if self.path == ROOT:
            path = join_path(start)
        else:
            path = join_path(start, self.path)
        members = LazyList(len(self.members), lambda: (each.under(start) for each in self.members))
        return self._replace(
            path=path,
            words=path + self.text.removeprefix(self.path),
            topic=join_path(start, self.topic),
            members=members or (),
        )

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        """Return JSON data. A large group lists all its changes only with `everything`."""
        document = {
            "path": self.path,
            "kind": self.kind,
            "old": self.old,
            "new": self.new,
            "text": self.text,
        }
        if self.address:
            document["places"] = [list(place) for place in self.places]
        if self.retyped:
            document["retyped"] = True
        if self.members:
            size = len(self.members)
            members = LazyList(size, lambda: (member.to_json() for member in self.members))
            document["count"] = size
            if everything and size > _MEMBERS_LISTED:
                document["changes"] = members
            else:
                document["changes"] = list(islice(members, _MEMBERS_LISTED))
        return document


class Hint(NamedTuple):
    """A pattern in the changes that suggests a cause."""

    kind: Literal[
        "reordered",
        "float_drift",
        "names_only",
        "same_field",
        "shifted_ids",
        "permuted",
        "generator",
    ]
    path: str
    text: str

    def __str__(self) -> str:
        return f"Hint: {self.text}"


class DiffEvent(NamedTuple):
    """A major event that explains many of the changes."""

    kind: str
    text: str
    places: Sequence[tuple[int, int]] = ()

    def __str__(self) -> str:
        return self.text


@dataclasses.dataclass(frozen=True)
class Diff(Result):
    """The differences between two states.

    Its length is that of `changes`, in which a group counts once, so it is false for equal states.
    If the states are equal but their bytes are not, `discounted` lists what was ignored.
    """

    changes: Sequence[Change] = ()
    hints: Sequence[Hint] = ()
    notes: Sequence[str] = ()
    events: Sequence[DiffEvent] = ()
    discounted: Sequence[IgnoredKind] = ()

    def __len__(self) -> int:
        return len(self.changes)

    def with_notes(self, notes: Sequence[str]) -> Diff:
        """Return a copy with different notes."""
        return dataclasses.replace(self, notes=notes)

    @property
    def equal(self) -> bool:
        """Whether nothing differs."""
        return not self.changes

    @property
    def size(self) -> int:
        """The number of changes, counting each member of a group."""
        return sum(len(change.members) or 1 for change in self.changes)

    def leaves(self) -> Iterator[Change]:
        """Yield every change, with groups replaced by their members."""
        for change in self.changes:
            yield from change.members or [change]

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        """Return JSON data. A large group lists all its changes only with `everything`."""
        return {
            "equal": self.equal,
            "events": to_jsonable(self.events),
            "changes": [change.to_json(everything) for change in self.changes],
            "hints": [hint._asdict() for hint in self.hints],
            "notes": list(self.notes),
            "discounted": list(self.discounted),
        }


def format_change(old: Any, new: Any) -> str:
    """Format two values as `old -> new`, without quotes."""
    return f"{_unquoted(old)} -> {_unquoted(new)}"


def _unquoted(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if value == "":
        return '""'
    if isinstance(value, dict):
        return "..."
    return str(value)


def format_value(value: Any, width: int = 70) -> str:
    """Format a value as JSON, truncated to a width."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= width:
        return text
    return f"{text[: width - 3]}..."


def format_difference(old: Any, new: Any, width: int = 70) -> str:
    """Format two values as JSON. Long strings are shown around their first difference."""
    are_strings = isinstance(old, str) and isinstance(new, str)
    if not are_strings or max(len(old), len(new)) + len('""') <= width:
        return f"{format_value(old)} -> {format_value(new)}"
    at = _first_difference(old, new)
    return f"{_excerpt(old, at)} -> {_excerpt(new, at)}, from character {at + 1:,}"


def _first_difference(old: str, new: str) -> int:
    shared = min(len(old), len(new))
    for index in range(shared):
        if old[index] != new[index]:
            return index
    return shared


def _excerpt(text: str, at: int) -> str:
    start = max(at - _SHOWN_BEFORE, 0)
    end = at + _SHOWN_AFTER
    excerpt = text[start:end]
    if start > 0:
        excerpt = f"...{excerpt}"
    if end < len(text):
        excerpt = f"{excerpt}..."
    return format_value(excerpt)


def by_section(changes: Iterable[Change]) -> Iterator[tuple[str, Iterator[Change]]]:
    """Yield each section's title and changes.

    There can be millions, so no list is built. Consume each section before taking the next.
    """
    return groupby(changes, key=lambda change: change.section)


def by_topic(changes: Iterable[Change]) -> dict[str, list[Change]]:
    """Group changes by topic, for a section that is summarized."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.topic, []).append(change)
    return groups


def by_text(changes: Iterable[Change]) -> dict[str, list[Change]]:
    """Group the changes that have the same text, such as the x and y of a move."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.text, []).append(change)
    return groups
