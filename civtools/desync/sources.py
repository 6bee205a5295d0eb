"""Journals, folders and checksum logs, made to look alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, read_text
from civtools.desync.folders import index_states
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.registry import format_of, read_state, states_named
from civtools.desync.formats.state import IgnoredPaths, State, normal_paths
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.database import MAGIC
from civtools.desync.journal.journal import Journal, Note
from civtools.desync.journal.logs import parse_log


class Source(NamedTuple):
    """One peer. `state` gives None for a state that is not at hand."""

    name: str
    checksums: dict[int, str]
    state: Callable[[int], State | None] = lambda tick: None
    notes: Sequence[Note] = ()


def journal_source(journal: Journal, peer: str = OWN, live: bool = False) -> Source:
    checksums = (
        {e.tick: e.checksum for e in journal.live_entries(peer)}
        if live
        else journal.checksums(peer)
    )
    return Source(
        peer or journal.name,
        checksums,
        lambda tick: journal.backlog.state(tick, checksums[tick]),
        journal.notes,
    )


def journal_sources(journal: Journal, live: bool = False) -> list[Source]:
    """List everyone that one journal has heard from."""
    sources = (journal_source(journal, peer, live) for peer in (OWN, *journal.peers))
    # By name, so that every peer prints the same report.
    return sorted((each for each in sources if each.checksums), key=lambda each: each.name)


def _is_journal(path: Path) -> bool:
    with os_errors(path, "read it"):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(MAGIC)) == MAGIC


def _ignoring(source: Source, ignored: IgnoredPaths) -> Source:
    """Ticks whose states are gone cannot be checksummed anew, and become unknown."""
    states = ((tick, source.state(tick)) for tick in source.checksums)
    return source._replace(
        checksums={tick: state.checksum(ignored) for tick, state in states if state}
    )


def _plain_source(path: Path, ignored: IgnoredPaths) -> Source:
    if path.is_dir() or (path.is_file() and states_named(path) != [path]):
        files = index_states([path], ignored)
        checksums = {tick: read_state(file).checksum(ignored) for tick, file in files.items()}
        return Source(path.resolve().name, checksums, lambda tick: read_state(files[tick]))
    if format_of(path) is not BytesState:
        raise CivError("this is one state, not a game's run of them", "one-state", file=path)
    text = read_text(path, limits.CHECKSUM_LOG_BYTES)
    with concerning(path):
        return Source(path.stem, parse_log(text))


@contextmanager
def open_sources(
    paths: Sequence[Path], ignore: IgnoredPaths
) -> Iterator[tuple[list[Source], IgnoredPaths]]:
    """Open the peers to compare, and find the paths to ignore: those given, else the journals'.

    A lone journal brings its peers.
    """
    with ExitStack() as stack:
        journals = {path: stack.enter_context(Journal(path)) for path in paths if _is_journal(path)}
        recorded = {journal.ignored for journal in journals.values()}
        if len(recorded) > 1 and not ignore:
            names = " and ".join(map(str, journals))
            raise CivError(f"{names} were made with different ignore rules", "ignores-differ")
        ignored = normal_paths(ignore) or next(iter(recorded), ())
        sources = []
        for path in paths:
            if path not in journals:
                sources.append(_plain_source(path, ignored))
                continue
            journal = journals[path]
            found = [journal_source(journal)] if paths[1:] else journal_sources(journal)
            sources += (
                found
                if journal.ignored == ignored
                else [_ignoring(each, ignored) for each in found]
            )
        if len(sources) < 2:
            raise CivError(
                "it speaks for one peer only; name another source", "bad-source", file=paths[0]
            )
        yield _with_distinct_names(sources, paths), ignored


def _with_distinct_names(sources: list[Source], paths: Sequence[Path]) -> list[Source]:
    counts = Counter(source.name for source in sources)
    if len(counts) == len(sources):
        return sources
    if len({path.resolve() for path in paths}) != len(sources):
        raise CivError(
            f"{counts.most_common(1)[0][0]}: the same source is named twice", "bad-source"
        )
    return [
        source._replace(name=str(path)) if counts[source.name] > 1 else source
        for source, path in zip(sources, paths, strict=True)
    ]
