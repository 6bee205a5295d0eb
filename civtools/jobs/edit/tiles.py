"""Changing tiles, and who has seen them."""

from collections import Counter

from civformats.sve import CONTINENTS
from civtools.common.errors import CivError
from civtools.model.ids import Domain, Terrain
from civtools.model.rows import Numbers
from civtools.model.save import Civ, Save, Tile
from civtools.rules.sight import draw_on_minimap, refresh

WORKS = ("road", "railroad", "irrigation", "mine", "fortress", "pollution")


def update_view(tile: Tile) -> None:
    """Show the human the tile as it is now, or not at all."""
    if tile.save.game.human in tile.explored:
        refresh(tile)
        draw_on_minimap(tile)
    else:
        tile.minimap = tile.seen_works = tile.seen_works2 = 0


def redraw_view(save: Save) -> None:
    for tile in save.tiles:
        update_view(tile)


def set_explored(tile: Tile, civ: Civ, explored: bool) -> None:
    (tile.explored.add if explored else tile.explored.discard)(civ.slot)
    if civ.is_human:
        update_view(tile)


def reveal_around(tile: Tile, civ: Civ) -> None:
    # The barbarians' bit doubles as "this hut is gone".
    if not civ.is_barbarian:
        for place in (tile.position, *tile.position.around()):
            set_explored(tile.save.tiles[place], civ, True)


def _show_change(tile: Tile) -> None:
    if tile.save.game.human in tile.explored:
        update_view(tile)


def set_work(tile: Tile, work: str, present: bool) -> None:
    if getattr(tile, work) == present:
        return
    setattr(tile, work, present)
    match work, present:
        case "railroad", True:
            tile.road = True
        case "road", False:
            tile.railroad = False
        case "irrigation", True:
            tile.mine = False
        case "mine", True:
            tile.irrigation = False
        case "pollution", _:
            game = tile.save.game
            game.add("polluted_tiles", 1 if present else -min(1, game.polluted_tiles))
    _show_change(tile)


def set_terrain(tile: Tile, terrain: int) -> None:
    if tile.terrain == terrain:
        return
    if tile.is_ocean != (terrain == Terrain.OCEAN):
        _require_no_casualties(tile)
        _count_tile(tile, -1)
        tile.terrain = terrain
        tile.continent = _continent_for(tile)
        _count_tile(tile, 1)
        for work in WORKS:
            set_work(tile, work, False)
        tile.site_score = 0
        if tile.claim >= len(tile.save.civs):
            tile.claim = 0
        _update_coasts(tile)
    tile.terrain = terrain
    _show_change(tile)


def _require_no_casualties(tile: Tile) -> None:
    if city := tile.save.cities.at(tile.position):
        if not tile.is_ocean:
            raise CivError(f"{city.title} stands at {tile.position}")
        return
    stranded = Domain.SEA if tile.is_ocean else Domain.LAND
    for civ in tile.save.civs:
        for unit in civ.units.at(tile.position):
            if unit.moves_on(stranded):
                raise CivError(
                    f"the {civ.possessive} {unit.title} is at {tile.position}: move it first"
                )


def _sizes(tile: Tile) -> Numbers:
    return tile.save.game.ocean_size if tile.is_ocean else tile.save.game.continent_size


def _count_tile(tile: Tile, amount: int) -> None:
    if tile.continent < CONTINENTS and _sizes(tile)[tile.continent] + amount >= 0:
        _sizes(tile).add(tile.continent, amount)


def _continent_for(tile: Tile) -> int:
    """That of most neighbours of its kind; an island or lake takes a number of its own."""
    neighbours = (tile.save.tiles[place] for place in tile.position.around())
    alike = Counter(each.continent for each in neighbours if each.is_ocean == tile.is_ocean)
    unused = (number for number in range(1, CONTINENTS) if not _sizes(tile)[number])
    return alike.most_common(1)[0][0] if alike else next(unused, CONTINENTS - 1)


def _update_coasts(tile: Tile) -> None:
    tiles = tile.save.tiles
    for place in tile.position.around():
        if city := tile.save.cities.at(place):
            city.coastal = any(tiles[each].is_ocean for each in place.around())
