"""Adding the states of files and folders to a journal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.results import as_text, plain
from civtools.common.wording import counted
from civtools.desync.compare_options import CompareOptions
from civtools.desync.indexing import StateIndex
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.logs import checksum_rows
from civtools.desync.journal.records import OWN, require_name
from civtools.desync.peer_folder import PeerFolder
from civtools.desync.skipped import Skipped, skipped_lines
from civtools.desync.tick_files import TickFiles


class Recorded(NamedTuple):
    """The states that went into a journal, as checksums by tick, and the files that did not."""

    journal: Path
    checksums: dict[int, str]
    skipped: list[Skipped]

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data."""
        return {"recorded": checksum_rows(self.checksums), "skipped": plain(self.skipped)}

    def __str__(self) -> str:
        ticks = f"tick {min(self.checksums)}"
        if len(self.checksums) > 1:
            ticks += f" to {max(self.checksums)}"
        done = f"Recorded {counted(len(self.checksums), 'state')} in {self.journal}: {ticks}."
        return as_text(done, *skipped_lines(self.skipped))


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
    if file.exists():
        with Journal(file, create=True) as journal:
            options = options.resuming(journal.options)
    # All that can fail comes first. A journal is never deleted, as another process may share it.
    index = _index_of(paths, options, given_tick)
    _require_all_read(index)
    other_files = {name: file.digest() for name, file in index.other_files.items()}
    checksums = {}
    with Journal(file, create=True) as journal, journal.db.transaction():
        if name is not None:
            journal.rename(name)
        journal.set_options(options)
        journal.set_folders(journal.folders() + [_folder_of(path) for path in paths])
        for tick, files in index.states.items():
            checksums[tick] = _record(journal, tick, files, reloaded)
        if other_files:
            earlier = journal.omissions.other_files() or {}
            journal.omissions.set_other_files(OWN, earlier | other_files)
    skipped = [Skipped(each.file, each.reason) for each in index.other_files.values()]
    return Recorded(file, checksums, skipped + index.skipped)


def _index_of(paths: Sequence[Path], options: CompareOptions, given_tick: int | None) -> StateIndex:
    index = StateIndex(options)
    for path in paths:
        if path.is_dir():
            index.add_folder(PeerFolder(path), given_tick)
    if files := [path for path in paths if not path.is_dir()]:
        index.add_files(files, given_tick)
    return index


def _require_all_read(index: StateIndex) -> None:
    failures = [each for each in index.skipped if each.is_evidence]
    if not failures and not index.states:
        others = [Skipped(each.file, "it has no tick") for each in index.other_files.values()]
        failures = [*index.skipped, *others]
    if failures:
        raise CivError(failures[0].reason, "bad-format", file=failures[0].file)


def _folder_of(path: Path) -> str:
    if not path.is_dir():
        path = path.parent
    return str(path.resolve())


def _record(journal: Journal, tick: int, files: TickFiles, reloaded: bool) -> str:
    state = files.read(journal.options)
    checksum = state.checksum(journal.options)
    if journal.own_checksum(tick) not in (None, checksum):
        if not reloaded:
            cause = f"{journal.path} has another state for tick {tick}"
            raise CivError(cause, "tick-recorded", file=files.path)
        journal.reload(tick)
    journal.record(tick, state, checksum)
    return checksum
