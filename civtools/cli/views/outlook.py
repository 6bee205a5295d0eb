"""The score, research, the world and its sites on the screen."""

from typing import Any

from civtools.analysis.sites import Site
from civtools.analysis.turn.research import Research
from civtools.analysis.turn.score import Score
from civtools.analysis.world import World
from civtools.cli.views.screen import Cell, Screen
from civtools.common.results import cell_text


def show_findings(screen: Screen, findings: Score | Research | World, rows: list[Any]) -> None:
    """Print a section's sentences, and its table below them."""
    screen.say_all(findings.lines)
    if rows:
        screen.say()
        _show_table(screen, rows)
    if isinstance(findings, World) and findings.sites:
        screen.heading("The best free city sites")
        show_sites(screen, findings.sites)


def show_sites(screen: Screen, sites: list[Site]) -> None:
    """Print city sites, and what their figures mean."""
    _show_table(screen, sites)
    screen.say()
    screen.say("Score: the game's own, 8 to 15. Yields: of all 21 tiles, unimproved.", "dim")


def _show_table(screen: Screen, rows: list[Any]) -> None:
    headers = [field.replace("_", " ").capitalize() for field in rows[0]._fields]
    screen.table(headers, ([_cell(value) for value in row] for row in rows))


def _cell(value: object) -> Cell:
    if type(value) is int:
        return value
    return cell_text(value)
