"""`sync`: hunting desyncs, one call for each of its commands."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from civtools.common.errors import CivError, FileName
from civtools.common.files import Written, discard, require_suffix, write_file
from civtools.common.results import as_text, plain
from civtools.common.wording import counted
from civtools.desync.bundle import BUNDLED_STATE, make_bundle
from civtools.desync.divergence import Comparison, Explained, compare
from civtools.desync.folders import index_states
from civtools.desync.formats.registry import read_state
from civtools.desync.formats.state import IgnoredPaths, normal_paths
from civtools.desync.journal.journal import Entry, Journal, Note, is_checksum
from civtools.desync.journal.logs import log_lines
from civtools.desync.monitor import DesyncError as DesyncError
from civtools.desync.monitor import SyncMonitor as SyncMonitor
from civtools.desync.sources import Source, open_sources
from civtools.jobs.diff.save_state import SaveState
from civtools.storage.finding import find_saves, holds_saves

if TYPE_CHECKING:
    from queue import SimpleQueue

    from civtools.model.save import Save

FileNames = FileName | Iterable[FileName]


def _paths(files: FileNames) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))


def _rows(checksums: Mapping[int, str]) -> list[dict[str, Any]]:
    return [{"tick": tick, "checksum": checksum} for tick, checksum in checksums.items()]


class Recorded(NamedTuple):
    """The states that went into a journal, as checksums by tick."""

    journal: Path
    checksums: dict[int, str]

    def to_json(self) -> dict[str, Any]:
        return {"recorded": _rows(self.checksums)}

    def __str__(self) -> str:
        ends = dict.fromkeys(str(end(self.checksums)) for end in (min, max))
        states = counted(len(self.checksums), "state")
        return as_text(f"Recorded {states} in {self.journal}: tick {' to '.join(ends)}.")


def sync_record(
    journal: FileName,
    states: FileNames,
    *,
    tick: int | None = None,
    name: str | None = None,
    ignore: IgnoredPaths = (),
    reloaded: bool = False,
) -> Recorded:
    """Add states, or folders of them, to a journal: all of them, or none."""
    path = Path(journal)
    is_new = not path.exists()
    try:
        with Journal(path, create=True) as book, book.db.transaction():
            if name is not None:
                book.rename(name)
            book.use_ignored(ignore or book.ignored)
            files = index_states(_paths(states), book.ignored, tick)
            return Recorded(
                path, {at: _record(book, at, file, reloaded) for at, file in files.items()}
            )
    except BaseException:
        if is_new:
            discard(path)
        raise


def _record(journal: Journal, tick: int, file: Path, reloaded: bool) -> str:
    entry, reload = journal.record(tick, read_state(file))
    if reload and not reloaded:
        cause = f"{journal.path} has another state for tick {tick}"
        raise CivError(cause, "tick-recorded", file=file)
    return entry.checksum


class SyncLog(NamedTuple):
    """A journal's own checksums, and the players' notes. Its `str` is a checksum log."""

    name: str
    checksums: dict[int, str]
    notes: list[Note]
    shows_notes: bool

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "checksums": _rows(self.checksums), "notes": plain(self.notes)}

    def __str__(self) -> str:
        return as_text(*log_lines(self.checksums, self.notes if self.shows_notes else ()))


def sync_log(journal: FileName, *, notes: bool = False) -> SyncLog:
    """Read a journal's checksums. With `notes`, its text has the players' notes as comments."""
    with Journal(journal) as book:
        return SyncLog(book.name, book.checksums(), book.notes, notes)


def sync_compare(sources: FileNames, ignore: IgnoredPaths = ()) -> Comparison:
    """Find the first tick at which journals, folders or checksum logs differ, and diff it."""
    with open_sources(_paths(sources), ignore) as (peers, ignored):
        found = compare(peers, ignored)
        return found._replace(explanations=list(_explanations(found, peers)))


def _explanations(found: Comparison, peers: list[Source]) -> Iterator[Explained]:
    """Explain a capture from the peer that lacks it, or else from the last agreed tick."""
    saves: dict[str, Save] = {}
    for name in found.diffs[0][:2] if found.diffs else ():
        peer = next(peer for peer in peers if peer.name == name)
        for tick in (found.first_divergence, found.last_agreed):
            if tick is not None and isinstance(state := peer.state(tick), SaveState):
                saves[name if tick == found.first_divergence else f"tick {tick}"] = state.save
    if not saves:
        return
    from civtools.jobs.explain.explain import explain

    a, b, agreed = *found.diffs[0][:2], f"tick {found.last_agreed}"
    for pairs in (((a, b), (b, a)), ((agreed, a), (agreed, b))):
        explained = []
        for old, new in (pair for pair in pairs if saves.keys() >= {*pair}):
            with suppress(CivError):
                told = explain(saves[old], saves[new])
                if any(capture.turn is not None for capture in told.captures):
                    explained.append(Explained(old, new, told))
        yield from explained
        if explained:
            return


def sync_bundle(
    sources: FileNames, output: FileName, ignore: IgnoredPaths = (), *, force: bool = False
) -> Written:
    """Write a zip for a bug report: the last agreed and first divergent states, and the diff."""
    target = require_suffix(Path(output), ".zip")
    if target.is_file() and holds_saves(target):
        games = (each for each in find_saves(target) if not BUNDLED_STATE.match(each.name))
        if game := next(games, None):
            raise CivError(f"it holds {game.name}, which would be lost", "bad-name", file=target)
    with open_sources(_paths(sources), ignore) as (peers, ignored):
        return write_file(target, make_bundle(peers, ignored), force=force)


class Pruned(NamedTuple):
    """How many states a journal has let go, and how many it still has."""

    dropped: int
    kept: int

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        return f"Dropped {counted(self.dropped, 'state')}, and kept {self.kept:,}."


def sync_prune(journal: FileName, sources: FileNames) -> Pruned:
    """Drop a journal's states that all the sources agree on, but for the last few."""
    with open_sources([Path(journal), *_paths(sources)], ()) as (peers, _):
        reports = {peer.name: peer.checksums for peer in peers[1:]}
    with Journal(journal) as book:
        before, era = len(book.backlog), book.era
        with book.db.transaction():
            for name in reports:
                book.admit(name)
            for name, checksums in reports.items():
                if not all(map(is_checksum, checksums.values())):
                    raise CivError(f"{name}: its checksums are not SHA-256", "bad-source")
                book.receive(name, (Entry(*pair, era) for pair in sorted(checksums.items())))
        book.db.run("VACUUM")
        return Pruned(before - len(book.backlog), len(book.backlog))


def sync_watch(
    folder: FileName,
    journal: FileName,
    *,
    name: str,
    listen: str | int | None = None,
    join: str | None = None,
    ignore: IgnoredPaths = (),
    say: Callable[[str], None] = lambda line: None,
    notes: SimpleQueue[str] | None = None,
    **options: Any,
) -> Comparison:
    """Compare the states that a game writes into a folder with other players', live.

    It returns at the first divergence, or once the tick `until` is agreed. `say` is given the
    session's news, and what is put into `notes` goes to all peers. The other options are
    `settings`, `secret`, `fewest_peers`, `forget`, `until`, `timeout` and `settle`.
    """
    # The network's modules take long to import, and no other call needs them.
    import asyncio

    from civtools.desync.live.joiner import Joiner
    from civtools.desync.live.link import Address
    from civtools.desync.live.listener import Listener
    from civtools.desync.live.watcher import Options

    if (listen is None) == (join is None):
        raise CivError("a peer either listens or joins", "bad-argument")
    address = Address.parse(str(listen if join is None else join))
    terms = Options(Path(folder), name, address, normal_paths(ignore), **options)
    terms.validate()
    with Journal(journal, create=True) as book:
        watcher = (Listener if join is None else Joiner)(terms, book, say)
        watcher.typed = notes or watcher.typed
        return asyncio.run(watcher.run())
