"""Telling whether two values differ only in the last bits of floats, however those are spelled."""

import math
import re
from typing import Any

# A number in a text: hexadecimal as C writes floats, or else decimal.
_NUMBER = r"[-+]?0[xX][0-9a-fA-F]\.?[0-9a-fA-F]*[pP][-+]?\d{1,4}|[-+]?\d*%s?\d+(?:[eE][-+]?\d+)?"
# Some languages write a comma for the point.
_SPELLINGS = [re.compile("(" + _NUMBER % mark + ")") for mark in (r"\.", ",")]
_LONGEST_TEXT = 10_000
# How far a float may drift, in units of its last bit. A 32-bit float has 29 bits fewer.
_DRIFT = 16
_DRIFT_OF_32_BITS = 4 * 2**29
# Where a float's last bit is worth more than this, 32 bits hold too few decimals to judge by.
_COARSEST_UNIT_OF_32_BITS = 2**-38
_LARGEST_FLOAT = 1e300


def is_float_drift(old: Any, new: Any) -> bool:
    """Tell whether two numbers, or all the numbers that differ in two texts, have only drifted."""
    types = {type(old), type(new)}
    if types in ({float}, {int, float}):
        return _are_close(old, new)
    if str in types and types <= {str, int, float}:
        return any(_has_drifted(str(old), str(new), spelling) for spelling in _SPELLINGS)
    return False


def _has_drifted(old: str, new: str, spelling: re.Pattern[str]) -> bool:
    if max(len(old), len(new)) > _LONGEST_TEXT:
        return False
    # The numbers stand at the odd indexes, between the other pieces.
    before = spelling.split(old)
    after = spelling.split(new)
    if before[::2] != after[::2]:
        return False
    pairs = zip(before[1::2], after[1::2], strict=True)
    unequal = [(one, other) for one, other in pairs if one != other]
    if any((one + other).replace("-", "").isdecimal() for one, other in unequal):
        return False
    return bool(unequal) and all(_are_close(_float(one), _float(other)) for one, other in unequal)


def _float(text: str) -> float:
    if "x" not in text.lower():
        return float(text.replace(",", "."))
    try:
        return float.fromhex(text)
    except OverflowError:
        return math.inf


def _are_close(old: float, new: float) -> bool:
    magnitude = max(abs(old), abs(new))
    if not magnitude < _LARGEST_FLOAT:
        return False
    distance = abs(old - new)
    if distance == 0 or not math.isfinite(distance):
        return False
    unit = math.ulp(magnitude)
    are_exact_integers = old % 1 == 0 and new % 1 == 0 and unit <= 1
    if are_exact_integers:
        return False
    if unit < _COARSEST_UNIT_OF_32_BITS:
        return distance <= unit * _DRIFT_OF_32_BITS
    return distance <= unit * _DRIFT
