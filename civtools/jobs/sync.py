"""Filling and thinning a journal without a network."""

from collections.abc import Sequence
from pathlib import Path

import civtools.jobs.save_state  # noqa: F401 (it registers saves as a state format)
from civtools.common.errors import CivError
from civtools.common.files import discard
from civtools.desync.folders import index_states
from civtools.desync.formats.registry import read_state
from civtools.desync.formats.state import IgnoredPaths
from civtools.desync.journal.journal import Entry, Journal, is_checksum
from civtools.desync.monitor import DesyncError as DesyncError
from civtools.desync.monitor import SyncMonitor as SyncMonitor
from civtools.desync.sources import open_sources


def record_files(
    path: Path,
    states: Sequence[Path],
    *,
    tick: int | None = None,
    name: str | None = None,
    ignore: IgnoredPaths = (),
    reloaded: bool = False,
) -> list[Entry]:
    """All of them or none. Without `ignore`, the journal's own rules hold."""
    is_new = not path.exists()
    try:
        with Journal(path, create=True) as journal, journal.db.transaction():
            if name is not None:
                journal.rename(name)
            journal.use_ignored(ignore or journal.ignored)
            files = index_states(states, journal.ignored, tick)
            return [_record_file(journal, at, file, reloaded) for at, file in files.items()]
    except BaseException:
        if is_new:
            discard(path)
        raise


def _record_file(journal: Journal, tick: int, file: Path, reloaded: bool) -> Entry:
    entry, reload = journal.record(tick, read_state(file))
    if reload and not reloaded:
        raise CivError(
            f"{journal.path} has another state for tick {tick}", "tick-recorded", file=file
        )
    return entry


def prune(path: Path, others: Sequence[Path]) -> tuple[int, int]:
    """Drop the states that all the others agree on. Returns how many it had, and has."""
    with open_sources([path, *others], ()) as (sources, _):
        reports = {source.name: source.checksums for source in sources[1:]}
    with Journal(path) as journal:
        before, era = len(journal.backlog), journal.era
        with journal.db.transaction():
            for name in reports:
                journal.admit(name)
            for name, checksums in reports.items():
                if not all(map(is_checksum, checksums.values())):
                    raise CivError(f"{name}: its checksums are not SHA-256", "bad-source")
                journal.receive(name, (Entry(*pair, era) for pair in sorted(checksums.items())))
        journal.db.run("VACUUM")
        return before, len(journal.backlog)
