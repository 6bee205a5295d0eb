"""Which files of a folder are a peer's states, judged by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import concerning
from civtools.common.files import os_errors, walk_files
from civtools.desync.discover.order import are_named_as_slots
from civtools.desync.discover.tick_files import TickFiles, is_scratch, is_side_file
from civtools.desync.discover.ticks import (
    NumberInName,
    Series,
    by_pattern,
    is_labelled,
    is_version,
    numbers_by_name,
    series_among,
    without_tick,
)
from civtools.desync.formats.registry import native_format
from civtools.desync.options import CompareOptions

_WORDS = "p|player|peer|client|host|server"
# Tried in turn, until one finds several peers.
_USUAL_PATTERNS = (
    rf"(?i)(?<![a-z])((?:{_WORDS})\d+|host|server|client)(?![a-z0-9])",
    r"(?i)(?<![a-z])((?:player|peer|client)[_-]\d+)(?![a-z0-9])",
)


class PeerFolder(NamedTuple):
    """A folder. Where it is shared, `pattern` finds the peer in each name, and this is `peer`."""

    path: Path
    pattern: str = ""
    peer: str = ""

    @property
    def name(self) -> str:
        """The name by which the peer goes."""
        return self.peer or self.path.resolve().name

    def own_name(self, name: str) -> str | None:
        """Name a file as every peer's would be named. Another peer's file gives None."""
        span = _peer_span(name, self.pattern) if self.pattern else None
        if span is None:
            return name
        start, end = span
        if name[start:end] != self.peer:
            return None
        return f"{name[:start]}peer{name[end:]}"


def _peer_span(name: str, pattern: str) -> tuple[int, int] | None:
    match = re.search(pattern, name)
    if not match:
        return None
    group = 1 if match.re.groups else 0
    return match.span(group) if match[group] else None


def peers_sharing(folder: Path, pattern: str | None) -> list[PeerFolder]:
    """Find the peers whose files lie in one folder, by a pattern or by the usual words."""
    with os_errors(folder, "read the folder"):
        names = sorted(os.listdir(folder))
    for each in [pattern] if pattern else _USUAL_PATTERNS:
        spans = {name: _peer_span(name, each) for name in names}
        peers = sorted({name[slice(*span)] for name, span in spans.items() if span})
        if len(peers) < 2:
            continue
        if all((folder / peer).is_dir() for peer in peers):
            return [PeerFolder(folder / peer) for peer in peers]
        return [PeerFolder(folder, each, peer) for peer in peers]
    return []


_SHORTEST_HEX = 4


class FolderListing(NamedTuple):
    """A folder's states. `other_files.py` accounts for all that is in none of them.

    numbers: the number that is the tick, by the name of each file that has one.
    is_sure: false where one file, whose number may be no tick, is all there is to go by.
    """

    states: list[TickFiles]
    numbers: Mapping[str, NumberInName] = {}
    is_sure: bool = True

    @property
    def is_hex(self) -> bool:
        """Whether its ticks are written in hex."""
        return any(number.kind == "hex" for number in self.numbers.values())


def list_folder(folder: PeerFolder, options: CompareOptions) -> FolderListing:
    """Find the states of a folder."""
    with concerning(folder.path), os_errors(folder.path, "read the folder"):
        candidates = {}
        for name, path in _entries(folder.path, options).items():
            own_name = folder.own_name(name)
            if own_name and _is_candidate(name, options) and not is_side_file(path):
                candidates[own_name] = path
        return list_files(candidates, options, are_all_meant=bool(options.files))


def _entries(folder: Path, options: CompareOptions) -> dict[str, Path]:
    names = sorted(os.listdir(folder))
    if any("/" in pattern for pattern in options.files):
        files = [path for path in sorted(walk_files(folder)) if path.is_file()]
        return {file.relative_to(folder).as_posix(): file for file in files}
    return {name: folder / name for name in names}


def is_asked_for(name: str, options: CompareOptions) -> bool:
    """Tell whether a name is among the files that the user has chosen. By default, all are."""
    matches = (fnmatchcase(name.casefold(), glob.casefold()) for glob in options.files)
    return not options.files or any(matches)


def _is_candidate(name: str, options: CompareOptions) -> bool:
    if options.files:
        return is_asked_for(name, options)
    return not is_scratch(name)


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
    return FolderListing(saves)


def _list_other_files(
    files: dict[str, Path], options: CompareOptions, are_all_meant: bool
) -> FolderListing:
    """Find the states among files that are not of a game's own format."""
    if options.tick_field or options.tick_line:
        return FolderListing([_tick_files(None, {"": path}, options) for path in files.values()])
    all_series = _find_series(files, options)
    if not are_all_meant:
        all_series = _likely_states(all_series)
    chosen = {name: number for series in all_series for name, number in series.items()}
    if options.hex_ticks or any(number.kind == "hex" for number in chosen.values()):
        chosen = _as_hex(chosen)
    states = _group_by_tick(chosen, files, options)
    is_guessed = not options.tick_pattern
    if is_guessed and are_named_as_slots(chosen):
        states = [state._replace(tick=None, slot=state.tick) for state in states]
    is_sure = (
        len(states) != 1
        or bool(options.tick_pattern or options.files)
        or all(is_labelled(number) for number in chosen.values())
    )
    return FolderListing(states, chosen, is_sure)


def _tick_files(tick: int | None, parts: dict[str, Path], options: CompareOptions) -> TickFiles:
    return TickFiles(tick, parts)


def _find_series(files: dict[str, Path], options: CompareOptions) -> list[Series]:
    if options.tick_pattern:
        matching = {}
        for name in files:
            number = by_pattern(name, options.tick_pattern)
            if number:
                matching[name] = number
        return [matching]
    return series_among(numbers_by_name(list(files)))


def _as_hex(series: Series) -> Series:
    """Read as hex the ticks that happen to have no letter."""
    hex_widths = {len(number.text) for number in series.values() if number.kind == "hex"}
    shortest = min(hex_widths | {_SHORTEST_HEX})
    in_hex = dict(series)
    for name, number in series.items():
        if number.kind == "decimal" and len(number.text) >= shortest:
            in_hex[name] = number.as_hex()
    return in_hex


def _counts_up(series: Series) -> bool:
    return len({number.text for number in series.values()}) > 1


def _has_only_versions(series: Series) -> bool:
    return all(is_version(number) for number in series.values())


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
        names_by_tick[number.value].append(name)
    states = []
    for tick, names in sorted(names_by_tick.items()):
        parts = None
        if len(names) > 1:
            parts = _as_parts(names, series, files)
        if parts:
            states.append(_tick_files(tick, parts, options))
        else:
            states += [_tick_files(tick, {"": files[name]}, options) for name in names]
    return states


def _as_parts(names: list[str], series: Series, files: dict[str, Path]) -> dict[str, Path] | None:
    """Name the files of one tick as the parts of a state. None if two would get the same name."""
    for keeping_numbers in (False, True):
        parts = {without_tick(series[name], keeping_numbers): files[name] for name in names}
        if len(parts) == len(names):
            return parts
    return None
