"""The Overview: a dashboard of the player's own civ, with its problems first."""

from collections import defaultdict
from functools import cache

from civtools.analysis.history.history import read_history
from civtools.analysis.history.view import event_table
from civtools.analysis.inspect.rows import game_row
from civtools.analysis.sites import best_free_sites, site_table
from civtools.analysis.turn.next_turn import NextTurn, scenario_warnings
from civtools.analysis.turn.research import research_of
from civtools.analysis.turn.score import score_of
from civtools.analysis.turn.view import Problem, news_list, problems
from civtools.maps.page.power import power_chart
from civtools.model.save import City
from civtools.output.document import Block, Document, Notice
from civtools.rules.economy.economy import will_riot
from civtools.save import Save
from civtools.storage.names import is_autosave
from civtools.validation.verify import is_damaged
from civtools.web.open_game import OpenGame, named
from civtools.web.panels.panel import Panel, render_game


def overview_panel(game: OpenGame) -> Panel:
    """Show the player's problems, holdings, research and score, and the game's history."""
    save = game.save
    facts, player = game_row(save), save.civs.get(save.game.human)
    subtitle = [facts.difficulty, f"turn {facts.turn}"]
    if player:
        subtitle = [
            player.leader,
            game.root.names["government"].label(player.government),
            *subtitle,
        ]
    html = render_game(
        game,
        "overview.html",
        is_damaged=game.was_opened_damaged and is_damaged(save),
        player=player,
        subtitle=" · ".join(filter(None, subtitle)),
        problems_by_city=lambda: _by_city(game.next_turn()),
        can_calm=lambda: any(map(will_riot, save.human.cities)),
        next_turn=lambda: _next_turn(game.next_turn()),
        research=cache(lambda: research_of(save)),
        score=lambda: score_of(save),
        sites=lambda: site_table(best_free_sites(save)),
        power_chart=lambda: power_chart(save),
        history=lambda: [event_table(reversed(read_history(save)))],
    )
    return Panel(f"{facts.human}, {facts.date}", html)


def _by_city(turn: NextTurn) -> list[tuple[City | None, list[Problem]]]:
    """Group a turn's problems by their city, with the most urgent first."""
    groups = defaultdict(list)
    for problem in problems(turn):
        groups[problem.city].append(problem)
    cities = turn.save.cities
    return [(None if slot is None else cities[slot], group) for slot, group in groups.items()]


def _next_turn(turn: NextTurn) -> Document:
    yield from turn.to_document()
    if turn.save.path and is_autosave(turn.save.path.name):
        text = f"The game loads {turn.save.path} as an autosave, so all units get their moves back."
        yield Notice(text, "muted")


def city_warnings(save: Save, name: str) -> list[Block]:
    """Return a list of the cities that will starve or riot if a game is loaded from a file name."""
    warnings = scenario_warnings(named(save, name)) if save.has_map else []
    return [news_list(warnings, save)] if warnings else []
