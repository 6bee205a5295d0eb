"""Any file, as a run of bytes."""

import re
from typing import Self

from civtools.common.changes import Diff
from civtools.common.errors import UnknownNameError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.binary import diff_bytes
from civtools.desync.formats.state import State


class BytesState(State):
    """Its paths are `bytes.120` and `bytes.120-127`."""

    kind = "bytes"
    suffixes = (".bin",)

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self:
        return cls.of_data(data)

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        return cls({".bin": bytes(value)}) if isinstance(value, bytes | bytearray) else None

    def _range(self, path: str) -> slice | None:
        match = re.fullmatch(r"bytes\.(\d{1,12})(?:-(\d{1,12}))?", path)
        if not match or int(match[1]) >= len(self.data):
            return None
        return slice(int(match[1]), int(match[2] or match[1]) + 1)

    def canonical(self, compare_options: CompareOptions) -> bytes:
        data = bytearray(self.data)
        for span in filter(None, map(self._range, compare_options.ignore)):
            data[span] = bytes(len(data[span]))
        return bytes(data)

    def differences(self, new: Self, compare_options: CompareOptions) -> Diff:
        return Diff(diff_bytes(self.canonical(compare_options), new.canonical(compare_options)))

    def matches(self, compare_options: CompareOptions) -> bool:
        return any(map(self._range, compare_options.ignore))

    def get(self, path: str) -> str:
        if span := self._range(path):
            return self.data[span].hex()
        raise UnknownNameError(
            f"this file is of no known format, so it is taken as {len(self.data):,} bytes, "
            "with paths such as bytes.0-15",
            path=path,
        )
