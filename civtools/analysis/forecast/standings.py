"""How each civ's rank comes about, and what would become of its slot."""

from typing import NamedTuple

from civtools.model import tables
from civtools.model.save import Civ, Save
from civtools.rules.counters import rank_parts, rank_score
from civtools.rules.spawn import OTHER_TRIBE, bar_to_starting


class Standing(NamedTuple):
    """A slot's rank score in its parts, by a fresh count.

    `successor` is the tribe that would start there if its civ were destroyed. With none, the slot
    would stay free for rebels.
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


def standings(save: Save, recounted: Save) -> list[Standing]:
    return [_standing(civ, recounted.civs[civ.slot]) for civ in save.civs.nations]


def _standing(civ: Civ, fresh: Civ) -> Standing:
    other = tables.TRIBES.get(civ.tribe ^ OTHER_TRIBE)
    bar = bar_to_starting(civ, civ.tribe ^ OTHER_TRIBE) if other else "its tribe is unknown"
    successor = other.name if other and civ.active and not (bar or civ.is_human) else None
    if not civ.active:
        is_free = not (civ.city_count or civ.unit_count)
        fate = f"is dead and does not restart; it is {'' if is_free else 'not '}free for rebels"
    elif civ.is_human:
        fate = "is the human's"
    elif successor:
        fate = f"would restart with the {successor}, if the dice find them a place"
    else:
        fate = f"would stay dead: {bar}"
    parts = rank_parts(fresh) if civ.active else (0, 0, 0, 0)
    return Standing(
        civ.slot, civ.title, civ.active, civ.rank, rank_score(fresh), *parts, successor, fate
    )
