"""A panel, and the functions that make its common blocks. They make all text printable."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from civtools.common.errors import CivError
from civtools.common.wording import printable
from civtools.maps.viewer.types import Place, Split, World
from civtools.model.geometry import Position
from civtools.model.save import City, Civ, Unit
from civtools.web.open_game import OpenGame
from civtools.web.protocol import PanelView
from civtools.web.protocol_addresses import (
    Address,
    CatalogAddress,
    Parameter,
    ParameterValue,
    TableAddress,
    UnitAddress,
)
from civtools.web.protocol_blocks import (
    ActionBlock,
    Block,
    Cell,
    ChoiceBlock,
    FoldBlock,
    HeadingBlock,
    LinkBlock,
    MenuBlock,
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
    takes the place of the game's own. A `split` is a civil war to mark on it. `address` replaces
    the one that was asked for. A click on the map sets the parameter that the panel `picks`.
    """

    title: str
    blocks: Sequence[Block]
    lit: Sequence[Position] = ()
    layer: str = ""
    world: World | None = None
    wide: bool = False
    split: Split | None = None
    address: Address | None = None
    picks: Parameter | None = None

    def view(self) -> PanelView:
        """Give the panel as a reply has it. Its world is sent beside it."""
        return {
            "title": printable(self.title),
            "blocks": self.blocks,
            "lit": self.lit,
            "layer": self.layer,
            "wide": self.wide,
            "split": self.split,
            "address": self.address,
            "picks": self.picks,
        }


def text(words: str, tone: str = "") -> TextBlock:
    """Make a paragraph. Its `tone` can be "soft", "warning" or "error"."""
    return {"type": "text", "text": printable(words), "tone": tone}


def problem(error: CivError) -> TextBlock:
    """Make a paragraph of why something cannot be shown or done."""
    return text(f"{error.cause[:1].upper()}{error.cause[1:]}.", "warning")


def technical(*blocks: Block) -> Block:
    """Put blocks behind the Technical switch."""
    return {"type": "technical", "blocks": blocks}


def slow(game: OpenGame, key: str, make: Callable[[], Sequence[Block]]) -> Block:
    """Make blocks that an edit must not wait for. Where they cannot be made, they say why."""

    def make_or_explain() -> Sequence[Block]:
        try:
            return make()
        except CivError as error:
            return [problem(error)]

    if game.is_hurried and not game.edited.has_cached(key):
        return {"type": "slow", "key": key, "blocks": None}
    return {"type": "slow", "key": key, "blocks": game.cached(key, make_or_explain)}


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


def switch(ways: Mapping[str, Address], chosen: str) -> RowBlock:
    """Make a row of links by their texts, of which the `chosen` one is pressed."""
    links: list[Block] = []
    for words, to in ways.items():
        option = button(words, to)
        option["pressed"] = words == chosen
        links.append(option)
    return {"type": "row", "blocks": links, "tone": "switch"}


def pages(words: str, here: CatalogAddress | TableAddress, page: int) -> RowBlock:
    """Make the row under a long list: which part of it is shown, and the buttons to turn it."""
    previous, following = here.copy(), here.copy()
    previous["page"] = max(page - 1, 0)
    following["page"] = page + 1
    parts: list[Block] = [
        text(words, "soft"),
        button("Previous page", previous),
        button("Next page", following),
    ]
    return {"type": "row", "blocks": parts, "tone": "beside"}


def unit_link(unit: Unit, words: str = "") -> LinkBlock:
    """Make a link to the panel of a unit, with its icon."""
    to: UnitAddress = {"name": "unit", "civ": unit.civ.slot, "slot": unit.slot}
    block = link(words or unit.title, to, badge=unit.civ.slot)
    block["unit"] = int(unit.type)
    return block


def tile_button(place: Position) -> LinkBlock:
    """Make the button that leads to the tile under a city or a unit."""
    return button("The tile under it", {"name": "tile", "at": str(place)})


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


def menu(label: str, options: Mapping[str, Step], chosen: int | None = None) -> MenuBlock:
    """Make a list of edits by their names. Without a `chosen` index, it shows its label."""
    named = [(printable(name), step) for name, step in options.items()]
    return {"type": "menu", "text": label, "options": named, "chosen": chosen}


def choice(label: str, param: Parameter, value: Value, options: Mapping[Value, str]) -> ChoiceBlock:
    """Make a list that sets a parameter of the panel. `options` has the name of each value."""
    named = [(option, printable(name)) for option, name in options.items()]
    return {"type": "choice", "text": label, "param": param, "value": value, "options": named}


def text_box(label: str, param: Parameter, value: str) -> ChoiceBlock:
    """Make a box that sets a parameter of the panel to what is typed."""
    return {"type": "choice", "text": label, "param": param, "value": value, "options": None}
