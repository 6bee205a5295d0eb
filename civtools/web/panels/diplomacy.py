"""The Diplomacy panel: how each civ regards each other one."""

from civtools.common.wording import printable
from civtools.model.save import Civ
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block, Cell

_FLAGS = {"vendetta": "a vendetta", "peace": "peace", "contact": "contact", "embassy": "an embassy"}
_SIGNS = {"peace": "P", "war": "W"}


def diplomacy_panel(game: OpenGame, flag: str = "vendetta") -> Panel:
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
        blocks.choice("A click sets or ends", "flag", flag, _FLAGS),
        blocks.table((), rows, "grid"),
        blocks.text("Each row is how that civ regards the others.", "soft"),
        blocks.text("P: peace, W: war, -: no contact, !: vendetta, e: embassy", "soft"),
    ]
    return Panel("Diplomacy", content)


def _relation(game: OpenGame, civ: Civ, other: Civ, flag: str) -> Cell:
    """Make the cell that shows how `civ` regards `other`, and that toggles `flag`."""
    if civ.slot == other.slot:
        return ""
    relation = civ.diplomacy[other.slot]
    sign = _SIGNS.get(relation.state, "-")
    label = f"{civ.title} toward {other.title}: {relation.state}"
    if relation.vendetta:
        sign += "!"
        label += ", vendetta"
    if relation.embassy:
        sign += "e"

    node = game.root.at("civs", civ.slot, "diplomacy", other.slot, flag)
    toggled = str(not node.value()).lower()
    button = blocks.action(sign, ["patch", f"{node.path}={toggled}"])
    button["label"] = printable(label)
    button["tone"] = relation.state
    button["key"] = f"{civ.slot}.{other.slot}"
    return button
