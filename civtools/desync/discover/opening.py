"""Opening the sources that a user has named, under one set of rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.desync.discover.folders import PeerFolder, list_folder, peers_sharing
from civtools.desync.discover.index import Progress, equal_ticks
from civtools.desync.discover.journals import (
    apply_rules,
    journal_source,
    journal_sources,
    reconcile,
    superseded_sources,
)
from civtools.desync.discover.other_files import counts
from civtools.desync.discover.sources import (
    Source,
    all_ticks,
    file_source,
    folder_source,
    log_source,
)
from civtools.desync.discover.tick_files import first_bytes
from civtools.desync.formats.registry import native_format, recognise, states_named
from civtools.desync.formats.sqlite_state import MAGIC
from civtools.desync.formats.wrappers import is_packed
from civtools.desync.journal.database import is_journal
from civtools.desync.journal.journal import Journal
from civtools.desync.options import CompareOptions


class OpenSources(NamedTuple):
    """The sources to compare, and the options that their checksums are made under."""

    sources: list[Source]
    options: CompareOptions


def is_source(path: Path, options: CompareOptions) -> bool:
    """Tell whether a path holds a run of states: a folder, a zip of saves, a journal or a log."""
    is_log = bool(options.tick_line or options.tick_field)
    return path.is_dir() or len(states_named(path)) > 1 or is_journal(path) or is_log


@contextmanager
def open_sources(
    paths: Sequence[Path], given: CompareOptions, progress: Progress | None = None
) -> Iterator[OpenSources]:
    """Open the peers to compare, and find the rules to go by: those given, else the journals'.

    A lone journal or folder brings its peers.
    """
    if len({path.resolve() for path in paths}) < len(paths):
        raise CivError("the same source is named twice", "bad-source")
    with ExitStack() as stack:
        # Any database is opened as a journal, so that a damaged one is told as such.
        databases = [path for path in paths if first_bytes(path) == MAGIC]
        journals = {path: stack.enter_context(Journal(path)) for path in databases}
        for journal in journals.values():
            journal.db.verify()
        options = _shared_options(journals, given)
        if len(paths) == 1 and journals:
            sources = journal_sources(journals[paths[0]])
        else:
            places = _peers_in(paths, options)
            options = with_shared_radix(places, options)
            sources = _one_source_each(places, journals, options, progress)
            for journal in journals.values():
                sources += superseded_sources(journal, only_own=True)
        if len(sources) < 2:
            cause = "it speaks for one peer only; name another source"
            raise CivError(cause, "bad-source", file=paths[0])
        sources = [_with_wanted_files(source, options) for source in sources]
        sources = reconcile(apply_rules(sources, options), options)
        sources = _with_empty_ticks_of_logs(sources, options)
        yield OpenSources(sources, options)


def _shared_options(journals: dict[Path, Journal], given: CompareOptions) -> CompareOptions:
    if not journals:
        return given
    stored_rules = {tuple(journal.options.checksum_rules) for journal in journals.values()}
    if len(stored_rules) > 1 and not given.checksum_rules:
        names = " and ".join(map(str, journals))
        raise CivError(f"{names} were made with different ignore rules", "ignores-differ")
    return given.resuming(next(iter(journals.values())).options)


def _peers_in(paths: Sequence[Path], options: CompareOptions) -> list[PeerFolder]:
    """Take each path as one peer, or find the peers within a lone folder."""
    places = [PeerFolder(path) for path in paths]
    if len(paths) > 1 and options.peer_pattern:
        cause = "a pattern for the peers is for one folder that holds them all"
        raise CivError(cause, "bad-argument")
    if len(paths) > 1 or not paths[0].is_dir():
        return places
    if peers := peers_sharing(paths[0], options.peer_pattern):
        return peers
    if not list_folder(places[0], options).states:
        folders = [path for path in sorted(paths[0].iterdir()) if path.is_dir()]
        return [PeerFolder(path) for path in folders] or places
    return places


def with_shared_radix(places: Sequence[PeerFolder], options: CompareOptions) -> CompareOptions:
    """Read all peers' ticks as hex if one's are, as another's may happen to have no letter."""
    listings = (list_folder(place, options) for place in places if place.path.is_dir())
    return options._replace(hex_ticks=any(listing.is_hex for listing in listings))


def _one_source_each(
    places: Sequence[PeerFolder],
    journals: dict[Path, Journal],
    options: CompareOptions,
    progress: Progress | None,
) -> list[Source]:
    """Read each place as one peer. Peers of the same name go by their paths instead."""
    sources = []
    equal = equal_ticks(places, options)
    for place in places:
        if place.path in journals:
            sources.append(journal_source(journals[place.path]))
        elif place.path.is_dir():
            sources.append(folder_source(place, options, progress, equal))
        else:
            sources.append(_source_in_file(place.path, options, progress))
    name_counts = Counter(source.name for source in sources)
    for index, place in enumerate(places):
        if name_counts[sources[index].name] > 1:
            sources[index] = sources[index]._replace(name=str(place.path))
    return sources


def _source_in_file(path: Path, options: CompareOptions, progress: Progress | None) -> Source:
    is_archive_of_saves = path.is_file() and states_named(path) != [path]
    start = first_bytes(path)
    is_json_lines = bool(options.tick_field) and (b"{" in start or is_packed(start))
    if is_archive_of_saves or options.tick_line or is_json_lines:
        return file_source(path, options, progress)
    if native_format(path) or path.suffix.lower() == ".json" or is_packed(start):
        raise CivError("this is one state, not a game's run of them", "one-state", file=path)
    return log_source(path)


def _with_wanted_files(source: Source, options: CompareOptions) -> Source:
    """Leave out of a journal's other files those that are left out of the folders."""
    if not (source.journal and source.other_files):
        return source
    wanted = {name: file for name, file in source.other_files.items() if counts(name, options)}
    return source._replace(other_files=wanted)


def _with_empty_ticks_of_logs(sources: list[Source], options: CompareOptions) -> list[Source]:
    """Give a log an empty state where it passes over a tick: there, it has seen nothing happen."""
    ticks = all_ticks(sources)
    return [_filled(each, ticks, options) if each.is_log else each for each in sources]


def _filled(log: Source, ticks: list[int], options: CompareOptions) -> Source:
    first, last = min(log.checksums), max(log.checksums)
    passed_over = {tick for tick in ticks if first < tick < last and tick not in log.checksums}
    empty = recognise(".txt", b"", options)
    checksums = log.checksums | dict.fromkeys(passed_over, empty.checksum(options))
    return log._replace(
        checksums=dict(sorted(checksums.items())),
        state=lambda tick: empty if tick in passed_over else log.state(tick),
    )
