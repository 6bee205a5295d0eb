"""Adding states to a journal, and pruning those that other sources agree on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError, FileName
from civtools.common.results import to_jsonable
from civtools.common.wording import pluralize
from civtools.desync.comparison import Skipped
from civtools.desync.discover.file_source import FileSource
from civtools.desync.discover.folders import PeerFolder
from civtools.desync.discover.opening import open_sources
from civtools.desync.discover.sources import Source
from civtools.desync.discover.tick_files import TickFiles
from civtools.desync.formats.state import digest_of
from civtools.desync.journal.checksum_logs import checksum_rows
from civtools.desync.journal.database import is_journal
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import OWN, is_checksum, require_name
from civtools.desync.options import CompareOptions
from civtools.desync.view import skipped_files
from civtools.output.document import Document, Headline, Notice
from civtools.output.result import Result, view


@dataclass(frozen=True)
class Recorded(Result):
    """The checksums that were added to a journal, by tick, and the files that were skipped."""

    journal: Path
    checksums: dict[int, str]
    skipped: list[Skipped]
    notes: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON data."""
        recorded = checksum_rows(self.checksums)
        return {
            "recorded": recorded,
            "skipped": to_jsonable(self.skipped),
            "notes": list(self.notes),
        }


@view
def _recorded(result: Recorded) -> Document:
    first, last = min(result.checksums), max(result.checksums)
    ticks = f"ticks {first} to {last}" if first < last else f"tick {first}"
    states = pluralize(len(result.checksums), "state")
    yield Headline(f"Recorded {states} in {result.journal}: {ticks}.")
    yield from (Notice(note, "muted") for note in result.notes)
    yield from skipped_files(result.skipped)


def record_states(
    file: Path,
    paths: Sequence[Path],
    options: CompareOptions,
    *,
    given_tick: int | None,
    name: str | None,
    reloaded: bool,
) -> Recorded:
    """Add states, or folders of them, to a journal: all of them, or none."""
    if name is not None:
        require_name(name)
    if is_journal(file):
        with Journal(file) as journal:
            options = options.resuming(journal.options)
    # All that can fail comes first. A journal is never deleted, as another process may share it.
    source = _read_all(paths, options, given_tick)
    other_files = {name: file.digest() for name, file in source.other_files.items()}
    checksums = {}
    with Journal(file, create=True) as journal, journal.db.transaction():
        if name is not None:
            journal.rename(name)
        journal.set_options(options)
        folders = [str((path if path.is_dir() else path.parent).resolve()) for path in paths]
        journal.set_folders(journal.folders() + folders)
        for tick, files in sorted(source.states.items()):
            checksums[tick] = _record(journal, tick, files, reloaded)
        if other_files:
            earlier = journal.omissions.other_files() or {}
            journal.omissions.set_other_files(OWN, earlier | other_files)
    skipped = [Skipped(each.file, each.reason) for each in source.other_files.values()]
    return Recorded(file, checksums, skipped + source.skipped, source.notes)


def _read_all(paths: Sequence[Path], options: CompareOptions, given_tick: int | None) -> FileSource:
    """Read some files and folders as one source. Refuse any state that cannot be read."""
    source = FileSource("", options)
    for path in filter(Path.is_dir, paths):
        source.add_folder(PeerFolder(path), given_tick)
    source.add_files([path for path in paths if not path.is_dir()], given_tick)
    failures = [each for each in source.skipped if each.is_evidence]
    if not failures and not source.states:
        others = [Skipped(each.file, "it has no tick") for each in source.other_files.values()]
        failures = [*source.skipped, *others]
    if failures:
        raise CivError(failures[0].reason, "bad-format", file=failures[0].file)
    return source


def _record(journal: Journal, tick: int, files: TickFiles, reloaded: bool) -> str:
    state = files.read(journal.options)
    checksum = state.checksum(journal.options)
    earlier = journal.own_checksum(tick)
    if earlier and earlier != checksum:
        if journal.backlog.digest(tick, earlier) == digest_of(state.files.values()):
            return earlier
        if not reloaded:
            cause = f"{journal.path} has another state for tick {tick}"
            raise CivError(cause, "tick-recorded", file=files.path)
        journal.reload(tick)
    journal.record(tick, state, checksum)
    return checksum


@dataclass(frozen=True)
class Pruned(Result):
    """How many states a journal has dropped, and how many it still has."""

    dropped: int
    kept: int

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON data."""
        return dict(vars(self))


@view
def _pruned(result: Pruned) -> Document:
    yield Headline(f"Dropped {pluralize(result.dropped, 'state')}, and kept {result.kept:,}.")


def prune_journal(file: FileName, paths: Sequence[Path], options: CompareOptions) -> Pruned:
    """Drop a journal's states that all the sources agree on, except for the last few."""
    with Journal(file) as journal:
        if options.checksum_rules and options.checksum_rules != journal.options.checksum_rules:
            raise CivError("a journal is pruned by its own ignore rules", "bad-argument", file=file)
        own_name = journal.name
        own_folders = journal.folders()
    with open_sources([Path(file), *paths], options) as (sources, _):
        # The journal itself comes first, and superseded sources last.
        own, *peers = sources[: len(paths) + 1]
    for path, peer in zip(paths, peers, strict=True):
        if _is_own_game(path, peer.name, own_name, own_folders):
            cause = f"this is {own_name}'s own game, whose agreement with itself proves nothing"
            raise CivError(cause, "bad-source", file=path)
    with Journal(file, create=True) as journal:
        before = len(journal.backlog)
        _receive_checksums(journal, own, peers)
        journal.db.run("VACUUM")
        kept = len(journal.backlog)
    return Pruned(before - kept, kept)


def _is_own_game(path: Path, name: str, own_name: str, own_folders: list[str]) -> bool:
    if str(path.resolve()) in own_folders:
        return True
    if own_folders and path.is_dir():
        return False
    # Without folders to compare, the name decides.
    return own_name in (name, path.resolve().stem)


def _receive_checksums(journal: Journal, own: Source, peers: list[Source]) -> None:
    # An old checksum that the comparison had to replace would later look like a divergence.
    stored = journal.checksums()
    replaced = {tick for tick in stored if own.checksums.get(tick) != stored[tick]}
    with journal.db.transaction():
        journal.make_live(limits.TICK)
        # All are added first, or the first peer's word alone would drop a state.
        for peer in peers:
            journal.add_peer(peer.name)
        for peer in peers:
            if not all(is_checksum(checksum) for checksum in peer.checksums.values()):
                raise CivError(f"{peer.name}: its checksums are not SHA-256", "bad-source")
            ticks = sorted(peer.checksums.keys() - replaced)
            journal.receive(peer.name, {tick: peer.checksums[tick] for tick in ticks})
