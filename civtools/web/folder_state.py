"""A quick look at a folder, by which the catalog knows whether its list of saves still holds."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from civtools.storage.names import suffix_of

_USUAL_ENDINGS = (".SVE", ".MAP", ".sve", ".map")


class FolderState(NamedTuple):
    """All that decides which saves a folder holds.

    `names` has the files of each folder below it. `others` has the size and the date of each file
    that may be a zip, and `links` says where each link leads.
    """

    names: dict[str, list[str]]
    others: dict[str, tuple[int, int]]
    links: dict[str, str]


def state_of(root: Path) -> FolderState:
    """Look through a folder, or at one file, without opening anything."""
    state = FolderState({}, {}, {})
    if not root.is_dir():
        _note_other_file(state, str(root))
        return state
    folders = [str(root)]
    for folder in folders:
        names = state.names[folder] = []
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                    continue
                names.append(entry.name)
                if entry.is_symlink():
                    state.links[entry.path] = os.path.realpath(entry.path)
                if not entry.name.endswith(_USUAL_ENDINGS) and not suffix_of(entry.name):
                    _note_other_file(state, entry.path)
    return state


def _note_other_file(state: FolderState, file: str) -> None:
    with suppress(OSError):
        status = os.stat(file)
        state.others[file] = (status.st_size, status.st_mtime_ns)
