"""The tick and checksum of every state in some files and folders."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from civtools.common.errors import CivError, concerning
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import PeerFolder, list_files, list_folder
from civtools.desync.discover.logs import CutLog, cut_log
from civtools.desync.discover.order import require_order
from civtools.desync.discover.other_files import OtherFile, other_files_in, other_members_of
from civtools.desync.discover.sources import Source
from civtools.desync.discover.tick_files import TickFiles, is_side_file
from civtools.desync.formats.registry import (
    content_of,
    is_zip_of_saves,
    native_format,
    recognise,
    states_named,
)
from civtools.desync.formats.state import digest_of
from civtools.desync.options import CompareOptions

# Receives a source's name, how many of its files have been read, and how many it has.
Progress = Callable[[str, int, int], None]
LOG_START = "the log before tick"


class StateIndex:
    """What some files and folders hold. Each file is in exactly one of these.

    states: the files of each tick.
    other_files: the files that are not states, by name.
    skipped: the states that could not be read, and the files that are ignored.

    The `equal_ticks` are not parsed. Their digests stand in for their checksums on all peers.
    """

    def __init__(
        self,
        options: CompareOptions,
        progress: Progress | None = None,
        equal_ticks: Mapping[int, str] | None = None,
    ) -> None:
        self._options = options
        self._progress = progress
        self._equal_ticks = equal_ticks or {}
        self._checksums: dict[int, str] = {}
        self._digests: dict[int, str] = {}
        self._has_older_games = False
        self.states: dict[int, TickFiles] = {}
        self.other_files: dict[str, OtherFile] = {}
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []

    def as_source(self, name: str) -> Source:
        """Return everything that was added as one peer."""
        return Source(
            name,
            dict(sorted(self._checksums.items())),
            lambda tick: self.states[tick].read(self._options) if tick in self.states else None,
            self._digests.get,
            other_files=self.other_files,
            remarks=self.notes,
            skipped=self.skipped,
            files={tick: files.path for tick, files in self.states.items() if not files.piece},
            is_log=any(files.piece for files in self.states.values()),
            has_older_games=self._has_older_games,
        )

    def add_folder(self, folder: PeerFolder, given_tick: int | None = None) -> None:
        """Read the states of a folder, and account for its other files."""
        states = list_folder(folder, self._options).states
        if not states:
            cause = "it holds no saves, and no files with a tick in their names"
            raise CivError(cause, "bad-source", file=folder.path)
        if given_tick is not None:
            states = [files._replace(tick=given_tick) for files in states]
        require_order(states, self._options)
        used = self._add_states(folder.name, states)
        if any(files.slot not in (None, tick) for tick, files in self.states.items()):
            self.notes.append(
                f"{folder.name}'s file names rotate, so ticks were read from the states."
            )
        others, ignored = other_files_in(folder, used, self._options)
        self.other_files |= others
        self.skipped += ignored

    def add_files(self, paths: Sequence[Path], given_tick: int | None = None) -> None:
        """Read the files that a user named: states, logs, or zips of a game's saves."""
        named = [state for path in paths for state in states_named(path) if not is_side_file(state)]
        if given_tick is None:
            states = list(_list_named_files(named, self._options))
        else:
            states = [TickFiles.of_one(path, given_tick) for path in named]
        used = self._add_states(paths[0].name, states)
        archives = [path for path in paths if is_zip_of_saves(path)]
        for archive in archives:
            self.other_files |= other_members_of(archive, used, self._options)
        if not archives:
            unused = [files for files in states if files not in used]
            self.skipped += [
                Skipped(str(each.path), "it has no tick of its own") for each in unused
            ]

    def _add_states(self, name: str, states: list[TickFiles]) -> list[TickFiles]:
        """Read some states, and return those that are now accounted for."""
        used = []
        # Of two saves of one tick, the autosave is used.
        for done, files in enumerate(sorted(states, key=_is_autosave, reverse=True), start=1):
            if self._add_state(files):
                used.append(files)
            if self._progress:
                self._progress(name, done, len(states))
        return used

    def _add_state(self, files: TickFiles) -> bool:
        if files.tick is not None and (digest := self._equal_ticks.get(files.tick)):
            return self._enter(files.tick, files, digest, digest)
        try:
            state = files.read(self._options)
            with concerning(files.path):
                log = cut_log(state, self._options) if files.tick is None else None
            if log is None:
                tick = files.tick_in(state, self._options)
                checksum = state.checksum(self._options)
        except CivError as error:
            skipped = files.skipped_for(error)
            if skipped.is_evidence:
                self.skipped.append(skipped)
            return skipped.is_evidence
        if log is not None:
            return self._add_log(files, log)
        return self._enter(tick, files, checksum, digest_of(state.files.values()))

    def _add_log(self, files: TickFiles, log: CutLog) -> bool:
        if not log.pieces:
            return False
        pieces = [files._replace(tick=tick, piece=piece) for tick, piece in log.pieces.items()]
        self._add_states(files.path.name, pieces)
        if log.first_line:
            self._has_older_games = True
            self.notes.append(
                f"{files.path.name} starts with older games. Only its last game, from line "
                f"{log.first_line:,}, is used, and no log's lines before the first tick."
            )
        if log.start:
            self.other_files[f"{LOG_START} {min(log.pieces)}"] = OtherFile(
                f"the start of {files.path}",
                "it comes before the first tick",
                lambda: digest_of([log.start]),
                lambda: recognise(".txt", log.start, self._options),
            )
        if log.trouble:
            self.skipped.append(Skipped(str(files.path), log.trouble, is_evidence=True))
        return True

    def _enter(self, tick: int, files: TickFiles, checksum: str, digest: str) -> bool:
        """Enter a state. Return False for a manual save whose tick has an autosave."""
        first = self.states.setdefault(tick, files)
        if tick not in self._checksums:
            self._checksums[tick] = checksum
            self._digests[tick] = digest
        elif self._checksums[tick] == checksum:
            self.skipped.append(Skipped(str(files.path), f"it is the same as {first.path.name}"))
        elif _is_autosave(first) and not _is_autosave(files):
            return False
        else:
            cause = f"it differs from {first.path}, and both are tick {tick}; move one away"
            raise CivError(cause, "bad-source", file=files.path)
        return True


def _is_autosave(files: TickFiles) -> bool:
    native = None if files.piece else native_format(files.path)
    return native is not None and native.is_autosave(files.path)


def _list_named_files(paths: list[Path], options: CompareOptions) -> Iterator[TickFiles]:
    """Yield the states in some named files. Those from one folder are judged together."""
    by_folder: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in paths:
        if native_format(path, options):
            yield TickFiles.of_one(path)
        else:
            by_folder[path.parent][path.name] = path
    for files in by_folder.values():
        states = list_files(files, options, are_all_states=True).states
        if unused := set(files.values()) - {
            part for each in states for part in each.parts.values()
        }:
            raise CivError("its name has no number to use as the tick", "no-tick", file=min(unused))
        require_order(states, options)
        yield from states


def equal_ticks(folders: Sequence[PeerFolder], options: CompareOptions) -> dict[int, str]:
    """Return the ticks that have the same bytes in all folders, each with a digest of those."""
    if len(folders) < 2 or options.decode or not all(each.path.is_dir() for each in folders):
        return {}
    first, *others = (set(_digests(folder, options)) for folder in folders)
    return dict(first.intersection(*others))


def _digests(folder: PeerFolder, options: CompareOptions) -> Iterator[tuple[int, str]]:
    """Yield the digest of each state whose name gives its tick, unless a file of it is empty."""
    states = list_folder(folder, options).states
    counts = Counter(files.tick for files in states)
    for state in states:
        if state.tick is None or counts[state.tick] > 1:
            continue
        with suppress(CivError, OSError):
            contents = {
                (name, file.suffix): content_of(file, options)
                for name, file in state.files().items()
            }
            if contents and all(contents.values()):
                # The suffixes are included because they decide how the bytes are read.
                summary = ascii([list(contents), digest_of(contents.values())])
                yield state.tick, hashlib.sha256(summary.encode()).hexdigest()
