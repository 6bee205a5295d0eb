"""What happens when the player ends the turn."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from civtools.analysis.turn.news import News, news_of
from civtools.analysis.turn.problems import (
    Budget,
    FoodDeficit,
    StalledProduction,
    budget_of,
    food_deficits,
    stalled_production,
)
from civtools.common.errors import damage_errors
from civtools.common.results import to_jsonable
from civtools.model.save import City
from civtools.output.result import Result
from civtools.rules.economy.economy import Economy, figures_of
from civtools.rules.turn.end_of_turn import play_next_turn
from civtools.rules.turn.research import bulbs_needed
from civtools.rules.turn.risks import Risk
from civtools.rules.turn.turn import Turn
from civtools.save import Save, SaveLike, opened

_JSON_KEYS = (
    "year",
    "treasury",
    "bulbs",
    "bulbs_needed",
    "advance",
    "cities",
    "news",
    "risks",
    "deficits",
    "stalled",
    "budget",
)
_CITY_EVENTS = frozenset(
    {
        "builds",
        "calms",
        "celebrates",
        "destroyed",
        "disbands",
        "grows",
        "needs_aqueduct",
        "riots",
        "sells",
        "starves",
    }
)


class CityNextTurn(NamedTuple):
    """One of the player's cities after its next turn. A destroyed city has size 0."""

    slot: int
    size: int
    food: int
    shields: int
    disorder: bool
    events: list[str]


@dataclass(frozen=True)
class NextTurn(Result):
    """The player's next turn, if they end this one without doing anything.

    `year`, `treasury`, `bulbs` and `cities` are as they will be after it, and `advance` is whether
    one is discovered. `news` has every event, with the worst first, and `risks` the random events
    that may also happen. `save` is the game before the turn.
    """

    year: int
    treasury: int
    bulbs: int
    bulbs_needed: int
    advance: bool
    cities: list[CityNextTurn]
    news: list[News]
    risks: list[Risk]
    save: Save = field(repr=False, compare=False)
    _played: Turn = field(repr=False, compare=False)

    @cached_property
    def deficits(self) -> list[FoodDeficit]:
        """The cities that are short of food after the turn, with the earliest famine first."""
        return food_deficits(self._economies)

    @cached_property
    def stalled(self) -> list[StalledProduction]:
        """The cities whose production is stalled after the turn."""
        return list(stalled_production(self._played, self._economies))

    @cached_property
    def budget(self) -> Budget:
        """The income and the upkeep after the turn."""
        return budget_of(self._played.human, self._economies)

    @cached_property
    def _economies(self) -> list[Economy]:
        with damage_errors():
            return [Economy(city) for city in self._played.human.cities]

    def to_json(self) -> dict[str, Any]:
        """Return everything except the save as JSON data."""
        return {key: to_jsonable(getattr(self, key)) for key in _JSON_KEYS}


def next_turn(save: SaveLike) -> NextTurn:
    """Return what happens to the player's civ if they load a save and end the turn at once.

    The other civs do not move, and random events are listed as risks.
    """
    with opened(save) as own:
        return forecast_turn(own)


def forecast_turn(saved: Save) -> NextTurn:
    """Return the next turn of a save that is already open. The save is not changed."""
    with damage_errors():
        turn, risks = play_next_turn(saved)
    return NextTurn(
        year=turn.save.game.year,
        treasury=turn.human.treasury,
        bulbs=turn.human.bulbs,
        bulbs_needed=bulbs_needed(turn.save, turn.surcharge),
        advance=any(event.kind == "discovers" for event in turn.events),
        cities=[_city_after(turn, turn.save.cities[city.slot]) for city in saved.human.cities],
        news=news_of(turn.events, saved),
        risks=risks,
        save=saved,
        _played=turn,
    )


def _city_after(turn: Turn, city: City) -> CityNextTurn:
    kinds: set[str] = {event.kind for event in turn.events if event.city == city.slot}
    events = sorted(kinds & _CITY_EVENTS)
    if not city.in_use:
        return CityNextTurn(city.slot, 0, 0, 0, False, events)
    return CityNextTurn(city.slot, city.size, city.food, city.shields, city.disorder, events)


_FOOD_EVENTS = ("destroyed", "starves", "food_runs_out")


def scenario_warnings(save: Save) -> list[News]:
    """Return the bad news of the player's next turn, and every other city that starves or riots."""
    with damage_errors():
        turn, _ = play_next_turn(save)
    troubles = [news for news in news_of(turn.events, save) if news.is_trouble]
    already_starving = {news.city for news in troubles if news.kind in _FOOD_EVENTS}
    for city in save.cities:
        figures = figures_of(city)
        if figures is None:
            continue
        name = f"{city.title} ({save.civs.title_of(city.owner)})"
        if figures.disorder and city.owner != save.game.human:
            troubles.append(News("riots", city.slot, True, f"{name} will be in disorder."))
        if figures.food_surplus < 0 and city.slot not in already_starving:
            text = f"{name} is {-figures.food_surplus} food short each turn."
            troubles.append(News("food_runs_out", city.slot, True, text))
    return troubles
