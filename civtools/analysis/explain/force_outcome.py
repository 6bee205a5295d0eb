"""Making a replay take the way that the game took, where turns have changed the counters."""

from civtools.analysis.interval.interval import Fall
from civtools.model.ids import Building
from civtools.model.save import City
from civtools.rules.civil_war import SAFE_CITY_COUNT, rebel_slot, trigger

NO_FREE_SLOT = "no civ slot is free for the rebels"


def obstacles_to_war(city: City) -> list[str]:
    """List what would keep a city's fall from setting off a civil war now."""
    unmet = [condition.text for condition in trigger(city).conditions if not condition.met]
    if not unmet and rebel_slot(city.save).civ is None:
        return [NO_FREE_SLOT]
    return unmet


def steer(city: City, fall: Fall) -> None:
    """Set the cached counters and ranks so that a city's fall has its civil war, or has none."""
    save, owner = city.save, city.save.civs[city.owner]
    if fall.war is None:
        if not obstacles_to_war(city):
            owner.rank = save.human.rank
        return
    city.buildings.add(Building.PALACE)
    owner.city_count = max(owner.city_count, SAFE_CITY_COUNT + 1)
    owner.rank = max(owner.rank, save.human.rank + 1)
    for civ in save.civs.nations:
        if civ.slot == fall.war.rebels:
            civ.unit_count = civ.city_count = 0
        elif civ.slot < fall.war.rebels and not (civ.unit_count or civ.city_count):
            civ.unit_count = 1
