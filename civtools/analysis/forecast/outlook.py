"""What the fall of one capital would bring. The replay's own rules answer, on a copy."""

from __future__ import annotations

from typing import NamedTuple

from civtools.analysis.replay.phrases import describe_undefined, why_no_city
from civtools.common.errors import OutOfRangeError
from civtools.model.save import City
from civtools.rules import events
from civtools.rules.capture import split_owner
from civtools.rules.civil_war import rebel_slot, trigger
from civtools.rules.simulation import Simulation
from civtools.rules.staging import remove_defenders


class Outlook(NamedTuple):
    """What the fall of one capital would bring.

    `tribes` are those that the rebels could be, and `cities`, `units` and `gold` what they would
    take. `damage` says why the units could not be foreseen, if they could not. `new_palace` is
    the city that starts a Palace after a failed civil war. `notes` explain an unusual result.
    """

    split: events.Split | None
    conditions: list[events.Condition]
    slot: events.RebelSlot
    tribes: list[str]
    cities: list[events.CityRef]
    units: list[events.UnitRef]
    gold: int
    damage: str
    new_palace: events.CityRef | None = None
    notes: tuple[str, ...] = ()

    @property
    def splits(self) -> bool:
        """Whether there would be a civil war."""
        return self.split in ("continents", "distance")

    @property
    def verdict(self) -> str:
        """The answer in a few words."""
        if self.splits:
            return f"splits by {self.split}"
        return "no split"

    def __str__(self) -> str:
        return self.verdict


def outlook_for(capital: City) -> Outlook:
    """Let the human take a capital in a copy of the save, and tell what came of it."""
    conditions = trigger(capital)
    slot = rebel_slot(capital.save)
    simulation = Simulation(capital.save.copy())
    city = simulation.save.cities[capital.slot]
    damage = ""
    try:
        if conditions.fires and slot.civ:
            remove_defenders(simulation, city)
        split = split_owner(simulation, city, simulation.save.human)
    except OutOfRangeError as error:
        # Once the cities are divided, damage among the units no longer changes the answer.
        divided = simulation.first(events.CitiesHandedOver)
        if not divided:
            raise
        split = divided.split
        damage = str(error)

    all_conditions = [*conditions.conditions, _slot_condition(slot)]
    outlook = Outlook(
        split, all_conditions, slot, tribes=[], cities=[], units=[], gold=0, damage=damage
    )
    notes = []
    if chosen := simulation.first(events.TribeChosen):
        outlook = outlook._replace(tribes=chosen.options)
    if handed_over := simulation.first(events.CitiesHandedOver):
        cities = [each for each in handed_over.cities if each.slot != capital.slot]
        outlook = outlook._replace(cities=cities)
        if not cities:
            notes.append(f"The rebels get no city: {why_no_city(handed_over)}.")
    if ordered := simulation.first(events.PalaceOrdered):
        outlook = outlook._replace(new_palace=ordered.city)
    if sorted_units := simulation.first(events.UnitsSorted):
        outlook = outlook._replace(units=sorted_units.defected)
    if shared := simulation.first(events.GoldShared):
        outlook = outlook._replace(gold=shared.gold)
    notes += [
        describe_undefined(each) for each in simulation.events if isinstance(each, events.Undefined)
    ]
    return outlook._replace(notes=tuple(notes))


def _slot_condition(slot: events.RebelSlot) -> events.Condition:
    if slot.civ is None:
        return events.Condition("slot", False, "no civ slot is free")
    return events.Condition("slot", True, f"slot {slot.civ.slot} is free for the rebels")
