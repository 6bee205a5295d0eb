"""The game's Great Library bug.

Until a civ knows University, the game gives the Library's owner each advance that two civs know.
It treats the barbarians as the owner of a destroyed Library. They never count as knowing an
advance, so the game grants it recursively until its stack overwrites saved variables.
"""

from civtools.model import tables
from civtools.model.ids import Wonder
from civtools.model.save import SaveData
from civtools.rules.wonders import is_obsolete

OVERFLOW_WARNING = (
    "The Great Library is destroyed and nobody knows University. As soon as a second civ learns "
    "an advance, a bug in the game overwrites all advances and diplomacy"
)
OVERFLOW_EFFECT = (
    "each advance that a second civ learns then overwrites all advances and diplomacy with "
    "garbage, until somebody knows University"
)


def will_overflow(save: SaveData) -> bool:
    """Return whether a destroyed Great Library is going to corrupt the game."""
    is_destroyed = save.wonders[Wonder.GREAT_LIBRARY] == tables.WONDER_DESTROYED
    return is_destroyed and not is_obsolete(save, Wonder.GREAT_LIBRARY)


def has_overflowed(save: SaveData) -> bool:
    """Return whether the bug has occurred: the barbarians then have advances from the Library."""
    sources = set(save.civs[tables.BARBARIANS].advance_source)
    return sources == {tables.NO_SOURCE, tables.FROM_LIBRARY}


def prevent_overflow(save: SaveData) -> None:
    """Mark a destroyed Great Library as not built, if it would corrupt the game."""
    if will_overflow(save):
        save.wonders[Wonder.GREAT_LIBRARY] = tables.NONE
