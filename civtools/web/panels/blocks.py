"""A panel, and the functions that make its common blocks. They make all text printable."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from civtools.common.wording import printable
from civtools.model.geometry import Position
from civtools.model.save import City, Civ
from civtools.render.viewer.types import Place, World
from civtools.web.protocol import PanelView
from civtools.web.protocol_addresses import Address, Parameter, ParameterValue
from civtools.web.protocol_blocks import (
    ActionBlock,
    Block,
    Cell,
    ChoiceBlock,
    FoldBlock,
    HeadingBlock,
    LinkBlock,
    RowBlock,
    SpotBlock,
    Step,
    TableBlock,
    TextBlock,
)

Value = TypeVar("Value", bound=ParameterValue)


class Panel(NamedTuple):
    """What stands beside the map, and what the map shows meanwhile.

    `lit` are the tiles to light up, and `layer` is the map's best layer for the panel. A `world`
    takes the place of the game's own.
    """

    title: str
    blocks: Sequence[Block]
    lit: Sequence[Position] = ()
    layer: str = ""
    world: World | None = None

    def view(self) -> PanelView:
        """Give the panel as a reply has it. Its world is sent beside it."""
        return {"title": self.title, "blocks": self.blocks, "lit": self.lit, "layer": self.layer}


def text(words: str, tone: str = "") -> TextBlock:
    """Make a paragraph. Its `tone` can be "soft", "warning" or "error"."""
    return {"type": "text", "text": printable(words), "tone": tone}


def heading(words: str) -> HeadingBlock:
    """Make a heading."""
    return {"type": "heading", "text": printable(words)}


def row(*blocks: Block) -> RowBlock:
    """Put blocks side by side."""
    return {"type": "row", "blocks": blocks}


def fold(
    title: str, blocks: Iterable[Block], *, is_open: bool = False, note: str | int | None = None
) -> FoldBlock:
    """Put blocks under a title that folds them away. A `note`, such as a count, stands by it."""
    block: FoldBlock = {
        "type": "fold",
        "text": printable(title),
        "blocks": list(blocks),
        "open": is_open,
    }
    if note is not None:
        block["note"] = str(note)
    return block


def table(head: Sequence[str], rows: Iterable[Sequence[Cell]], style: str = "") -> TableBlock:
    """Make a table of texts, numbers and blocks."""
    return {
        "type": "table",
        "head": list(map(printable, head)),
        "rows": [list(map(_printable_cell, cells)) for cells in rows],
        "style": style,
    }


def _printable_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return printable(cell)
    return cell


def link(words: str, to: Address, *, badge: int | None = None, tone: str = "") -> LinkBlock:
    """Make a link to another panel. `badge` is the slot of a civ, whose badge it then shows."""
    block: LinkBlock = {"type": "link", "text": printable(words), "to": to, "badge": badge}
    if tone:
        block["tone"] = tone
    return block


def button(words: str, to: Address) -> LinkBlock:
    """Make a link to another panel that looks like a button."""
    return link(words, to, tone="button")


def civ_link(civ: Civ) -> LinkBlock:
    """Make a link to the panel of a civ."""
    return link(civ.title, {"name": "civ", "slot": civ.slot}, badge=civ.slot)


def city_link(city: City) -> LinkBlock:
    """Make a link to the panel of a city."""
    return link(city.title, {"name": "city", "slot": city.slot}, badge=city.owner)


def spot(words: str, places: Iterable[Place], tone: str = "") -> SpotBlock | TextBlock:
    """Make a line that lights up its places, or a paragraph if none of them is on the map."""
    on_map = [place for place in places if Position(*place).on_map]
    if not on_map:
        return text(words, tone)
    return {"type": "spot", "text": printable(words), "tone": tone, "places": on_map}


def action(words: str, step: Step, *, then: Address | None = None) -> ActionBlock:
    """Make a button for an edit. Where an argument is None, a tile is picked for it first."""
    return {"type": "action", "text": printable(words), "step": step, "then": then}


def choice(label: str, param: Parameter, value: Value, options: Mapping[Value, str]) -> ChoiceBlock:
    """Make a list that sets a parameter of the panel. `options` has the name of each value."""
    named = [(option, printable(name)) for option, name in options.items()]
    return {"type": "choice", "text": label, "param": param, "value": value, "options": named}


def text_box(label: str, param: Parameter, value: str) -> ChoiceBlock:
    """Make a box that sets a parameter of the panel to what is typed."""
    return {"type": "choice", "text": label, "param": param, "value": value, "options": None}
