"""The panels by name."""

from collections.abc import Callable

from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.web.catalog import SaveCatalog, is_dropped
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence, render
from civtools.web.panels import civil_war, experiments, records, tables
from civtools.web.panels.advances import advances_panel
from civtools.web.panels.attack import attack_panel
from civtools.web.panels.check import check_panel
from civtools.web.panels.city import city_panel
from civtools.web.panels.compare import compare_panel
from civtools.web.panels.new_game import new_game_panel
from civtools.web.panels.overview import overview_panel
from civtools.web.panels.panel import Panel
from civtools.web.panels.patch_file import patch_panel
from civtools.web.panels.rebase import rebase_panel
from civtools.web.panels.save import save_panel
from civtools.web.panels.share import share_panel
from civtools.web.panels.start import start_panel
from civtools.web.panels.timeline import timeline_panel
from civtools.web.panels.tree import tree_panel
from civtools.web.protocol import Address

# Where to go if a panel's subject does not exist. The default is the Overview.
_PARENTS = {
    **dict.fromkeys(("replay", "past_war", "chain", "sweep"), "capitals"),
    "table": "table",
    "tree": "tree",
}


def make_panel(catalog: SaveCatalog, game: OpenGame | None, address: Address) -> Panel:
    """Return the panel at an address. If that fails, return one that says why and leads on."""
    if address["name"] == "new":
        return new_game_panel(catalog, address)
    if address["name"] == "catalog":
        return start_panel(catalog, address.get("query", ""), address.get("page", 0))
    if game is None:
        return start_panel(catalog)
    try:
        return _game_panel(game, **address)
    except CivError as error:
        if len(address) == 1 and address["name"] != "created":
            return _unavailable_panel(game, error)
        # The parameters refer to something that is gone, as after Undo or Back.
        parent = {"name": _PARENTS.get(address["name"], "overview")}
        panel = make_panel(catalog, game, parent)
        return panel._replace(address=panel.address or parent, problem=as_sentence(error.cause))


def _unavailable_panel(game: OpenGame, error: CivError) -> Panel:
    can_add_map = is_dropped(game.file) and not (game.save.has_map or game.save.damaged_map)
    html = render("unavailable.html", error=error, can_add_map=can_add_map)
    return Panel("Not available for this save", html)


def _game_panel(game: OpenGame, name: str, **parameters: object) -> Panel:
    return PANELS[name](game, **parameters)


def _redirect(game: OpenGame, address: Address) -> Panel:
    return _game_panel(game, **address)._replace(address=address)


def _created_panel(game: OpenGame) -> Panel:
    """Redirect to the city or unit that the last edit created."""
    before = game.before_last_step
    for city in game.save.cities:
        if not before.cities[city.slot].in_use:
            return _redirect(game, {"name": "city", "slot": city.slot})
    for unit in game.save.units:
        if not before.civs[unit.civ.slot].units[unit.slot].in_use:
            return _redirect(game, {"name": "unit", "civ": unit.civ.slot, "slot": unit.slot})
    raise CivError("the last edit did not create a city or a unit")


def _record_panel(game: OpenGame, path: str) -> Panel:
    """Redirect to the record that contains a path. The spans of a document link here."""
    address: Address
    match game.root.select(split_path(path))[0].address:
        case ("cities", city, "garrison", index):
            address = {"name": "defender", "city": city, "index": index}
        case ("cities", slot, *_):
            address = {"name": "city", "slot": slot}
        case ("civs", civ, "units", slot, *_):
            address = {"name": "unit", "civ": civ, "slot": slot}
        case ("civs", slot, *_):
            address = {"name": "civ", "slot": slot}
        case ("unit_types", slot, *_):
            address = {"name": "unit_type", "slot": slot}
        case ("tiles", tile, *_):
            address = {"name": "tile", "at": str(tile)}
        case ("wonders", *_):
            address = {"name": "wonders"}
        case _:
            address = {"name": "tree", "path": path}
    return _redirect(game, address)


# The panels of an open game. Each takes the game, and then the parameters of its address.
PANELS: dict[str, Callable[..., Panel]] = {
    "overview": overview_panel,
    "game": records.game_panel,
    "civ": records.civ_panel,
    "city": city_panel,
    "unit": records.unit_panel,
    "defender": records.defender_panel,
    "tile": records.tile_panel,
    "unit_type": records.unit_type_panel,
    "wonders": records.wonders_panel,
    "diplomacy": records.diplomacy_panel,
    "advances": advances_panel,
    "table": tables.table_panel,
    "region": tables.region_panel,
    "tree": tree_panel,
    "capitals": civil_war.capitals_panel,
    "replay": civil_war.replay_panel,
    "past_war": civil_war.past_war_panel,
    "chain": experiments.chain_panel,
    "sweep": experiments.sweep_panel,
    "attack": attack_panel,
    "check": check_panel,
    "compare": compare_panel,
    "timeline": timeline_panel,
    "share": share_panel,
    "save": save_panel,
    "rebase": rebase_panel,
    "patch": patch_panel,
    "created": _created_panel,
    "record": _record_panel,
}
