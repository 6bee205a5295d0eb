"""Any file, as a run of bytes."""

import re
from typing import Self

from civtools.common.changes import Diff
from civtools.common.errors import UnknownNameError
from civtools.desync.diff.binary import diff_bytes
from civtools.desync.formats.state import State
from civtools.desync.options import CompareOptions

_PATH = re.compile(r"bytes\.(?P<first>\d{1,12})(?:-(?P<last>\d{1,12}))?")


class BytesState(State):
    """A state of no known format. Its paths are `bytes.120` and `bytes.120-127`."""

    kind = "bytes"
    suffixes = (".bin",)

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self:
        """Take any content."""
        return cls.of_data(data)

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        """Make a state of `bytes` or a `bytearray`."""
        if isinstance(value, bytes | bytearray):
            return cls.of_data(bytes(value))
        return None

    def _span(self, path: str) -> slice | None:
        match = _PATH.fullmatch(path)
        if not match:
            return None
        first = int(match["first"])
        last = int(match["last"] or first)
        if first >= len(self.data):
            return None
        return slice(first, last + 1)

    def canonical(self, options: CompareOptions) -> bytes:
        """Give the bytes, with zeros for the ignored ones."""
        data = bytearray(self.data)
        for path in options.ignore:
            if span := self._span(path):
                data[span] = bytes(len(data[span]))
        return bytes(data)

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Find the runs of bytes that differ."""
        return Diff(changes=diff_bytes(self.canonical(options), new.canonical(options)))

    def hidden_share(self, options: CompareOptions) -> float:
        """Work out which share of the bytes is ignored."""
        is_hidden = bytearray(len(self.data))
        for path in options.ignore:
            if span := self._span(path):
                is_hidden[span] = b"\1" * len(is_hidden[span])
        return is_hidden.count(1) / max(len(self.data), 1)

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether an ignored path lies within the bytes."""
        return any(self._span(path) for path in options.ignore)

    def get(self, path: str) -> str:
        """Return the bytes at a path, in hex."""
        if span := self._span(path):
            return self.data[span].hex()
        raise UnknownNameError(
            f"this file is of no known format, so it is taken as {len(self.data):,} bytes, "
            "with paths such as bytes.0-15",
            path=path,
        )
