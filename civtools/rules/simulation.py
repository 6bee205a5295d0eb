"""The context in which rules run: a save, a random generator and the events so far."""

from enum import Enum
from typing import Literal, TypeVar, get_args

from civtools.common.errors import CivError
from civtools.model.geometry import Position
from civtools.model.save import City, Civ, SaveData
from civtools.rules.arithmetic import RandomGenerator
from civtools.rules.events import Event

# Which version of the civil war to follow: the game's code, or the forum write-up.
Ruleset = Literal["game", "writeup"]
E = TypeVar("E")

SITE_COLUMNS, SITE_ROWS = range(8, 72), range(8, 42)


class RandomChoice(Enum):
    """Something that a capture decides at random."""

    TRIBE = "the rebels' tribe"
    BUILDINGS = "which buildings are destroyed"
    ADVANCES = "a new civ's starting advances"
    SITE = "a new civ's starting site"


def require_ruleset(rules: object) -> None:
    if rules not in get_args(Ruleset):
        raise CivError(f"rules must be 'game' or 'writeup', not {rules!r}", "bad-argument")


class Simulation:
    """A save that rules are changing, with the random generator and the events so far.

    The rules call its methods for every random decision, so a subclass can fix the results.
    """

    def __init__(self, save: SaveData, seed: int = 0, ruleset: Ruleset = "game") -> None:
        self.save = save
        self.ruleset = ruleset
        self.rng = RandomGenerator(seed)
        self.events: list[Event] = []
        self.left_to_chance: list[str] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def first(self, kind: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)

    def begin(self, title: str, *writeup_steps: int) -> None:
        """Mark the start of a step, so that a subclass can attribute later writes to it."""

    def _roll(self, sides: int, choice: RandomChoice) -> int:
        if choice.value not in self.left_to_chance:
            self.left_to_chance.append(choice.value)
        return self.rng.roll(sides)

    def draws_first_tribe(self, rebels: Civ) -> bool:
        return self._roll(2, RandomChoice.TRIBE) == 1

    def draws_advance(self, civ: Civ, advance: int) -> bool:
        return self._roll(2, RandomChoice.ADVANCES) == 0

    def spares_odd_buildings(self, city: City) -> bool:
        return self._roll(2, RandomChoice.BUILDINGS) == 1

    def draw_site(self, civ: Civ) -> Position:
        x = SITE_COLUMNS[self._roll(len(SITE_COLUMNS), RandomChoice.SITE)]
        y = SITE_ROWS[self._roll(len(SITE_ROWS), RandomChoice.SITE)]
        return Position(x, y)

    def pick_advance(self, thief: Civ, victim: Civ, choices: list[int]) -> int | None:
        """Return the advance to take, or None to use the AI's choice."""
        return None
