"""The ticks whose files are equal byte for byte on all peers, and so need not be parsed."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import read_file
from civtools.desync.compare_options import CompareOptions
from civtools.desync.folders import list_folder
from civtools.desync.peer_folder import PeerFolder
from civtools.desync.tick_files import TickFiles


def equal_ticks(folders: Sequence[PeerFolder], options: CompareOptions) -> dict[int, str]:
    """Find the ticks that all folders have with the same bytes, each with a digest of those."""
    if len(folders) < 2 or options.decode or not all(each.path.is_dir() for each in folders):
        return {}
    first, *others = (_digests(folder, options) for folder in folders)
    return {
        tick: digest
        for tick, digest in first.items()
        if all(other.get(tick) == digest for other in others)
    }


def _digests(folder: PeerFolder, options: CompareOptions) -> dict[int, str]:
    """Digest each state whose name gives its tick. Any doubt is left to reading the state."""
    states = list_folder(folder, options).states
    counts = Counter(files.tick for files in states)
    digests = {}
    for files in states:
        if files.tick is not None and counts[files.tick] == 1:
            with suppress(CivError, OSError):
                digests[files.tick] = _digest(files)
    return digests


def _digest(state: TickFiles) -> str:
    files = state.files()
    if not files:
        raise CivError("it is empty")
    digest = hashlib.sha256()
    for name, file in files.items():
        data = read_file(file, limits.STATE_BYTES)
        if not data:
            # A game that has written nothing gives no sign of being in sync.
            raise CivError("it is empty")
        # The suffix says how the bytes are read.
        digest.update(f"{name!a} {file.suffix!a} {len(data)} ".encode())
        digest.update(data)
    return digest.hexdigest()
