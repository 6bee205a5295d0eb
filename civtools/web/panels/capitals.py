"""The Civil war panel: which capitals would split their civs, and why."""

from civtools.analysis.forecast.forecast import Forecast, forecast
from civtools.analysis.forecast.standings import SHORT_RANK_HEADINGS, rank_rows
from civtools.maps.viewer.types import Split
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.past_war import past_war_links
from civtools.web.protocol_addresses import CapitalsAddress
from civtools.web.protocol_blocks import Block, Cell


def capitals_panel(game: OpenGame, city: int | None = None) -> Panel:
    """Show what the fall of one capital would bring, by default of one that would split."""
    capitals = game.cached("forecast", lambda: forecast(game.save))
    content: list[Block] = []
    if wars := past_war_links(game.save):
        content += [
            blocks.heading("Past civil wars"),
            *wars,
            blocks.heading("If a capital fell now"),
        ]
    if not capitals:
        return Panel("Civil war", [*content, blocks.text(str(capitals))])

    splitting = [each for each in capitals if each.now.splits]
    asked = [each for each in capitals if each.city.slot == city]
    capital = (asked or splitting or capitals)[0]
    content.append(blocks.text("A computer civ can split when its capital falls.", "soft"))
    content += [_option(each, is_chosen=each is capital) for each in capitals]
    content += _forecast(capital)

    rows: list[list[Cell]] = [[row.name, *row.figures] for row in rank_rows(capitals.standings)]
    ranks: list[Block] = [
        blocks.table(SHORT_RANK_HEADINGS, rows),
        blocks.text("7 is the strongest.", "soft"),
    ]
    content.append(blocks.technical(blocks.fold("Rank scores", ranks)))
    rebels = [each.position for each in capital.now.cities]
    split: Split | None = None
    if capital.now.splits:
        split = {"capital": capital.city.position, "rebels": list(rebels)}
    here: CapitalsAddress = {"name": "capitals", "city": capital.city.slot}
    return Panel("Civil war", content, [capital.city.position], split=split, address=here)


def _option(capital: Forecast, is_chosen: bool) -> Block:
    to: CapitalsAddress = {"name": "capitals", "city": capital.city.slot}
    option = blocks.link(capital.headline, to, badge=capital.civ.slot, tone="option")
    option["pressed"] = is_chosen
    option["key"] = f"capital {capital.city.slot}"
    return option


def _forecast(capital: Forecast) -> list[Block]:
    replay = blocks.button("Replay its fall", {"name": "replay", "city": capital.city.slot})
    content: list[Block] = [blocks.text(capital.story, "story"), blocks.row(replay)]
    content += [blocks.text(warning, "warning") for warning in capital.warnings]
    if capital.edits:
        content.append(blocks.text(capital.cost_of_edits, "warning"))
        content.append(blocks.row(blocks.action("Make it split", ["patch", *capital.edits])))
    details = [blocks.text(line, "soft") for line in capital.details]
    return [*content, blocks.fold("Why, and what would change it", details)]
