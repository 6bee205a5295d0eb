"""Tile edits: improvements, huts and exploration."""

from civformats.sve import HEIGHT
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.geometry import CITY_AREA
from civtools.model.ids import Terrain
from civtools.model.prices import VALID_TERRAINS
from civtools.model.save import City, Civ, Tile
from civtools.rules.sight import draw_on_minimap, refresh
from civtools.save import Save

IMPROVEMENTS = ("road", "railroad", "irrigation", "mine", "fortress", "pollution")
_LAND = frozenset(tables.TERRAIN) - {Terrain.OCEAN}


def update_view(tile: Tile) -> None:
    """Update the player's view of a tile and its city, or hide them if the tile is unexplored."""
    save = tile.save
    is_seen = save.game.human in tile.explored
    if is_seen:
        refresh(tile)
        draw_on_minimap(tile)
    else:
        tile.minimap = tile.seen_works = tile.seen_works2 = 0
    # The game draws a foreign city at the size that the player last saw, and hides it if that is 0.
    if tile.city and (city := save.cities.at(tile.position)) and city.owner != save.game.human:
        city.seen_size = 0
        if is_seen:
            city.seen_size = max(city.size, 0)


def redraw_view(save: Save) -> None:
    """Update the player's view of every tile."""
    for tile in save.tiles:
        update_view(tile)


def set_explored(tile: Tile, civ: Civ, explored: bool) -> None:
    """Mark a tile as explored or unexplored by a civ, and update the player's view."""
    tile.explored.set_to(civ.slot, explored)
    if civ.is_human:
        update_view(tile)


def reveal_around(tile: Tile, civ: Civ) -> None:
    """Reveal a tile and its neighbours to a civ, as a unit there would."""
    # The barbarians' explored bit means that the tile's hut is gone.
    if not civ.is_barbarian:
        for place in (tile.position, *tile.position.around()):
            set_explored(tile.save.tiles[place], civ, True)


def reveal_city(city: City) -> None:
    """Reveal a city's land to its owner, because a city cannot work unexplored tiles."""
    owner = city.save.civs[city.owner]
    if not owner.is_barbarian:
        for place in city.position.around(CITY_AREA):
            set_explored(city.save.tiles[place], owner, True)


def show_change(tile: Tile) -> None:
    """Update the player's view of a changed tile, if it is explored."""
    if tile.save.game.human in tile.explored:
        update_view(tile)


def require_land(tile: Tile) -> None:
    """Refuse a tile that is not land, and name the nearest land in the error."""
    if tile.terrain in _LAND:
        return
    cause = f"tile {tile.position} is {'ocean' if tile.is_ocean else 'not land'}"
    # The polar ice is not a useful suggestion.
    land = tile.save.tiles.where("terrain", _LAND.__contains__)
    between_the_poles = [place for place in land if 2 <= place.y < HEIGHT - 2]
    nearest = min(between_the_poles, key=tile.position.distance, default=None)
    raise CivError(cause, hint=f"the nearest land is at {nearest}" if nearest else "")


def is_allowed_on(improvement: str, tile: Tile) -> bool:
    """Return whether the game allows an improvement on a tile's terrain."""
    if improvement == "pollution":
        return not tile.is_ocean
    return improvement not in VALID_TERRAINS or tile.terrain in VALID_TERRAINS[improvement]


def set_improvement(tile: Tile, improvement: str, present: bool) -> None:
    """Add or remove an improvement, and update those that depend on it or conflict with it."""
    if getattr(tile, improvement) == present:
        return
    if present and not is_allowed_on(improvement, tile):
        ground = tables.TERRAIN.get(tile.terrain, "unknown terrain")
        allowed = (
            join_and((terrain.title for terrain in VALID_TERRAINS.get(improvement, ())), "or")
            or "land"
        )
        raise CivError(f"tile {tile.position} is {ground}, but {improvement} needs {allowed}")
    setattr(tile, improvement, present)
    match improvement, present:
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
    """Restore or remove a hut. The map's seed determines where huts can be."""
    if present and not tile.is_hut_site:
        sites = (each.position for each in tile.save.tiles if each.is_hut_site)
        nearest = join_and(sorted(sites, key=tile.position.distance)[:2]) or "none"
        raise CivError(
            f"the map's seed allows no hut at {tile.position}",
            hint=f"the nearest sites are {nearest}",
        )
    if tile.is_hut_site:
        tile.explored.set_to(tables.BARBARIANS, not present)
