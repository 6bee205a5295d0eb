"""The panels of a unit and of a tile, and of whatever the last edit has made."""

from civtools.common.errors import CivError
from civtools.editing.tiles import IMPROVEMENTS
from civtools.model.geometry import Position
from civtools.model.paths.nodes import Node
from civtools.model.prices import TERRAIN_STATS
from civtools.model.save import Unit
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.city import city_panel
from civtools.web.panels.edit_buttons import edit_buttons
from civtools.web.panels.fields import all_fields_button, field, fields, named_numbers
from civtools.web.protocol_blocks import Block, FlagField

_THIRDS = ("", "⅓", "⅔")


def made_panel(game: OpenGame) -> Panel:
    """Show the city or the unit that the last edit has made, under its own address."""
    before = game.before_last_step
    for city in game.save.cities:
        if not before.cities[city.slot].in_use:
            return city_panel(game, city.slot)._replace(address={"name": "city", "slot": city.slot})
    for unit in game.save.units:
        civ, slot = unit.civ.slot, unit.slot
        if not before.civs[civ].units[slot].in_use:
            panel = unit_panel(game, civ, slot)
            return panel._replace(address={"name": "unit", "civ": civ, "slot": slot})
    raise CivError("the last edit has made nothing")


def unit_panel(game: OpenGame, civ: int, slot: int) -> Panel:
    """Show a unit's main fields, and what else is on its tile."""
    unit = game.save.civs[civ].units[slot]
    node = game.root.at("civs", civ, "units", slot)
    if not unit.in_use:
        raise CivError("that unit is gone")
    links = [blocks.tile_button(unit.position), all_fields_button(node)]
    content = [
        blocks.row(blocks.civ_link(unit.civ)),
        *_strength(unit),
        field(node.find("type")),
        field(node.find("home"), "Home city"),
        _moves_left(unit, node.find("moves")),
        field(node.find("position"), "Stands at"),
        *fields(node, "veteran", "fortified", "sentry"),
        blocks.row(*edit_buttons("unit", {"civ": civ, "unit": slot}, links)),
    ]
    stack = _pieces_on(game.save, unit.position)
    if len(stack) > 1:
        content.append(blocks.fold("On this tile", stack, is_open=True))
    return Panel(f"{unit.civ.possessive} {unit.title}", content, lit=[unit.position])


def _strength(unit: Unit) -> list[Block]:
    if not unit.has_known_type:
        return []
    stats = unit.stats
    return [blocks.text(f"Attack {stats.attack}, defense {stats.defense}, moves {stats.moves}.")]


def _moves_left(unit: Unit, node: Node) -> Block:
    """Make the list of moves, which the game counts in thirds."""
    most = 3 * min(unit.stats.moves, 0xFF // 3) if unit.has_known_type else 0
    names = {0: "0"}
    for thirds in range(1, most + 1):
        whole, rest = divmod(thirds, 3)
        names[thirds] = f"{whole or ''}{_THIRDS[rest]}"
    return named_numbers(node, "Moves left", names)


def _pieces_on(save: Save, place: Position) -> list[Block]:
    links: list[Block] = []
    if city := save.cities.at(place):
        links.append(blocks.city_link(city))
    return links + [blocks.unit_link(unit) for civ in save.civs for unit in civ.units.at(place)]


def tile_panel(game: OpenGame, at: str) -> Panel:
    """Show a tile's terrain, its works, who has explored it, and what stands on it."""
    place = Position.parse(at)
    tile = game.save.tiles[place]
    node = game.root.at("tiles", str(place))
    content = fields(node, "terrain", *IMPROVEMENTS)
    ground = TERRAIN_STATS.get(tile.terrain)
    if tile.special and ground and ground.resource:
        content.insert(0, blocks.text(f"It has {ground.resource}."))
    if tile.is_hut_site:
        content.append(_hut_field(node, tile.hut))
    explorers = [
        field(node.child("explored").child(civ.slot), civ.title)
        for civ in game.save.civs.nations
        if civ.in_play
    ]
    content.append(blocks.fold("Explored by", explorers))
    if pieces := _pieces_on(game.save, place):
        content.append(blocks.fold("On this tile", pieces, is_open=True))
    buttons = edit_buttons("tile", {"tile": str(place)}, [all_fields_button(node)])
    content.append(blocks.row(*buttons))
    return Panel(f"Tile {place}", content, lit=[place])


def _hut_field(tile: Node, has_hut: bool) -> FlagField:
    return {
        "type": "field",
        "text": "Hut",
        "paths": [f"{tile.path}.hut"],
        "key": "hut",
        "input": "flag",
        "value": has_hut,
    }
