"""The Overview: what a player wants to know about their own game."""

from collections.abc import Iterable

from civtools.analysis.history.history import read_history
from civtools.analysis.inspect.rows import game_row
from civtools.analysis.sites import best_free_sites
from civtools.analysis.turn.news import News
from civtools.analysis.turn.next_turn import forecast_turn, scenario_warnings
from civtools.analysis.turn.research import research_of
from civtools.analysis.turn.score import score_of
from civtools.save import Save
from civtools.validation.verify import is_damaged
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.charts import power_chart
from civtools.web.panels.edit_buttons import wish_buttons
from civtools.web.protocol_blocks import Block, Cell

_NEWS_IN_VIEW = 8


def overview_panel(game: OpenGame) -> Panel:
    """Show the next turn, research, the score, the power graph, the best sites and the history."""
    save = game.save
    facts = game_row(save)
    content = _state_of_the_files(game)
    human = save.civs.get(save.game.human)
    if save.has_map and human:
        content += [
            blocks.slow(game, "next turn", lambda: _next_turn(save)),
            wish_buttons(human),
            blocks.slow(game, "research", lambda: _research(save)),
            blocks.slow(game, "score", lambda: _score(save)),
            blocks.slow(game, "sites", lambda: _sites(save)),
        ]
    content.append(blocks.slow(game, "history", lambda: _history(save)))
    return Panel(f"{facts.human}, {facts.date}", content)


def _state_of_the_files(game: OpenGame) -> list[Block]:
    content: list[Block] = []
    if not game.save.has_map:
        state = "damaged" if game.save.damaged_map else "missing"
        warning = f"The MAP is {state}, so there is no land to show or to edit."
        content.append(blocks.text(warning, "warning"))
    if game.was_opened_damaged and is_damaged(game.save):
        content.append(blocks.text("This save is damaged.", "error"))
        content.append(blocks.row(blocks.button("See what is wrong", {"name": "check"})))
    return content


def _next_turn(save: Save) -> list[Block]:
    turn = forecast_turn(save)
    content: list[Block] = [blocks.heading("If you end the turn now")]
    content += _news_lines(turn.news) or [blocks.text("Nothing happens in your cities.")]
    content.append(blocks.text(" ".join(turn.accounts), "soft"))
    if turn.risk_lines:
        risks = [blocks.text(line, "soft") for line in turn.risk_lines]
        content.append(blocks.fold("What the dice may bring", risks, note=len(risks)))
    return content


def _news_lines(news: Iterable[News]) -> list[Block]:
    lines: list[Block] = []
    for each in news:
        tone = "news trouble" if each.is_trouble else "news"
        if each.city is None:
            lines.append(blocks.text(each.text, tone))
        else:
            lines.append(blocks.link(each.text, {"name": "city", "slot": each.city}, tone=tone))
    rest = lines[_NEWS_IN_VIEW:]
    if rest:
        return [*lines[:_NEWS_IN_VIEW], blocks.fold("More", rest, note=len(rest))]
    return lines


def troubles(game: OpenGame) -> Block:
    """Warn of the cities that will starve or riot, for a game that is about to be saved."""

    def make() -> list[Block]:
        found = scenario_warnings(game.save) if game.save.has_map else []
        if not found:
            return []
        title = "Troubles in the next turn"
        return [blocks.fold(title, _news_lines(found), is_open=True, note=len(found))]

    return blocks.slow(game, "troubles", make)


def _research(save: Save) -> list[Block]:
    cost, pace, *details = research_of(save).lines
    tree = blocks.button("Advances", {"name": "advances", "civ": save.game.human})
    lines = [blocks.text(line, "soft") for line in details]
    return [
        blocks.heading("Research"),
        blocks.text(f"{cost} {pace}"),
        blocks.row(tree),
        blocks.fold("What is on offer, and what slows it", lines),
    ]


def _score(save: Save) -> list[Block]:
    score = score_of(save)
    rows: list[list[Cell]] = [[row.part, row.points, row.reason] for row in score.rows]
    return [
        blocks.heading("Score"),
        blocks.text(" ".join(score.lines)),
        blocks.fold("What it is for", [blocks.table((), rows, "facts")]),
    ]


def _sites(save: Save) -> list[Block]:
    rows: list[list[Cell]] = []
    for site in best_free_sites(save):
        name = f"{site.terrain} at {site.position}"
        if not site.explored:
            name += ", unexplored"
        rows.append([blocks.spot(name, [site.position]), site.food, site.shields, site.trade])
    sites = blocks.table(("", "Food", "Shields", "Trade"), rows, "sites")
    return [blocks.heading("The best free city sites"), sites]


def _history(save: Save) -> list[Block]:
    events = read_history(save)
    lines = [blocks.spot(str(each), filter(None, [each.position])) for each in reversed(events)]
    return [
        blocks.heading("Power"),
        power_chart(save),
        blocks.fold("History", lines, note=len(lines)),
        blocks.row(blocks.button("Play it on the map", {"name": "timeline"})),
    ]
