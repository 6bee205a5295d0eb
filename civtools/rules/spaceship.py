"""A spaceship's population, flight time and chance of success."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from civtools.model.save import Civ
from civtools.model.spaceship import STRUCTURALS, full_set_of_parts
from civtools.rules.arithmetic import clamp

_COLUMN = 12
_PROPULSION, _FUEL, _HABITATION, _LIFE_SUPPORT, _SOLAR_PANEL = 3, 4, 6, 7, 8
# The columns and rows that each part covers, and its mass in hundreds of tons.
_PARTS = {
    _PROPULSION: (2, 1, 4),
    _FUEL: (1, 1, 4),
    _HABITATION: (2, 2, 16),
    _LIFE_SUPPORT: (2, 2, 16),
    _SOLAR_PANEL: (2, 2, 4),
}
_COUNTED_TWICE = {(11, row) for row in range(3, 8)}
# In tenths of a year. Each further year costs a percent of success.
_SAFE_FLIGHT = 150


class ShipFigures(NamedTuple):
    """The population in 10,000s, the flight time in whole years, and the success in percent."""

    population: int
    flight_years: int
    success: int


def ship_figures(civ: Civ) -> ShipFigures:
    """Return the figures of a civ's spaceship. Only the parts that touch its structure count."""
    cells = [part for column in civ.spaceship for part in column]
    counts: Counter[int] = Counter()
    mass = 0
    for x, y in full_set_of_parts():
        part = cells[_COLUMN * x + y]
        if part in STRUCTURALS:
            mass += 2 if (x, y) in _COUNTED_TWICE else 1
        elif part in _PARTS and _is_attached(cells, x, y):
            counts[part] += 1
            mass += _PARTS[part][2]
    habitation, life_support = counts[_HABITATION], counts[_LIFE_SUPPORT]
    support = min(100 * life_support // max(habitation, 1), 100)
    # The game considers the life support only when it draws the ship.
    if not civ.is_human and "enemy_moves" not in civ.save.game.options:
        support = 100
    energy = min(200 * counts[_SOLAR_PANEL] // max(habitation + life_support, 1), 100)
    tenths = 50 * mass // (10 * min(counts[_PROPULSION], counts[_FUEL]) + 1)
    success = support * energy // 100 - max(tenths - _SAFE_FLIGHT, 0) // 10
    return ShipFigures(habitation, tenths // 10, clamp(success, 0, 100))


def _is_attached(cells: Sequence[int], x: int, y: int) -> bool:
    """Return whether a part touches structure. The end of a column touches the next one's start."""
    columns, rows, _ = _PARTS[cells[_COLUMN * x + y]]
    covered = (_COLUMN * (x + dx) + y + dy for dx, dy in product(range(columns), range(rows)))
    beside = (cell + step for cell in covered for step in (-_COLUMN, _COLUMN, -1, 1))
    return any(0 <= cell < len(cells) and cells[cell] in STRUCTURALS for cell in beside)
