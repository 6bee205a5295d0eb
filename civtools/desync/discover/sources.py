"""Journals, folders and checksum logs, made to look alike."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import read_text
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import PeerFolder
from civtools.desync.discover.index import Progress, StateIndex
from civtools.desync.discover.other_files import OtherFile
from civtools.desync.formats.state import State
from civtools.desync.journal.checksum_logs import parse_log
from civtools.desync.journal.journal import Journal
from civtools.desync.options import CompareOptions

StateAtTick = Callable[[int], State | None]


class Source(NamedTuple):
    """One peer's side of a comparison.

    checksums: by tick.
    state: reads the state of a tick, or gives None where that is not at hand.
    digest: gives the digest of that state's very bytes, or None likewise.
    other_files: its files that are no states, by name. A journal of an older version has None.
    outdated: by tick, the checksums from an earlier version that cannot be compared.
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
    outdated: Mapping[int, str] = {}
    remarks: Sequence[str] = ()
    skipped: Sequence[Skipped] = ()
    files: Mapping[int, Path] = {}
    journal: Journal | None = None
    is_log: bool = False
    is_superseded: bool = False


def all_ticks(sources: Sequence[Source]) -> list[int]:
    """List the ticks that any source has, in order."""
    return sorted({tick for source in sources for tick in (*source.checksums, *source.outdated)})


def spread(ticks: list[int], count: int) -> list[int]:
    """Return at most `count` ticks, evenly spaced from the first to the last."""
    if len(ticks) <= count:
        return ticks
    return [ticks[index * (len(ticks) - 1) // (count - 1)] for index in range(count)]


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
        files={tick: state.path for tick, state in index.states.items() if not state.piece},
        is_log=any(state.piece for state in index.states.values()),
    )


def log_source(path: Path) -> Source:
    """Read a checksum log, which has no states."""
    text = read_text(path, limits.CHECKSUM_LOG_BYTES)
    with concerning(path):
        checksums, outdated = parse_log(text)
    return Source(path.stem, checksums, outdated=outdated)
