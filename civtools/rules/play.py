from typing import Literal, TypeVar

from civtools.model.save import Save
from civtools.rules.arithmetic import Dice
from civtools.rules.events import Event

# Whose account of a civil war to follow: the game's code, or the forum write-up.
Account = Literal["game", "writeup"]
E = TypeVar("E")


class Play:
    """A save with rules at work on it: the dice, and the events so far."""

    def __init__(self, save: Save, seed: int = 0, account: Account = "game") -> None:
        self.save = save
        self.account = account
        self.dice = Dice(seed)
        self.events: list[Event] = []
        self.left_to_chance: list[str] = []

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def roll(self, sides: int, deciding: str) -> int:
        if deciding not in self.left_to_chance:
            self.left_to_chance.append(deciding)
        return self.dice.roll(sides)

    def first(self, kind: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)
