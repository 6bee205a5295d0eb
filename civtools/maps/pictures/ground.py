"""Drawing the ground with Pillow: terrain, improvements, resources and borders."""

from collections.abc import Callable, Mapping

from PIL import Image, ImageDraw, ImageFilter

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

# In pixels.
MAP_WIDTH = WIDTH * TILE
MAP_HEIGHT = HEIGHT * TILE
_MAP_SIZE = (MAP_WIDTH, MAP_HEIGHT)

_PIXELS_PER_LINE_WIDTH = 8
_FADED_SHARE = 0.6


def corner(scene: Scene, position: Position) -> tuple[int, int]:
    """Return the top left pixel of a tile."""
    return scene.column(position.x) * TILE, position.y * TILE


def draw_ground(scene: Scene, margin_below: int = 0) -> Image.Image:
    """Return a picture of the ground, with `margin_below` extra rows of pixels for a legend."""
    image = Image.new("RGB", (MAP_WIDTH, MAP_HEIGHT + margin_below), palette.DEEP_SEA)
    _draw_coasts_and_land(image, scene)
    for place in scene.terrain:
        if not scene.shows(place):
            left, top = corner(scene, place)
            image.paste(palette.UNEXPLORED, (left, top, left + TILE, top + TILE))
        elif not scene.is_numbered:
            _draw_icons(image, scene, place)
    return image


def _draw_coasts_and_land(image: Image.Image, scene: Scene) -> None:
    land = _pixel_per_tile(scene, "L", lambda place: _land_mask_value(scene, place))
    shallows = _mask_above(land.resize(_MAP_SIZE, Image.Resampling.BICUBIC), level=40, sharpness=2)
    image.paste(palette.SHALLOWS, (0, 0), shallows)

    # Blurring the squares and then applying a threshold rounds the coast.
    blur = ImageFilter.GaussianBlur(TILE / 4)
    blurred = land.resize(_MAP_SIZE, Image.Resampling.NEAREST).filter(blur)
    image.paste(palette.SHORE, (0, 0), _mask_above(blurred, level=92, sharpness=12))

    inland = _mask_above(blurred, level=118, sharpness=12)
    colors = _pixel_per_tile(scene, "RGB", lambda place: _land_color(scene, place))
    # Paste row by row, because a second full-size picture would double the memory use.
    for y in range(HEIGHT):
        row = colors.crop((0, y, WIDTH, y + 1))
        strip = row.resize((MAP_WIDTH, TILE), Image.Resampling.NEAREST)
        box = (0, y * TILE, MAP_WIDTH, (y + 1) * TILE)
        image.paste(strip, box, inland.crop(box))


def _pixel_per_tile(
    scene: Scene, mode: str, pixel_of: Callable[[Position], int | Color]
) -> Image.Image:
    image = Image.new(mode, (WIDTH, HEIGHT))
    for place in scene.terrain:
        image.putpixel((scene.column(place.x), place.y), pixel_of(place))
    return image


def _mask_above(image: Image.Image, level: int, sharpness: int) -> Image.Image:
    """Return a soft-edged mask of the pixels of a gray picture that are brighter than `level`."""
    ramp = [128 + (value - level) * sharpness for value in range(256)]
    return image.point([min(max(value, 0), 255) for value in ramp])


def _land_mask_value(scene: Scene, place: Position) -> int:
    if scene.is_land(place):
        return 255
    return 0


def _land_color(scene: Scene, place: Position) -> Color:
    if not scene.is_land(place):
        # The rounded coast extends slightly into ocean tiles.
        place = next(filter(scene.is_land, place.around()), place)
    color = palette.of_terrain(scene.terrain[place])
    if not scene.is_numbered:
        return color
    if place in scene.numbers:
        tint = palette.of_number(scene.layer, scene.numbers[place])
        return palette.mix(color, tint, palette.TINT_SHARE)
    return palette.mix(color, palette.FADED_LAND, _FADED_SHARE)


def _draw_icons(image: Image.Image, scene: Scene, place: Position) -> None:
    at = corner(scene, place)
    tile = scene.save.tiles[place]
    is_open_sea = not (scene.is_land(place) or tile.works or tile.works2 or tile.special)
    if is_open_sea:
        return
    paste_sprite(image, sprite(art.of_terrain(tile.terrain)), at)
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
