"""Keeping the digests of a watched folder's other files up to date."""

import secrets
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.other_files import OtherFile
from civtools.desync.scratch import is_scratch

# A larger file, such as a growing log, is read only once it has stopped changing.
_LARGEST_READ_AT_ONCE = limits.MIB


class _Known(NamedTuple):
    """A file's time and size when it was last seen, and its digest if it was read then."""

    stamp: tuple[int, int]
    digest: str | None


class FileDigests:
    """Works out each file's digest once for each version of it."""

    def __init__(self, settle: float) -> None:
        self._settle = settle
        self._known: dict[str, _Known] = {}
        # This stands for a file that could not be read, and equals no other peer's digest.
        self._unknown = secrets.token_hex(32)

    def of(self, files: Mapping[str, OtherFile]) -> dict[str, str]:
        """Give the digests by name. A temporary file that is still being written is left out."""
        earlier = self._known
        self._known = {}
        for name, file in files.items():
            path = Path(file.file)
            try:
                status = path.stat()
            except OSError:
                continue
            if is_scratch(path.name) and abs(time.time() - status.st_mtime) < self._settle:
                continue
            stamp = (status.st_mtime_ns, status.st_size)
            is_unchanged = name in earlier and earlier[name].stamp == stamp
            digest = earlier[name].digest if is_unchanged else None
            if digest is None and (is_unchanged or status.st_size <= _LARGEST_READ_AT_ONCE):
                digest = self._digest_of(file)
            self._known[name] = _Known(stamp, digest)
        return {name: known.digest or self._unknown for name, known in self._known.items()}

    def _digest_of(self, file: OtherFile) -> str | None:
        try:
            return file.digest()
        except CivError:
            return None
