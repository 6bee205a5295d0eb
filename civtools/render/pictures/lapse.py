"""A timeline as an animated GIF."""

import io

from PIL import Image, ImageDraw

from civtools.analysis.scene import Scene
from civtools.analysis.timeline.frames import Frame
from civtools.analysis.timeline.timeline import Timeline
from civtools.common.wording import printable
from civtools.render.pictures import palette
from civtools.render.pictures.ground import SIZE, draw_ground
from civtools.render.pictures.poster import font
from civtools.render.pictures.sprites import TILE

_STEP = TILE // 2
_WIDTH, _HEIGHT, _CAPTION = SIZE[0] // 2, SIZE[1] // 2, 56
# In milliseconds. A long game plays faster, so that each takes about as long to watch.
_WHOLE, _SHORTEST, _LONGEST, _LAST = 15_000, 100, 1200, 3000


def to_gif(story: Timeline) -> bytes:
    """Draw a game's frames as a time-lapse."""
    scene = Scene(story.world, left=story.left)
    ground = Image.new("RGB", (_WIDTH, _HEIGHT + _CAPTION), palette.INK)
    ground.paste(draw_ground(scene).reduce(2))
    # One palette for all, or the ground would flicker and each frame be stored whole.
    busiest = max(story.frames, key=lambda frame: len(frame.towns))
    colors = _palette(_draw(ground, scene, busiest))
    first, *rest = (
        _draw(ground, scene, frame).quantize(palette=colors, dither=Image.Dither.NONE)
        for frame in story.frames
    )
    pace = min(max(_WHOLE // len(story.frames), _SHORTEST), _LONGEST)
    file = io.BytesIO()
    durations = [*[pace] * len(rest), _LAST]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _palette(sample: Image.Image) -> Image.Image:
    fixed = [*palette.CIVS, palette.UNKNOWN, palette.INK, palette.PAPER]
    colors = sample.quantize(256 - len(fixed), Image.Quantize.FASTOCTREE)
    colors.putpalette([*(part for color in fixed for part in color), *(colors.getpalette() or ())])
    return colors


def _draw(ground: Image.Image, scene: Scene, frame: Frame) -> Image.Image:
    middles = [
        ((scene.column(town.position.x) + 0.5) * _STEP, (town.position.y + 0.5) * _STEP)
        for town in frame.towns
    ]
    lands = Image.new("RGBA", ground.size)
    pen = ImageDraw.Draw(lands)
    for town, middle in zip(frame.towns, middles, strict=True):
        pen.circle(middle, 2.4 * _STEP, (*palette.of_civ(town.owner), 110))
    image = ground.copy()
    image.paste(lands, mask=lands)
    pen = ImageDraw.Draw(image)
    for town, middle in zip(frame.towns, middles, strict=True):
        radius = 5 + min(max(town.size, 0), 20) // 4
        pen.circle(middle, radius, palette.of_civ(town.owner), palette.INK, 2)
    pen.rectangle((0, _HEIGHT, *image.size), palette.INK)
    pen.text((10, _HEIGHT + 4), frame.date, palette.PAPER, font(20))
    pen.text((130, _HEIGHT + 9), printable("; ".join(frame.events[-2:])), palette.PAPER, font(14))
    left = 10.0
    for slot, name in frame.civs.items():
        pen.text((left, _HEIGHT + 33), printable(name), palette.of_civ(slot), font(15))
        left += font(15).getlength(printable(name)) + 18
    return image
