"""The sample's world: a sketch at half size, roughened with the game's own dice."""

from itertools import pairwise

from civformats.editions import ENGLISH
from civformats.layers import PICTURE_SIZE
from civformats.sve import HEIGHT, WIDTH
from civtools.model import tables
from civtools.model.buffers import MapFile
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.save import Save, Tile
from civtools.rules.arithmetic import Dice

from .stock_units import STOCK_UNITS

_SKETCH = [
    "........................................",
    "........................................",
    "........tttt..............ttt...........",
    ".....tttttfft...........tttttttt........",
    "....tffffffhhf.........tfffhmmfft.......",
    "...ffggfhhmmhff.......fffgghhmhffff.....",
    "...fgggghmmhggg.......ggggpphhggffg.....",
    "....ggpgghhgggff.....ggpgggpgggggggg....",
    ".....gppggggggfg.....gggggppppgfggpg....",
    ".....gggpggfggg.......ghgggpddpggppp....",
    "....gggggggffgg.......hhggppdddpgggp....",
    "...gfgghhgggggg........gggpddddppgg.....",
    "...ffgghmhggpgg.........ggpddhdpgggf....",
    "....ggghhgppppgg.........gppdhhpggff....",
    ".....gggppddppgg..........gpphmhggf.....",
    "......gppddddpg............ggghggg......",
    ".......ppdddppg...........jggggggs......",
    "........pppggg...........jjjggggss......",
    "........ggggjj...........jjjjgfgg.......",
    ".......sggjjjj............jjggfg........",
    ".......ssgjjj...............ggg.........",
    "........ggg.............................",
    "........................................",
    "........................................",
    "........................................",
]
_PIXELS = dict(zip(".fsptgjhmd", (1, 2, 3, 6, 7, 10, 11, 12, 13, 14), strict=True))

_RIVERS = (
    ((22, 14), (22, 18), (25, 18), (25, 20), (28, 20), (28, 21), (33, 21)),
    ((64, 27), (64, 23), (66, 23), (66, 21), (69, 21), (69, 22), (74, 22)),
)


def blank_save() -> Save:
    """An ocean with nobody in it."""
    save = Save(bytes(ENGLISH.layout.size), MapFile.encode(bytes(PICTURE_SIZE)))
    game = save.game
    game.year, game.researching, game.rule_flags, game.opponents = -4000, tables.NONE, 15, 6
    game.active_mask.add(tables.BARBARIANS)
    for city in save.cities.slots():
        city.status = tables.FREE_CITY
        city.routes.fill_bytes(0xFF)
        city.garrison.fill_bytes(tables.NO_GARRISON)
    save.wonders.fill_bytes(0xFF)
    for stats, (name, *numbers) in zip(save.unit_types, STOCK_UNITS, strict=True):
        stats.name = name
        fields = list(ENGLISH.layout.members["unit_types"].field.item.members)[1:]
        for field, number in zip(fields, numbers, strict=True):
            setattr(stats, field, number)
    for civ in save.civs:
        civ.tribe = civ.last_audience = civ.spaceship_arrival = tables.NONE
        for blank in (civ.advance_source, civ.goal_kind, civ.spaceship):
            blank.fill_bytes(0xFF)
        for unit in civ.units.slots():
            unit.type = unit.next = unit.home = tables.NONE
    barbarians = save.civs[tables.BARBARIANS]
    barbarians.leader, barbarians.name, barbarians.adjective = "Attila", "Barbarians", "Barbarian"
    for tile in save.tiles:
        tile.terrain = Terrain.OCEAN
    return save


def line(start: tuple[int, int], end: tuple[int, int]) -> list[Position]:
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
    return [
        Position(*(a + round((b - a) * step / steps) for a, b in zip(start, end, strict=True)))
        for step in range(steps + 1)
    ]


def draw_world(save: Save, city_sites: list[Position]) -> None:
    dice = Dice(1991)
    for tile in save.tiles:
        x, y = tile.position
        dx, dy = (-1, 0, 0, 0, 1)[dice.roll(5)], (-1, 0, 0, 0, 1)[dice.roll(5)]
        sketched = _SKETCH[min(max(y + dy, 0), HEIGHT - 1) // 2][(x + dx) % WIDTH // 2]
        tile.terrain = Terrain.ARCTIC if y in (0, HEIGHT - 1) else _PIXELS[sketched]
    for bends in _RIVERS:
        for start, end in pairwise(bends):
            for place in line(start, end):
                if not save.tiles[place].is_ocean:
                    save.tiles[place].terrain = Terrain.RIVER
    for place in city_sites:
        save.tiles[place].terrain = Terrain.GRASSLAND
    _number_continents(save)
    for tile in save.tiles:
        if not tile.is_ocean:
            tile.claim = tile.site_score = _site_score(tile)
            save.game.continent_sites.add(tile.continent, int(tile.claim >= 12))


def _site_score(tile: Tile) -> int:
    fertile = (Terrain.GRASSLAND, Terrain.PLAINS, Terrain.RIVER)
    around = (tile.save.tiles[place] for place in tile.position.around())
    return (
        min(15, 8 + sum(each.terrain in fertile for each in around))
        if tile.terrain in fertile
        else 0
    )


def _number_continents(save: Save) -> None:
    """Specks that the roughening left take the nature of what surrounds them."""
    for region in _regions(save):
        if len(region) < 8:
            for tile in region:
                tile.terrain = Terrain.GRASSLAND if tile.is_ocean else Terrain.OCEAN
    numbers = {True: 0, False: 0}
    for region in sorted(_regions(save), key=len, reverse=True):
        is_ocean = region[0].is_ocean
        numbers[is_ocean] += 1
        (save.game.ocean_size if is_ocean else save.game.continent_size)[numbers[is_ocean]] = len(
            region
        )
        for tile in region:
            tile.continent = numbers[is_ocean]


def _regions(save: Save) -> list[list[Tile]]:
    unvisited = {tile.position: tile for tile in save.tiles}
    regions = []
    while unvisited:
        region = [unvisited.pop(next(iter(unvisited)))]
        for tile in region:
            for place in tile.position.around():
                if place in unvisited and unvisited[place].is_ocean == tile.is_ocean:
                    region.append(unvisited.pop(place))
        regions.append(region)
    return regions
