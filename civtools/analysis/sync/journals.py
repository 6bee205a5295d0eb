"""The functions and classes that write, read and prune journals."""

from pathlib import Path
from typing import Unpack

from civtools.common.errors import FileName
from civtools.common.files import FileNames, paths_of
from civtools.desync.journal.checksum_logs import SyncLog as SyncLog
from civtools.desync.journal.checksum_logs import log_of
from civtools.desync.live.monitor import DesyncError as DesyncError
from civtools.desync.live.monitor import SyncMonitor as SyncMonitor
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored
from civtools.desync.recording import Pruned as Pruned
from civtools.desync.recording import Recorded as Recorded
from civtools.desync.recording import prune_journal, record_states


def sync_record(
    journal: FileName,
    states: FileNames,
    *,
    tick: int | None = None,
    name: str | None = None,
    ignore: Ignored = (),
    reloaded: bool = False,
    **keywords: Unpack[CompareKeywords],
) -> Recorded:
    """Add states, or folders of them, to a journal: all of them, or none."""
    options = CompareOptions.of_call(sync_record, ignore, keywords)
    return record_states(
        Path(journal), paths_of(states), options, given_tick=tick, name=name, reloaded=reloaded
    )


def sync_log(journal: FileName, *, notes: bool = False) -> SyncLog:
    """Read a journal's checksums. With `notes`, its text has the players' notes as comments."""
    return log_of(journal, shows_notes=notes)


def sync_prune(
    journal: FileName, sources: FileNames, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Pruned:
    """Drop a journal's states that all the sources agree on, except for the last few."""
    options = CompareOptions.of_call(sync_prune, ignore, keywords)
    return prune_journal(journal, paths_of(sources), options)
