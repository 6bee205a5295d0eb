"""The pieces of a map in a terminal: coloured characters, a ruler and a legend."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from rich.color import Color as RichColor
from rich.style import Style
from rich.text import Text

from civformats.sve import WIDTH
from civtools.analysis import palette
from civtools.analysis.palette import Color
from civtools.cli.views.screen import Screen, styled

_MARK_WIDTH = 3
_LEGEND_GAP = "   "


class Glyph(NamedTuple):
    """One tile on the screen: a character, its colour, and the colour behind it."""

    sign: str
    ink: Color
    ground: Color


class GlyphMeaning(NamedTuple):
    """Some glyphs, and what they stand for."""

    glyphs: list[Glyph]
    meaning: str


def civ_glyph(sign: str, slot: int) -> Glyph:
    """Put a character on a civ's colour."""
    color = palette.of_civ(slot)
    return Glyph(sign, palette.text_color_on(color), color)


def print_glyphs(screen: Screen, glyphs: Iterable[Glyph], indent: str = "") -> None:
    """Print one row of a map."""
    _print_line(screen, _as_styled(glyphs), indent)


def print_ruler(screen: Screen, left: int, width: int, indent: str = "") -> None:
    """Print a mark at every tenth x, for a map that starts at the x `left`."""
    ruler = ""
    for column in range(width):
        x = (left + column) % WIDTH
        if x % 10 == 0 and column + _MARK_WIDTH <= width:
            ruler = ruler.ljust(column) + f"|{x}"
    screen.say(indent + ruler, "dim")


def print_legend(screen: Screen, entries: Iterable[GlyphMeaning], indent: str = "") -> None:
    """Print a legend, with as many entries to a line as fit under the map."""
    room = min(screen.console.width, WIDTH) - len(indent)
    line = Text()
    for entry in entries:
        text = Text.assemble(_as_styled(entry.glyphs), " ", styled(entry.meaning))
        if not line:
            line = text
        elif len(line) + len(_LEGEND_GAP) + len(text) <= room:
            line = Text.assemble(line, _LEGEND_GAP, text)
        else:
            _print_line(screen, line, indent)
            line = text
    _print_line(screen, line, indent)


def _print_line(screen: Screen, line: Text, indent: str) -> None:
    screen.console.print(Text.assemble(indent, line), soft_wrap=True)


def _as_styled(glyphs: Iterable[Glyph]) -> Text:
    """Join glyphs into a text, with one style for each run of the same colours."""
    text = Text()
    for (ink, ground), run in groupby(glyphs, key=lambda glyph: (glyph.ink, glyph.ground)):
        style = Style(color=RichColor.from_rgb(*ink), bgcolor=RichColor.from_rgb(*ground))
        text.append("".join(glyph.sign for glyph in run), style)
    return text
