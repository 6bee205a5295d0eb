from enum import Enum
from typing import Literal, TypeVar, get_args

from civtools.common.errors import CivError
from civtools.model.geometry import Position
from civtools.model.save import City, Civ, SaveData
from civtools.rules.arithmetic import Dice
from civtools.rules.events import Event

# Whose account of a civil war to follow: the game's code, or the forum write-up.
Ruleset = Literal["game", "writeup"]
E = TypeVar("E")

SITE_COLUMNS, SITE_ROWS = range(8, 72), range(8, 42)


class Luck(Enum):
    """What a capture leaves to the dice."""

    TRIBE = "the rebels' tribe"
    BUILDINGS = "which half of the city's buildings is destroyed"
    ADVANCES = "the advances that a restarted slot begins with"
    SITE = "where a new tribe starts"


def require_ruleset(account: object) -> None:
    if account not in get_args(Ruleset):
        raise CivError(f"the rules are 'game' or 'writeup', not {account!r}", "bad-argument")


class Simulation:
    """A save with rules at work on it: the dice, and the events so far.

    The rules ask it whatever the save does not decide, so a subclass can load the dice.
    """

    def __init__(self, save: SaveData, seed: int = 0, account: Ruleset = "game") -> None:
        self.save = save
        self.account = account
        self.dice = Dice(seed)
        self.events: list[Event] = []
        self.left_to_chance: list[str] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def first(self, kind: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)

    def begin(self, title: str, *writeup_steps: int) -> None:
        """Mark the start of a step: what is written from here on is that step's doing."""

    def _roll(self, sides: int, luck: Luck) -> int:
        if luck.value not in self.left_to_chance:
            self.left_to_chance.append(luck.value)
        return self.dice.roll(sides)

    def draws_first_tribe(self, rebels: Civ) -> bool:
        return self._roll(2, Luck.TRIBE) == 1

    def draws_advance(self, civ: Civ, advance: int) -> bool:
        return self._roll(2, Luck.ADVANCES) == 0

    def spares_odd_buildings(self, city: City) -> bool:
        return self._roll(2, Luck.BUILDINGS) == 1

    def draw_site(self, civ: Civ) -> Position:
        x, y = (
            index_type[self._roll(len(index_type), Luck.SITE)]
            for index_type in (SITE_COLUMNS, SITE_ROWS)
        )
        return Position(x, y)

    def pick_advance(self, thief: Civ, victim: Civ, choices: list[int]) -> int | None:
        """Choose the advance to take, or leave that to the computer."""
        return None
