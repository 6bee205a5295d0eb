"""The names of the sections of `inspect`."""

from typing import Literal, get_args

Section = Literal[
    "civs",
    "cities",
    "units",
    "diplomacy",
    "advances",
    "wonders",
    "economy",
    "spaceships",
    "score",
    "research",
    "world",
    "sites",
]
SECTIONS: tuple[Section, ...] = get_args(Section)
# The sections that list the save's contents. The others are calculated from it.
CONTENTS: tuple[Section, ...] = SECTIONS[: SECTIONS.index("score")]
