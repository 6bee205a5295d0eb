"""The game's own words for the settings of a world."""

from collections.abc import Mapping

from civtools.common.errors import CivError
from civtools.common.naming import normalize_name
from civtools.common.wording import join_and
from civtools.rules.world.draft import WorldSettings

SETTING_WORDS = {
    "land": ("small", "normal", "large"),
    "temperature": ("cool", "temperate", "warm"),
    "climate": ("arid", "normal", "wet"),
    "age": ("3 billion years", "4 billion years", "5 billion years"),
}
_ALSO_UNDERSTOOD = {
    "temperature": {"normal": 1},
    "age": {"young": 0, "normal": 1, "old": 2, "3billion": 0, "4billion": 1, "5billion": 2},
}


def read_settings(given: Mapping[str, str | int]) -> WorldSettings:
    """Read settings that are given as 0, 1 or 2, or in the game's words."""
    return WorldSettings(**{name: _level(name, value) for name, value in given.items()})


def _level(name: str, value: str | int) -> int:
    words = SETTING_WORDS[name]
    levels = {normalize_name(word): level for level, word in enumerate(words)}
    levels |= _ALSO_UNDERSTOOD.get(name, {})
    text = str(value).strip()
    if text in ("0", "1", "2"):
        return int(text)
    if normalize_name(text) not in levels:
        choices = join_and([*words, "0..2"], "or")
        raise CivError(f"{name} is {choices}, not {text[:80]!r}", "bad-value")
    return levels[normalize_name(text)]


def describe_settings(settings: WorldSettings) -> str:
    """Write settings as in `land small, temperature cool, climate wet and age 3 billion years`."""
    levels = settings._asdict()
    return join_and(f"{name} {words[levels[name]]}" for name, words in SETTING_WORDS.items())
