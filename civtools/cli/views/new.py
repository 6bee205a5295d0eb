"""A new game on the screen."""

from civtools.cli.views.screen import Cell, Screen, civ_text
from civtools.editing.new.started import Start, Started, Surroundings


def show_started(screen: Screen, started: Started) -> None:
    """Print who starts where, so that the starts can be compared."""
    screen.say(started.headline, "bold")
    screen.say()
    headers = ("Civ", "At", "Land", "Food", "Shields", "Trade", "Nearest rival")
    screen.table(headers, map(_cells, started.starts, started.surroundings))
    screen.say()
    screen.say("Land: tiles in walking reach. Yields: of a city's 21 tiles, unimproved.", "dim")
    screen.say_all([*started.gifts, *started.remarks])


def _cells(start: Start, around: Surroundings) -> list[Cell]:
    rival = "none"
    if around.nearest_rival:
        way = "by land" if around.rival_by_land else "overseas"
        rival = f"{around.nearest_rival}, {around.rival_distance} {way}"
    place = f"{start.x},{start.y}"
    name = civ_text(start.tribe, start.slot)
    return [name, place, around.land, around.food, around.shields, around.trade, rival]
