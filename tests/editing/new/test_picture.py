"""Reading terrain from images."""

import random

import pytest
from PIL import Image

from civtools import Terrain
from civtools.editing.new.picture import GRID, PAINTS, classify_points, read_terrain


def terrains_of(image, tmp_path, name="world.png"):
    image.save(tmp_path / name)
    return read_terrain(tmp_path / name)[0]


@pytest.mark.parametrize(
    ("colors", "terrains"),
    [
        ("lightblue skyblue deepskyblue lightsteelblue powderblue cyan navy black", "Ocean"),
        ("#aadaff #aad3df #c6ecff", "Ocean"),
        ("lightgreen lime green darkgreen olivedrab palegreen", "Grassland Forest Jungle"),
        ("yellow khaki wheat tan olive", "Plains Desert"),
        ("saddlebrown sienna", "Hills"),
        ("snow whitesmoke", "Arctic"),
    ],
)
def test_a_color_is_classified_by_its_hue(tmp_path, colors, terrains):
    for color in colors.split():
        (terrain,) = set(terrains_of(Image.new("RGB", (8, 5), color), tmp_path))
        assert Terrain(terrain).title in terrains.split(), color


def test_every_paint_survives_jpeg_compression(tmp_path):
    image = Image.new("RGB", (800, 500), PAINTS[Terrain.OCEAN])
    for row, paint in enumerate(PAINTS.values()):
        image.paste(paint, (0, 40 * row, 400, 40 * row + 40))
    layer = terrains_of(image, tmp_path, "world.jpg")
    assert [layer[80 * (4 * row + 2) + 5] for row in range(len(PAINTS))] == list(PAINTS)


def test_16_bit_gray_gives_the_same_terrain_as_8_bit_gray(tmp_path):
    narrow = Image.linear_gradient("L")
    wide = narrow.convert("I").point(lambda gray: gray * 257).convert("I;16")
    layer = terrains_of(wide, tmp_path)
    assert layer == terrains_of(narrow, tmp_path)
    assert set(layer) == {Terrain.OCEAN, Terrain.MOUNTAINS, Terrain.TUNDRA, Terrain.ARCTIC}


def test_distinct_colors_of_one_terrain_are_separate_groups():
    image = Image.new("RGB", GRID, "navy")
    image.paste("lightblue", (0, 0, 80, 80))
    groups = classify_points(GRID, image.tobytes()).groups
    assert groups == [((0, 0, 128), Terrain.OCEAN), ((173, 216, 230), Terrain.OCEAN)]


def test_noise_has_few_groups_and_each_is_used():
    picture = classify_points(GRID, random.Random(1).randbytes(3 * GRID[0] * GRID[1]))
    assert len(picture.groups) <= 24
    assert set(picture.tiles) == set(range(len(picture.groups)))
