"""The Overview: what players want to know about their own game."""

from collections.abc import Iterable

from civtools.analysis.history.history import tell_history
from civtools.analysis.inspect.sections import game_row
from civtools.analysis.sites import best_free_sites
from civtools.analysis.turn.news import News
from civtools.analysis.turn.next_turn import forecast_turn
from civtools.analysis.turn.research import research_of
from civtools.analysis.turn.score import score_of
from civtools.analysis.turn.troubles import troubles_of
from civtools.output.document import Block, Details, Document, List, Paragraph, Span, Table
from civtools.save import Save
from civtools.validation.verify import is_damaged
from civtools.web.open_game import OpenGame
from civtools.web.panels.charts import power_chart
from civtools.web.panels.panel import Panel, render_game


def overview_panel(game: OpenGame) -> Panel:
    """Show the next turn, research, the score, the best sites, the power graph and the history."""
    facts = game_row(game.save)
    html = render_game(
        game,
        "overview.html",
        is_damaged=game.was_opened_damaged and is_damaged(game.save),
        player=game.save.civs.get(game.save.game.human),
        next_turn=_next_turn,
        research=_research,
        score=_score,
        sites=_sites,
        power_chart=power_chart,
        history=lambda save: tell_history(save).to_document(),
    )
    return Panel(f"{facts.human}, {facts.date}", html)


def city_warnings(save: Save) -> list[Block]:
    """Return the cities that will starve or riot next turn, if there are any."""
    found = troubles_of(save) if save.has_map else []
    return [_news(found)] if found else []


def _news(news: Iterable[News]) -> Block:
    return List([Span(it.text, path="" if it.city is None else f"cities.{it.city}") for it in news])


def _next_turn(save: Save) -> Document:
    turn = forecast_turn(save)
    yield _news(turn.news)
    yield Paragraph(" ".join(turn.accounts), "muted")
    yield Details("Random events", [List(turn.risk_lines)])


def _research(save: Save) -> Document:
    yield from map(Paragraph, research_of(save).lines)


def _score(save: Save) -> Document:
    yield Paragraph(" ".join(score_of(save).lines))


def _sites(save: Save) -> Document:
    rows = [
        (
            Span(f"{it.terrain} at {it.position}", places=[it.position]),
            it.food,
            it.shields,
            it.trade,
        )
        for it in best_free_sites(save)
    ]
    yield Table(("Site", "Food", "Shields", "Trade"), rows)
