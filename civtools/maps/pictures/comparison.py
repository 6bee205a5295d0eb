"""A picture of a capture: the affected part of the map before and after it, side by side."""

from collections.abc import Collection

from PIL import Image, ImageDraw

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.palette import INK, PAPER
from civtools.analysis.replay.replay import Replay
from civtools.analysis.scene import Scene, left_edge_around
from civtools.common.wording import pluralize, printable
from civtools.maps.pictures import art
from civtools.maps.pictures.png import draw_map, font, png_bytes
from civtools.maps.pictures.sprites import TILE, paste_sprite, sprite
from civtools.model.geometry import Position
from civtools.save import Save

# In tiles.
_MARGIN = 4
_FEWEST_COLUMNS = 20
# In pixels.
_GAP = 16
_LINE = 34


def replay_to_png(result: Replay | Explanation) -> bytes:
    """Return a PNG of the map before and after some captures, cropped to the losers' cities."""
    before, after = result.before, result.after
    losers = {city.owner for city in before.cities if _owner_at(after, city.position) != city.owner}
    cities = [city for city in before.cities if city.owner in losers] or list(before.cities)
    places = [city.position for city in cities if city.position.on_map] or [Position(0, 0)]
    left = left_edge_around(places)
    box = _crop_box(places, left)
    owners = {_owner_at(save, place) for save in (before, after) for place in places}
    slots = sorted(slot for slot in owners if slot is not None and before.civs.get(slot))
    halves = [
        _half(title, Scene(save, "owners", left=left), box, slots)
        for title, save in (("Before", before), ("After", after))
    ]
    width, height = halves[0].size
    image = Image.new("RGB", (2 * width + 3 * _GAP, height), INK)
    for index, half in enumerate(halves):
        image.paste(half, (_GAP + index * (width + _GAP), 0))
    return png_bytes(image)


def _owner_at(save: Save, place: Position) -> int | None:
    city = save.cities.at(place)
    return city.owner if city else None


def _crop_box(places: Collection[Position], left: int) -> tuple[int, int, int, int]:
    """Return the pixels around some tiles, on a map that starts at the column `left`."""
    columns, rows = [(x - left) % WIDTH for x, _ in places], [y for _, y in places]
    margin = max(_MARGIN, (_FEWEST_COLUMNS - max(columns) + min(columns)) // 2)
    west, east = max(min(columns) - margin, 0), min(max(columns) + margin + 1, WIDTH)
    north, south = max(min(rows) - _MARGIN, 0), min(max(rows) + _MARGIN + 1, HEIGHT)
    return west * TILE, north * TILE, east * TILE, south * TILE


def _half(
    title: str, scene: Scene, box: tuple[int, int, int, int], slots: list[int]
) -> Image.Image:
    """Return a part of the map under a title, with a line below it for each civ."""
    part = draw_map(scene).crop(box)
    top = _LINE + _GAP
    image = Image.new("RGB", (part.width, top + part.height + len(slots) * _LINE + _GAP), INK)
    image.paste(part, (0, top))
    draw = ImageDraw.Draw(image)
    draw.text((0, top / 2), title, PAPER, font(24), "lm")
    civs = [scene.save.civs[slot] for slot in slots if scene.save.civs[slot].cities]
    for line, civ in enumerate(civs):
        y = top + part.height + _GAP // 2 + line * _LINE
        paste_sprite(image, sprite(art.CITY, palette.of_civ(civ.slot)), (0, y))
        text = f"{civ.title}: {pluralize(len(civ.cities), 'city')}, {civ.treasury:,} gold"
        draw.text((TILE + 8, y + TILE / 2), printable(text), PAPER, font(17), "lm")
    return image
