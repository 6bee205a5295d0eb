"""One peer's side of a comparison, whether it comes from a folder, a log or a journal."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.desync.comparison import Skipped
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import Journal


class OtherFile(NamedTuple):
    """A file that is not a state. All peers must have the same, or the result is inconclusive.

    digest: returns the SHA-256 of its bytes. A live session adds its checksum after a space.
    read: reads it as a state, if it is available.
    """

    file: str
    digest: Callable[[], str]
    read: Callable[[], State] | None = None
    reason: str = "it is not a state"


class Source:
    """One peer's checksums by tick. Subclasses also have the states.

    outdated: by tick, the checksums from an earlier version that cannot be compared.
    files: the file of each tick that has its own.
    other_files: its files that are not states, by name.
    lists_other_files: False for an old journal, which did not record them.
    skipped: the states that could not be read, and the files that are ignored.
    overwritten: the period in which its states replaced each other, so some may be unseen.
    is_superseded: it holds what a peer had before it wrote some ticks again. It is not a peer of
        its own, so the other ticks are not missing from it.
    """

    journal: Journal | None = None
    overwritten: tuple[int, int] | None = None
    lists_other_files = True
    is_superseded = False

    def __init__(self, name: str, checksums: dict[int, str]) -> None:
        self.name = name
        self.checksums = checksums
        self.outdated: dict[int, str] = {}
        self.files: dict[int, Path] = {}
        self.other_files: dict[str, OtherFile] = {}
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []

    def state(self, tick: int) -> State | None:
        """Return the state of a tick, or None if it is not available."""
        return None

    def digest(self, tick: int) -> str | None:
        """Return the digest of a state's exact bytes, or None if it is not available."""
        return None


def all_ticks(sources: Sequence[Source]) -> list[int]:
    """Return the ticks that any source has, in order."""
    return sorted({tick for source in sources for tick in (*source.checksums, *source.outdated)})
