"""The art is declared once, and the painters for Pillow and for canvas draw it alike."""

import base64
import io
import re
import subprocess
import sys
from importlib.resources import files
from typing import get_args

from PIL import Image, ImageChops

import civtools
from civtools.analysis import palette
from civtools.analysis.report.report import report
from civtools.analysis.scene import Scene
from civtools.maps.pictures import art
from civtools.maps.pictures.art import CITY_SCREEN
from civtools.maps.pictures.badges import badges_of_city, stacks_of
from civtools.maps.pictures.ground import corner
from civtools.maps.pictures.shapes import GRID, OWNER, Ellipse, Line, Polygon, Shape, square
from civtools.maps.pictures.sprites import TILE, sprite
from civtools.maps.viewer.art_json import icon_json
from civtools.maps.viewer.world import world_of
from civtools.model.ids import Terrain
from civtools.model.prices import TERRAIN_STATS
from tests.browsing import needs_browser, spot
from tests.support import arena, put_unit

OWNER_COLOR = palette.CIVS[3]
ONE_OF_EACH_KIND = (
    Polygon(((8, 8), (44, 8), (8, 44)), fill=OWNER, stroke=(200, 0, 0), width=6),
    Line(((56, 10), (86, 10), (86, 40)), stroke=OWNER, width=10),
    Ellipse((48, 70), (34, 14), fill=(0, 200, 0), stroke=(0, 0, 0), width=8),
)
PAINT_ON_CANVAS = """async ([icon, owner, size]) => {
    const { paintIcon } = await import("viewer/painter.js");
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    paintIcon(canvas.getContext("2d"), icon, [size / 2, size / 2], size, owner);
    return canvas.toDataURL();
}"""
READ_MAP_PIXEL = """([x, y]) => {
    const canvas = document.querySelector("#map");
    const box = canvas.getBoundingClientRect();
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, Math.round(box.x - x), Math.round(box.y - y));
    return [...copy.getImageData(0, 0, 1, 1).data];
}"""


def every_icon():
    ground = [*art.TERRAIN.values(), *art.MARKS.values(), *art.RESOURCES.values()]
    return [*ground, *art.UNITS.values(), *art.BADGES.values(), *CITY_SCREEN.values(), art.CITY]


def on_gray(image):
    return Image.alpha_composite(Image.new("RGBA", image.size, "gray"), image).convert("RGB")


def test_both_painters_support_every_kind_of_shape():
    assert {type(shape) for shape in ONE_OF_EACH_KIND} == set(get_args(Shape))
    for shape in ONE_OF_EACH_KIND:
        assert sprite((shape,)).getbbox() is not None
    painter = (files("civtools.maps.viewer") / "painter.js").read_text("utf-8")
    kinds_sent = {shape["kind"] for shape in icon_json(ONE_OF_EACH_KIND)}
    assert set(re.findall(r'case "(\w+)":', painter)) == kinds_sent


@needs_browser
def test_both_painters_draw_every_icon_alike(visit, demo):
    page = visit(civtools.to_html(report(demo)))
    for icon in (ONE_OF_EACH_KIND, *every_icon()):
        url = page.evaluate(PAINT_ON_CANVAS, [icon_json(icon), palette.css(OWNER_COLOR), GRID])
        by_canvas = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        by_pillow = sprite(icon, OWNER_COLOR, GRID)
        # They antialias differently, so compare them at the size of the PNG.
        shrunk = [on_gray(image).reduce(GRID // TILE) for image in (by_canvas, by_pillow)]
        assert max(high for _, high in ImageChops.difference(*shrunk).getextrema()) < 64, icon


@needs_browser
def test_one_new_entry_shows_in_the_picture_and_on_the_page(visit, demo, monkeypatch):
    scene = Scene(demo)
    cities = {city.position for city in demo.cities}
    unit = next(unit for unit in demo.units if unit.position not in cities)
    taken = cities | {unit.position for unit in demo.units}
    plains = [tile for tile in demo.tiles if tile.terrain == Terrain.PLAINS and tile.special]
    resource = next(tile for tile in plains if tile.position not in taken)
    magenta = (255, 0, 255)
    lime = (0, 255, 0)
    monkeypatch.setitem(art.UNITS, unit.type, (Polygon(square(0), fill=magenta),))
    monkeypatch.setitem(art.RESOURCES, "Horses", (Polygon(square(0), fill=lime),))

    picture = Image.open(io.BytesIO(civtools.to_png(scene)))
    page = visit(civtools.to_html(report(demo)))
    pixels = []
    for place, color in ((unit.position, magenta), (resource.position, lime)):
        left, top = corner(scene, place)
        assert picture.getpixel((left + TILE // 2, top + TILE // 2)) == color
        pixels.append(page.evaluate(READ_MAP_PIXEL, list(spot(page, *place))))
    assert pixels == [[*magenta, 255], [*lime, 255]]


def test_each_unit_and_each_resource_has_a_distinct_icon():
    assert len(set(art.UNITS.values())) == len(civtools.UnitId) == 28
    names = {ground.resource for ground in TERRAIN_STATS.values()} - {""}
    assert len({art.RESOURCES[name] for name in names}) == len(names)


def test_no_resource_is_drawn_where_it_has_no_effect(demo):
    marks = world_of(demo)["ground"]["marks"]
    terrain = demo.tiles.layer("terrain")
    assert any(tile.special and tile.terrain == Terrain.GRASSLAND for tile in demo.tiles)
    assert {terrain[index] for index in marks["shield"]} == {Terrain.GRASSLAND, Terrain.RIVER}
    assert {terrain[index] for index in marks["resource"]}.isdisjoint({9, 10})


def test_a_stack_shows_its_ship_or_else_its_best_defender():
    save = arena()
    for kind, x in (("Legion", 70), ("Trireme", 70), ("Catapult", 5), ("Phalanx", 5)):
        unit = put_unit(save.human, kind, x, 5)
    unit.veteran = unit.fortified = True
    stacks = {place: (top.title, badges) for place, (top, badges) in stacks_of(save.units).items()}
    assert stacks[70, 5] == ("Trireme", ["several units", "cargo"])
    assert stacks[5, 5] == ("Phalanx", ["several units", "fortified", "veteran"])
    assert badges_of_city(save.cities["Rome"], {(3, 30)}) == ["capital", "garrison"]


def test_borders_do_not_tint_the_terrain(demo):
    plain, bordered = (
        Image.open(io.BytesIO(civtools.to_png(Scene(demo, layer))))
        for layer in ("terrain", "owners")
    )
    left, top = corner(Scene(demo), demo.tiles[19, 19].position)
    box = (left, top, left + TILE, top + TILE)
    assert plain.crop(box) == bordered.crop(box)
    assert plain != bordered


@needs_browser
def test_fog_hides_what_a_civ_has_not_seen_and_each_layer_shows_its_value(visit, demo):
    page = visit(civtools.to_html(report(demo)))
    for layer, place, words in (
        ("Fog", demo.cities["Babylon"].position, "Not explored by the Romans"),
        ("Borders", (19, 19), "land of the Romans"),
        ("Continents", (19, 20), f"continent {demo.tiles[19, 20].continent}"),
        ("City sites", (19, 19), "site"),
    ):
        page.select_option("#layer", label=layer)
        page.mouse.move(*spot(page, *place))
        assert words in page.inner_text("#readout")
        assert ("Babylonians" in page.inner_text("#legend")) == (layer != "Fog")
    page.click("#show-symbols")
    assert "Battleship" in page.inner_text("#symbols")


def test_the_viewer_needs_no_pillow():
    """The standalone editor runs on Pyodide, which has no Pillow."""
    program = "import sys; sys.modules['PIL'] = None; import civtools.maps.viewer.pages"
    subprocess.run([sys.executable, "-c", program], check=True)
