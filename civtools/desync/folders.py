"""Which files of a folder are states, and at which ticks. Only their names are looked at."""

import os
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import concerning
from civtools.common.files import os_errors
from civtools.desync import ticks
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import native_format
from civtools.desync.skipped import Skipped
from civtools.desync.tick_files import TickFiles, is_scratch
from civtools.desync.ticks import Series


class FolderListing(NamedTuple):
    """A folder's states, and its other files.

    is_sure: false where one file, whose number may be no tick, is all there is to go by.
    """

    states: list[TickFiles]
    skipped: list[Skipped]
    is_sure: bool = True


def list_folder(folder: Path, options: CompareOptions) -> FolderListing:
    """Find the states of a folder, and name each file that is none."""
    with concerning(folder), os_errors(folder, "read the folder"):
        candidates = {}
        skipped = []
        for name, path in _entries(folder, options).items():
            if reason := _reason_to_skip(name, options):
                skipped.append(Skipped(str(path), reason))
            else:
                candidates[name] = path
        listing = list_files(candidates, options, are_all_meant=bool(options.files))
        return listing._replace(skipped=listing.skipped + skipped)


def _entries(folder: Path, options: CompareOptions) -> dict[str, Path]:
    names = sorted(os.listdir(folder))
    if any("/" in pattern for pattern in options.files):
        files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
        return {file.relative_to(folder).as_posix(): file for file in files}
    return {name: folder / name for name in names}


def _reason_to_skip(name: str, options: CompareOptions) -> str | None:
    if options.files:
        if not any(fnmatchcase(name.casefold(), glob.casefold()) for glob in options.files):
            return "it is not among the files asked for"
    elif is_scratch(name):
        return "it is hidden, temporary, a backup or a journal"
    return None


def list_files(
    files: dict[str, Path], options: CompareOptions, are_all_meant: bool
) -> FolderListing:
    """Find the states among files by name. `are_all_meant` where the user has chosen them."""
    saves = []
    others = {}
    for name, path in files.items():
        native = native_format(path, options)
        if native is None:
            others[name] = path
        elif native.stands_for_a_tick(path):
            saves.append(TickFiles.of_one(path))
    if not saves:
        return _list_other_files(files, options, are_all_meant)
    if are_all_meant and others:
        listing = _list_other_files(others, options, are_all_meant)
        return listing._replace(states=saves + listing.states)
    reason = "the saves beside it are the states"
    return FolderListing(saves, [Skipped(str(path), reason) for path in others.values()])


def _list_other_files(
    files: dict[str, Path], options: CompareOptions, are_all_meant: bool
) -> FolderListing:
    """Find the states among files that are not of a game's own format."""
    if options.tick_field:
        return FolderListing([TickFiles.of_one(path) for path in files.values()], [])
    all_series = _find_series(files, options)
    numbered = _merged(all_series)
    chosen = numbered
    if not are_all_meant:
        chosen = _merged(_likely_states(all_series))
    skipped = []
    for name, path in files.items():
        if name not in numbered:
            skipped.append(Skipped(str(path), "its name has no tick"))
        elif name not in chosen:
            skipped.append(Skipped(str(path), "it is in no series of files that counts up"))
    states = _group_by_tick(chosen, files, options)
    is_sure = (
        len(states) != 1
        or bool(options.tick_pattern or options.files)
        or all(ticks.is_labelled(number) for number in chosen.values())
    )
    return FolderListing(states, skipped, is_sure)


def _find_series(files: dict[str, Path], options: CompareOptions) -> list[Series]:
    if options.tick_pattern:
        matching = {}
        for name in files:
            if number := ticks.by_pattern(name, options.tick_pattern):
                matching[name] = number
        return [matching]
    if options.legacy:
        return [options.legacy.ticks_in_names(files)]
    return ticks.series_among(list(files))


def _merged(all_series: list[Series]) -> Series:
    merged: Series = {}
    for series in all_series:
        merged.update(series)
    return merged


def _counts_up(series: Series) -> bool:
    return len({number.group() for number in series.values()}) > 1


def _has_only_versions(series: Series) -> bool:
    return all(ticks.is_version(number) for number in series.values())


def _likely_states(all_series: list[Series]) -> list[Series]:
    """Choose the series that count up, else those whose numbers are no versions, else all."""
    if counting := [series for series in all_series if _counts_up(series)]:
        return counting
    if unversioned := [series for series in all_series if not _has_only_versions(series)]:
        return unversioned
    return all_series


def _group_by_tick(
    series: Series, files: dict[str, Path], options: CompareOptions
) -> list[TickFiles]:
    names_by_tick = defaultdict(list)
    for name, number in series.items():
        names_by_tick[int(number.group())].append(name)
    states = []
    for tick, names in sorted(names_by_tick.items()):
        parts = None
        if len(names) > 1 and not options.legacy:
            parts = _as_parts(names, series, files)
        if parts:
            states.append(TickFiles(tick, parts))
        else:
            states += [TickFiles.of_one(files[name], tick) for name in names]
    return states


def _as_parts(names: list[str], series: Series, files: dict[str, Path]) -> dict[str, Path] | None:
    """Name the files of one tick as the parts of a state. None if two would get the same name."""
    for keeping_numbers in (False, True):
        parts = {ticks.without_tick(series[name], keeping_numbers): files[name] for name in names}
        if len(parts) == len(names):
            return parts
    return None
