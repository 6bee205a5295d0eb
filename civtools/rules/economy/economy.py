"""A city's economy: its tiles, workers, trade and happiness, and the figures that follow."""

from bisect import bisect_left
from typing import NamedTuple

from civtools.common.errors import MissingMapError, OutOfRangeError
from civtools.model.ids import Advance, Building, Difficulty, Government
from civtools.model.save import City
from civtools.rules.arithmetic import divide
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.happiness import compute_happiness, is_celebrating
from civtools.rules.economy.land import survey_plots
from civtools.rules.economy.production import rows_of_shields, shields_in_store
from civtools.rules.economy.trade import bulbs_from, divide_trade, upkeep_by_building
from civtools.rules.economy.workers import assign_workers

_POLLUTING_ADVANCES = (
    Advance.INDUSTRIALIZATION,
    Advance.MASS_PRODUCTION,
    Advance.AUTOMOBILE,
    Advance.PLASTICS,
)


class Figures(NamedTuple):
    """A city's results. The three `new_` fields are what the game would store in its record."""

    food: int
    food_surplus: int
    food_box: int
    shields: int
    support: int
    shield_surplus: int
    shields_added: int
    cost: int
    trade: int
    corruption: int
    tax: int
    luxuries: int
    science: int
    gold: int
    bulbs: int
    upkeep: int
    happy: int
    content: int
    unhappy: int
    specialists: int
    disorder: bool
    celebrating: bool
    celebration_growth: bool
    pollution: int
    pollution_percent: int
    turns_to_grow: int | None
    turns_to_finish: int | None
    new_workers: int
    new_specialists: int
    new_trade: int


class Economy:
    """A saved city, evaluated as the game does at the start of its owner's turn."""

    def __init__(self, city: City) -> None:
        self.city = city
        self.context = context = CityContext(city)
        self.plots = survey_plots(context)
        self.assignment = assign_workers(context, self.plots)
        self.trade = divide_trade(context, self.assignment)
        self.stages = compute_happiness(context, self.assignment.specialists, self.trade.luxuries)
        self.figures = self._figures()

    def _figures(self) -> Figures:
        context, city, trade, mood = self.context, self.city, self.trade, self.stages[-1]
        is_barbarian = context.civ.is_barbarian
        is_governed = context.government != Government.ANARCHY
        disorder = city.disorder if is_barbarian else mood.unhappy > mood.happy
        celebrates = is_celebrating(context, mood)
        food_surplus = self.assignment.harvest.food - context.eaten
        can_grow = context.is_representative and food_surplus > 0 and not context.needs_aqueduct
        grows_at_once = celebrates and city.celebrating and can_grow
        shields, scale = self._shields(), self._scale()
        shield_surplus = shields - context.support
        shields_added = 0 if city.disorder else shield_surplus
        food_box, cost = scale * (city.size + 1), scale * rows_of_shields(city)
        smog = self._smog(shields, city.size + grows_at_once)
        return Figures(
            food=self.assignment.harvest.food,
            food_surplus=food_surplus,
            food_box=food_box,
            shields=shields,
            support=context.support,
            shield_surplus=shield_surplus,
            shields_added=shields_added,
            cost=cost,
            trade=trade.total,
            corruption=trade.corruption,
            tax=trade.tax,
            luxuries=trade.luxuries,
            science=trade.science,
            gold=trade.tax if is_governed and not (disorder or is_barbarian) else 0,
            bulbs=bulbs_from(context, trade.science),
            upkeep=sum(upkeep_by_building(context).values()),
            happy=mood.happy,
            content=mood.content,
            unhappy=mood.unhappy,
            specialists=self.assignment.specialists,
            disorder=disorder,
            celebrating=celebrates or (city.celebrating and (disorder or is_barbarian)),
            celebration_growth=grows_at_once,
            pollution=max(smog, 0) if context.is_human else 0,
            pollution_percent=self._pollution_percent(smog) if context.is_human else 0,
            turns_to_grow=self._turns_to_grow(food_box, food_surplus),
            turns_to_finish=self._turns_to_finish(
                cost - shields_added, 0 if disorder else shield_surplus
            ),
            new_workers=self.assignment.workers_field,
            new_specialists=self.assignment.specialists_field,
            new_trade=trade.stored,
        )

    def _shields(self) -> int:
        buildings, raw = self.context.buildings, self.assignment.harvest.shields
        quarters = 4 if Building.MFG_PLANT in buildings else 2 * (Building.FACTORY in buildings)
        is_powered = quarters > 0 and (
            self.context.has_clean_power or Building.POWER_PLANT in buildings
        )
        return raw + raw * quarters // 4 + is_powered * raw // 2

    def _scale(self) -> int:
        """Return the width of the food and shield boxes. The AI's shrink at higher difficulties."""
        save = self.city.save
        if self.context.is_human:
            return 10
        difficulty = save.game.difficulty
        is_behind = save.game.year >= 0 and save.human.rank == 7 and difficulty >= Difficulty.PRINCE
        return 16 - 2 * difficulty - 2 * is_behind

    def _smog(self, shields: int, size: int) -> int:
        context, buildings = self.context, self.context.buildings
        filters = 3 if Building.RECYCLING_CENTER in buildings else 1 + context.has_clean_power
        traffic = sum(map(context.civ.knows, _POLLUTING_ADVANCES)) * (
            Building.MASS_TRANSIT not in buildings
        )
        return shields // filters - 20 + size * traffic // 4

    def _pollution_percent(self, smog: int) -> int:
        """Return the percentage of the 32,768 random values that roll below twice the smog."""
        sides = 256 - divide(self.context.civ.advance_count * self.city.save.game.difficulty, 2)
        values = range(1 << 15) if sides >= 0 else range(1 << 15)[::-1]
        return 100 * bisect_left(values, 2 * smog, key=lambda value: sides * value >> 15) >> 15

    def _turns_to_grow(self, food_box: int, surplus: int) -> int | None:
        """Return the turns until the city grows. The game notices a full food box a turn late."""
        if self.context.needs_aqueduct or self.city.food < 0:
            return None
        return _turns(food_box - self.city.food, surplus)

    def _turns_to_finish(self, left: int, surplus: int) -> int | None:
        return _turns(left - shields_in_store(self.city), surplus)


def figures_of(city: City) -> Figures | None:
    """Return a city's figures, or None if the map is missing or the city is damaged."""
    known: dict[int, Figures | None] = city.save.derived().setdefault(Figures, {})
    if city.slot not in known:
        try:
            known[city.slot] = Economy(city).figures
        except (OutOfRangeError, MissingMapError):
            known[city.slot] = None
    return known[city.slot]


def will_riot(city: City) -> bool:
    """Return whether a city will be in disorder, or its saved flag if that cannot be computed."""
    figures = figures_of(city)
    if figures is None:
        return city.disorder
    return figures.disorder


def turns_to_famine(food: int, surplus: int) -> int | None:
    """Return the turn of a city's next famine, where the next turn is 1, or None if it has none.

    Famine strikes one turn after the food store drops below zero.
    """
    if food < 0:
        return 1
    return food // -surplus + 2 if surplus < 0 else None


def _turns(missing: int, surplus: int) -> int | None:
    if missing <= 0:
        return 1
    return 1 - (-missing // surplus) if surplus > 0 else None
