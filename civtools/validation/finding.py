"""A finding of `check`."""

from __future__ import annotations

from typing import Any, NamedTuple, Self

from civtools.common.wording import printable
from civtools.model.geometry import Position
from civtools.model.paths.nodes import Key
from civtools.validation.codes import CODES, QUIRKS, Severity

FindingKey = tuple[str, tuple[Key, ...]]


class Finding(NamedTuple):
    """A problem in a save, or a fact worth knowing about it.

    `by_game` is true for a fault that the game itself causes. `grade` overrides the usual severity
    of the code. `cause` is another finding that probably caused this one. `places` has the tiles
    that it concerns, and is set only by `check`.
    """

    code: str
    address: tuple[Key, ...]
    message: str
    file: str | None = None
    by_game: bool = False
    grade: Severity | None = None
    cause: Finding | None = None
    places: tuple[Position, ...] = ()

    @property
    def severity(self) -> Severity:
        """Whether it is an error, a warning or a note."""
        return self.grade or CODES[self.code][0]

    @property
    def key(self) -> FindingKey:
        """What identifies the same finding in another version of the save."""
        return self.code, self.address

    def by_game_if(self, matches_game_bug: bool) -> Self:
        """Return the finding marked as the game's own fault, if it matches a known game bug."""
        if not matches_game_bug:
            return self
        quirk = QUIRKS[self.code]
        message = f"{self.message}. This can happen in normal play: {quirk.explanation}"
        return self._replace(message=message, by_game=True, grade=quirk.severity)

    @property
    def path(self) -> str:
        """Its location, with slot numbers, because the names in a damaged save are unreliable."""
        return ".".join(step if isinstance(step, str) else f"{step:d}" for step in self.address)

    def to_json(self) -> dict[str, Any]:
        """Return the finding as JSON data."""
        kind = {"file": self.file, "code": self.code, "severity": self.severity}
        return {**kind, "path": self.path, "message": self.message, "by_game": self.by_game}

    def __str__(self) -> str:
        return printable(f"{self.severity} {self.code} at {self.path}: {self.message}")
