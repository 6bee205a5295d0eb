"""The tribe in a civ slot at each entry of the log, which records only slots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from civformats.history import Entry, Kind
from civformats.sve import CIV_SLOTS
from civtools.model import tables
from civtools.model.save import Civ
from civtools.rules.founding import tribe_that_named


class CivName(NamedTuple):
    """The names of the civ in a slot. `letter` is "?" if it can be either of the slot's tribes."""

    name: str
    adjective: str
    letter: str

    @classmethod
    def of(cls, civ: Civ) -> CivName:
        """Return the names of a slot's present civ."""
        return cls(civ.title, civ.adjective or civ.title, civ.letter)

    def or_else(self, other: CivName) -> CivName:
        """Return names for a civ that may be this one or another."""
        return CivName(
            f"{self.name} or {other.name}", f"{self.adjective} or {other.adjective}", "?"
        )


def _name_of(civ: Civ, tribe: int) -> CivName:
    # The save stores the present tribe's names, which the player may have changed.
    if tribe == civ.tribe or civ.is_barbarian:
        return CivName.of(civ)
    stock = tables.TRIBES[tribe]
    return CivName(stock.name, stock.adjective, tables.TRIBE_LETTERS[tribe])


def names_by_entry(civ: Civ, entries: list[Entry]) -> list[CivName]:
    """Return the names of the civ in a slot at each entry of the log."""
    own = [
        (index, entry.kind, entry.fields())
        for index, entry in enumerate(entries)
        if entry.kind in (Kind.CITY_FOUNDED, Kind.CIV_DESTROYED) and entry.data[2] == civ.slot
    ]
    tribes = (civ.slot, civ.slot + CIV_SLOTS)
    founders = {
        index: tribe
        for index, kind, fields in own
        if kind is Kind.CITY_FOUNDED and (tribe := tribe_that_named(fields.name_id)) in tribes
    }
    ends = [index + 1 for index, kind, _ in own if kind is Kind.CIV_DESTROYED]
    tribe = tribes[civ.slot in civ.save.game.tribe_mask]
    holders: list[CivName] = []
    for tenure, end in enumerate([*ends, len(entries)]):
        span = range(len(holders), end)
        seen = {index: founders[index] for index in span if index in founders}
        # A civil war can rewrite `tribe_mask`, so city names are more reliable.
        tribe = next(iter(seen.values()), tribe)
        if tenure == len(ends) and civ.tribe in tribes:
            holders += _present_tenure(civ, span, seen)
        elif tenure >= len(tribes) and not seen:
            # Both tribes have been used, so these were rebels, whose tribe can be random.
            holders += [_name_of(civ, tribes[0]).or_else(_name_of(civ, tribes[1]))] * len(span)
        else:
            holders += [_name_of(civ, tribe)] * len(span)
        tribe ^= CIV_SLOTS
    return holders


def _present_tenure(civ: Civ, span: range, seen: dict[int, int]) -> Iterator[CivName]:
    """Yield the names since the slot's last ending.

    Rebels can take a slot without any entry. Between the last city of one tribe and the first of
    the other, the slot can hold either.
    """
    now = _name_of(civ, civ.tribe)
    last_old = max((index for index, tribe in seen.items() if tribe != civ.tribe), default=None)
    if last_old is None:
        yield from [now] * len(span)
        return
    earlier = _name_of(civ, seen[last_old])
    first_new = min((index for index in seen if index > last_old), default=span.stop)
    either = earlier.or_else(now)
    for index in span:
        if index <= last_old:
            yield earlier
        elif index < first_new:
            yield either
        else:
            yield now
