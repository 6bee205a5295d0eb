"""Reading large JSON in batches, which states share where their text is the same.

Two states of one game are mostly alike. So the second takes little time and memory to read, and
the records that it shares are known to be equal without a look.
"""

import hashlib
import zlib
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any
from weakref import WeakValueDictionary

from civtools.common.errors import CivError
from civtools.common.jsondata import parse_json

_LARGE = 256 * 1024
# So many items make a batch, on average.
_BATCH = 128
_LEVELS = 6


class _Batch(list[Any]):
    """A list that can be referred to weakly."""


_batches: WeakValueDictionary[bytes, _Batch] = WeakValueDictionary()


class SharedJson:
    """A document as its `value`, which must not be changed. It keeps its batches on offer."""

    def __init__(self, data: bytes) -> None:
        self._held: list[_Batch] = []
        self._colons = 0
        (self.value,) = self._in_batches(data) or [parse_json(data)]

    def _in_batches(self, data: bytes) -> list[Any]:
        """Give nothing where it is small or in any way odd: `parse_json` then has the say."""
        if len(data) >= _LARGE and data.startswith((b"[", b"{")) and b"\\u003" not in data:
            import msgspec

            with suppress(msgspec.DecodeError, CivError, RecursionError, ValueError):
                value = self._read(data, 0)
                # Of a repeated key only the last is read, and then a colon is missing.
                return [value] if self._colons == data.count(b":") else []
        return []

    def _read(self, raw: Any, depth: int) -> Any:
        from msgspec import Raw, json

        opening = memoryview(raw)[:1] if depth < _LEVELS else b""
        if opening == b"[":
            return self._items(json.decode(raw, type=list[Raw]), depth)
        fields = json.decode(raw, type=dict[str, Raw]) if opening == b"{" else {}
        if not fields:
            return self._items([raw], depth - 1)[0]
        self._colons += len(fields) + "".join(fields).count(":")
        small = iter(self._items([each for each in fields.values() if len(each) < _LARGE], depth))
        return {
            key: next(small) if len(each) < _LARGE else self._read(each, depth + 1)
            for key, each in fields.items()
        }

    def _items(self, raws: list[Any], depth: int) -> list[Any]:
        # The content says where a batch ends, so that an insertion changes only one of them.
        ends = [0]
        for index, mark in enumerate(map(zlib.crc32, raws), start=1):
            if not mark % _BATCH and index - ends[-1] > _BATCH // 4:
                ends.append(index)
        batches = [
            self._batch(raws[start:end], depth) for start, end in pairwise([*ends, len(raws)])
        ]
        return list(chain.from_iterable(batches))

    def _batch(self, raws: list[Any], depth: int) -> _Batch:
        text = b"[%b]" % b",".join(raws)
        self._colons += text.count(b":")
        key = hashlib.sha256(text).digest() + b"%d" % depth
        if (batch := _batches.get(key)) is None:
            batch = _batches[key] = _Batch(parse_json(text, depth=depth))
        self._held.append(batch)
        return batch
