"""A timeline as an animated GIF."""

from collections.abc import Iterable, Iterator

from PIL import GifImagePlugin, Image, ImageChops, ImageDraw

from civtools.analysis import palette
from civtools.analysis.scene import Scene, territories
from civtools.analysis.timeline.frames import Frame, FrameCity
from civtools.analysis.timeline.timeline import Timeline
from civtools.common.wording import printable
from civtools.maps.pictures import art
from civtools.maps.pictures.ground import MAP_HEIGHT, MAP_WIDTH, draw_borders, draw_ground
from civtools.maps.pictures.png import font
from civtools.maps.pictures.sprites import TILE, paste_sprite, sprite

# In pixels. The GIF is half as wide and as high as the PNG.
_REDUCTION = 2
_TILE = TILE // _REDUCTION
_WIDTH = MAP_WIDTH // _REDUCTION
_HEIGHT = MAP_HEIGHT // _REDUCTION
_CAPTION_HEIGHT = 56

# A longer game plays faster, so that every animation lasts about the same time.
_WHOLE_GAME_MS = 15_000
_SHORTEST_FRAME_MS = 100
_LONGEST_FRAME_MS = 1200
_LAST_FRAME_MS = 3000

# The last index of the palette is transparent, and marks a pixel that has not changed.
_UNCHANGED = 255
_END_OF_GIF = b";"


def to_gif(timeline: Timeline) -> bytes:
    """Return a timeline as an animated GIF."""
    scene = Scene(timeline.world, left=timeline.left)
    ground = Image.new("RGB", (_WIDTH, _HEIGHT + _CAPTION_HEIGHT), palette.INK)
    ground.paste(draw_ground(scene).reduce(_REDUCTION))

    # With a palette per frame, the ground would flicker and each frame would be stored in full.
    busiest = max(timeline.frames, key=lambda frame: len(frame.towns))
    colors = _gif_palette(_draw_frame(ground, scene, busiest))
    drawn = (_draw_frame(ground, scene, frame) for frame in timeline.frames)
    images = (image.quantize(palette=colors, dither=Image.Dither.NONE) for image in drawn)
    return b"".join(_encode(images, _durations(len(timeline.frames))))


def _encode(images: Iterable[Image.Image], durations: list[int]) -> Iterator[bytes]:
    """Yield the parts of a GIF. Pillow's `save` would keep every frame in memory until the end."""
    previous = None
    for image, duration in zip(images, durations, strict=True):
        indexes = Image.frombytes("L", image.size, image.tobytes())
        if previous is None:
            yield from GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})[0]
        else:
            is_same = ImageChops.difference(indexes, previous).point([255] + [0] * 255)
            image.paste(_UNCHANGED, mask=is_same)
        yield from GifImagePlugin.getdata(image, duration=duration, transparency=_UNCHANGED)
        previous = indexes
    yield _END_OF_GIF


def _durations(frame_count: int) -> list[int]:
    usual = min(max(_WHOLE_GAME_MS // frame_count, _SHORTEST_FRAME_MS), _LONGEST_FRAME_MS)
    durations = [usual] * frame_count
    durations[-1] = _LAST_FRAME_MS
    return durations


def _gif_palette(sample: Image.Image) -> Image.Image:
    """Return 255 colors: the exact colors of civs and text, and the rest from a sample frame."""
    exact_colors = [*palette.CIVS, palette.UNKNOWN, palette.INK, palette.PAPER]
    reduced = sample.quantize(_UNCHANGED - len(exact_colors), Image.Quantize.FASTOCTREE)
    channels: list[int] = []
    for color in exact_colors:
        channels.extend(color)
    channels.extend(reduced.getpalette() or ())
    # The transparent index repeats the first color, so that no pixel is ever given that index.
    reduced.putpalette([*channels, *channels[:3] * 256][: 3 * 256])
    return reduced


def _draw_frame(ground: Image.Image, scene: Scene, frame: Frame) -> Image.Image:
    image = ground.copy()
    _draw_territories(image, scene, frame)
    _draw_cities(image, scene, frame)
    _draw_caption(image, frame)
    return image


def _center(scene: Scene, city: FrameCity) -> tuple[int, int]:
    left = scene.column(city.position.x) * _TILE
    top = city.position.y * _TILE
    return left + _TILE // 2, top + _TILE // 2


def _draw_territories(image: Image.Image, scene: Scene, frame: Frame) -> None:
    owners = territories((city.position, city.owner) for city in frame.towns)
    draw_borders(ImageDraw.Draw(image), scene, owners, _TILE)


def _draw_cities(image: Image.Image, scene: Scene, frame: Frame) -> None:
    for city in frame.towns:
        x, y = _center(scene, city)
        radius = 6 + min(max(city.size, 0), 20) // 4
        icon = sprite(art.CITY, palette.of_civ(city.owner), size=2 * radius)
        paste_sprite(image, icon, (x - radius, y - radius))


def _draw_caption(image: Image.Image, frame: Frame) -> None:
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, _HEIGHT, image.width, image.height), palette.INK)
    draw.text((10, _HEIGHT + 4), frame.date, palette.PAPER, font(20))
    latest_events = "; ".join(frame.events[-2:])
    draw.text((130, _HEIGHT + 9), printable(latest_events), palette.PAPER, font(14))
    left = 10.0
    for slot, name in frame.civs.items():
        text = printable(name)
        draw.text((left, _HEIGHT + 33), text, palette.of_civ(slot), font(15))
        left += font(15).getlength(text) + 18
