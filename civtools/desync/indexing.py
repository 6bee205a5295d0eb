"""Reading the states of files and folders, to learn each one's tick and checksum."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.folders import FolderListing, list_files, list_folder
from civtools.desync.formats.registry import native_format, states_named
from civtools.desync.skipped import Skipped
from civtools.desync.tick_files import TickFiles


class StateIndex(NamedTuple):
    """The files and the checksum of each state, in the order of their ticks."""

    states: dict[int, TickFiles]
    checksums: dict[int, str]
    skipped: list[Skipped]


def index_states(
    paths: Sequence[Path], options: CompareOptions, given_tick: int | None = None
) -> StateIndex:
    """Read the states of files and folders. Of two for one tick, an autosave counts."""
    listing = _list_paths(paths, options, given_tick)
    skipped = list(listing.skipped)
    states: dict[int, TickFiles] = {}
    checksums: dict[int, str] = {}
    autosaves_first = sorted(listing.states, key=lambda files: not _is_autosave(files))
    for files in autosaves_first:
        try:
            state = files.read(options)
            tick = files.tick_in(state, options)
            checksum = state.checksum(options)
        except CivError as error:
            skipped.append(files.skipped_for(error))
            continue
        if tick not in states:
            states[tick] = files
            checksums[tick] = checksum
        elif checksums[tick] != checksum:
            skipped.append(_skip_second_state(states[tick], files, tick))
    return StateIndex(dict(sorted(states.items())), dict(sorted(checksums.items())), skipped)


def _is_autosave(files: TickFiles) -> bool:
    native = native_format(files.path)
    return native is not None and native.is_autosave(files.path)


def _skip_second_state(first: TickFiles, second: TickFiles, tick: int) -> Skipped:
    """Leave out a manual save for the autosave of its tick. Any other such pair is an error."""
    if _is_autosave(first) and not _is_autosave(second):
        return Skipped(str(second.path), f"{first.path.name} is the autosave of tick {tick}")
    cause = f"it differs from {first.path}, and both are tick {tick}; move one away"
    raise CivError(cause, "bad-source", file=second.path)


def _list_paths(
    paths: Iterable[Path], options: CompareOptions, given_tick: int | None
) -> FolderListing:
    states = []
    skipped = []
    named = []
    for path in paths:
        if not path.is_dir():
            named += states_named(path)
            continue
        listing = list_folder(path, options)
        if not listing.states:
            cause = "it holds no saves, and no files with a tick in their names"
            raise CivError(cause, "bad-source", file=path)
        states += listing.states
        skipped += listing.skipped
    if given_tick is None:
        states += _list_named_files(named, options)
    else:
        states = [TickFiles(given_tick, files.parts) for files in states]
        states += [TickFiles.of_one(path, given_tick) for path in named]
    return FolderListing(states, skipped)


def _list_named_files(paths: Iterable[Path], options: CompareOptions) -> list[TickFiles]:
    """Find the ticks of files that the user has named. Those of one folder are taken together."""
    by_folder: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in paths:
        by_folder[path.parent][path.name] = path
    states = []
    for files in by_folder.values():
        others = {}
        for name, path in files.items():
            if native_format(path, options):
                states.append(TickFiles.of_one(path))
            else:
                others[name] = path
        listing = list_files(others, options, are_all_meant=True)
        if listing.skipped:
            cause = "its name has no number to take as the tick"
            raise CivError(cause, "no-tick", file=listing.skipped[0].file)
        states += listing.states
    return states
