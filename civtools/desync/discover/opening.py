"""Opening the sources that a user named, under one set of rules."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import read_text
from civtools.desync.discover.file_source import LOG_START, FileSource, Progress, equal_ticks
from civtools.desync.discover.folders import PeerFolder, is_selected, list_folder, peers_sharing
from civtools.desync.discover.journal_source import (
    JournalSource,
    apply_rules,
    journal_sources,
    reconcile,
    superseded_sources,
)
from civtools.desync.discover.sources import Source, all_ticks
from civtools.desync.discover.ticks import BUNDLED_STATE
from civtools.desync.formats.registry import is_zip_of_saves, native_format, states_named
from civtools.desync.formats.sqlite_state import MAGIC, first_bytes
from civtools.desync.formats.wrappers import (
    Unpacker,
    follow_path,
    is_packed,
    is_zip,
)
from civtools.desync.journal.checksum_logs import parse_log
from civtools.desync.journal.database import is_journal
from civtools.desync.journal.journal import Journal
from civtools.desync.options import CompareOptions


def is_source(path: Path, options: CompareOptions) -> bool:
    """Return whether a path holds many states: a folder, a zip of saves, a journal or a log."""
    is_log = bool(options.tick_line or options.tick_field)
    return path.is_dir() or len(states_named(path)) > 1 or is_journal(path) or is_log


@contextmanager
def open_sources(
    paths: Sequence[Path], given: CompareOptions, progress: Progress | None = None
) -> Iterator[tuple[list[Source], CompareOptions]]:
    """Open the peers to compare, and return them with the options that apply.

    Without rules of their own, the options take the journals'. A single journal or folder can hold
    several peers.
    """
    if len({path.resolve() for path in paths}) < len(paths):
        raise CivError("the same source is named twice", "bad-source")
    with ExtractedZips() as copies, ExitStack() as stack:
        paths = [copies.extract(path, given) for path in paths]
        # Any database is opened as a journal, so that a damaged one is reported as such.
        databases = [path for path in paths if first_bytes(path) == MAGIC]
        journals = {path: stack.enter_context(Journal(path)) for path in databases}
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
            raise CivError(
                "it has only one peer", "bad-source", file=paths[0], hint="name another source"
            )
        apply_rules(sources, options)
        reconcile(sources, options)
        _align(sources, options)
        for source in sources:
            copies.restore_names(source)
        yield sources, options


def _shared_options(journals: dict[Path, Journal], given: CompareOptions) -> CompareOptions:
    for journal in journals.values():
        journal.db.verify()
    stored = {tuple(each.options.checksum_rules): each.options for each in journals.values()}
    if len(stored) > 1 and not given.checksum_rules:
        names = " and ".join(map(str, journals))
        raise CivError(f"{names} were made with different ignore rules", "ignores-differ")
    return given.resuming(next(iter(stored.values()), given))


def _peers_in(paths: Sequence[Path], options: CompareOptions) -> list[PeerFolder]:
    """Return one peer for each path, or the peers within a single folder."""
    places = [PeerFolder(path) for path in paths]
    if len(paths) > 1 and options.peer_pattern:
        raise CivError("a peer pattern needs one folder that holds all peers", "bad-argument")
    if len(paths) > 1 or not paths[0].is_dir():
        return places
    if peers := peers_sharing(paths[0], options.peer_pattern):
        return peers
    if list_folder(places[0], options).states:
        return places
    return [PeerFolder(path) for path in sorted(paths[0].iterdir()) if path.is_dir()] or places


def with_shared_radix(places: Sequence[PeerFolder], options: CompareOptions) -> CompareOptions:
    """Read all peers' ticks as hexadecimal if one's are, as another's may have no letters."""
    listings = (list_folder(place, options) for place in places if place.path.is_dir())
    kinds = (number.kind for listing in listings for number in listing.numbers.values())
    return options._replace(hex_ticks="hex" in kinds)


def _one_source_each(
    places: Sequence[PeerFolder],
    journals: dict[Path, Journal],
    options: CompareOptions,
    progress: Progress | None,
) -> list[Source]:
    """Read each place as one peer. Peers with the same name are named by their paths instead."""
    sources: list[Source] = []
    equal = equal_ticks(places, options)
    for place in places:
        files = FileSource(place.name, options, progress, equal)
        if place.path in journals:
            sources.append(JournalSource.of(journals[place.path]))
        elif place.path.is_dir():
            files.add_folder(place)
            sources.append(files)
        else:
            sources.append(_source_in_file(place.path, files, options))
    name_counts = Counter(source.name for source in sources)
    for source, place in zip(sources, places, strict=True):
        if name_counts[source.name] > 1:
            source.name = str(place.path)
    return sources


def _source_in_file(path: Path, files: FileSource, options: CompareOptions) -> Source:
    start = first_bytes(path)
    is_json_lines = options.tick_field and (b"{" in start or is_packed(start))
    if is_zip_of_saves(path) or options.tick_line or is_json_lines:
        files.add_files([path])
        if not files.states and not any(each.is_evidence for each in files.skipped):
            raise CivError("no line of it has a tick", "bad-source", file=path)
        return files
    if native_format(path) or path.suffix.lower() == ".json" or is_packed(start):
        raise CivError("this is one state, not a whole game", "one-state", file=path)
    log = Source(path.stem, {})
    with error_context(path):
        log.checksums, log.outdated = parse_log(read_text(path, limits.CHECKSUM_LOG_BYTES))
    return log


def _align(sources: list[Source], options: CompareOptions) -> None:
    """Adjust each journal and log to what the options and the other sources call for."""
    file_sources = [source for source in sources if isinstance(source, FileSource)]
    ticks = all_ticks(sources)
    for log in file_sources:
        log.fill_gaps(ticks)
    # After an older game, a log's header is indistinguishable from that game's last lines.
    skips_start = any(log.has_older_games for log in file_sources)
    for source in sources:
        for name in list(source.other_files):
            is_unselected = source.journal and not is_selected(name, options)
            if is_unselected or (skips_start and name.startswith(LOG_START)):
                del source.other_files[name]


def _is_one_peers_saves(path: Path) -> bool:
    """Return whether a file is a zip of saves, other than a bundle of several peers' saves."""
    names = (state.name for state in states_named(path))
    return is_zip_of_saves(path) and not all(map(BUNDLED_STATE.match, names))


class ExtractedZips(ExitStack):
    """Temporary copies of zipped sources. Errors and results name the originals instead."""

    def __init__(self) -> None:
        super().__init__()
        self._originals: dict[str, str] = {}
        self.push(lambda _type, error, _traceback: self._restore_error(error))

    def extract(self, path: Path, options: CompareOptions) -> Path:
        """Extract a zip or a part of one, and return the copy. A zip of saves is read in place."""
        is_outermost = os.path.exists(path)
        if is_outermost and (not is_zip(first_bytes(path)) or _is_one_peers_saves(path)):
            return path
        data, folder = follow_path(path)
        copy = Path(self.enter_context(tempfile.TemporaryDirectory()), path.name)
        self._originals[str(copy)] = str(path)
        if not (is_zip(data) or folder):
            copy.write_bytes(data)
            return copy
        with error_context(path):
            count = Unpacker().extract(data, folder, copy)
        is_one_log = count == 1 and (options.tick_line or options.tick_field)
        return path if is_one_log and is_outermost else copy

    def restore_names(self, source: Source) -> None:
        """Replace the copies' paths in a source with the originals'."""
        source.name = self._original(source.name)
        source.skipped = [each._replace(file=self._original(each.file)) for each in source.skipped]
        for name, other in source.other_files.items():
            source.other_files[name] = other._replace(file=self._original(other.file))
        for tick, file in source.files.items():
            source.files[tick] = Path(self._original(str(file)))

    def _restore_error(self, error: BaseException | None) -> None:
        if isinstance(error, CivError):
            error.cause = self._original(error.cause)
            error.file = error.file and self._original(error.file)

    def _original(self, text: str) -> str:
        for copy, original in self._originals.items():
            text = text.replace(copy, original)
        return text
