"""The events of a turn as sentences, which both the JSON output and the view use."""

from typing import NamedTuple, get_args

from civtools.rules.great_library import OVERFLOW_WARNING
from civtools.rules.turn.turn import EventKind, TurnEvent
from civtools.save import Save

_WORST_FIRST: tuple[EventKind, ...] = get_args(EventKind)
_TROUBLES = _WORST_FIRST[: _WORST_FIRST.index("calms")]

_SENTENCES: dict[EventKind, str] = {
    "game_ends": "The game ends: {subject}.",
    "library_bug": f"{OVERFLOW_WARNING}. Repair the save before you continue.",
    "destroyed": "{city} builds {subject} with its last citizen and is disbanded.",
    "starves": "Famine in {city}: its {subject} are lost.",
    "democracy_falls": "Democracy falls to Anarchy after two turns of disorder in {city}.",
    "riots": "Civil disorder breaks out in {city}.",
    "still_riots": "Civil disorder continues in {city}.",
    "disbands": "{city} cannot support its {subject}, which is disbanded.",
    "out_of_fuel": "The {subject} runs out of fuel and crashes.",
    "must_land": "The {subject} is out of fuel, and crashes unless it lands next turn.",
    "trireme_at_sea": "The {subject} is away from the coast, and has a 50% chance of sinking.",
    "sells": "The treasury runs out, and {city} sells its {subject} for {amount} gold.",
    "climate_warms": "Global warming changes the terrain. These figures do not include that.",
    "food_runs_out": "{city} has a food deficit of {amount} and runs out: famine a turn later.",
    "no_unit_slot": "{city} cannot build {subject} and loses its shields: no unit slot is free.",
    "stuck": "{city} cannot finish {subject}, which is already built.",
    "waits": "{city} must grow before it can finish its {subject}.",
    "needs_aqueduct": "{city} cannot grow without an Aqueduct.",
    "bulbs_lost": "You had no advance under research, so your stored bulbs ({amount}) are lost.",
    "calms": "Order is restored in {city}.",
    "celebrates": "{city} starts to celebrate.",
    "grows": "{city} grows to size {amount}.",
    "builds": "{city} builds {subject}.",
    "auto_builds": "{city} is on auto-build, so the game chooses what it builds next.",
    "work_done": "Settlers finish {subject}.",
    "anarchy_ends": "Anarchy ends, and you choose a government. These figures assume Despotism.",
    "discovers": "You discover {subject}.",
    "picks": "You choose what to research next. These figures assume {subject}.",
}
# These apply if the event has no subject.
_OTHER_SENTENCES: dict[EventKind, str] = {
    "destroyed": "Famine kills the last citizen of {city}, and the city is lost.",
    "starves": "Famine in {city}: it shrinks to size {amount}.",
}


class News(NamedTuple):
    """One event of the next turn. `city` is the slot of the city that it concerns."""

    kind: EventKind
    city: int | None
    is_trouble: bool
    text: str


def news_of(events: list[TurnEvent], saved: Save) -> list[News]:
    """Return events as sentences, with the worst first."""
    destroyed = {event.city for event in events if event.kind == "destroyed"}
    # Omit a destroyed city's other events.
    shown = [each for each in events if each.city not in destroyed or each.kind == "destroyed"]
    shown.sort(key=lambda event: _WORST_FIRST.index(event.kind))
    return [
        News(event.kind, event.city, event.kind in _TROUBLES, _sentence(event, saved))
        for event in shown
    ]


def _sentence(event: TurnEvent, saved: Save) -> str:
    sentence = _SENTENCES[event.kind]
    if not event.subject:
        sentence = _OTHER_SENTENCES.get(event.kind, sentence)
    city = ""
    if event.city is not None:
        city = saved.cities[event.city].title
    return sentence.format(city=city, subject=event.subject, amount=event.amount)
