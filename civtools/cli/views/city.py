"""The city screen on a terminal."""

from rich.text import Text

from civtools.analysis.city.city import CityScreen, CityTile
from civtools.cli.views.screen import Screen, styled

_CELL_WIDTH = 15
_MARGIN = 13
# A name that is longer than this is cut to its abbreviation.
_LONGEST_NAME = 8
_ABBREVIATION = 5
_OBSTACLES = {"unexplored": "?", "foreign unit": "!", "other city": "x", None: " "}


def show_city(screen: Screen, city: CityScreen) -> None:
    """Print a city's verdict, its accounts, its tiles and the stages of its mood."""
    screen.say(city.headline, "bold")
    screen.say_all(city.verdict, "red" if city.figures.disorder else "")
    screen.say()
    for subject, line in city.accounts.items():
        screen.say(f"{subject:<{_MARGIN}}{line}", hang=_MARGIN, lead=len(subject))
    screen.say()
    _show_tiles(screen, city)
    screen.say()
    moods = [
        (stage.name, stage.happy, stage.content, stage.unhappy, ", ".join(stage.causes))
        for stage in city.stages
    ]
    screen.table(("Mood", "Happy", "Content", "Unhappy", "Through"), moods)


def _show_tiles(screen: Screen, city: CityScreen) -> None:
    for row in city.grid:
        screen.console.print(Text(" ").join(map(_cell, row)), soft_wrap=True)
    screen.say("Food/shields/trade. *: worked, x: another city's, !: enemy, ?: unexplored", "dim")


def _cell(tile: CityTile | None) -> Text:
    if tile is None:
        return Text(" " * _CELL_WIDTH)
    name = tile.name
    if len(name) > _LONGEST_NAME:
        name = name[:_ABBREVIATION]
    if tile.worked:
        mark, style = "*", "bold"
    else:
        mark, style = _OBSTACLES[tile.obstacle], "dim"
    return styled(f"{mark}{tile.yields_text} {name}".ljust(_CELL_WIDTH), style)
