"""What the fall of one capital would bring. The replay's own rules answer, on a copy."""

from __future__ import annotations

from typing import NamedTuple

from civtools.common.errors import OutOfRangeError
from civtools.model.save import City
from civtools.rules import events
from civtools.rules.capture import split_owner
from civtools.rules.civil_war import rebel_slot, trigger
from civtools.rules.play import Play
from civtools.rules.staging import remove_defenders


class Outlook(NamedTuple):
    """What the fall of one capital would bring."""

    split: events.Split | None
    conditions: list[events.Condition]
    slot: events.RebelSlot
    tribes: list[str]
    cities: list[events.CityRef]
    units: list[events.UnitRef]
    gold: int
    damage: str

    @property
    def splits(self) -> bool:
        return self.split in ("continents", "distance")

    @property
    def verdict(self) -> str:
        return f"splits by {self.split}" if self.splits else "no split"

    def __str__(self) -> str:
        return self.verdict


def outlook_for(capital: City) -> Outlook:
    conditions, slot = trigger(capital), rebel_slot(capital.save)
    play = Play(capital.save.copy())
    city = play.save.cities[capital.slot]
    damage = ""
    try:
        if conditions.fires and slot.civ:
            remove_defenders(play, city)
        split = split_owner(play, city, play.save.human)
    except OutOfRangeError as error:
        # Once the cities are divided, damage among the units no longer changes the answer.
        if not (divided := play.first(events.CitiesHandedOver)):
            raise
        split, damage = divided.split, str(error)
    tribe, gold = play.first(events.TribeChosen), play.first(events.GoldShared)
    cities, units = play.first(events.CitiesHandedOver), play.first(events.UnitsSorted)
    free = f"slot {slot.civ.slot} is free for the rebels" if slot.civ else "no civ slot is free"
    return Outlook(
        split,
        [*conditions.conditions, events.Condition("slot", slot.civ is not None, free)],
        slot,
        tribe.options if tribe else [],
        cities.cities if cities else [],
        units.defected if units else [],
        gold.gold if gold else 0,
        damage,
    )
