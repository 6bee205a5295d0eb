"""Journals, folders and checksum logs, made to look alike."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import read_text
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import PeerFolder
from civtools.desync.discover.index import Progress, StateIndex
from civtools.desync.discover.other_files import OtherFile
from civtools.desync.formats.state import State, digest_of
from civtools.desync.journal.backlog import unpack_files
from civtools.desync.journal.checksum_logs import parse_log
from civtools.desync.journal.database import VERSION
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import OWN, Note
from civtools.desync.options import CompareOptions

StateAtTick = Callable[[int], State | None]


class Source(NamedTuple):
    """One peer's side of a comparison.

    checksums: by tick.
    state: reads the state of a tick, or gives None where that is not at hand.
    digest: gives the digest of that state's very bytes, or None likewise.
    other_files: its files that are no states, by name. A journal of an older version has None.
    notes: what its players have typed.
    remarks: what a reader of the verdict should know of it.
    files: the file of each tick, if it has files.
    is_log: it is one log, cut into ticks.
    is_superseded: it has only what a peer had before it wrote some ticks again. So it is no peer
        of its own, and the other ticks are not missing from it.
    """

    name: str
    checksums: dict[int, str]
    state: StateAtTick = lambda tick: None
    digest: Callable[[int], str | None] = lambda tick: None
    other_files: Mapping[str, OtherFile] | None = {}
    notes: Sequence[Note] = ()
    remarks: Sequence[str] = ()
    skipped: Sequence[Skipped] = ()
    files: Mapping[int, Path] = {}
    journal: Journal | None = None
    is_log: bool = False
    is_superseded: bool = False


def all_ticks(sources: Sequence[Source]) -> list[int]:
    """List the ticks that any source has, in order."""
    return sorted({tick for source in sources for tick in source.checksums})


def folder_source(
    folder: PeerFolder,
    options: CompareOptions,
    progress: Progress | None = None,
    equal_ticks: Mapping[int, str] | None = None,
) -> Source:
    """Read a folder of states, but for the `equal_ticks` that all its peers have too."""
    index = StateIndex(options, progress, equal_ticks)
    index.add_folder(folder)
    return _source_of(folder.name, index, options)


def file_source(path: Path, options: CompareOptions, progress: Progress | None = None) -> Source:
    """Read a log of many ticks, or an archive of a game's own saves."""
    index = StateIndex(options, progress)
    index.add_files([path])
    if not index.states and not any(each.is_evidence for each in index.skipped):
        raise CivError("no line of it has a tick where it was looked for", "bad-source", file=path)
    return _source_of(path.resolve().name, index, options)


def _source_of(name: str, index: StateIndex, options: CompareOptions) -> Source:
    def read(tick: int) -> State | None:
        if tick not in index.states:
            return None
        return index.states[tick].read(options)

    return Source(
        name,
        index.checksums,
        read,
        index.digests.get,
        other_files=index.other_files,
        remarks=index.notes,
        skipped=index.skipped,
        files={tick: state.path for tick, state in index.states.items()},
        is_log=any(state.piece for state in index.states.values()),
    )


def log_source(path: Path) -> Source:
    """Read a checksum log, which has no states."""
    text = read_text(path, limits.CHECKSUM_LOG_BYTES)
    with concerning(path):
        return Source(path.stem, parse_log(text))


def journal_reader(
    journal: Journal, checksums: Mapping[int, str], options: CompareOptions
) -> StateAtTick:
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
    name = peer or journal.name
    source = _source_in(journal, name, checksums)
    source = source._replace(other_files=_other_files_in(journal, peer, name))
    if peer != OWN:
        # A state with that peer's checksum may be at hand, but need not have that peer's bytes.
        return source

    def digest(tick: int) -> str | None:
        if tick not in checksums:
            return None
        packed = journal.backlog.packed(tick, checksums[tick])
        return None if packed is None else digest_of(unpack_files(packed).values())

    causes = journal.omissions.lost().values()
    lost = [Skipped(str(journal.path), cause, is_evidence=True) for cause in causes]
    return source._replace(digest=digest, skipped=lost)


def _other_files_in(journal: Journal, peer: str, name: str) -> dict[str, OtherFile] | None:
    digests = journal.omissions.other_files(peer)
    if digests is None and journal.db.version < VERSION:
        return None
    return {
        file: OtherFile(f"{name}'s {file}", "it is no state", partial(str, digest))
        for file, digest in (digests or {}).items()
    }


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
