"""A city's capture, and the civil war that it can set off."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias, TypeVar

from civformats.sve import ADVANCES
from civtools.analysis.odds import duels
from civtools.analysis.replay.story import Step, tell
from civtools.common.errors import CivError, UnknownNameError, refusing_damage
from civtools.common.results import as_text, plain
from civtools.common.wording import counted, listed
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.lookup import city_in_use
from civtools.model.names import Named, number_of
from civtools.model.save import Civ, Save
from civtools.rules import events
from civtools.rules.capture import capture
from civtools.rules.events import Event, Split, Staged
from civtools.rules.play import Account, Play, require_account
from civtools.rules.staging import stage

_LEFT_OUT = [
    "the fight before the move",
    "what cities build next",
    "the leaders' talks after a contact",
    "the computer's new orders",
]


class Capture(NamedTuple):
    """One city's fall: the game before and after, and what happened in between."""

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
        steps = [tell(event, self.staged.city.position) for event in self.events]
        return [
            step._replace(places=self._cities_weighed(step.event) or step.places) for step in steps
        ]

    def _cities_weighed(self, event: Event) -> list[Position]:
        if not isinstance(event, events.ContinentSums | events.ContinentsWeighed):
            return []
        cities = self.before.civs[self.staged.owner.slot].cities
        going = getattr(event, "going", None)
        return [city.position for city in cities if not going or city.tile.continent in going]

    @property
    def headline(self) -> str:
        attacker, owner, city, *_ = self.staged
        razed = any(isinstance(event, events.Razed) for event in self.events)
        deed = f"The {attacker} {'destroy' if razed else 'take'} {city}."
        deed = " ".join([deed, *self._ended_civs()])
        if self.rebels is not None:
            rebels = self.after.civs[self.rebels].title
            return f"{deed} Civil war: the {rebels} break from the {owner}, split by {self.split}."
        return f"{deed} No civil war for the {owner}: {'; '.join(self.obstacles)}."

    def _ended_civs(self) -> Iterator[str]:
        for event in self.events:
            if isinstance(event, events.CivDestroyed):
                yield f"The {event.civ} are destroyed."
            elif isinstance(event, events.RebelSlot) and event.alive and not event.is_human:
                yield f"The {event.civ} are wiped out, as the game takes their slot for a free one."

    @property
    def obstacles(self) -> list[str]:
        """What kept a civil war from happening."""
        reasons = []
        for event in self.events:
            if isinstance(event, events.Trigger):
                reasons += [each.text for each in event.conditions if not each.met]
            elif isinstance(event, events.RebelSlot) and event.civ is None:
                reasons.append("no civ slot is free for the rebels")
            elif isinstance(event, events.Spawned) and event.for_rebels and event.failure:
                reasons.append(f"the rebel slot cannot restart: {event.failure}")
        return reasons

    def to_json(self) -> dict[str, Any]:
        sides = {"city": self.staged.city.slot, "by": self.staged.attacker.slot}
        return {**sides, "split": self.split, "rebels": self.rebels, "summary": self.headline}

    def __str__(self) -> str:
        return "\n".join([as_text(self.headline), *map(str, self.steps)])


class Replay(NamedTuple):
    """One capture, or several in one turn. `split` and `rebels` tell of the first civil war."""

    captures: list[Capture]

    @property
    def before(self) -> Save:
        return self.captures[0].before

    @property
    def after(self) -> Save:
        return self.captures[-1].after

    @property
    def main(self) -> Capture:
        """The first capture with a civil war; else the first that set one off; else the first."""
        return max(self.captures, key=lambda each: (each.rebels is not None, bool(each.split)))

    @property
    def split(self) -> Split | None:
        return self.main.split

    @property
    def rebels(self) -> int | None:
        return self.main.rebels

    @property
    def events(self) -> list[Event]:
        return [event for capture in self.captures for event in capture.events]

    @property
    def steps(self) -> list[Step]:
        return [step for capture in self.captures for step in capture.steps]

    @property
    def headline(self) -> str:
        return " ".join(capture.headline for capture in self.captures)

    def to_json(self) -> dict[str, Any]:
        told = {
            "summary": self.headline,
            "steps": plain(self.steps),
            "captures": plain(self.captures),
        }
        return {"split": self.split, "rebels": self.rebels, **told}

    def __str__(self) -> str:
        return "\n".join(map(str, self.captures))


T = TypeVar("T")
# One value for all captures, or a list with one for each.
Each: TypeAlias = T | list[T] | tuple[T, ...]


def replay_captures(
    before: Save,
    city: Each[Named],
    by: Each[Named] = "human",
    *,
    unit: Each[int | None] = None,
    seed: Each[int] = 0,
    steal: Each[int | str | None] = None,
    tribe: Each[int | str | None] = None,
    rules: Account = "game",
) -> Replay:
    """Let one city fall, or several in one turn, on a copy of the save."""
    require_account(rules)
    cities = list(city) if isinstance(city, list | tuple) else [city]
    if not cities:
        raise CivError("name the city that falls", "bad-argument")
    given = {"by": by, "unit": unit, "seed": seed, "steal": steal, "tribe": tribe}
    columns = [_one_per_city(name, value, len(cities)) for name, value in given.items()]
    captures: list[Capture] = []
    for target, attacker, slot, dice, advance, people in zip(cities, *columns, strict=True):
        start = captures[-1].after if captures else before
        play = _Biased(start.copy(), dice, rules)
        play.tribe = None if people is None else number_of(start, "tribe", people)
        captures.append(with_odds(take_city(start, play, target, attacker, slot, advance)))
        play.require_tribe(captures[-1])
    return Replay(captures)


class _Biased(Play):
    """The coin for the tribe is still tossed, so that the other rolls stay those of the seed."""

    tribe: int | None = None

    def draws_first_tribe(self, rebels: Civ) -> bool:
        drawn = super().draws_first_tribe(rebels)
        return drawn if self.tribe is None else self.tribe == rebels.slot

    def require_tribe(self, result: Capture) -> None:
        if self.tribe is None:
            return
        chosen = self.first(events.TribeChosen)
        if chosen is None:
            raise CivError(f"there are no rebels to pick a tribe for: {listed(result.obstacles)}")
        if self.tribe not in tables.TRIBES or tables.TRIBES[self.tribe].name not in chosen.options:
            slot, options = chosen.rebels.slot, listed(chosen.options, "or")
            raise CivError(f"the rebels take slot {slot}, and can only be the {options}")


def with_odds(result: Capture) -> Capture:
    """Add the odds of the fight that a replay takes as won."""
    staged = result.staged
    attacker = result.before.civs[staged.attacker.slot].units[staged.unit.slot]
    told = staged._replace(odds=duels(attacker, staged.city.position))
    return result._replace(events=[told if each is staged else each for each in result.events])


def _one_per_city(name: str, value: Any, cities: int) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple) else [value]
    if len(values) not in (1, cities):
        cause = (
            f"{name} has {len(values)} values for {counted(cities, 'city')}: give one, or one each"
        )
        raise CivError(cause, "bad-argument")
    return values * (cities // len(values))


def take_city(
    before: Save, play: Play, city: Named, by: Named, unit: int | None, steal: Named
) -> Capture:
    """Replay one capture in `play`, whose save is a copy of `before`."""
    target, attacker = city_in_use(play.save, city), play.save.civs[by]
    if target.owner == attacker.slot:
        raise CivError(f"{target.title} belongs to the {attacker.title}: name another attacker")
    advance = None if steal is None else number_of(before, "advance", steal)
    if advance is not None and not 0 <= advance < ADVANCES:
        raise UnknownNameError(f"there is no advance {advance}")
    seed = play.dice.state
    with refusing_damage():
        split = capture(play, target, stage(play, target, attacker, unit), advance)
    play.tell(events.Ending(seed, play.dice.rolls, play.left_to_chance, _LEFT_OUT))
    return Capture(before, play.save, split, play.events)
