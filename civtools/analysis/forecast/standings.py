"""The parts of each civ's rank score, and what would happen to its slot if it were destroyed."""

from collections.abc import Iterable
from typing import NamedTuple

from civtools.model import tables
from civtools.model.save import Civ
from civtools.rules.counters import rank_parts, rank_score
from civtools.rules.spawn import OTHER_TRIBE, start_obstacle
from civtools.save import Save

# The headings of the rank table: the civ's name, and then the figures of a `RankRow`.
RANK_HEADINGS = ("Civ", "Rank now", "Score", "Gold", "Population", "Advances", "Units")


class Standing(NamedTuple):
    """A slot's rank score and its parts, after a recount.

    `successor` is the tribe that would start there if its civ were destroyed. If it is None, the
    slot would stay free for rebels.
    """

    slot: int
    name: str
    alive: bool
    rank: int
    score: int
    from_gold: int
    from_people: int
    from_advances: int
    from_units: int
    successor: str | None
    fate: str


class RankRow(NamedTuple):
    """A living civ's row in the rank table."""

    slot: int
    name: str
    figures: list[int]


def rank_rows(standings: Iterable[Standing]) -> list[RankRow]:
    """Return the rows of the rank table."""
    rows = []
    for civ in standings:
        if civ.alive:
            parts = [civ.from_gold, civ.from_people, civ.from_advances, civ.from_units]
            rows.append(RankRow(civ.slot, civ.name, [civ.rank, civ.score, *parts]))
    return rows


def standings(save: Save, recounted: Save) -> list[Standing]:
    """Return the standing of each slot. `recounted` is the save with updated counters."""
    return [_standing(civ, recounted.civs[civ.slot]) for civ in save.civs.nations]


def _standing(civ: Civ, recounted: Civ) -> Standing:
    gold = people = advances = units = 0
    if civ.active:
        gold, people, advances, units = rank_parts(recounted)
    successor, fate = _successor_and_fate(civ)
    return Standing(
        slot=civ.slot,
        name=civ.title,
        alive=civ.active,
        rank=civ.rank,
        score=rank_score(recounted),
        from_gold=gold,
        from_people=people,
        from_advances=advances,
        from_units=units,
        successor=successor,
        fate=fate,
    )


def _successor_and_fate(civ: Civ) -> tuple[str | None, str]:
    if not civ.active:
        if civ.city_count or civ.unit_count:
            return None, "is permanently empty, and not free for rebels"
        return None, "is empty, and free for rebels"
    if civ.is_human:
        return None, "is yours"

    other_tribe = civ.tribe ^ OTHER_TRIBE
    if other_tribe not in tables.TRIBES:
        return None, "would stay empty: its tribe is unknown"
    if obstacle := start_obstacle(civ, other_tribe):
        return None, f"would stay empty: {obstacle}"
    successor = tables.TRIBES[other_tribe].name
    return successor, f"would restart with the {successor}, if a starting site is found"
