from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["changed", "added", "removed", "reordered", "leftover", "grouped"]


class Change(NamedTuple):
    """Changes that are one event (a move's x and y) share their `words`."""

    path: str
    kind: Kind
    old: Any
    new: Any
    words: str
    section: str = ""
    topic: str = ""
    address: Sequence[str | int] = ()
    members: Sequence[Change] = ()

    @property
    def text(self) -> str:
        return self.words or f"{self.path}: {step_text(self.old, self.new)}"

    def to_json(self) -> dict[str, Any]:
        document = {"path": self.path, "kind": self.kind, "old": self.old, "new": self.new}
        members = {"changes": [each.to_json() for each in self.members]} if self.members else {}
        return {**document, "text": self.text, **members}


class Hint(NamedTuple):
    """A pattern in the changes that points to a cause."""

    kind: Literal["reordered", "float_drift", "names_only", "same_field"]
    path: str
    text: str


class Diff(NamedTuple):
    changes: Sequence[Change] = ()
    hints: Sequence[Hint] = ()
    notes: Sequence[str] = ()

    @property
    def equal(self) -> bool:
        return not self.changes

    def leaves(self) -> Iterator[Change]:
        """Every change, with the groups opened."""
        for change in self.changes:
            yield from change.members or [change]

    def to_json(self) -> dict[str, Any]:
        return {
            "equal": self.equal,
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
