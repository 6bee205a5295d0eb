"""The panels by name."""

from collections.abc import Callable

from civtools.common.errors import CivError
from civtools.web.catalog import SaveCatalog
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks, pieces, records
from civtools.web.panels.advances import advances_panel
from civtools.web.panels.blocks import Panel
from civtools.web.panels.capitals import capitals_panel
from civtools.web.panels.start import catalog_panel
from civtools.web.panels.check import check_panel
from civtools.web.panels.city import city_panel
from civtools.web.panels.compare import compare_panel
from civtools.web.panels.diplomacy import diplomacy_panel
from civtools.web.panels.new_game import new_game_panel
from civtools.web.panels.overview import overview_panel
from civtools.web.panels.past_war import past_war_panel
from civtools.web.panels.region import region_panel
from civtools.web.panels.civil_war import replay_panel
from civtools.web.panels.save import save_panel
from civtools.web.panels.share import share_panel
from civtools.web.panels.tables import table_panel
from civtools.web.panels.timeline import timeline_panel
from civtools.web.panels.tree import tree_panel
from civtools.web.protocol_addresses import Address

# The panels of an open game. Each takes it, and then the parameters of its address.
PANELS: dict[str, Callable[..., Panel]] = {
    "overview": overview_panel,
    "game": records.game_panel,
    "table": table_panel,
    "region": region_panel,
    "advances": advances_panel,
    "made": pieces.made_panel,
    "past_war": past_war_panel,
    "share": share_panel,
    "civ": records.civ_panel,
    "diplomacy": diplomacy_panel,
    "wonders": records.wonders_panel,
    "unit_type": records.unit_type_panel,
    "city": city_panel,
    "unit": pieces.unit_panel,
    "tile": pieces.tile_panel,
    "tree": tree_panel,
    "capitals": capitals_panel,
    "replay": replay_panel,
    "check": check_panel,
    "compare": compare_panel,
    "timeline": timeline_panel,
    "save": save_panel,
}


def make_panel(catalog: SaveCatalog, game: OpenGame | None, address: Address) -> Panel:
    """Make the panel that an address names. One that cannot be made says why, and no edit fails."""
    if address["name"] == "new":
        return new_game_panel(catalog, address)
    if address["name"] == "catalog":
        return catalog_panel(catalog, address.get("query", ""), address.get("page", 0))
    if game is None:
        return catalog_panel(catalog)
    parameters = {key: value for key, value in address.items() if key != "name"}
    try:
        return PANELS[address["name"]](game, **parameters)
    except CivError as error:
        return Panel("Nothing to show", [blocks.problem(error)])
