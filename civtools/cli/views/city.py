"""The city screen on a terminal."""

from rich.text import Text

from civtools.analysis.city.city import CityScreen, CityTile
from civtools.cli.views.screen import Screen, styled

_CELL, _MARGIN = 15, 13
_OBSTACLES = {"unexplored": "?", "foreign unit": "!", "other city": "x", None: " "}


def show_city(screen: Screen, city: CityScreen) -> None:
    screen.say(city.headline, "bold")
    screen.say_all(city.verdict, "red" if city.figures.disorder else "")
    screen.say()
    for subject, line in city.accounts.items():
        screen.say(f"{subject:<{_MARGIN}}{line}", hang=_MARGIN, lead=len(subject))
    screen.say()
    _show_tiles(screen, city.tiles)
    screen.say()
    screen.table(
        ("Mood", "Happy", "Content", "Unhappy", "Through"),
        (
            (each.name, each.happy, each.content, each.unhappy, ", ".join(each.causes))
            for each in city.stages
        ),
    )


def _show_tiles(screen: Screen, tiles: list[CityTile]) -> None:
    by_offset = {tile.offset: tile for tile in tiles}
    for dy in range(-2, 3):
        cells = (_cell(by_offset.get((dx, dy))) for dx in range(-2, 3))
        screen.console.print(Text(" ").join(cells), soft_wrap=True)
    screen.say("Food/shields/trade. *: worked, x: another city's, !: enemy, ?: unexplored", "dim")


def _cell(tile: CityTile | None) -> Text:
    if tile is None:
        return Text(" " * _CELL)
    name = "City" if tile.offset == (0, 0) else tile.terrain
    yields = "/".join(map(str, tile.yields))
    mark = "*" if tile.worked else _OBSTACLES[tile.obstacle]
    text = f"{mark}{yields} {name if len(name) <= 8 else name[:5]}"
    return styled(text.ljust(_CELL), "bold" if tile.worked else "dim")
