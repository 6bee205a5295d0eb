"""The events and risks of a turn, in sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from civtools.common.wording import join_and, join_some, pluralize
from civtools.rules.great_library import OVERFLOW_WARNING
from civtools.rules.turn.risks import Risk
from civtools.rules.turn.turn import EventKind, TurnEvent
from civtools.save import Save

_WORST_FIRST: tuple[EventKind, ...] = get_args(EventKind)
_TROUBLES = _WORST_FIRST[: _WORST_FIRST.index("calms")]

_SENTENCES: dict[EventKind, str] = {
    "game_ends": "The game ends: {subject}.",
    "library_bug": f"{OVERFLOW_WARNING}. Repair the save before you play on.",
    "destroyed": "{city} builds {subject} with its last citizen, and is gone.",
    "starves": "Famine in {city}: its {subject} are lost.",
    "democracy_falls": "Democracy falls to Anarchy, as {city} is in disorder for a second turn.",
    "riots": "Civil disorder breaks out in {city}.",
    "still_riots": "{city} stays in disorder.",
    "disbands": "{city} lacks the shields for its {subject}, which is disbanded.",
    "out_of_fuel": "The {subject} runs out of fuel and crashes.",
    "must_land": "The {subject} is out of fuel, and crashes unless it lands next turn.",
    "trireme_at_sea": "The {subject} is away from the coast, and has a 50% chance of sinking.",
    "sells": "The treasury runs dry, and {city} sells its {subject} for {amount} gold.",
    "climate_warms": "Global warming changes the terrain. That is not in these figures.",
    "food_runs_out": "{city} is {amount} food short and its store runs out: famine a turn later.",
    "no_unit_slot": "{city} loses its shields: the game has no room for more {subject}.",
    "stuck": "{city} cannot finish {subject}, which has been built already.",
    "waits": "{city} waits with its {subject} until it has grown.",
    "needs_aqueduct": "{city} cannot grow without an Aqueduct.",
    "bulbs_lost": "Research starts over. Bulbs lost: {amount}.",
    "calms": "Order is restored in {city}.",
    "celebrates": "{city} starts to celebrate.",
    "grows": "{city} grows to size {amount}.",
    "builds": "{city} builds {subject}.",
    "auto_builds": "{city} is on auto-build, so the game picks what it builds next.",
    "work_done": "Settlers finish their work: {subject}.",
    "anarchy_ends": "Anarchy ends, and you choose a government. These figures are for Despotism.",
    "discovers": "Your wise men discover {subject}.",
    "picks": "You choose what to research. These figures are for {subject}, the first on offer.",
}
# For the events that can have no subject.
_OTHER_SENTENCES: dict[EventKind, str] = {
    "destroyed": "Famine takes the last citizen of {city}, and the city is gone.",
    "starves": "Famine in {city}: it shrinks to size {amount}.",
}


class News(NamedTuple):
    """One thing that the next turn brings. `city` is the slot of the city that it is about."""

    kind: EventKind
    city: int | None
    is_trouble: bool
    text: str


def news_of(events: list[TurnEvent], saved: Save) -> list[News]:
    """Tell events in sentences, the worst first."""
    destroyed = {event.city for event in events if event.kind == "destroyed"}
    # Nothing else matters about a city that is gone.
    told = [each for each in events if each.city not in destroyed or each.kind == "destroyed"]
    told.sort(key=lambda event: _WORST_FIRST.index(event.kind))
    return [
        News(event.kind, event.city, event.kind in _TROUBLES, _sentence(event, saved))
        for event in told
    ]


def _sentence(event: TurnEvent, saved: Save) -> str:
    sentence = _SENTENCES[event.kind]
    if not event.subject:
        sentence = _OTHER_SENTENCES.get(event.kind, sentence)
    city = ""
    if event.city is not None:
        city = saved.cities[event.city].title
    return sentence.format(city=city, subject=event.subject, amount=event.amount)


def risk_sentences(risks: Iterable[Risk], saved: Save) -> Iterator[str]:
    """Tell the risks, with the cities that share one in one sentence. The likeliest come first."""
    cities: dict[Risk, list[str]] = defaultdict(list)
    for risk in sorted(risks, key=lambda risk: -risk.chance):
        cities[risk._replace(city=0)].append(saved.cities[risk.city].title)
    for risk, names in cities.items():
        where = join_and(names)
        if len(names) > 1:
            where = f"each of {pluralize(len(names), 'city')} ({join_some(names, 4)})"
        sentence = f"{risk.kind.capitalize()}: {_chance_text(risk.chance)} in {where}."
        if risk.protection:
            sentence += f" Protection: {risk.protection}."
        yield sentence


def _chance_text(chance: float) -> str:
    if chance >= 0.01:
        return f"a chance of {chance:.0%}"
    return f"one chance in {round(1 / chance):,}"
