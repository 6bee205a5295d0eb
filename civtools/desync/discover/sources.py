"""One peer's side of a comparison, whether it comes from a folder, a log or a journal."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import concerning
from civtools.common.files import read_text
from civtools.desync.comparison import Skipped
from civtools.desync.discover.other_files import OtherFile
from civtools.desync.formats.state import State
from civtools.desync.journal.checksum_logs import parse_log
from civtools.desync.journal.journal import Journal


class Source(NamedTuple):
    """One peer's side of a comparison.

    checksums: by tick.
    state: returns the state of a tick, or None if that is not available.
    digest: returns the digest of that state's exact bytes, or None likewise.
    other_files: its files that are not states, by name. None if an old journal did not list them.
    outdated: by tick, the checksums from an earlier version that cannot be compared.
    overwritten: the period in which its states replaced each other, so some may be unseen.
    remarks: what a reader of the result should know about it.
    files: the file of each tick that has its own.
    is_log: it is one log, cut into ticks.
    has_older_games: it is a log of which only the last game is compared.
    is_superseded: it holds what a peer had before it wrote some ticks again. It is not a peer of
        its own, so the other ticks are not missing from it.
    """

    name: str
    checksums: dict[int, str]
    state: Callable[[int], State | None] = lambda tick: None
    digest: Callable[[int], str | None] = lambda tick: None
    other_files: Mapping[str, OtherFile] | None = {}
    outdated: Mapping[int, str] = {}
    overwritten: tuple[int, int] | None = None
    remarks: Sequence[str] = ()
    skipped: Sequence[Skipped] = ()
    files: Mapping[int, Path] = {}
    journal: Journal | None = None
    is_log: bool = False
    has_older_games: bool = False
    is_superseded: bool = False


def all_ticks(sources: Sequence[Source]) -> list[int]:
    """Return the ticks that any source has, in order."""
    return sorted({tick for source in sources for tick in (*source.checksums, *source.outdated)})


def checksum_log_source(path: Path) -> Source:
    """Read a checksum log, which has no states."""
    with concerning(path):
        checksums, outdated = parse_log(read_text(path, limits.CHECKSUM_LOG_BYTES))
    return Source(path.stem, checksums, outdated=outdated)
