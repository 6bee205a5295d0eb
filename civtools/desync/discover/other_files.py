"""The files of a source that are in no state.

They are found by taking the states' files away from all files, so that none can be overlooked.
"""

import hashlib
import zipfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import LOCK_FILE, os_errors, require_within, walk_files
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import PeerFolder, is_selected
from civtools.desync.discover.sources import OtherFile
from civtools.desync.discover.tick_files import TickFiles, is_backup, is_scratch
from civtools.desync.formats.registry import native_format, read_state
from civtools.desync.formats.wrappers import member_names, unpacking
from civtools.desync.journal.database import is_journal
from civtools.desync.options import CompareOptions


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
            used |= {str(state.path.with_suffix(suffix)).casefold() for suffix in native.suffixes}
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
