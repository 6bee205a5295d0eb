from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args

from civformats.sve import ADVANCES
from civtools.common.errors import CivError, OutOfRangeError
from civtools.jobs.replay.story import Step, tell
from civtools.model.names import Names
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
        return [tell(event) for event in self.events]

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


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except OutOfRangeError as error:
        raise CivError(f"the save is damaged: {error}", "damaged-save") from None


def replay(
    save: Save,
    city: int | str,
    by: int | str = "human",
    *,
    unit: int | None = None,
    seed: int = 0,
    steal: int | str | None = None,
    rules: Account = "game",
) -> Replay:
    """Let `by` take `city`, exactly as the game does. `save` stays as it is."""
    if rules not in get_args(Account):
        raise CivError(f"the rules are 'game' or 'writeup', not {rules!r}", "bad-argument")
    play = Play(save.copy(), seed, rules)
    target, attacker = play.save.cities[city], play.save.civs[by]
    if not target.in_use:
        raise CivError(f"city slot {target.slot} is free")
    if target.owner == attacker.slot:
        raise CivError(f"{target.title} belongs to the {attacker.title}: name another attacker")
    advance = Names(save)["advance"].find(steal) if isinstance(steal, str) else steal
    if advance is not None and not 0 <= advance < ADVANCES:
        raise CivError(f"there is no advance {advance}", "unknown-name")
    with refusing_damage():
        split = capture(play, target, stage(play, target, attacker, unit), advance)
    play.tell(events.Ending(seed, play.dice.rolls, play.left_to_chance, _LEFT_OUT))
    return Replay(save, play.save, split, play.events)
