"""The world in a terminal: one character a tile, so that it reads without colour too."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.color import Color as RichColor
from rich.style import Style
from rich.text import Text

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.replay.replay import Capture
from civtools.analysis.scene import TERRAIN_SIGNS, UNSEEN, Scene
from civtools.cli.views.screen import Screen, styled
from civtools.common.wording import counted
from civtools.model import tables
from civtools.model.geometry import Position, column_span
from civtools.render.pictures import palette
from civtools.render.pictures.palette import Color
from civtools.rules.events import CitiesHandedOver

Glyph = tuple[str, Color, Color]

_PLAIN_LAND: Color = (96, 120, 84)


def _style(ink: Color, ground: Color) -> Style:
    return Style(color=RichColor.from_rgb(*ink), bgcolor=RichColor.from_rgb(*ground))


def _row(glyphs: Iterable[Glyph]) -> Text:
    text = Text()
    for (ink, ground), run in groupby(glyphs, key=lambda glyph: glyph[1:]):
        text.append("".join(glyph[0] for glyph in run), _style(ink, ground))
    return text


def _badge(sign: str, slot: int) -> Glyph:
    color = palette.of_civ(slot)
    return sign, palette.ink_on(color), color


def _ground_colors(scene: Scene, place: Position, sign: str) -> tuple[Color, Color]:
    if not scene.shows(place):
        return palette.mix(palette.UNEXPLORED, palette.PAPER, 0.12), palette.UNEXPLORED
    color, glow = palette.of_terrain(scene.terrain[place]), 0.3
    if place in scene.numbers:
        color, glow = palette.of_number(scene.layer, scene.numbers[place]), 0.5
    elif scene.layer not in ("terrain", "explored") and scene.is_land(place):
        color = (110, 110, 105)
    # Dimmed, so that the cities stand out.
    color = palette.mix(color, palette.INK, 0.45)
    return palette.WATER if sign == "~" else palette.mix(color, palette.PAPER, glow), color


def _ruler(left: int, width: int) -> str:
    ruler = [" "] * (width + 3)
    for column in range(width):
        if (x := (left + column) % WIDTH) % 10 == 0 and column + 3 <= width:
            ruler[column : column + 3] = f"|{x:<2}"
    return "".join(ruler).rstrip()


def _legend(screen: Screen, keys: Iterable[tuple[list[Glyph], str]], indent: str = "") -> None:
    line = Text()
    for glyphs, meaning in keys:
        key = Text.assemble(_row(glyphs), " ", styled(meaning))
        if line and len(indent) + len(line) + len(key) + 3 > min(screen.console.width, WIDTH):
            screen.console.print(Text.assemble(indent, line), soft_wrap=True)
            line = Text()
        line = Text.assemble(line, "   " if line else "", key)
    screen.console.print(Text.assemble(indent, line), soft_wrap=True)


def _world_rows(scene: Scene) -> Iterator[list[Glyph]]:
    owners = {city.position: city.owner for city in scene.cities}

    def glyph(place: Position, sign: str) -> Glyph:
        if place in owners:
            return _badge(sign, owners[place])
        return sign, *_ground_colors(scene, place, sign)

    for y, row in enumerate(scene.rows):
        yield [glyph(Position((scene.left + x) % WIDTH, y), sign) for x, sign in enumerate(row)]


def show_world(screen: Screen, scene: Scene) -> None:
    screen.say(scene.title, "bold")
    screen.say(_ruler(scene.left, WIDTH), "dim")
    for row in _world_rows(scene):
        screen.console.print(_row(row), soft_wrap=True)
    keys = []
    for slot in sorted({city.owner for city in scene.cities}):
        own = [city for city in scene.cities if city.owner == slot]
        letter = scene.letters.get(slot, "?")
        signs = (
            "@*"
            if scene.is_numbered
            else letter.upper() + letter + str(slot) * (scene.layer == "owners")
        )
        facts = [*[city.title for city in own if city.has_palace][:1], counted(len(own), "city")]
        meaning = f"{scene.save.civs.title_of(slot)} ({', '.join(facts)})"
        keys.append(([_badge(sign, slot) for sign in signs], meaning))
    _legend(screen, keys)
    if scene.is_numbered:
        screen.say("@ is a capital and * a city. Numbers are in hex: A is 10, F is 15.")
        return
    screen.say("A capital letter is a capital." + f" {UNSEEN} is unexplored." * bool(scene.hidden))
    if scene.layer != "owners":
        terrains = (
            (palette.of_terrain(pixel), TERRAIN_SIGNS[pixel], name)
            for pixel, name in tables.TERRAIN.items()
        )
        _legend(
            screen,
            (([(sign, palette.INK, color)], name) for color, sign, name in terrains if sign != " "),
        )


def show_split(screen: Screen, result: Capture, handed: CitiesHandedOver) -> None:
    """Draw the old empire alone, cut out of the world."""
    _, owner, fallen, *_ = result.staged
    gone = {city.slot for city in handed.cities}
    badges = {}
    for city in result.before.civs[owner.slot].cities:
        letter, slot = ("r", handed.rebels.slot) if city.slot in gone else ("l", owner.slot)
        capital = result.after.cities[city.slot].has_palace
        badges[city.position] = _badge(letter.upper() if capital else letter, slot)
    badges[fallen.position] = _badge("X", result.staged.attacker.slot)
    first, width = column_span(badges)
    margin = min(3, (WIDTH - width) // 2)
    left, width = first - margin, width + 2 * margin
    rows = [place.y for place in badges]
    tiles = result.before.tiles

    def glyph(place: Position) -> Glyph:
        sea = (" ", palette.DEEP_SEA, palette.DEEP_SEA)
        land = (".", palette.mix(_PLAIN_LAND, palette.PAPER, 0.3), _PLAIN_LAND)
        return badges.get(place) or (sea if tiles[place].is_ocean else land)

    indent = " " * min(22, WIDTH - width)
    screen.say(indent + _ruler(left, width), "dim")
    for y in range(max(min(rows) - 1, 0), min(max(rows) + 2, HEIGHT)):
        places = (Position((left + column) % WIDTH, y) for column in range(width))
        screen.console.print(Text.assemble(indent, _row(map(glyph, places))), soft_wrap=True)
    keys = (
        ("X", result.staged.attacker.slot, fallen),
        ("l", owner.slot, owner),
        ("r", *handed.rebels),
    )
    sides = [([_badge(sign, slot)], str(name)) for sign, slot, name in keys]
    _legend(
        screen,
        [*sides, ([_badge("L", owner.slot), _badge("R", handed.rebels.slot)], "new capitals")],
        indent,
    )
