"""`sync record`, `log` and `prune`: filling a journal, reading it, and thinning it out."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, FileName
from civtools.common.files import FileNames, paths_of
from civtools.common.results import as_text, plain
from civtools.common.wording import counted
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.folders import Skipped, TickFiles, index_states, told_together
from civtools.desync.journal.journal import Journal, JournalEntry, Note, is_checksum, require_name
from civtools.desync.journal.logs import log_lines
from civtools.desync.sources import open_sources


def _rows(checksums: Mapping[int, str]) -> list[dict[str, Any]]:
    return [{"tick": tick, "checksum": checksum} for tick, checksum in checksums.items()]


class Recorded(NamedTuple):
    """The states that went into a journal, as checksums by tick, and the files that did not."""

    journal: Path
    checksums: dict[int, str]
    skipped: list[Skipped]

    def to_json(self) -> dict[str, Any]:
        return {"recorded": _rows(self.checksums), "skipped": plain(self.skipped)}

    def __str__(self) -> str:
        ends = dict.fromkeys(str(end(self.checksums)) for end in (min, max))
        states = counted(len(self.checksums), "state")
        done = f"Recorded {states} in {self.journal}: tick {' to '.join(ends)}."
        return as_text(done, *told_together(self.skipped))


def sync_record(
    journal: FileName,
    states: FileNames,
    *,
    tick: int | None = None,
    name: str | None = None,
    ignore: Ignored = (),
    reloaded: bool = False,
    **options: Any,
) -> Recorded:
    """Add states, or folders of them, to a journal: all of them, or none."""
    path, compare_options, places = (
        Path(journal),
        CompareOptions.of(ignore, **options),
        paths_of(states),
    )
    if name is not None:
        require_name(name)
    if path.exists():
        with Journal(path, create=True) as book:
            compare_options = compare_options.resuming(book.compare_options)
    # All that can fail comes first. A journal is never deleted, as another process may share it.
    index = index_states(places, compare_options, tick)
    for each in sorted(index.skipped, key=lambda each: not each.is_evidence):
        if each.is_evidence or not index.moments:
            raise CivError(each.reason, "bad-format", file=each.file)
    with Journal(path, create=True) as book, book.db.transaction():
        if name is not None:
            book.rename(name)
        book.look_through(compare_options)
        folders = {str((each if each.is_dir() else each.parent).resolve()) for each in places}
        book.set("folders", json.dumps(sorted({*_own_folders(book), *folders})))
        checksums = {at: _record(book, at, each, reloaded) for at, each in index.moments.items()}
    return Recorded(path, checksums, index.skipped)


def _own_folders(journal: Journal) -> list[str]:
    try:
        return list(json.loads(journal.setting("folders") or "[]"))
    except (ValueError, TypeError):
        raise journal.db.damaged("its list of folders cannot be read") from None


def _record(journal: Journal, tick: int, moment: TickFiles, reloaded: bool) -> str:
    state = moment.read(journal.compare_options)
    checksum = state.checksum(journal.compare_options)
    if journal.own_checksum(tick) not in (None, checksum):
        if not reloaded:
            cause = f"{journal.path} has another state for tick {tick}"
            raise CivError(cause, "tick-recorded", file=moment.path)
        journal.reload(tick)
    journal.record(tick, state, checksum)
    return checksum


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
        book.verify()
        return SyncLog(book.name, book.checksums(), book.notes, notes)


class Pruned(NamedTuple):
    """How many states a journal has let go, and how many it still has."""

    dropped: int
    kept: int

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        return f"Dropped {counted(self.dropped, 'state')}, and kept {self.kept:,}."


def sync_prune(
    journal: FileName, sources: FileNames, ignore: Ignored = (), **options: Any
) -> Pruned:
    """Drop a journal's states that all the sources agree on, but for the last few."""
    places, compare_options = paths_of(sources), CompareOptions.of(ignore, **options)
    with Journal(journal) as book:
        if compare_options.terms and compare_options.terms != book.compare_options.terms:
            raise CivError(
                "a journal is pruned by its own ignore rules", "bad-argument", file=journal
            )
        own_name, own_folders = book.name, _own_folders(book)
    with open_sources([Path(journal), *places], compare_options) as (peers, _):
        reports = {peer.name: peer.checksums for peer in peers[1 : len(places) + 1]}
    for place, name in zip(places, reports, strict=False):
        is_namesake = own_name in (name, place.resolve().stem) and not (
            own_folders and place.is_dir()
        )
        if is_namesake or str(place.resolve()) in own_folders:
            cause = f"this is {own_name}'s own game, whose agreement with itself proves nothing"
            raise CivError(cause, "bad-source", file=place)
    with Journal(journal) as book:
        before = len(book.backlog)
        with book.db.transaction():
            book.revive(limits.TICK)
            for name in reports:
                book.admit(name)
            for name, checksums in reports.items():
                if not all(map(is_checksum, checksums.values())):
                    raise CivError(f"{name}: its checksums are not SHA-256", "bad-source")
                book.receive(name, map(JournalEntry._make, sorted(checksums.items())))
        book.db.run("VACUUM")
        return Pruned(before - len(book.backlog), len(book.backlog))
