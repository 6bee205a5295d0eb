"""`sync checksum`: the checksum of one state."""

import io
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.files import require_within
from civtools.desync.formats.registry import as_state, recognise
from civtools.desync.lens import Ignored, Lens


class Checksum(NamedTuple):
    checksum: str

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        return self.checksum


def sync_checksum(state: object, ignore: Ignored = (), **options: Any) -> Checksum:
    """Work out the checksum of a file, of an open binary file, or of a value."""
    lens = Lens.of(ignore, **options)
    if isinstance(state, io.BufferedIOBase):
        data = state.read(limits.STATE_BYTES + 1)
        require_within(len(data), limits.STATE_BYTES)
        state = recognise("", data, lens)
    return Checksum(as_state(Path(state) if isinstance(state, str) else state, lens).checksum(lens))
