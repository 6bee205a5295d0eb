"""Reading JSON safely, and writing it in canonical form."""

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
_LONGEST_EXPONENT = 9
_NOT_A_NUMBER = re.compile(r"(NaN|-?Infinity)$")


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) != len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise CivError(f"the key {key[:80]!r} appears twice in one JSON object", "bad-format")
    return record


def _float_or_huge_integer(text: str) -> float | int:
    """Parse a float. One that is too large becomes an exact integer rather than infinity."""
    number = float(text)
    if math.isfinite(number):
        return number
    _, _, exponent = text.lower().partition("e")
    if len(exponent) > _LONGEST_EXPONENT or Decimal(text).adjusted() >= _LONGEST_NUMBER:
        raise CivError(f"a number has more than {_LONGEST_NUMBER:,} digits", "too-large")
    return int(Decimal(text))


def _require_shallow(document: Any) -> None:
    level = [document]
    for _ in range(limits.JSON_DEPTH + 1):
        children: list[Any] = []
        for value in level:
            if type(value) is dict:
                children.extend(value.values())
            elif type(value) is list:
                children.extend(value)
        if not children:
            return
        level = children
    raise CivError(TOO_DEEP, "too-large")


def parse_json(data: bytes) -> Any:
    """Parse JSON. Reject repeated keys, which would lose data, and deep nesting, which is slow."""
    try:
        document = json.loads(
            data, object_pairs_hook=_object_without_repeats, parse_float=_float_or_huge_integer
        )
    except RecursionError:
        raise CivError(TOO_DEEP, "too-large") from None
    except ValueError as error:
        raise CivError(f"not valid JSON: {error}", "bad-format") from None
    _require_shallow(document)
    return document


def json_pieces(document: object) -> Iterator[str]:
    """Yield JSON in pieces. NaN and the infinities, which JSON lacks, become strings."""
    for piece in json.JSONEncoder(indent=2).iterencode(document):
        if piece.endswith(("NaN", "Infinity")):
            piece = _NOT_A_NUMBER.sub(r'"\1"', piece)
        yield piece
