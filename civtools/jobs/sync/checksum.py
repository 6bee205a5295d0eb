"""`sync checksum`: the checksum of one state."""

import io
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.files import require_within
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.formats.registry import as_state, recognise


class Checksum(NamedTuple):
    checksum: str

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        return self.checksum


def sync_checksum(state: object, ignore: Ignored = (), **options: Any) -> Checksum:
    """Work out the checksum of a file, of an open binary file, or of a value."""
    compare_options = CompareOptions.of(ignore, **options)
    if isinstance(state, io.BufferedIOBase):
        data = state.read(limits.STATE_BYTES + 1)
        require_within(len(data), limits.STATE_BYTES)
        state = recognise("", data, compare_options)
    return Checksum(
        as_state(Path(state) if isinstance(state, str) else state, compare_options).checksum(
            compare_options
        )
    )
