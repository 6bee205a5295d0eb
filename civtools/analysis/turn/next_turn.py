"""What ending the turn will bring."""

from typing import Any, NamedTuple

from civtools.analysis.turn.news import News, news_of, risk_sentences
from civtools.common.errors import refusing_damage
from civtools.common.results import as_text, to_jsonable
from civtools.model.calendar import year_text
from civtools.model.save import City
from civtools.rules.turn.end_of_turn import play_next_turn
from civtools.rules.turn.research import bulbs_needed
from civtools.rules.turn.risks import Risk
from civtools.rules.turn.turn import Turn
from civtools.save import Save, SaveLike, opened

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
    """One of the human's cities after its next turn. A destroyed one has size 0."""

    slot: int
    size: int
    food: int
    shields: int
    disorder: bool
    events: list[str]


class NextTurn(NamedTuple):
    """The human's next turn, if they end this one without doing anything.

    `treasury`, `bulbs` and `cities` are as they will be, and `advance` tells whether one is
    discovered. `news` has all that happens, the worst first, and `risks` what the dice may add.
    """

    headline: str
    treasury: int
    bulbs: int
    advance: bool
    cities: list[CityNextTurn]
    news: list[News]
    risks: list[Risk]
    accounts: list[str]
    risk_lines: list[str]

    def to_json(self) -> dict[str, Any]:
        """Give the figures, the news and the risks as JSON data."""
        keys = ("treasury", "bulbs", "advance", "cities", "news", "risks")
        return {key: to_jsonable(getattr(self, key)) for key in keys}

    def __str__(self) -> str:
        news = [each.text for each in self.news]
        return as_text(self.headline, *news, *self.accounts, *self.risk_lines)


def forecast_turn(saved: Save) -> NextTurn:
    """Play the next turn on a copy of a save, and tell what happens."""
    with refusing_damage():
        turn, risks = play_next_turn(saved)
    human = turn.human
    return NextTurn(
        headline=f"The {human.possessive} next turn, {year_text(turn.save.game.year)}",
        treasury=human.treasury,
        bulbs=human.bulbs,
        advance=any(event.kind == "discovers" for event in turn.events),
        cities=[_city_after(turn, turn.save.cities[city.slot]) for city in saved.human.cities],
        news=news_of(turn.events, saved),
        risks=risks,
        accounts=_accounts(saved, turn),
        risk_lines=list(risk_sentences(risks, saved)),
    )


def _city_after(turn: Turn, city: City) -> CityNextTurn:
    kinds: set[str] = {event.kind for event in turn.events if event.city == city.slot}
    events = sorted(kinds & _CITY_EVENTS)
    if not city.in_use:
        return CityNextTurn(city.slot, 0, 0, 0, False, events)
    return CityNextTurn(city.slot, city.size, city.food, city.shields, city.disorder, events)


def _accounts(saved: Save, turn: Turn) -> list[str]:
    gold, bulbs = turn.human.treasury, turn.human.bulbs
    needed = bulbs_needed(turn.save, turn.surcharge)
    change = f"goes from {saved.human.treasury:,} to"
    if gold == saved.human.treasury:
        change = "stays at"
    return [
        f"The treasury {change} {gold:,} gold.",
        f"Research then has {bulbs:,} of the {needed:,} bulbs that it needs.",
    ]


def next_turn(save: SaveLike) -> NextTurn:
    """Tell what happens to the human's civ if they load a save and end the turn at once.

    The other civs stand still, and what the dice decide is given as risks.
    """
    with opened(save) as own:
        return forecast_turn(own)
