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
    "unit_types",
]
SECTIONS: tuple[Section, ...] = get_args(Section)
# The sections that list what the civs own. The others cannot be narrowed to any civ or city.
CONTENTS: tuple[Section, ...] = SECTIONS[: SECTIONS.index("score")]
