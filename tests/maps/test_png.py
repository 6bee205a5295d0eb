"""The map as a PNG."""

import io

import pytest
from PIL import Image

from civtools.analysis import palette
from civtools.analysis.scene import Scene
from civtools.maps.pictures.png import place_labels, to_png
from civtools.maps.pictures.sprites import TILE
from tests.support import needs_shared, real


@pytest.mark.parametrize("layer", ["terrain", "owners", "continents", "explored", "sites"])
def test_the_picture_has_cities_in_their_colors(demo, layer):
    scene = Scene(demo, layer)
    image = Image.open(io.BytesIO(to_png(scene)))

    def beside_the_size(x, y):
        return image.getpixel((scene.column(x) * TILE + 6, y * TILE + 12))

    assert beside_the_size(24, 23) == pytest.approx(palette.CIVS[6], abs=25)
    far = palette.UNEXPLORED if layer == "explored" else palette.CIVS[2]
    assert beside_the_size(45, 16) == pytest.approx(far, abs=25)


@needs_shared
def test_names_do_not_cover_each_other_in_a_crowded_game():
    scene = Scene(real("crowded/CIVIL9.SVE"))
    boxes = list(place_labels(scene, lambda city: 9 * len(city.name), 20).values())
    assert sum(a.overlap(b) > 60 for index, a in enumerate(boxes) for b in boxes[:index]) == 0
