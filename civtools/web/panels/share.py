"""The Share panel: files to show to others, and a scenario to hand to them."""

from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.exports import can_make_gif, usual_briefing
from civtools.web.panels.overview import troubles
from civtools.web.protocol_blocks import Block


def share_panel(game: OpenGame) -> Panel:
    """Offer the view as a picture, the report, the time-lapse, and the game as a scenario."""
    game.save.require_map()
    exports: list[Block] = [
        {"type": "export", "text": "A picture of the view", "kind": "view"},
        {"type": "export", "text": "A report, as a web page", "kind": "report"},
    ]
    if can_make_gif():
        exports.append({"type": "export", "text": "The game's history, as a GIF", "kind": "gif"})
    about = "The zip has the game, a picture of its world, and your briefing."
    content: list[Block] = [
        blocks.heading("To show"),
        blocks.row(*exports),
        blocks.heading("To play, as a scenario"),
        blocks.text(about, "soft"),
        {"type": "briefing", "text": usual_briefing(game.save)},
        troubles(game),
        blocks.row({"type": "export", "text": "Make the scenario", "kind": "scenario"}),
    ]
    return Panel("Share", content)
