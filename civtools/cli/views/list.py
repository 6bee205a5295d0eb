"""Saves on the screen, game by game."""

from collections.abc import Sequence
from itertools import groupby

from civtools.analysis.listing import Listing
from civtools.cli.views.screen import Cell, Screen, styled
from civtools.common.wording import shorten_names
from civtools.model.calendar import year_text


def show_listing(screen: Screen, saves: Listing) -> None:
    folder, names = shorten_names([row.file for row in saves])
    short = dict(zip(saves, names, strict=True))
    rows: list[Sequence[Cell]] = []
    readable = (row for row in saves if row.game)
    for number, (_, game) in enumerate(groupby(readable, key=lambda row: row.game), start=1):
        for index, row in enumerate(game):
            name = str(short[row])
            state = styled(row.state, "" if row.sound else "red")
            facts = row.civ or "", year_text(row.year or 0), row.turn or 0, row.difficulty or ""
            rows.append(("" if index else number, name, *facts, state))
    if folder.parts:
        screen.say(f"In {folder}", "bold")
    if rows:
        screen.table(("Game", "File", "Civ", "Year", "Turn", "Level", "State"), rows)
    for row in saves:
        if not row.game:
            screen.say(f"{row.file} was not read: {row.state}.", "red", hang=2)
