"""Drawing the ground with Pillow: terrain, improvements, resources and borders."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import chain

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.palette import Color
from civtools.analysis.scene import Scene
from civtools.maps.pictures import art
from civtools.maps.pictures.sprites import TILE, Steps, paste_sprite, route_sprite, sprite
from civtools.model import tables
from civtools.model.geometry import NEIGHBOURS, SIDES, Position
from civtools.model.ids import Terrain
from civtools.model.prices import SHIELD_TERRAINS
from civtools.model.save import Tiles
from civtools.model.tile import patterns
from civtools.save import Save

# In pixels.
MAP_WIDTH = WIDTH * TILE
MAP_HEIGHT = HEIGHT * TILE
_MAP_SIZE = (MAP_WIDTH, MAP_HEIGHT)

# The side of a tile while the coast is blurred, which would take long at full size.
_COARSE_TILE = 8

_PIXELS_PER_LINE_WIDTH = 8
_FADED_SHARE = 0.6
_LAND_MASK = bytes(0 if terrain == Terrain.OCEAN else 255 for terrain in range(256))


def corner(scene: Scene, position: Position) -> tuple[int, int]:
    """Return the top left pixel of a tile."""
    return scene.column(position.x) * TILE, position.y * TILE


def draw_ground(scene: Scene, margin_below: int = 0) -> Image.Image:
    """Return a picture of the ground, with `margin_below` extra rows of pixels for a legend."""
    image = Image.new("RGB", (MAP_WIDTH, MAP_HEIGHT + margin_below), palette.DEEP_SEA)
    _draw_coasts_and_land(image, scene)
    if not scene.is_numbered:
        for place in _all_but_open_sea(scene.save) - scene.hidden:
            _draw_icons(image, scene, place)
    for place in scene.hidden:
        left, top = corner(scene, place)
        image.paste(palette.UNEXPLORED, (left, top, left + TILE, top + TILE))
    return image


def _draw_coasts_and_land(image: Image.Image, scene: Scene) -> None:
    land = _pixel_per_tile(scene, "L", scene.save.tiles.layer("terrain").translate(_LAND_MASK))
    # Blurring the squares and then applying a threshold rounds the coast.
    squares = land.resize((WIDTH * _COARSE_TILE, HEIGHT * _COARSE_TILE), Image.Resampling.NEAREST)
    blur = ImageFilter.GaussianBlur(_COARSE_TILE / 4)
    blurred = squares.filter(blur).resize(_MAP_SIZE, Image.Resampling.BILINEAR)
    inland = blurred.point([_opacity(value, level=118, sharpness=12) for value in range(256)])
    blurred.putpalette(bytes(chain.from_iterable(map(_color_of_coast, range(256)))))
    image.paste(blurred)

    colors = _pixel_per_tile(scene, "RGB", _land_colors(scene))
    # Paste row by row, because a second full-size picture would double the memory use.
    for y in range(HEIGHT):
        row = colors.crop((0, y, WIDTH, y + 1))
        strip = row.resize((MAP_WIDTH, TILE), Image.Resampling.NEAREST)
        box = (0, y * TILE, MAP_WIDTH, (y + 1) * TILE)
        image.paste(strip, box, inland.crop(box))


def _pixel_per_tile(scene: Scene, mode: str, pixels: bytes) -> Image.Image:
    """Return a picture of some pixels in the order of the tiles, with the scene's left edge."""
    return ImageChops.offset(Image.frombytes(mode, (WIDTH, HEIGHT), pixels), -scene.left, 0)


def _opacity(value: int, level: int, sharpness: int) -> int:
    """Return 0 for a value well below a level, 255 well above it, and a soft edge in between."""
    return min(max(128 + (value - level) * sharpness, 0), 255)


def _color_of_coast(share_of_land: int) -> Color:
    """Return the color of the sea or the shore, given how much land is near, from 0 to 255."""
    shallowness = _opacity(share_of_land, level=26, sharpness=5) / 255
    sea = palette.mix(palette.DEEP_SEA, palette.SHALLOWS, shallowness)
    return palette.mix(sea, palette.SHORE, _opacity(share_of_land, level=92, sharpness=12) / 255)


def _land_colors(scene: Scene) -> bytes:
    """Return the color of each tile. The rounded coast extends slightly into ocean tiles."""
    colors = {place: _land_color(scene, place) for place in scene.terrain if scene.is_land(place)}
    coast: dict[tuple[int, int], Color] = {}
    # Land at a side replaces land at a corner.
    for dx, dy in sorted(tables.SPIRAL[NEIGHBOURS], key=all, reverse=True):
        coast |= {((x - dx) % WIDTH, y - dy): color for (x, y), color in colors.items()}
    sea = palette.of_terrain(Terrain.OCEAN)
    return bytes(chain.from_iterable(colors.get(at) or coast.get(at, sea) for at in scene.terrain))


def _land_color(scene: Scene, place: Position) -> Color:
    color = palette.of_terrain(scene.terrain[place])
    if not scene.is_numbered:
        return color
    if place in scene.numbers:
        tint = palette.of_number(scene.layer, scene.numbers[place])
        return palette.mix(color, tint, palette.TINT_SHARE)
    return palette.mix(color, palette.FADED_LAND, _FADED_SHARE)


def _all_but_open_sea(save: Save) -> set[Position]:
    tiles, (resources, _) = save.tiles, patterns(save)
    land = tiles.where("terrain", lambda terrain: terrain != Terrain.OCEAN)
    return {*land, *tiles.where("works", bool), *tiles.where("works2", bool), *resources}


@cache
def _terrain_sprite(terrain: int) -> Image.Image:
    # Looking a sprite up by its icon would hash all of the icon's shapes.
    return sprite(art.of_terrain(terrain))


def _draw_icons(image: Image.Image, scene: Scene, place: Position) -> None:
    at = corner(scene, place)
    tile = scene.save.tiles[place]
    paste_sprite(image, _terrain_sprite(tile.terrain), at)
    if tile.terrain == Terrain.RIVER:
        paste_sprite(image, route_sprite(art.RIVER, _river_steps(scene, place)), at)
    if tile.city:
        return
    if tile.railroad:
        paste_sprite(image, route_sprite(art.RAILROAD, _road_steps(scene.save.tiles, place)), at)
    elif tile.road:
        paste_sprite(image, route_sprite(art.ROAD, _road_steps(scene.save.tiles, place)), at)
    for improvement, icon in art.IMPROVEMENTS.items():
        if getattr(tile, improvement):
            paste_sprite(image, sprite(icon), at)
    if tile.terrain in SHIELD_TERRAINS and tile.has_shield:
        paste_sprite(image, sprite(art.SHIELD), at)
    if tile.special:
        paste_sprite(image, sprite(art.of_resource(tile.terrain)), at)
    if tile.hut:
        paste_sprite(image, sprite(art.HUT), at)


def _connected_steps(place: Position, steps: Steps, connects: Callable[[Position], bool]) -> Steps:
    connected = []
    for dx, dy in steps:
        neighbor = Position((place.x + dx) % WIDTH, place.y + dy)
        if neighbor.on_map and connects(neighbor):
            connected.append((dx, dy))
    return tuple(connected)


def _river_steps(scene: Scene, place: Position) -> Steps:
    def is_water(other: Position) -> bool:
        return scene.terrain[other] in (Terrain.RIVER, Terrain.OCEAN)

    return _connected_steps(place, SIDES, is_water)


def _road_steps(tiles: Tiles, place: Position) -> Steps:
    def is_paved(other: Position) -> bool:
        return tiles[other].city or tiles[other].road or tiles[other].railroad

    paved = _connected_steps(place, tables.SPIRAL[NEIGHBOURS], is_paved)
    steps = []
    for dx, dy in paved:
        is_diagonal = dx != 0 and dy != 0
        # Omit a diagonal next to a straight segment, as it would only add clutter.
        if is_diagonal and ((dx, 0) in paved or (0, dy) in paved):
            continue
        steps.append((dx, dy))
    return tuple(steps)


def draw_borders(
    draw: ImageDraw.ImageDraw, scene: Scene, owners: Mapping[Position, int], tile_size: int
) -> None:
    """Draw each border just inside its territory, so that adjacent borders are both visible."""
    width = max(tile_size // _PIXELS_PER_LINE_WIDTH, 2)
    for place, owner in owners.items():
        left = scene.column(place.x) * tile_size
        top = place.y * tile_size
        right = left + tile_size - 1
        bottom = top + tile_size - 1
        edges = {
            (0, -1): (left, top, right, top + width - 1),
            (0, 1): (left, bottom - width + 1, right, bottom),
            (-1, 0): (left, top, left + width - 1, bottom),
            (1, 0): (right - width + 1, top, right, bottom),
        }
        for (dx, dy), edge in edges.items():
            if owners.get(Position((place.x + dx) % WIDTH, place.y + dy)) != owner:
                draw.rectangle(edge, palette.of_civ(owner))
