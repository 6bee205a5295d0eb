"""The panels by name."""

from collections.abc import Callable

from civtools.common.errors import CivError
from civtools.web.catalog import SaveCatalog
from civtools.web.open_game import Json, OpenGame
from civtools.web.panels import blocks, files, forensics, pieces, records, tree, war
from civtools.web.panels.blocks import Panel

_PANELS: dict[str, Callable[..., Panel]] = {
    "overview": records.overview,
    "civ": records.civ,
    "diplomacy": records.diplomacy,
    "wonders": records.wonders,
    "unit_type": records.unit_type,
    "city": pieces.city,
    "unit": pieces.unit,
    "tile": pieces.tile,
    "tree": tree.tree,
    "capitals": war.capitals,
    "replay": war.replay,
    "check": forensics.check,
    "compare": forensics.compare,
    "timeline": forensics.timeline,
    "save": files.save,
}


def draw_panel(shelf: SaveCatalog, game: OpenGame | None, address: Json) -> Panel:
    """Make the panel that an address names. One that cannot be made says why, and no edit fails."""
    params = {key: value for key, value in address.items() if key != "name"}
    if game is None or address["name"] == "shelf":
        return files.shelf(shelf)
    try:
        return _PANELS[address["name"]](game, **params)
    except CivError as error:
        cause = error.cause[:1].upper() + error.cause[1:]
        return Panel("Nothing to show", [blocks.text(f"{cause}.", "warning")])
