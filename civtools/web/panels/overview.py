"""The Overview: what players want to know about their own game."""

from civtools.analysis.history.history import read_history
from civtools.analysis.history.view import event_table
from civtools.analysis.inspect.rows import game_row
from civtools.analysis.sites import best_free_sites, site_table
from civtools.analysis.turn.next_turn import forecast_turn, scenario_warnings
from civtools.analysis.turn.research import research_of
from civtools.analysis.turn.score import score_of
from civtools.analysis.turn.view import news_list
from civtools.output.document import Block, Details, Document
from civtools.output.result import Result
from civtools.save import Save
from civtools.validation.verify import is_damaged
from civtools.web.open_game import OpenGame, named
from civtools.web.panels.charts import power_chart
from civtools.web.panels.panel import Panel, render_game


def overview_panel(game: OpenGame) -> Panel:
    """Show the next turn, research, the score, the best sites, the power graph and the history."""
    save = game.save
    facts = game_row(save)
    html = render_game(
        game,
        "overview.html",
        is_damaged=game.was_opened_damaged and is_damaged(save),
        player=save.civs.get(save.game.human),
        next_turn=lambda: forecast_turn(save).to_document(),
        research=lambda: _collapsed(research_of(save), "Rate, options and cities"),
        score=lambda: _collapsed(score_of(save), "Points by category"),
        sites=lambda: site_table(best_free_sites(save)),
        power_chart=lambda: power_chart(save),
        history=lambda: [event_table(reversed(read_history(save)))],
    )
    return Panel(f"{facts.human}, {facts.date}", html)


def _collapsed(result: Result, title: str) -> Document:
    """Return a result's headline, with the rest of its document in a collapsed section."""
    headline, *rest = result.to_document()
    return [headline, Details(title, rest)]


def city_warnings(save: Save, name: str) -> list[Block]:
    """Return a list of the cities that will starve or riot if a game is loaded from a file name."""
    warnings = scenario_warnings(named(save, name)) if save.has_map else []
    return [news_list(warnings, save)] if warnings else []
