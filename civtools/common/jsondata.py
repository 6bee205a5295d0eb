"""Reading JSON, and writing it in its canonical form."""

import gc
import json
from collections import Counter
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError

canonical_text = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), check_circular=False
).encode

_TOO_DEEP = f"its JSON is nested deeper than the limit of {limits.JSON_DEPTH}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) != len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise CivError(f"the key {key[:80]!r} stands twice in one JSON object", "bad-format")
    return record


def parse_json(data: bytes) -> Any:
    """Read JSON, refusing what would be lost or costly: a repeated key, and deep nesting."""
    try:
        value = json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise CivError(_TOO_DEEP, "too-large") from None
    except ValueError as error:
        raise CivError(f"not valid JSON: {error}", "bad-format") from None
    # get_referents lists a whole level's children at C speed; a walk would double the cost.
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1):
        level = gc.get_referents(*level)
    if level:
        raise CivError(_TOO_DEEP, "too-large")
    return value
