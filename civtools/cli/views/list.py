"""Saves on the screen, game by game."""

from itertools import groupby
from pathlib import Path

from rich.cells import cell_len

from civtools.analysis.listing import Listing, SaveRow
from civtools.cli.views.screen import Cell, Screen, styled
from civtools.common.wording import shorten_names
from civtools.model.calendar import year_text

_HEADERS = ("Game", "File", "Civ", "Year", "Turn", "Level", "State")
_GAP = 2


def show_listing(screen: Screen, saves: Listing) -> None:
    """Print a table of the saves, and then the files that could not be read."""
    folder, names = shorten_names([row.file for row in saves])
    short_names = dict(zip(saves, names, strict=True))
    readable = [row for row in saves if row.game]
    lines = []
    for number, (_name, rows) in enumerate(groupby(readable, key=lambda row: row.game), start=1):
        # Only a game's first line has its number.
        game: Cell = number
        for row in rows:
            lines.append(_cells(game, short_names[row], row))
            game = ""
    if folder.parts:
        screen.say(f"In {folder}", "bold")
    if lines:
        _show_lines(screen, lines)
    for row in saves:
        if not row.game:
            screen.say(f"{row.file} was not read: {row.state}.", "red", hang=2)


def _show_lines(screen: Screen, lines: list[list[Cell]]) -> None:
    """Print a table if it fits. Else each name gets a line of its own, so that it stays whole."""
    widths = [
        max(cell_len(str(cell)) for cell in column) for column in zip(_HEADERS, *lines, strict=True)
    ]
    if sum(widths) + _GAP * (len(widths) - 1) <= screen.console.width:
        screen.table(_HEADERS, lines)
        return
    for game, file, civ, year, turn, level, state in lines:
        if game:
            screen.heading(f"Game {game}")
        screen.console.print(styled(file), soft_wrap=True)
        screen.say(f"{civ}, {year}, turn {turn}, {level}: {state}", indent=4)


def _cells(game: Cell, file: Path, row: SaveRow) -> list[Cell]:
    style = "" if row.sound else "red"
    return [
        game,
        str(file),
        row.civ or "",
        year_text(row.year or 0),
        row.turn or 0,
        row.difficulty or "",
        styled(row.state, style),
    ]
