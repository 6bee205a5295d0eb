"""Journals, folders and checksum logs, made to look alike."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import concerning
from civtools.common.files import read_text
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.state import State
from civtools.desync.indexing import index_states
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.logs import parse_log
from civtools.desync.journal.records import OWN, Note
from civtools.desync.skipped import Skipped

StateReader = Callable[[int], State | None]


class Source(NamedTuple):
    """One peer's side of a comparison.

    checksums: by tick.
    state: reads the state of a tick, or gives None where that is not at hand.
    files: the file of each tick, if it is a folder.
    is_superseded: it has only what a peer had before it wrote some ticks again. So it is no peer
        of its own, and the other ticks are not missing from it.
    """

    name: str
    checksums: dict[int, str]
    state: StateReader = lambda tick: None
    notes: Sequence[Note] = ()
    skipped: Sequence[Skipped] = ()
    files: Mapping[int, Path] = {}
    journal: Journal | None = None
    is_superseded: bool = False


def folder_source(path: Path, options: CompareOptions) -> Source:
    """Read a folder of states, or an archive of a game's own saves."""
    index = index_states([path], options)

    def read(tick: int) -> State | None:
        if tick not in index.states:
            return None
        return index.states[tick].read(options)

    files = {tick: state.path for tick, state in index.states.items()}
    return Source(path.resolve().name, index.checksums, read, skipped=index.skipped, files=files)


def log_source(path: Path) -> Source:
    """Read a checksum log, which has no states."""
    text = read_text(path, limits.CHECKSUM_LOG_BYTES)
    with concerning(path):
        return Source(path.stem, parse_log(text))


def journal_reader(
    journal: Journal, checksums: Mapping[int, str], options: CompareOptions
) -> StateReader:
    """Make the function that reads a journal's states of these checksums."""

    def read(tick: int) -> State | None:
        if tick not in checksums:
            return None
        return journal.backlog.state(tick, checksums[tick], options)

    return read


def _source_in(journal: Journal, name: str, checksums: dict[int, str]) -> Source:
    reader = journal_reader(journal, checksums, journal.options)
    return Source(name, checksums, reader, notes=journal.notes, journal=journal)


def journal_source(journal: Journal, peer: str = OWN, only_live: bool = False) -> Source:
    """Take what a journal has of one peer."""
    checksums = dict(journal.live_entries(peer)) if only_live else journal.checksums(peer)
    return _source_in(journal, peer or journal.name, checksums)


def superseded_sources(journal: Journal, only_own: bool) -> list[Source]:
    """Take what each peer had at first, for the ticks that it has rewritten with no reload."""
    by_name: dict[str, dict[int, str]] = {}
    for rewrite in journal.rewrites:
        if rewrite.settled or (only_own and rewrite.peer != OWN):
            continue
        checksums = by_name.setdefault(f"{rewrite.peer or journal.name} at first", {})
        checksums.setdefault(rewrite.tick, rewrite.checksum)
    return [
        _source_in(journal, name, checksums)._replace(is_superseded=True)
        for name, checksums in by_name.items()
    ]


def journal_sources(journal: Journal, only_live: bool = False) -> list[Source]:
    """List everyone that one journal has heard from."""
    sources = [journal_source(journal, peer, only_live) for peer in journal.peers_with_checksums]
    sources += superseded_sources(journal, only_own=False)
    # By name, so that every peer prints the same report.
    sources.sort(key=lambda source: source.name)
    return [source for source in sources if source.checksums]
