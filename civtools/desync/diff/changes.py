from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from civtools.common.results import as_text, plain

Kind = Literal["changed", "added", "removed", "reordered", "leftover", "grouped"]

# The sections whose changes are counted by topic, as they come by the thousand.
SUMMARISED = ("Tiles", "Bookkeeping", "Leftovers")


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

    def to_json(self) -> dict[str, Any]:
        document = {"path": self.path, "kind": self.kind, "old": self.old, "new": self.new}
        document["text"] = self.text
        if self.address:
            document["places"] = [list(place) for place in self.places]
        if self.retyped:
            document["retyped"] = True
        if self.members:
            document["changes"] = [each.to_json() for each in self.members]
        return document


class Hint(NamedTuple):
    """A pattern in the changes that points to a cause."""

    kind: Literal["reordered", "float_drift", "names_only", "same_field"]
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


class Diff(NamedTuple):
    """All that differs between two states."""

    changes: Sequence[Change] = ()
    hints: Sequence[Hint] = ()
    notes: Sequence[str] = ()
    events: Sequence[Headline] = ()

    @property
    def equal(self) -> bool:
        return not self.changes

    def leaves(self) -> Iterator[Change]:
        """Go through every change, with the groups opened."""
        for change in self.changes:
            yield from change.members or [change]

    def __str__(self) -> str:
        texts = dict.fromkeys(change.text for change in self.changes) or ["No change."]
        return as_text(*self.events, *texts, *self.hints, *self.notes)

    def to_json(self) -> dict[str, Any]:
        return {
            "equal": self.equal,
            "events": plain(self.events),
            "changes": [change.to_json() for change in self.changes],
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
