"""The picture of land and sea, with everything on it but cities and units."""

from collections.abc import Callable

from PIL import Image, ImageFilter

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.scene import Scene
from civtools.model import tables
from civtools.model.geometry import NEIGHBOURS, Position
from civtools.model.ids import Terrain
from civtools.model.save import Tiles
from civtools.render.pictures import palette, sprites
from civtools.render.pictures.palette import Color
from civtools.render.pictures.sprites import TILE, Steps

SIZE = WIDTH * TILE, HEIGHT * TILE
ROAD: Color = (118, 82, 48)
RAILROAD: Color = (44, 40, 44)
_SHORE: Color = (214, 204, 160)
_TINT_SHARE = 0.8
MARKS = ("irrigation", "mine", "fortress", "pollution", "special", "hut")
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def corner(scene: Scene, position: Position) -> tuple[int, int]:
    return scene.column(position.x) * TILE, position.y * TILE


def stamp(image: Image.Image, sprite: Image.Image, at: tuple[int, int]) -> None:
    image.paste(sprite, at, sprite)


def _grid(scene: Scene, mode: str, value: Callable[[Position], int | Color]) -> Image.Image:
    """One pixel a tile."""
    image = Image.new(mode, (WIDTH, HEIGHT))
    for place in scene.terrain:
        image.putpixel((scene.column(place.x), place.y), value(place))
    return image


def _above(image: Image.Image, level: int, sharpness: int) -> Image.Image:
    return image.point(
        [min(max(128 + (value - level) * sharpness, 0), 255) for value in range(256)]
    )


def _land_color(scene: Scene, place: Position) -> Color:
    if not scene.is_land(place):
        # The rounded coast reaches a little into sea tiles.
        place = next(filter(scene.is_land, place.around()), place)
    color = palette.of_terrain(scene.terrain[place])
    if place in scene.numbers:
        return palette.mix(color, palette.of_number(scene.layer, scene.numbers[place]), _TINT_SHARE)
    return palette.mix(color, (150, 150, 145), 0.6) if scene.numbers else color


def draw_ground(scene: Scene, margin_below: int = 0) -> Image.Image:
    land = _grid(scene, "L", lambda place: 255 * scene.is_land(place))
    # Blurring the squares and cutting at a level rounds the coast.
    height = land.resize(SIZE, Image.Resampling.NEAREST).filter(ImageFilter.GaussianBlur(TILE / 4))
    image = Image.new("RGB", (SIZE[0], SIZE[1] + margin_below), palette.DEEP_SEA)
    image.paste(
        palette.SHALLOWS, (0, 0), _above(land.resize(SIZE, Image.Resampling.BICUBIC), 40, 2)
    )
    image.paste(_SHORE, (0, 0), _above(height, 92, 12))
    colors = _grid(scene, "RGB", lambda place: _land_color(scene, place))
    inland = _above(height, 118, 12)
    # Row by row, as a second picture of full size would double the memory.
    for y in range(HEIGHT):
        box = (0, y * TILE, SIZE[0], (y + 1) * TILE)
        strip = colors.crop((0, y, WIDTH, y + 1)).resize((SIZE[0], TILE), Image.Resampling.NEAREST)
        image.paste(strip, box, inland.crop(box))
    for place in scene.terrain:
        if not scene.shows(place):
            image.paste(palette.UNEXPLORED, _box(corner(scene, place)))
        elif not scene.is_numbered:
            _draw_features(image, scene, place)
    return image


def _box(at: tuple[int, int]) -> tuple[int, int, int, int]:
    return at[0], at[1], at[0] + TILE, at[1] + TILE


def _toward(place: Position, steps: Steps, joins: Callable[[Position], bool]) -> Steps:
    others = (Position((place.x + dx) % WIDTH, place.y + dy) for dx, dy in steps)
    return tuple(
        step for step, other in zip(steps, others, strict=True) if other.on_map and joins(other)
    )


def _road_steps(tiles: Tiles, place: Position) -> Steps:
    def is_paved(other: Position) -> bool:
        return tiles[other].city or tiles[other].road or tiles[other].railroad

    steps = _toward(place, tables.SPIRAL[NEIGHBOURS], is_paved)
    # A diagonal beside a straight stretch only clutters.
    return tuple((dx, dy) for dx, dy in steps if not (dx and dy and {(dx, 0), (0, dy)} & {*steps}))


def _draw_features(image: Image.Image, scene: Scene, place: Position) -> None:
    at, tile = corner(scene, place), scene.save.tiles[place]
    stamp(image, sprites.shape(tables.TERRAIN.get(tile.terrain, "")), at)
    if tile.terrain == Terrain.RIVER:
        wet = _toward(
            place, _SIDES, lambda other: scene.terrain[other] in (Terrain.RIVER, Terrain.OCEAN)
        )
        stamp(image, sprites.spokes(wet, palette.WATER, 18), at)
    if tile.city:
        return
    if tile.road or tile.railroad:
        steps = _road_steps(scene.save.tiles, place)
        stamp(image, sprites.spokes(steps, RAILROAD if tile.railroad else ROAD, 8), at)
    for mark in MARKS:
        if getattr(tile, mark):
            stamp(image, sprites.shape("fish" if mark == "special" and tile.is_ocean else mark), at)
