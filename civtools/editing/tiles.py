"""A tile's works and hut, and who has seen it."""

from civformats.sve import HEIGHT
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.geometry import CITY_AREA
from civtools.model.ids import Terrain
from civtools.model.prices import BELONGS_ON
from civtools.model.save import City, Civ, Tile
from civtools.rules.sight import draw_on_minimap, refresh
from civtools.save import Save

WORKS = ("road", "railroad", "irrigation", "mine", "fortress", "pollution")
_LAND = frozenset(tables.TERRAIN) - {Terrain.OCEAN}


def update_view(tile: Tile) -> None:
    """Show the human the tile as it is now, with its city, or not at all."""
    save = tile.save
    is_seen = save.game.human in tile.explored
    if is_seen:
        refresh(tile)
        draw_on_minimap(tile)
    else:
        tile.minimap = tile.seen_works = tile.seen_works2 = 0
    # The game draws a foreign city at the size that the human last saw, and not at all at 0.
    if tile.city and (city := save.cities.at(tile.position)) and city.owner != save.game.human:
        city.seen_size = 0
        if is_seen:
            city.seen_size = max(city.size, 0)


def redraw_view(save: Save) -> None:
    """Show the human every tile as it is now, or not at all."""
    for tile in save.tiles:
        update_view(tile)


def set_explored(tile: Tile, civ: Civ, explored: bool) -> None:
    """Let a civ know a tile or forget it. The human's view follows."""
    tile.explored.set_to(civ.slot, explored)
    if civ.is_human:
        update_view(tile)


def reveal_around(tile: Tile, civ: Civ) -> None:
    """Let a civ know a tile and its neighbours, as a unit there would."""
    # The barbarians' bit doubles as "this hut is gone".
    if not civ.is_barbarian:
        for place in (tile.position, *tile.position.around()):
            set_explored(tile.save.tiles[place], civ, True)


def reveal_city(city: City) -> None:
    """Let a city's owner know all of its land. A city works no tile that is unexplored."""
    owner = city.save.civs[city.owner]
    if not owner.is_barbarian:
        for place in city.position.around(CITY_AREA):
            set_explored(city.save.tiles[place], owner, True)


def show_change(tile: Tile) -> None:
    """Let the human see a change, if they have explored the tile."""
    if tile.save.game.human in tile.explored:
        update_view(tile)


def require_land(tile: Tile) -> None:
    """Refuse a tile that is no land, and name the nearest that is."""
    if tile.terrain in _LAND:
        return
    cause = f"{tile.position} is no land"
    # Nobody means the ice of the poles.
    land = tile.save.tiles.where("terrain", _LAND.__contains__)
    between_the_poles = [place for place in land if 2 <= place.y < HEIGHT - 2]
    if between_the_poles:
        cause += f"; the nearest land is at {min(between_the_poles, key=tile.position.distance)}"
    raise CivError(cause)


def belongs(work: str, tile: Tile) -> bool:
    """Tell whether the game can make a work on a tile's terrain."""
    if work == "pollution":
        return not tile.is_ocean
    return work not in BELONGS_ON or tile.terrain in BELONGS_ON[work]


def set_work(tile: Tile, work: str, present: bool) -> None:
    """Put a work on a tile or take it away, with the works that go with it."""
    if getattr(tile, work) == present:
        return
    if present and not belongs(work, tile):
        ground = tables.TERRAIN.get(tile.terrain, "unknown terrain")
        fitting = join_and((terrain.title for terrain in BELONGS_ON.get(work, ())), "or") or "land"
        raise CivError(f"{tile.position} is {ground}, and {work} needs {fitting}")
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
        case "pollution", True:
            tile.save.game.add("polluted_tiles", 1)
        case "pollution", False:
            tile.save.game.add("polluted_tiles", -min(1, tile.save.game.polluted_tiles))
    show_change(tile)


def set_hut(tile: Tile, present: bool) -> None:
    """Put a hut back, or take it away. Where one can stand follows from the map's seed."""
    if present and not tile.is_hut_site:
        sites = (each.position for each in tile.save.tiles if each.is_hut_site)
        nearest = join_and(sorted(sites, key=tile.position.distance)[:2]) or "none"
        raise CivError(
            f"the map's seed allows no hut at {tile.position}; the nearest sites are {nearest}"
        )
    if tile.is_hut_site:
        tile.explored.set_to(tables.BARBARIANS, not present)
