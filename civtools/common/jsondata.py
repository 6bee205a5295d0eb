"""Reading JSON, and writing it in its canonical form."""

import gc
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError

canonical_text = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), check_circular=False
).encode
ordered_text = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

TOO_DEEP = f"it is nested deeper than the limit of {limits.JSON_DEPTH}"
_LONGEST_NUMBER = 4000
_NO_NUMBER = re.compile(r"(NaN|-?Infinity)$")
_AS_ZEROS = bytes(
    48 if chr(byte) in "0123456789" else 46 if byte == 46 else 32 for byte in range(256)
)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) != len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise CivError(f"the key {key[:80]!r} stands twice in one JSON object", "bad-format")
    return record


def _real(text: str) -> float | int:
    """A number beyond all floats is taken as the whole number that it is, and not as infinity."""
    if math.isfinite(number := float(text)):
        return number
    if len(text.lower().partition("e")[2]) > 9 or Decimal(text).adjusted() >= _LONGEST_NUMBER:
        raise CivError(f"a number has more than {_LONGEST_NUMBER:,} digits", "too-large")
    return int(Decimal(text))


def _quickly(data: bytes) -> list[Any]:
    """Read with orjson, three times as fast, where that provably loses nothing."""
    import orjson

    # It makes floats of integers past 64 bits. An escaped colon would spoil the count below.
    if b" " + b"0" * 19 in b" " + data.translate(_AS_ZEROS) or b"\\u003" in data:
        return []
    try:
        value = orjson.loads(data)
        # It keeps the last of a repeated key, and then a colon is missing.
        return [value] if orjson.dumps(value).count(b":") == data.count(b":") else []
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return []


def parse_json(data: bytes, *, overflowing: bool = False, depth: int = 0) -> Any:
    """Read JSON, refusing what would be lost or costly: a repeated key, and deep nesting.

    `depth` is how deep it lies in a larger document.
    """
    try:
        (value,) = _quickly(data) or [
            json.loads(
                data,
                object_pairs_hook=_without_repeats,
                parse_float=float if overflowing else _real,
            )
        ]
    except RecursionError:
        raise CivError(TOO_DEEP, "too-large") from None
    except ValueError as error:
        raise CivError(f"not valid JSON: {error}", "bad-format") from None
    # get_referents lists a whole level's children at C speed; a walk would double the cost.
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1 - depth):
        if not (level := gc.get_referents(*level)):
            return value
    raise CivError(TOO_DEEP, "too-large")


def json_pieces(document: object) -> Iterator[str]:
    """Write JSON bit by bit. NaN and the infinities, which JSON lacks, become texts."""
    for piece in json.JSONEncoder(indent=2).iterencode(document):
        yield _NO_NUMBER.sub(r'"\1"', piece) if piece.endswith(("N", "y")) else piece
