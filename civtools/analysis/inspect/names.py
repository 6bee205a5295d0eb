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
# Those that list what the save holds. The others work something out from it.
CONTENTS: tuple[Section, ...] = SECTIONS[: SECTIONS.index("score")]
