"""Any file, as a run of bytes."""

import re
from collections.abc import Iterator
from typing import Self

from civtools.changes.diff import Diff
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
        """Accept any content."""
        return cls.of_data(data)

    def _span(self, path: str) -> range:
        match = _PATH.fullmatch(path)
        if not match:
            return range(0)
        last = int(match["last"] or match["first"])
        return range(int(match["first"]), min(last + 1, len(self.data)))

    def _ignored_spans(self, options: CompareOptions) -> Iterator[range]:
        """Yield the ignored offsets in order, without overlaps."""
        end = 0
        for span in sorted(map(self._span, options.ignore), key=lambda span: span.start):
            if span := range(max(span.start, end), span.stop):
                yield span
                end = span.stop

    def canonical(self, options: CompareOptions) -> bytes:
        """Return the bytes, with zeros for the ignored ones."""
        pieces: list[bytes | memoryview] = []
        end = 0
        for span in self._ignored_spans(options):
            pieces += [memoryview(self.data)[end : span.start], bytes(len(span))]
            end = span.stop
        return b"".join([*pieces, memoryview(self.data)[end:]]) if pieces else self.data

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return the runs of bytes that differ."""
        return Diff(changes=diff_bytes(self.canonical(options), new.canonical(options)))

    def hidden_share(self, options: CompareOptions) -> float:
        """Return which share of the bytes is ignored."""
        return sum(map(len, self._ignored_spans(options))) / max(len(self.data), 1)

    def matches(self, options: CompareOptions) -> bool:
        """Return whether an ignored path lies within the bytes."""
        return any(self._span(path) for path in options.ignore)

    def get(self, path: str) -> str:
        """Return the bytes at a path, in hex."""
        if span := self._span(path):
            return self.data[span.start : span.stop].hex()
        raise UnknownNameError(
            f"this file's format is unknown, so it is read as {len(self.data):,} bytes, "
            "with paths such as bytes.0-15",
            path=path,
        )
