from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, islice
from operator import ne
from typing import Any, Literal, NamedTuple, TypeVar

from civtools.common.path_syntax import ROOT, join_path
from civtools.common.results import as_text, plain

T = TypeVar("T")
Kind = Literal["changed", "added", "removed", "reordered", "leftover", "grouped"]

# The sections whose changes are counted by topic, as they come by the thousand.
SUMMARISED = ("Tiles", "Bookkeeping", "Leftovers")


_MEMBERS_LISTED = 10_000


class Members(list[T]):
    """A list whose items are made only as it is gone through, as there may be millions."""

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
    """One difference. Changes that are one event, such as a move's x and y, share their `words`."""

    path: str
    kind: Kind
    old: Any
    new: Any
    words: str
    section: str = ""
    topic: str = ""
    address: Sequence[str | int] = ()
    # The tiles that it concerns, where the states have a map.
    places: Sequence[tuple[int, int]] = ()
    members: Sequence[Change] = ()
    retyped: bool = False

    @property
    def text(self) -> str:
        return self.words or f"{self.path}: {step_text(self.old, self.new)}"

    def __str__(self) -> str:
        return self.text

    def under(self, start: str) -> Change:
        """Make the change of a part that of the whole."""
        path = join_path(start, "" if self.path == ROOT else self.path)
        members = Members(len(self.members), lambda: (each.under(start) for each in self.members))
        words, topic = path + self.text.removeprefix(self.path), join_path(start, self.topic)
        return self._replace(path=path, words=words, topic=topic, members=members or ())

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        """A large group lists only its first changes, unless `everything` is asked for."""
        document = {"path": self.path, "kind": self.kind, "old": self.old, "new": self.new}
        document["text"] = self.text
        if self.address:
            document["places"] = [list(place) for place in self.places]
        if self.retyped:
            document["retyped"] = True
        if self.members:
            size = len(self.members)
            stream = Members(size, lambda: map(Change.to_json, self.members))
            is_whole = everything and size > _MEMBERS_LISTED
            document["count"] = size
            document["changes"] = stream if is_whole else [*islice(stream, _MEMBERS_LISTED)]
        return document


class Hint(NamedTuple):
    """A pattern in the changes that points to a cause."""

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


class Headline(NamedTuple):
    """A big event that many of the changes come from."""

    kind: str
    text: str
    places: Sequence[tuple[int, int]] = ()

    def __str__(self) -> str:
        return self.text


@dataclasses.dataclass(frozen=True)
class Diff:
    """All that differs between two states.

    Its length is that of `changes`, where a group counts once. So it is false if they are equal.
    """

    changes: Sequence[Change] = ()
    hints: Sequence[Hint] = ()
    notes: Sequence[str] = ()
    events: Sequence[Headline] = ()

    def __len__(self) -> int:
        return len(self.changes)

    def with_notes(self, notes: Sequence[str]) -> Diff:
        """Make a copy that has these notes in place of its own."""
        return dataclasses.replace(self, notes=notes)

    def _replace(self, **fields: Any) -> Diff:
        return dataclasses.replace(self, **fields)

    @property
    def equal(self) -> bool:
        """Whether nothing differs."""
        return not self.changes

    @property
    def size(self) -> int:
        """The number of changes, with the groups opened."""
        return sum(len(change.members) or 1 for change in self.changes)

    def leaves(self) -> Iterator[Change]:
        """Go through every change, with the groups opened."""
        for change in self.changes:
            yield from change.members or [change]

    def __str__(self) -> str:
        texts = dict.fromkeys(change.text for change in self.changes) or ["No change."]
        return as_text(*self.events, *texts, *self.hints, *self.notes)

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        return {
            "equal": self.equal,
            "events": plain(self.events),
            "changes": [change.to_json(everything) for change in self.changes],
            "hints": [hint._asdict() for hint in self.hints],
            "notes": list(self.notes),
        }


def step_text(old: Any, new: Any) -> str:
    return f"{_bare(old)} -> {_bare(new)}"


def _bare(value: Any) -> str:
    if value is True or value is False:
        return "true" if value else "false"
    return '""' if value == "" else "..." if isinstance(value, dict) else str(value)


def brief(value: Any, width: int = 70) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= width else f"{text[: width - 3]}..."


def contrast(old: Any, new: Any, width: int = 70) -> str:
    """Write two values. Long texts are shown from just before the place where they part."""
    if not (isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > width - 2):
        return f"{brief(old)} -> {brief(new)}"
    at = next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
    start = max(at - 10, 0)
    sides = (
        "..." * bool(start) + each[start : at + 15] + "..." * (len(each) > at + 15)
        for each in (old, new)
    )
    return "{} -> {}".format(*map(brief, sides)) + f", from character {at + 1:,}"
