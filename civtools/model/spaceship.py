"""A civ's spaceship. Only the bytes whose meaning is evident from real saves are decoded."""

from collections import Counter
from typing import NamedTuple

from civtools.model.save import Civ

STRUCTURALS, _COMPONENTS, _MODULES = (0, 1, 2), (3, 4), (6, 7, 8)


class Spaceship(NamedTuple):
    is_launched: bool
    structurals: int
    components: int
    modules: int

    @classmethod
    def of(cls, civ: Civ) -> "Spaceship":
        parts = Counter(part for row in civ.spaceship for part in row)
        counts = (
            sum(map(parts.__getitem__, kind)) for kind in (STRUCTURALS, _COMPONENTS, _MODULES)
        )
        return cls(f"launched_{civ.slot}" in civ.save.game.spaceship_flags, *counts)

    @property
    def has_parts(self) -> bool:
        return bool(self.structurals or self.components or self.modules)


def full_set_of_parts() -> dict[tuple[int, int], int]:
    """Return the layout of all modules, components and supporting structure, by row and column."""
    spines, crossbar, struts = (3, 8), 11, (1, 4, 7, 10)
    parts = {(row, column): 0 for row in range(3, crossbar) for column in spines}
    parts |= {(crossbar, column): 2 if column in spines + struts else 1 for column in range(1, 11)}
    for column in range(12):
        parts[12, column], parts[13, column] = (0, 0) if column in struts else (4, 3)
    for row in (3, 7):
        parts |= {(row, 4): 6, (row, 6): 7, (row + 2, 4): 7, (row + 2, 6): 6}
        parts |= {(row + 1, 1): 8, (row + 1, 9): 8}
    return parts
