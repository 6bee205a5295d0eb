"""Which files of a folder are a peer's states, and which are not.

The other files are found by taking the states' files away from all files, so none is overlooked.
"""

import hashlib
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import LOCK_FILE, os_errors, require_within, walk_files
from civtools.desync.comparison import Skipped
from civtools.desync.discover.sources import OtherFile
from civtools.desync.discover.tick_files import TickFiles, is_backup, is_scratch
from civtools.desync.discover.ticks import (
    Number,
    Series,
    part_name,
    ticks_by_name,
    ticks_by_pattern,
)
from civtools.desync.formats.registry import native_format, read_state
from civtools.desync.formats.sqlite_state import is_side_file
from civtools.desync.formats.wrappers import member_names, unpacking
from civtools.desync.journal.database import is_journal
from civtools.desync.options import CompareOptions

_PEER_WORDS = "p|player|peer|client|host|server"
# Tried in turn, until one finds several peers.
_PEER_PATTERNS = (
    rf"(?i)(?<![a-z])((?:{_PEER_WORDS})\d+|host|server|client)(?![a-z0-9])",
    r"(?i)(?<![a-z])((?:player|peer|client)[_-]\d+)(?![a-z0-9])",
)
_SLOT_WORD = re.compile(r"(?i)((auto|quick)[ _-]?(save)?|slot|backup)[ _.#-]?$")
_MOST_SLOTS = 30


class PeerFolder(NamedTuple):
    """One peer's folder. If it is shared, `pattern` finds the `peer` in each file's name."""

    path: Path
    pattern: str = ""
    peer: str = ""

    @property
    def name(self) -> str:
        """The peer's name."""
        return self.peer or self.path.resolve().name

    def own_name(self, name: str) -> str | None:
        """Return a file's name without the peer's, or None if it is another peer's file."""
        span = _peer_span(name, self.pattern) if self.pattern else None
        if span is None:
            return name
        start, end = span
        return f"{name[:start]}peer{name[end:]}" if name[start:end] == self.peer else None


def _peer_span(name: str, pattern: str) -> tuple[int, int] | None:
    match = re.search(pattern, name)
    group = 1 if match and match.re.groups else 0
    return match.span(group) if match and match[group] else None


def peers_sharing(folder: Path, pattern: str | None) -> list[PeerFolder]:
    """Return the peers whose files are in one folder, found by a pattern or by the usual words."""
    with os_errors(folder, "read the folder"):
        names = os.listdir(folder)
    for each in [pattern] if pattern else _PEER_PATTERNS:
        peers = sorted({name[slice(*span)] for name in names if (span := _peer_span(name, each))})
        if len(peers) > 1:
            if all((folder / peer).is_dir() for peer in peers):
                return [PeerFolder(folder / peer) for peer in peers]
            return [PeerFolder(folder, each, peer) for peer in peers]
    return []


class FolderListing(NamedTuple):
    """A folder's states, and the number that is the tick in each file's name."""

    states: list[TickFiles]
    numbers: Mapping[str, Number] = {}


def list_folder(folder: PeerFolder, options: CompareOptions) -> FolderListing:
    """Return the states of a folder."""
    with error_context(folder.path), os_errors(folder.path, "read the folder"):
        entries = {name: folder.path / name for name in sorted(os.listdir(folder.path))}
        if any("/" in pattern for pattern in options.files):
            files = filter(Path.is_file, sorted(walk_files(folder.path)))
            entries = {file.relative_to(folder.path).as_posix(): file for file in files}
        candidates = {}
        for name, path in entries.items():
            is_wanted = is_selected(name, options) if options.files else not is_scratch(name)
            if is_wanted and not is_side_file(path) and (own_name := folder.own_name(name)):
                candidates[own_name] = path
        return list_files(candidates, options, are_all_states=bool(options.files))


def is_selected(name: str, options: CompareOptions) -> bool:
    """Return whether the user selected a file, or its top folder. By default, all are selected."""
    names = {name.casefold(), name.casefold().partition("/")[0]}
    matches = (fnmatchcase(each, glob.casefold()) for glob in options.files for each in names)
    return not options.files or any(matches)


def list_files(
    files: dict[str, Path], options: CompareOptions, are_all_states: bool
) -> FolderListing:
    """Return the states among some files by name. `are_all_states` if the user chose them."""
    saves = []
    others = {}
    for name, path in files.items():
        native = native_format(path, options)
        if native is None:
            others[name] = path
        elif native.stands_for_a_tick(path):
            saves.append(TickFiles.of_one(path))
    if saves and not are_all_states:
        return FolderListing(saves)
    if options.tick_field or options.tick_line:
        return FolderListing(saves + [TickFiles.of_one(path) for path in others.values()])
    if options.tick_pattern:
        ticks = ticks_by_pattern(list(others), options.tick_pattern, options.hex_ticks)
    else:
        ticks = ticks_by_name(tuple(others), are_all_states, options.hex_ticks)
    states = _group_by_tick(ticks, others)
    if not options.tick_pattern and _are_slots(ticks):
        states = [state._replace(tick=None, slot=state.tick) for state in states]
    return FolderListing(saves + states, ticks)


def _are_slots(ticks: Series) -> bool:
    """Return whether the names rotate, like `autosave1` to `autosave5`."""
    values = [number.value for number in ticks.values()]
    are_named = all(_SLOT_WORD.search(number.prefix) for number in ticks.values())
    return bool(values) and are_named and min(values) <= 1 and max(values) <= _MOST_SLOTS


def _group_by_tick(ticks: Series, files: dict[str, Path]) -> list[TickFiles]:
    by_tick = defaultdict(list)
    for number in ticks.values():
        by_tick[number.value].append(number)
    states = []
    for tick, numbers in sorted(by_tick.items()):
        for keep_numbers in (False, True) if len(numbers) > 1 else ():
            parts = {part_name(number, keep_numbers): files[number.name] for number in numbers}
            if len(parts) == len(numbers):
                states.append(TickFiles(tick, parts))
                break
        else:
            # Files that cannot be told apart as parts are each a whole state.
            states += [TickFiles.of_one(files[number.name], tick) for number in numbers]
    return states


def _digest_of(path: Path) -> str:
    with os_errors(path, "read it"):
        if not path.is_file():
            raise CivError("it is not a file, or is a broken link", "bad-name", file=path)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def other_files_in(
    folder: PeerFolder, states: Iterable[TickFiles], options: CompareOptions
) -> tuple[dict[str, OtherFile], list[Skipped]]:
    """Return the files in and below a folder that are in no state, and those that are ignored."""
    used = set()
    for state in states:
        try:
            used.update(state.files_on_disk())
        except CivError:
            used.add(state.path)
    others = {}
    ignored = []
    for path in walk_files(folder.path, _refuse_unreadable, follow_links=True):
        if path in used or path.name == LOCK_FILE:
            continue
        name = path.relative_to(folder.path).as_posix()
        own_name = folder.own_name(name)
        if own_name is None:
            continue
        if not is_selected(name, options):
            ignored.append(Skipped(str(path), "it is not among the selected files"))
        elif is_journal(path.with_name(path.name.removesuffix("-journal") or path.name)):
            ignored.append(Skipped(str(path), "it is a journal of civtools"))
        elif is_backup(path.name) and native_format(path):
            ignored.append(Skipped(str(path), "it is a backup of a saved game"))
        else:
            digest, read = partial(_digest_of, path), partial(read_state, path, options)
            others[own_name] = OtherFile(str(path), digest, read, _reason_for(name))
    return others, ignored


def _reason_for(name: str) -> str:
    if is_scratch(name.rpartition("/")[2]):
        return "it is hidden, temporary or a backup"
    if "/" in name:
        return "its folder is not a tick"
    return "it is not a state"


def _refuse_unreadable(error: OSError) -> None:
    # A game may delete a tick's folder at any time.
    if not isinstance(error, FileNotFoundError):
        with os_errors(Path(error.filename), "read the folder"):
            raise error


def other_members_of(
    archive: Path, states: Iterable[TickFiles], options: CompareOptions
) -> dict[str, OtherFile]:
    """Return the members of a zip of saves that are in none of some states."""
    used = set()
    for state in states:
        if native := native_format(state.path):
            own = state.path.suffix.upper()
            suffixes = [own, *(each for each in native.suffixes if native.consists_of((own, each)))]
            used |= {str(state.path.with_suffix(suffix)).casefold() for suffix in suffixes}
    found = {}
    with unpacking("zip"), zipfile.ZipFile(archive) as opened:
        for name, member in member_names(opened).items():
            path = archive / member.filename
            if str(path).casefold() not in used and is_selected(name, options):
                digest = partial(_digest_of_member, archive, member)
                found[name] = OtherFile(str(path), digest)
    return found


def _digest_of_member(archive: Path, member: zipfile.ZipInfo) -> str:
    require_within(member.file_size, limits.BINARY_STATE_BYTES)
    with unpacking("zip"), zipfile.ZipFile(archive) as opened:
        return hashlib.sha256(opened.read(member)).hexdigest()
