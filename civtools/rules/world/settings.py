"""The game's names for the settings of a world."""

from collections.abc import Mapping

from civtools.common.errors import CivError
from civtools.common.name_match import normalize_name
from civtools.common.wording import join_and
from civtools.rules.world.draft import WorldSettings

SETTING_WORDS = {
    "land": ("small", "normal", "large"),
    "temperature": ("cool", "temperate", "warm"),
    "climate": ("arid", "normal", "wet"),
    "age": ("3 billion years", "4 billion years", "5 billion years"),
}
_SYNONYMS = {
    "temperature": {"normal": 1},
    "age": {"young": 0, "normal": 1, "old": 2, "3billion": 0, "4billion": 1, "5billion": 2},
}


def read_settings(given: Mapping[str, str | int]) -> WorldSettings:
    """Parse settings that are given as 0, 1 or 2, or by the game's names."""
    return WorldSettings(**{name: _level(name, value) for name, value in given.items()})


def _level(name: str, value: str | int) -> int:
    words = SETTING_WORDS[name]
    levels = {normalize_name(word): level for level, word in enumerate(words)}
    levels |= _SYNONYMS.get(name, {})
    text = str(value).strip()
    if text in ("0", "1", "2"):
        return int(text)
    if normalize_name(text) not in levels:
        choices = join_and([*words, "0..2"], "or")
        raise CivError(f"{name} must be {choices}, not {text[:80]!r}", "bad-value")
    return levels[normalize_name(text)]


def describe_settings(settings: WorldSettings) -> str:
    """Return settings as text: `small land mass, cool, wet climate, 3 billion years old`."""
    land, temperature, climate, age = setting_names(settings).values()
    return f"{land} land mass, {temperature}, {climate} climate, {age} old"


def setting_names(settings: WorldSettings) -> dict[str, str]:
    """Return the game's name for the value of each setting."""
    return {name: SETTING_WORDS[name][level] for name, level in settings._asdict().items()}
