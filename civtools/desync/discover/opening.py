"""Opening the sources that a user named, under one set of rules."""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError, concerning
from civtools.desync.discover.file_source import LOG_START, Progress, StateIndex, equal_ticks
from civtools.desync.discover.folders import PeerFolder, list_folder, peers_sharing
from civtools.desync.discover.journal_source import (
    apply_rules,
    journal_source,
    journal_sources,
    reconcile,
    superseded_sources,
)
from civtools.desync.discover.other_files import counts
from civtools.desync.discover.sources import Source, all_ticks, checksum_log_source
from civtools.desync.discover.tick_files import first_bytes
from civtools.desync.formats.registry import is_zip_of_saves, native_format, recognise, states_named
from civtools.desync.formats.sqlite_state import MAGIC
from civtools.desync.formats.wrappers import (
    Unpacker,
    files_in,
    follow_path,
    is_packed,
    is_zip,
    member_names,
)
from civtools.desync.journal.database import is_journal
from civtools.desync.journal.journal import Journal
from civtools.desync.options import CompareOptions


class OpenSources(NamedTuple):
    """The sources to compare, and the options that their checksums were computed with."""

    sources: list[Source]
    options: CompareOptions


def is_source(path: Path, options: CompareOptions) -> bool:
    """Return whether a path holds many states: a folder, a zip of saves, a journal or a log."""
    is_log = bool(options.tick_line or options.tick_field)
    return path.is_dir() or len(states_named(path)) > 1 or is_journal(path) or is_log


@contextmanager
def open_sources(
    paths: Sequence[Path], given: CompareOptions, progress: Progress | None = None
) -> Iterator[OpenSources]:
    """Open the peers to compare, with the given rules or else the journals'.

    A single journal or folder can hold several peers.
    """
    if len({path.resolve() for path in paths}) < len(paths):
        raise CivError("the same source is named twice", "bad-source")
    with ExitStack() as stack:
        originals: dict[str, str] = {}
        stack.enter_context(_naming_originals(originals))
        paths = [_extract_if_zipped(path, given, stack, originals) for path in paths]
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
            raise CivError("it has only one peer; name another source", "bad-source", file=paths[0])
        sources = reconcile(apply_rules(sources, options), options)
        sources = [_align_with_peers(source, sources, options) for source in sources]
        yield OpenSources([_with_originals(source, originals) for source in sources], options)


def _extract_if_zipped(
    path: Path, options: CompareOptions, stack: ExitStack, originals: dict[str, str]
) -> Path:
    """Extract a zip, or a part of one, to a temporary folder. A zip of saves is read in place."""
    is_outermost = os.path.exists(path)
    if is_outermost and (not is_zip(first_bytes(path)) or is_zip_of_saves(path)):
        return path
    data, folder = follow_path(path)
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
    originals[str(copy)] = str(path)
    if not (is_zip(data) or folder):
        copy.write_bytes(data)
        return copy
    unpacker = Unpacker()
    with concerning(path), unpacker.open_zip(data) as archive:
        members = member_names(archive)
        if folder:
            below = {
                name: info for name, info in files_in(archive).items() if name.startswith(folder)
            }
            members = {name.removeprefix(folder): info for name, info in below.items()}
        if not members:
            raise CivError("there is no such file", "no-such-file")
        for name, content in unpacker.read_members(archive, members):
            file = copy / name
            if not file.resolve().is_relative_to(copy.resolve()):
                raise CivError(f"its member {name} has an unsafe name", "bad-format")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            written = time.mktime((*members[name].date_time, 0, 0, -1))
            os.utime(file, (written, written))
    is_one_log = len(members) == 1 and (options.tick_line or options.tick_field)
    return path if is_one_log and is_outermost else copy


def _original(text: str, originals: dict[str, str]) -> str:
    for copy, original in originals.items():
        text = text.replace(copy, original)
    return text


@contextmanager
def _naming_originals(originals: dict[str, str]) -> Iterator[None]:
    """Make errors name the user's paths instead of their temporary copies."""
    try:
        yield
    except CivError as error:
        error.cause = _original(error.cause, originals)
        error.file = error.file and _original(error.file, originals)
        raise


def _with_originals(source: Source, originals: dict[str, str]) -> Source:
    others = source.other_files and {
        name: each._replace(file=_original(each.file, originals))
        for name, each in source.other_files.items()
    }
    return source._replace(
        name=_original(source.name, originals),
        other_files=others,
        skipped=[each._replace(file=_original(each.file, originals)) for each in source.skipped],
        files={tick: Path(_original(str(file), originals)) for tick, file in source.files.items()},
    )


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
    sources = []
    equal = equal_ticks(places, options)
    for place in places:
        index = StateIndex(options, progress, equal)
        if place.path in journals:
            sources.append(journal_source(journals[place.path]))
        elif place.path.is_dir():
            index.add_folder(place)
            sources.append(index.as_source(place.name))
        else:
            sources.append(_source_in_file(place.path, index, options))
    name_counts = Counter(source.name for source in sources)
    return [
        source._replace(name=str(place.path)) if name_counts[source.name] > 1 else source
        for source, place in zip(sources, places, strict=True)
    ]


def _source_in_file(path: Path, index: StateIndex, options: CompareOptions) -> Source:
    start = first_bytes(path)
    is_json_lines = options.tick_field and (b"{" in start or is_packed(start))
    if is_zip_of_saves(path) or options.tick_line or is_json_lines:
        index.add_files([path])
        if not index.states and not any(each.is_evidence for each in index.skipped):
            raise CivError("no line of it has a tick", "bad-source", file=path)
        return index.as_source(path.resolve().name)
    if native_format(path) or path.suffix.lower() == ".json" or is_packed(start):
        raise CivError("this is one state, not a whole game", "one-state", file=path)
    return checksum_log_source(path)


def _align_with_peers(source: Source, sources: list[Source], options: CompareOptions) -> Source:
    """Adjust a journal or a log to what the options and the other sources call for."""
    if source.other_files:
        # After an older game, a log's header cannot be told from that game's last lines.
        skips_start = any(each.has_older_games for each in sources)
        wanted = {
            name: file
            for name, file in source.other_files.items()
            if not (skips_start and name.startswith(LOG_START))
            and (not source.journal or counts(name, options))
        }
        source = source._replace(other_files=wanted)
    if not source.is_log:
        return source
    # A tick that a log skips is one in which nothing happened.
    first, last = min(source.checksums), max(source.checksums)
    skipped = {tick for tick in all_ticks(sources) if first < tick < last} - source.checksums.keys()
    empty = recognise(".txt", b"", options)
    checksums = source.checksums | dict.fromkeys(skipped, empty.checksum(options))
    read = source.state
    return source._replace(
        checksums=dict(sorted(checksums.items())),
        state=lambda tick: empty if tick in skipped else read(tick),
    )
