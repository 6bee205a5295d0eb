"""Matching the names that users type, and suggesting corrections."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from civtools.common.errors import CivError, UnknownNameError

_NOISE = re.compile(r"[\W_]+")
_INTEGER = re.compile(r"[+-]?(?:(?P<hex>0[xX][0-9a-fA-F]{1,30})|[0-9]{1,30})")
_TRUTH = {"true": 1, "yes": 1, "on": 1, "1": 1, "false": 0, "no": 0, "off": 0, "0": 0}
_CHOICES_SHOWN = 12
_MAX_SUGGESTIONS = 3
# Swapping two of four letters scores 0.75, while "score" against "Moscow" scores 0.55.
_MIN_SIMILARITY = 0.7


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Return a name without case, spaces or punctuation, for comparing."""
    return _NOISE.sub("", unicodedata.normalize("NFC", name)).casefold()


def as_integer(word: str) -> int | None:
    """Parse a decimal or 0x number. Return None for any other word."""
    match = _INTEGER.fullmatch(word.strip())
    if not match:
        return None
    if match["hex"]:
        return int(match[0], 16)
    return int(match[0])


def as_flag(value: object) -> int:
    """Parse any usual spelling of true or false as 1 or 0."""
    word = str(value).strip().lower()
    if word not in _TRUTH:
        raise CivError(f"expected true or false, not {str(value)[:80]!r}", "bad-value")
    return _TRUTH[word]


def is_misspelling(word: str, choices: Iterable[str]) -> bool:
    """Return whether a normalized word is close to one of the normalized choices."""
    return bool(get_close_matches(word, list(choices), n=1, cutoff=_MIN_SIMILARITY))


def _close_to(typed: str, choices: list[str]) -> list[str]:
    """Return the choices that a word may be a typo for, or else those that contain it."""
    typos = get_close_matches(typed, choices, n=_MAX_SUGGESTIONS, cutoff=_MIN_SIMILARITY)
    if typos or len(typed) < 3:
        return typos
    return [choice for choice in choices if typed in choice][:_MAX_SUGGESTIONS]


def unknown_name(
    noun: str, word: str, choices: Iterable[str], synonyms: Iterable[str] = ()
) -> UnknownNameError:
    """Return the error for a word that matches nothing, suggesting the closest choices.

    `synonyms` are names with the word's meaning, which are preferred to similar spellings.
    """
    by_key = {normalize_name(choice): choice for choice in choices}
    close = [key for key in map(normalize_name, synonyms) if key in by_key]
    close = close or _close_to(normalize_name(word[:80]), list(by_key))
    hint = ""
    if close:
        hint = f"did you mean {' or '.join(by_key[key] for key in close)}?"
    elif by_key:
        shown = list(by_key.values())[:_CHOICES_SHOWN]
        if len(by_key) > _CHOICES_SHOWN:
            shown.append("...")
        hint = f"choose from {', '.join(shown)}"
    return UnknownNameError(f"there is no {noun} {word[:80]!r}", hint=hint)
