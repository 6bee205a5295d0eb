"""`sync checksum`: the checksum of one state."""

import io
from typing import Any, NamedTuple, Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.common import limits
from civtools.common.files import require_within
from civtools.desync.formats.registry import name_or_value_as_state, recognise
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


class Checksum(NamedTuple):
    """The SHA-256 of a state's canonical form, in hex."""

    checksum: str

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data."""
        return self._asdict()

    def __str__(self) -> str:
        return self.checksum


def sync_checksum(
    state: object, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Checksum:
    """Work out the checksum of a file, of an open binary file, or of a value."""
    register_saves()
    options = CompareOptions.of_call(sync_checksum, ignore, keywords)
    if isinstance(state, io.BufferedIOBase):
        data = state.read(limits.BINARY_STATE_BYTES + 1)
        require_within(len(data), limits.BINARY_STATE_BYTES)
        state = recognise("", data, options)
    return Checksum(name_or_value_as_state(state, options).checksum(options))
