"""The panels of what stands on the map: a city, a unit, a tile."""

from civtools.analysis.city.city import CityScreen, CityTile
from civtools.common.errors import CivError
from civtools.editing.tiles import WORKS
from civtools.jobs.city import city as city_screen
from civtools.model.geometry import Position
from civtools.model.ids import Building
from civtools.model.lookup import city_in_use
from civtools.model.save import City, Save
from civtools.paths.nodes import Node
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.edit_buttons import edit_buttons
from civtools.web.panels.fields import all_fields_button, field, fields, flags
from civtools.web.protocol_addresses import UnitAddress
from civtools.web.protocol_blocks import Block, Cell, FlagField


def city_panel(game: OpenGame, slot: int) -> Panel:
    """Show a city's mood, its main fields, its figures and the units in it."""
    city = city_in_use(game.save, slot)
    node = game.root.at("cities", slot)
    try:
        screen = city_screen(game.save, slot)
        verdict = _verdict(screen)
        figures = _figures(screen)
    except CivError as error:
        verdict = [blocks.text(f"There are no figures: {error.cause}.", "warning")]
        figures = []

    links = [blocks.button("Capture…", {"name": "replay", "city": slot}), all_fields_button(node)]
    content = [
        *verdict,
        *fields(node, "name", "owner", "size", "production"),
        flags(node.child("buildings"), "Buildings", range(1, Building.SS_STRUCTURAL)),
        *figures,
        blocks.fold("Units here", _garrison(city, node)),
        blocks.row(*edit_buttons("city", {"city": slot}, links)),
    ]
    return Panel(city.title, content, lit=[city.position])


def _verdict(screen: CityScreen) -> list[Block]:
    tone = "error" if screen.figures.disorder else ""
    return [blocks.text(line, tone) for line in screen.verdict]


def _figures(screen: CityScreen) -> list[Block]:
    land = [list(map(_plot, row)) for row in screen.grid]
    # The buildings have check boxes of their own.
    accounts = [(topic, line) for topic, line in screen.accounts.items() if topic != "Buildings"]
    return [
        blocks.table((), land, "land"),
        blocks.text("Food/shields/trade. A framed tile is worked.", "soft"),
        blocks.table((), accounts, "facts"),
        blocks.fold("Mood", _mood(screen)),
    ]


def _mood(screen: CityScreen) -> list[Block]:
    rows = [(stage.name, stage.happy, stage.content, stage.unhappy) for stage in screen.stages]
    content: list[Block] = [blocks.table(("", "Happy", "Content", "Unhappy"), rows)]
    for stage in screen.stages:
        if stage.causes:
            content.append(blocks.text(f"{stage.name}: {', '.join(stage.causes)}.", "soft"))
    return content


def _plot(tile: CityTile | None) -> Cell:
    if tile is None:
        return ""
    name = tile.name
    if tile.obstacle and not tile.is_centre:
        name = tile.obstacle
    if tile.worked:
        tone = "worked"
    elif tile.obstacle:
        tone = "barred"
    else:
        tone = "idle"
    return {"type": "plot", "text": name, "note": tile.yields_text, "tone": tone}


def _garrison(city: City, node: Node) -> list[Block]:
    content = _unit_links(city.save, city.position)
    if city.owner == city.save.game.human:
        content += [field(each, "Packed defender") for each in node.child("garrison").children()]
    return content


def _unit_links(save: Save, place: Position) -> list[Block]:
    links: list[Block] = []
    for civ in save.civs:
        for unit in civ.units.at(place):
            address: UnitAddress = {"name": "unit", "civ": civ.slot, "slot": unit.slot}
            links.append(blocks.link(unit.title, address, badge=civ.slot))
    return links


def unit_panel(game: OpenGame, civ: int, slot: int) -> Panel:
    """Show a unit's main fields, and the other units on its tile."""
    unit = game.save.civs[civ].units[slot]
    node = game.root.at("civs", civ, "units", slot)
    if not unit.in_use:
        raise CivError("that unit is gone")
    buttons = edit_buttons("unit", {"civ": civ, "unit": slot}, [all_fields_button(node)])
    content = [
        *fields(node, "type", "position", "home"),
        field(node.find("moves"), "Thirds of a move"),
        *fields(node, "veteran", "fortified", "sentry"),
        blocks.row(*buttons),
    ]
    stack = _unit_links(game.save, unit.position)
    if len(stack) > 1:
        content.append(blocks.fold("On this tile", stack, is_open=True))
    return Panel(f"{unit.civ.possessive} {unit.title}", content, lit=[unit.position])


def tile_panel(game: OpenGame, at: str) -> Panel:
    """Show a tile's terrain, its works, and who has explored it."""
    place = Position.parse(at)
    tile = game.save.tiles[place]
    node = game.root.at("tiles", str(place))
    content = fields(node, "terrain", *WORKS)
    if tile.is_hut_site:
        content.append(_hut_field(node, tile.hut))
    content.append(field(node.child("explored"), "Explored by"))
    buttons = edit_buttons("tile", {"tile": str(place)}, [all_fields_button(node)])
    content.append(blocks.row(*buttons))
    return Panel(f"Tile {place}", content, lit=[place])


def _hut_field(tile: Node, has_hut: bool) -> FlagField:
    return {
        "type": "field",
        "text": "Hut",
        "path": f"{tile.path}.hut",
        "key": "hut",
        "input": "flag",
        "value": has_hut,
    }
