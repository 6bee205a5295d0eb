"""The value of a tile as a city site, and the best free sites."""

from typing import NamedTuple

from civtools.model import tables
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.prices import SHIELD_TERRAINS, TERRAIN_STATS, Yields
from civtools.model.save import SaveData, Tile
from civtools.output.document import Document, Paragraph, Span, Table, Text
from civtools.rules.survey import score_sites
from civtools.save import Save

_SITES_SHOWN = 5


class Site(NamedTuple):
    """A free site for a city.

    `score` is the game's own rating, from 8 to 15. The yields are the totals of its 21 tiles
    without improvements. `explored` is whether the player has seen it.
    """

    position: Position
    score: int
    terrain: str
    food: int
    shields: int
    trade: int
    explored: bool


def bare_yields(save: SaveData, place: Position) -> Yields:
    """Return the total yields of a city's tiles without roads, mines or irrigation."""
    yields = [tile_yields(save.tiles[each]) for each in place.around(CITY_AREA)]
    return Yields(*map(sum, zip(*yields, strict=True)))


def tile_yields(tile: Tile) -> Yields:
    """Return a tile's yields without roads, mines or irrigation."""
    yields = TERRAIN_STATS[tile.terrain].yields[tile.special]
    if tile.terrain in SHIELD_TERRAINS and not tile.has_shield:
        return yields._replace(shields=0)
    return yields


def land_around(save: SaveData, start: Position) -> set[Position]:
    """Return all the land that a unit can walk to from a tile."""
    reached = {start}
    edge = {start}
    while edge:
        neighbours = {each for place in edge for each in place.around()} - reached
        edge = {place for place in neighbours if not save.tiles[place].is_ocean}
        reached |= edge
    return reached


def best_free_sites(save: Save) -> list[Site]:
    """Return the best sites outside the radius of every city and of every better site.

    The game scores its sites once, in 4000 BC. These scores are for the current terrain.
    """
    scored = save.copy()
    score_sites(scored)
    taken = {place for city in save.cities for place in city.position.around(CITY_AREA)}
    free = [place for place in scored.tiles.where("site_score", bool) if place not in taken]
    candidates = [_site(scored.tiles[place]) for place in free]
    candidates.sort(key=lambda site: (-site.score, -site.food - site.shields - site.trade))
    best: list[Site] = []
    for site in candidates:
        if site.position not in taken and len(best) < _SITES_SHOWN:
            best.append(site)
            taken.update(site.position.around(CITY_AREA))
    return best


def _site(tile: Tile) -> Site:
    save = tile.save
    food, shields, trade = bare_yields(save, tile.position)
    is_explored = save.game.human in tile.explored
    terrain = tables.TERRAIN[tile.terrain]
    return Site(tile.position, tile.site_score, terrain, food, shields, trade, is_explored)


def site_table(sites: list[Site]) -> Document:
    """Yield a table of city sites, and its legend."""
    rows: list[list[Text]] = [
        [Span(str(site.position), places=[site.position]), *site[1:]] for site in sites
    ]
    yield Table(("At", "Score", "Terrain", "Food", "Shields", "Trade", "Explored"), rows)
    legend = "Score: the game's rating, 8 to 15. Yields: all 21 tiles, without improvements."
    yield Paragraph(legend, "muted")
