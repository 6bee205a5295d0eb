"""Which tribe held a slot at each entry of the log, which names only slots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from civformats.history import Entry, Kind
from civformats.sve import CIV_SLOTS
from civtools.model import tables
from civtools.model.save import Civ
from civtools.rules.founding import tribe_that_named


class People(NamedTuple):
    """Who held a civ slot. Its `letter` is a question mark where it can be either tribe."""

    name: str
    adjective: str
    letter: str

    @classmethod
    def of(cls, civ: Civ) -> People:
        """Name a slot's present people."""
        return cls(civ.title, civ.adjective or civ.title, civ.letter)

    def or_else(self, other: People) -> People:
        """Name a people that may be this one or another."""
        return People(f"{self.name} or {other.name}", f"{self.adjective} or {other.adjective}", "?")


def _people(civ: Civ, tribe: int) -> People:
    # The save has the present tribe's names, and the player may have chosen them.
    if tribe == civ.tribe or civ.is_barbarian:
        return People.of(civ)
    stock = tables.TRIBES[tribe]
    return People(stock.name, stock.adjective, tables.TRIBE_LETTERS[tribe])


def holders_of(civ: Civ, entries: list[Entry]) -> list[People]:
    """Who held the slot at each entry."""
    own = [
        (index, entry.kind, entry.fields())
        for index, entry in enumerate(entries)
        if entry.kind in (Kind.CITY_FOUNDED, Kind.CIV_DESTROYED) and entry.data[2] == civ.slot
    ]
    pair = (civ.slot, civ.slot + CIV_SLOTS)
    signs = {
        index: tribe
        for index, kind, fields in own
        if kind is Kind.CITY_FOUNDED and (tribe := tribe_that_named(fields.name_id)) in pair
    }
    ends = [index + 1 for index, kind, _ in own if kind is Kind.CIV_DESTROYED]
    tribe = pair[civ.slot in civ.save.game.tribe_mask]
    holders: list[People] = []
    for life, end in enumerate([*ends, len(entries)]):
        span = range(len(holders), end)
        seen = {index: signs[index] for index in span if index in signs}
        # A civil war can rewrite `tribe_mask`, so city names are the better witness.
        tribe = next(iter(seen.values()), tribe)
        if life == len(ends) and civ.tribe in pair:
            holders += _present_life(civ, span, seen)
        elif life >= len(pair) and not seen:
            # Both tribes have had their turn, so these were rebels, whose tribe may be drawn.
            holders += [_people(civ, pair[0]).or_else(_people(civ, pair[1]))] * len(span)
        else:
            holders += [_people(civ, tribe)] * len(span)
        tribe ^= CIV_SLOTS
    return holders


def _present_life(civ: Civ, span: range, seen: dict[int, int]) -> Iterator[People]:
    """A civil war can take a slot without any entry. Between the signs, it may be either."""
    now = _people(civ, civ.tribe)
    last_old = max((index for index, tribe in seen.items() if tribe != civ.tribe), default=None)
    if last_old is None:
        yield from [now] * len(span)
        return
    earlier = _people(civ, seen[last_old])
    first_new = min((index for index in seen if index > last_old), default=span.stop)
    either = earlier.or_else(now)
    for index in span:
        if index <= last_old:
            yield earlier
        elif index < first_new:
            yield either
        else:
            yield now
