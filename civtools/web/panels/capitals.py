"""The Civil war panel: which capitals would split their civs, and why."""

from civtools.analysis.forecast.forecast import Forecast
from civtools.analysis.forecast.standings import SHORT_RANK_HEADINGS, rank_rows
from civtools.jobs.forecast import forecast
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block, Cell


def capitals_panel(game: OpenGame) -> Panel:
    """Show the forecast for each capital, and the rank table."""
    capitals = forecast(game.save)
    lead = "A computer civ can split when its capital falls."
    if not capitals:
        lead = str(capitals)
    rows: list[list[Cell]] = [[row.name, *row.figures] for row in rank_rows(capitals.standings)]
    ranks: list[Block] = [
        blocks.table(SHORT_RANK_HEADINGS, rows),
        blocks.text("Rank 7 is the strongest.", "soft"),
    ]
    content: list[Block] = [
        blocks.text(lead, "soft"),
        *map(_capital, capitals),
        blocks.fold("Rank scores", ranks),
    ]
    return Panel("Civil war", content)


def _capital(capital: Forecast) -> Block:
    now = capital.now
    replay = blocks.button("Replay its fall", {"name": "replay", "city": capital.city.slot})
    content: list[Block] = [blocks.row(replay)]

    content.append(blocks.spot(capital.story, [city.position for city in now.cities]))
    content += [blocks.text(line, "soft") for line in capital.details]
    content += [blocks.text(warning, "warning") for warning in capital.warnings]
    if capital.edits:
        content.append(blocks.text(capital.cost_of_edits, "warning"))
        content.append(blocks.row(blocks.action("Make it split", ["patch", *capital.edits])))

    title = f"{capital.city} ({capital.civ})"
    return blocks.fold(title, content, is_open=now.splits, note=now.verdict)
