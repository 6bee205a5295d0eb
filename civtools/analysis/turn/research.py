"""The player's research: its cost, the turns left, the advances on offer, and what slows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from civtools.common.errors import damage_errors
from civtools.common.wording import join_some
from civtools.model import tables
from civtools.model.ids import Advance, Building, Government
from civtools.model.save import Civ, SaveData
from civtools.output.result import Result
from civtools.rules.advances import open_advances
from civtools.rules.economy.economy import Economy
from civtools.rules.turn import research
from civtools.rules.turn.turn import resume
from civtools.save import Save

_SURCHARGE_EVERY = 50


class ResearchRow(NamedTuple):
    """One city's contribution to research."""

    city: str
    bulbs: int
    trade: int
    corruption: int
    library: bool
    university: bool


@dataclass(frozen=True)
class Research(Result):
    """The player's research.

    `cost` is the size of the box in the science report, and the advance is discovered at `needed`
    bulbs. `turns_left` counts the next turn as 1, and is None if research has stalled. `held_back`
    lists the advances that are available but not offered. `brakes` has sentences on what slows
    research.
    """

    cost: int
    needed: int
    bulbs: int
    per_turn: int
    researching: str | None
    turns_left: int | None
    on_offer: list[str]
    held_back: list[str]
    brakes: list[str]
    rows: list[ResearchRow]

    def to_json(self) -> dict[str, Any]:
        """Return the figures as `research`, and what follows from them as `outlook`."""
        outlook = ("researching", "turns_left", "on_offer", "held_back", "brakes")
        return {
            "research": {"cost": self.cost, "bulbs": self.bulbs, "per_turn": self.per_turn},
            "outlook": {key: getattr(self, key) for key in outlook},
        }


def research_of(saved: Save) -> Research:
    """Return the player's research as it is right after loading."""
    with damage_errors():
        human = resume(saved).human
        rows = [_row(Economy(city)) for city in human.cities]
    per_turn = sum(row.bulbs for row in rows)
    on_offer = research.advances_on_offer(human)
    held_back = [each for each in open_advances(human) if each not in on_offer]
    researching = human.save.game.researching
    return Research(
        cost=research.research_cost(human.save),
        needed=research.bulbs_needed(human.save),
        bulbs=human.bulbs,
        per_turn=per_turn,
        researching=None if human.knows(researching) else tables.ADVANCES.get(researching),
        turns_left=_turns_left(human, per_turn),
        on_offer=[tables.ADVANCES[each] for each in on_offer],
        held_back=[tables.ADVANCES[each] for each in held_back],
        brakes=[*_civ_slowdowns(human, rows), *_calendar_slowdowns(human.save)],
        rows=rows,
    )


def _row(economy: Economy) -> ResearchRow:
    city, figures = economy.city, economy.figures
    return ResearchRow(
        city=city.title,
        bulbs=figures.bulbs,
        trade=figures.trade,
        corruption=figures.corruption,
        library=Building.LIBRARY in city.buildings,
        university=Building.UNIVERSITY in city.buildings,
    )


def _turns_left(human: Civ, per_turn: int) -> int | None:
    left = research.bulbs_needed(human.save)
    if not research.must_start_over(human):
        left -= human.bulbs
    if left <= per_turn:
        return 1
    if per_turn <= 0:
        return None
    return -(-left // per_turn)


def _civ_slowdowns(human: Civ, rows: list[ResearchRow]) -> Iterator[str]:
    if research.must_start_over(human) and human.bulbs > 0:
        yield f"No new advance is being researched, so your bulbs ({human.bulbs:,}) will be lost."
    if human.government == Government.ANARCHY:
        yield "There is no research under Anarchy."
    if human.science_rate < 10:
        yield f"Science gets {10 * human.science_rate}% of trade."
    if lost := sum(row.corruption for row in rows):
        yield f"Corruption takes {lost:,} of {sum(row.trade for row in rows):,} trade."
    by_yield = sorted(rows, key=lambda row: -row.bulbs)
    without_library = [row.city for row in by_yield if row.bulbs > 1 and not row.library]
    if without_library and human.knows(Advance.WRITING):
        yield f"A Library would raise science by 50% in {join_some(without_library)}."


def _calendar_slowdowns(save: SaveData) -> Iterator[str]:
    if save.game.year < 0:
        yield "From 1 AD on, advances cost twice as much."
        return
    turn = (save.game.turn // _SURCHARGE_EVERY + 1) * _SURCHARGE_EVERY
    usual = research.research_cost(save)
    raised = research.research_cost(save, research.surcharge_at(save, turn))
    if raised > usual > 0:
        yield (
            f"From turn {turn} on, advances cost at least {(raised - usual) / usual:.0%} more, "
            "because the leading civ is far ahead. "
            "Loading a save removes this surcharge until the turn is a multiple of 50."
        )
