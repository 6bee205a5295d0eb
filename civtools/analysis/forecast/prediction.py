"""Predicting the capture of one capital, by running the replay's rules on a copy of the save."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from civtools.analysis.replay.summary import describe_undefined, why_no_city
from civtools.common.errors import CivError, OutOfRangeError
from civtools.model.save import City
from civtools.rules import events
from civtools.rules.attack_setup import remove_defenders
from civtools.rules.capture import plunder_amount, split_owner
from civtools.rules.civil_war import rebel_slot, trigger
from civtools.rules.simulation import Simulation


class SplitPrediction(NamedTuple):
    """The predicted result of capturing one capital.

    tribes: the tribes that the rebels could be.
    cities, units, gold: what the rebels would take.
    plunder: the gold that the attacker would take, or None if that would crash the game.
    damage: why the units could not be predicted, or empty if they could.
    new_palace: the city that starts a Palace after a failed civil war.
    notes: explanations of an unusual result.
    """

    split: events.Split | None
    conditions: list[events.Condition]
    slot: events.RebelSlot
    tribes: list[str]
    cities: list[events.CityRef]
    units: list[events.UnitRef]
    gold: int
    plunder: int | None
    damage: str
    new_palace: events.CityRef | None
    notes: tuple[str, ...]

    @property
    def splits(self) -> bool:
        """Whether there would be a civil war."""
        return self.split in ("continents", "distance")

    @property
    def obstacles(self) -> list[events.Condition]:
        """The conditions that are not met."""
        return [condition for condition in self.conditions if not condition.met]

    @property
    def verdict(self) -> str:
        """The answer in a few words."""
        if self.splits:
            return f"splits by {self.split}"
        return "no split"


def predict_split(capital: City) -> SplitPrediction:
    """Return what would happen if the player captured a capital now."""
    conditions = trigger(capital)
    slot = rebel_slot(capital.save)
    simulation = Simulation(capital.save.copy())
    city = simulation.save.cities[capital.slot]
    owner = simulation.save.civs[city.owner]
    damage = ""
    try:
        if conditions.fires and slot.civ:
            remove_defenders(simulation, city)
        split = split_owner(simulation, city, simulation.save.human)
    except OutOfRangeError as error:
        # Once the cities are divided, damaged units no longer change the answer.
        divided = simulation.first(events.CitiesHandedOver)
        if not divided:
            raise
        split = divided.split
        damage = str(error)

    plunder = None
    with suppress(CivError):
        plunder = plunder_amount(city, owner)
    tribe, gold = simulation.first(events.TribeChosen), simulation.first(events.GoldShared)
    units, palace = simulation.first(events.UnitsSorted), simulation.first(events.PalaceOrdered)
    divided = simulation.first(events.CitiesHandedOver)
    cities = [each for each in divided.cities if each.slot != capital.slot] if divided else []
    notes = [f"The rebels get no city: {why_no_city(divided)}."] if divided and not cities else []
    notes += [
        describe_undefined(each) for each in simulation.events if isinstance(each, events.Undefined)
    ]
    return SplitPrediction(
        split=split,
        conditions=[*conditions.conditions, _slot_condition(slot)],
        slot=slot,
        tribes=tribe.options if tribe else [],
        cities=cities,
        units=units.defected if units else [],
        gold=gold.gold if gold else 0,
        plunder=plunder,
        damage=damage,
        new_palace=palace.city if palace else None,
        notes=tuple(notes),
    )


def _slot_condition(slot: events.RebelSlot) -> events.Condition:
    if slot.civ is None:
        return events.Condition("slot", False, "no civ slot is free")
    if slot.fails:
        return events.Condition("slot", False, "the first free slot is yours")
    return events.Condition("slot", True, f"slot {slot.civ.slot} is free for the rebels")
