"""The Diplomacy panel: how each civ regards each other one."""

from civtools.common.wording import printable
from civtools.model.save import Civ
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block, Cell

_FLAGS = {
    "peace": "war or peace",
    "vendetta": "a vendetta",
    "embassy": "an embassy",
    "contact": "whether they have met",
}


def diplomacy_panel(game: OpenGame, flag: str = "peace") -> Panel:
    """Show the relations as a table, in which a click toggles `flag`."""
    nations = [civ for civ in game.save.civs.nations if civ.in_play]
    head: list[Cell] = [""]
    for civ in nations:
        head.append({"type": "badge", "badge": civ.slot})
    rows = [head]
    for civ in nations:
        cells = [_relation(game, civ, other, flag) for other in nations]
        rows.append([blocks.civ_link(civ), *cells])

    content: list[Block] = [
        blocks.choice("A click changes", "flag", flag, _FLAGS),
        blocks.table((), rows, "grid"),
        blocks.text("Each row is how that civ regards the others.", "soft"),
    ]
    return Panel("Diplomacy", content, wide=True)


def _relation(game: OpenGame, civ: Civ, other: Civ, flag: str) -> Cell:
    """Make the cell that shows how `civ` regards `other`, and that toggles `flag`."""
    if civ.slot == other.slot:
        return ""
    relation = civ.diplomacy[other.slot]
    words = [relation.state.replace("no contact", "not met")]
    words += [name for name in ("vendetta", "embassy") if getattr(relation, name)]
    label = f"{civ.title} toward {other.title}: {', '.join(words)}"

    node = game.root.at("civs", civ.slot, "diplomacy", other.slot, flag)
    toggled = str(not node.value()).lower()
    button = blocks.action(" ".join(words), ["patch", f"{node.path}={toggled}"])
    button["label"] = printable(label)
    button["tone"] = relation.state
    button["key"] = f"{civ.slot}.{other.slot}"
    return button
