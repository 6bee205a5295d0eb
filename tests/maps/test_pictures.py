import io
import json

import pytest
from click.testing import CliRunner
from PIL import Image

from civtools.analysis import palette
from civtools.analysis.scene import Scene, left_edge_for
from civtools.cli.main import civtools as program
from civtools.maps.pictures.labels import place_labels
from civtools.maps.pictures.poster import to_png
from civtools.maps.pictures.sprites import TILE
from tests.support import DEMO, arena, needs_shared, real, run


def sign_at(x, y, *options):
    drawn = json.loads(run("map", DEMO, "--json", *options).stdout)
    return drawn["rows"][y][(x - drawn["left"]) % 80]


@pytest.mark.parametrize(
    ("x", "y", "options", "sign"),
    [
        (24, 23, [], "G"),
        (53, 24, [], "g"),
        (25, 23, ["--layer=owners"], "6"),
        (54, 24, ["--layer=continents"], "1"),
        (25, 23, ["--layer=continents"], "2"),
        (20, 21, ["--layer=sites"], "F"),
        (50, 15, ["--layer=explored"], "-"),
        (50, 15, ["--layer=explored", "--civ=Babylonians"], "B"),
    ],
)
def test_the_terminal_map_reads_without_color(x, y, options, sign):
    assert sign_at(x, y, *options) == sign


def test_color_on_a_terminal_and_a_legend():
    environment = {"FORCE_COLOR": "1", "COLORTERM": "truecolor", "TERM": "xterm", "NO_COLOR": None}
    output = CliRunner().invoke(program, ["map", str(DEMO)], env=environment, color=True).stdout
    assert "48;2;{};{};{}mG".format(*palette.CIVS[6]) in output
    assert "Greeks (Athens, 8 cities)" in output
    plain = CliRunner().invoke(
        program, ["map", str(DEMO)], env=environment | {"NO_COLOR": "1"}, color=True
    )
    assert "\x1b" not in plain.stdout


def test_an_empire_across_the_date_line_stays_whole(here):
    save = arena([(77, 10), (79, 10), (1, 10), (3, 10), (5, 10)])
    for left in (None, left_edge_for(save, "Babylonians")):
        scene = Scene(save, left=left)
        columns = [scene.column(city.x) for city in save.civs[2].cities]
        assert columns == list(range(columns[0], columns[0] + 10, 2))
    assert columns[2] in (39, 40)
    save.write("WRAP.SVE", allow_damage=True)
    rows = [
        line.replace(".", " ")
        for line in run("replay", "WRAP.SVE", "--city", "C0").stdout.splitlines()
    ]
    assert any("X L l r R" in row or "X L l R r" in row for row in rows)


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
