"""`replay`: a city's capture, and the civil war that it can set off."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args

from civformats.sve import ADVANCES
from civtools.common.errors import CivError, OutOfRangeError, UnknownNameError
from civtools.common.results import as_text
from civtools.jobs.replay.story import Step, tell
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Named, number_of
from civtools.model.save import Save
from civtools.rules import events
from civtools.rules.capture import capture
from civtools.rules.events import Staged
from civtools.rules.play import Account, Play
from civtools.rules.staging import stage

_LEFT_OUT = [
    "the fight before the move",
    "what cities build next",
    "the leaders' talks after a contact",
    "the computer's new orders",
]


class Replay(NamedTuple):
    """A replayed capture: the game before and after, and what happened in between."""

    before: Save
    after: Save
    split: events.Split | None
    events: list[events.Event]

    @property
    def rebels(self) -> int | None:
        born = (event for event in self.events if isinstance(event, events.TribeChosen))
        return next((event.rebels.slot for event in born), None)

    @property
    def staged(self) -> Staged:
        return next(event for event in self.events if isinstance(event, Staged))

    @property
    def steps(self) -> list[Step]:
        """The events in words. One that names no place of its own happens at the fallen city."""
        return [tell(event, self.staged.city.position) for event in self.events]

    @property
    def headline(self) -> str:
        attacker, owner, city, *_ = self.staged
        razed = any(isinstance(event, events.Razed) for event in self.events)
        deed = f"The {attacker} {'destroy' if razed else 'take'} {city}."
        if self.rebels is not None:
            rebels = self.after.civs[self.rebels].title
            return f"{deed} Civil war: the {rebels} break from the {owner}, split by {self.split}."
        reasons = []
        for event in self.events:
            if isinstance(event, events.Trigger):
                reasons += [each.text for each in event.conditions if not each.met]
            elif isinstance(event, events.RebelSlot) and event.civ is None:
                reasons.append("no civ slot is free for the rebels")
            elif isinstance(event, events.Spawned) and event.for_rebels and event.failure:
                reasons.append(f"the rebel slot cannot restart: {event.failure}")
        return f"{deed} No civil war for the {owner}: {'; '.join(reasons)}."

    def to_json(self) -> dict[str, Any]:
        steps = [step.to_json() for step in self.steps]
        return {
            "split": self.split,
            "rebels": self.rebels,
            "summary": self.headline,
            "steps": steps,
        }

    def __str__(self) -> str:
        return "\n".join([as_text(self.headline), *map(str, self.steps)])


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Report a link that leads the rules nowhere as what it is: damage in the save."""
    try:
        yield
    except OutOfRangeError as error:
        raise CivError(f"the save is damaged: {error}", "damaged-save") from None


def replay(
    save: SaveLike,
    city: Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    seed: int = 0,
    steal: int | str | None = None,
    rules: Account = "game",
) -> Replay:
    """Let the civ `by` take a city, exactly as the game does, on a copy of the save."""
    if rules not in get_args(Account):
        raise CivError(f"the rules are 'game' or 'writeup', not {rules!r}", "bad-argument")
    with opened(save) as before:
        play = Play(before.copy(), seed, rules)
        target, attacker = play.save.cities[city], play.save.civs[by]
        if not target.in_use:
            raise CivError(f"city slot {target.slot} is free")
        if target.owner == attacker.slot:
            raise CivError(f"{target.title} belongs to the {attacker.title}: name another attacker")
        advance = None if steal is None else number_of(before, "advance", steal)
        if advance is not None and not 0 <= advance < ADVANCES:
            raise UnknownNameError(f"there is no advance {advance}")
        with refusing_damage():
            split = capture(play, target, stage(play, target, attacker, unit), advance)
    play.tell(events.Ending(seed, play.dice.rolls, play.left_to_chance, _LEFT_OUT))
    return Replay(before, play.save, split, play.events)
