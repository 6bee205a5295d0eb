"""The sample's world: a half-size sketch, roughened with the game's random number generator."""

from itertools import pairwise

from civformats.editions import ENGLISH
from civformats.sve import HEIGHT, WIDTH
from civtools.editing.new.blank import blank_game
from civtools.editing.terrain import Painter
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.stock_units import modified_fields
from civtools.rules.arithmetic import RandomGenerator
from civtools.rules.survey import bare_terrain, find_regions, size_of
from civtools.save import Save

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
    """Return an empty ocean world with the standard unit types."""
    save = blank_game(ENGLISH)
    for stats in save.unit_types:
        for field, value in modified_fields(stats).items():
            setattr(stats, field, value)
    return save


def line(start: tuple[int, int], end: tuple[int, int]) -> list[Position]:
    """Return the tiles on a straight line, including both ends."""
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
    return [
        Position(*(a + round((b - a) * step / steps) for a, b in zip(start, end, strict=True)))
        for step in range(steps + 1)
    ]


def draw_world(save: Save, city_sites: list[Position]) -> None:
    rng = RandomGenerator(1991)
    for tile in save.tiles:
        x, y = tile.position
        dx, dy = (-1, 0, 0, 0, 1)[rng.roll(5)], (-1, 0, 0, 0, 1)[rng.roll(5)]
        sketched = _SKETCH[min(max(y + dy, 0), HEIGHT - 1) // 2][(x + dx) % WIDTH // 2]
        tile.terrain = Terrain.ARCTIC if y in (0, HEIGHT - 1) else _PIXELS[sketched]
    for bends in _RIVERS:
        for start, end in pairwise(bends):
            for place in line(start, end):
                if not save.tiles[place].is_ocean:
                    save.tiles[place].terrain = Terrain.RIVER
    for place in city_sites:
        save.tiles[place].terrain = Terrain.GRASSLAND
    _remove_specks(save)
    Painter(save).finish(everything=True)


def _remove_specks(save: Save) -> None:
    """Fill in the tiny lakes and islands that the roughening left."""
    for of_sea, filling in ((True, Terrain.GRASSLAND), (False, Terrain.OCEAN)):
        for region in find_regions(bare_terrain(save), of_sea):
            for run in region if size_of(region) < 8 else ():
                for index in range(run.start, run.stop):
                    save.tiles[Position.of_index(index)].terrain = filling
