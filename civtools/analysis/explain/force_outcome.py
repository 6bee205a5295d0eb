"""Forcing a replay to the game's outcome, when the first save's counters are out of date."""

from civtools.analysis.history.wars import CityLoss
from civtools.model.ids import Building
from civtools.model.save import City
from civtools.rules.civil_war import SAFE_CITY_COUNT, rebel_slot, trigger

NO_FREE_SLOT = "no civ slot is free for the rebels"


def obstacles_to_war(city: City) -> list[str]:
    """Return the reasons why the capture of a city would not cause a civil war now."""
    unmet = [condition.text for condition in trigger(city).conditions if not condition.met]
    slot = rebel_slot(city.save)
    if not unmet and (slot.civ is None or slot.fails):
        return [NO_FREE_SLOT]
    return unmet


def force_outcome(city: City, loss: CityLoss) -> None:
    """Set the cached counters and ranks so that a capture causes a civil war only if it did."""
    save, owner = city.save, city.save.civs[city.owner]
    if loss.rebels is None:
        if not obstacles_to_war(city):
            owner.rank = save.human.rank
        return
    city.buildings.add(Building.PALACE)
    owner.city_count = max(owner.city_count, SAFE_CITY_COUNT + 1)
    owner.rank = max(owner.rank, save.human.rank + 1)
    for civ in save.civs.nations:
        if civ.slot == loss.rebels:
            civ.unit_count = civ.city_count = 0
        elif civ.slot < loss.rebels and not (civ.unit_count or civ.city_count):
            civ.unit_count = 1
