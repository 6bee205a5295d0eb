"""A capture in a few sentences, as a player would tell it."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from civtools.common.wording import counted, listed, some_of
from civtools.model import tables
from civtools.model.save import Save
from civtools.rules import events

E = TypeVar("E")


def consequences(happenings: Sequence[events.Event], after: Save) -> Iterator[str]:
    """Tell what a capture brings to the rebels, to the loser and to the captor."""
    yield from _on_rebels(happenings)
    yield from _on_loser(happenings, after)
    yield from _on_captor(happenings)


def _first(happenings: Sequence[events.Event], kind: type[E]) -> E | None:
    return next((event for event in happenings if isinstance(event, kind)), None)


def _on_rebels(happenings: Sequence[events.Event]) -> Iterator[str]:
    tribe = _first(happenings, events.TribeChosen)
    cities = _first(happenings, events.CitiesHandedOver)
    gold = _first(happenings, events.GoldShared)
    if tribe is None or cities is None or gold is None:
        return
    takings = [f"{gold.gold:,} gold"]
    if units := _first(happenings, events.UnitsSorted):
        takings.append(counted(len(units.defected), "unit"))
    rising = f"{tribe.leader} leads the rising in {some_of(cities.cities) or 'no city at all'}"
    yield f"{rising}, with {listed(takings)}, and swears a vendetta on the {gold.loyalists}."


def _on_loser(happenings: Sequence[events.Event], after: Save) -> Iterator[str]:
    staged = _first(happenings, events.Staged)
    ending = _first(happenings, events.CivDestroyed)
    if staged is None or ending is not None:
        return
    loser = after.civs[staged.owner.slot]
    left = f"The {staged.owner} are left with {counted(len(loser.cities), 'city')}"
    if loser.capitals:
        yield f"{left}, ruled from {loser.capitals[0].title}."
    else:
        yield f"{left}, and no capital."


def _on_captor(happenings: Sequence[events.Event]) -> Iterator[str]:
    plunder = _first(happenings, events.Plundered)
    if plunder is None or plunder.attacker.slot == tables.BARBARIANS:
        return
    gains = f"plunder {plunder.gold:,} gold" if plunder.gold else "find no gold"
    taken = _first(happenings, events.AdvanceTaken)
    if taken and taken.advance:
        gains += f", and learn {taken.advance}"
    yield f"The {plunder.attacker} {gains}."
