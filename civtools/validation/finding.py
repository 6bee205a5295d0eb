"""One thing that `check` has found."""

from __future__ import annotations

from typing import Any, NamedTuple, Self

from civtools.common.results import as_text
from civtools.model.paths.nodes import Key
from civtools.validation.codes import CODES, QUIRKS, Severity

FindingKey = tuple[str, tuple[Key, ...]]


class Finding(NamedTuple):
    """One thing that is wrong with a save, or worth knowing about it.

    `by_game` is true for a fault that the game itself leaves behind. `grade` is set where this
    finding matters more or less than its code does as a rule. `cause` is another finding, of
    which this one may come.
    """

    code: str
    address: tuple[Key, ...]
    message: str
    file: str | None = None
    by_game: bool = False
    grade: Severity | None = None
    cause: Finding | None = None

    @property
    def severity(self) -> Severity:
        return self.grade or CODES[self.code][0]

    @property
    def key(self) -> FindingKey:
        """What identifies the same finding in another version of the save."""
        return self.code, self.address

    def by_game_if(self, matches_game_bug: bool) -> Self:
        """Tell the finding as the game's own doing, if it has the shape that the game leaves."""
        if not matches_game_bug:
            return self
        quirk = QUIRKS[self.code]
        message = f"{self.message}. The game does this itself: {quirk.explanation}"
        return self._replace(message=message, by_game=True, grade=quirk.severity)

    @property
    def path(self) -> str:
        """Where it lies, by slot numbers, as names cannot be trusted in a damaged save."""
        return ".".join(map(str, self.address))

    def to_json(self) -> dict[str, Any]:
        kind = {"file": self.file, "code": self.code, "severity": self.severity}
        return {**kind, "path": self.path, "message": self.message, "by_game": self.by_game}

    def __str__(self) -> str:
        return as_text(f"{self.severity} {self.code} at {self.path}: {self.message}")
