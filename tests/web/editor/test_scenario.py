"""Making a scenario from nothing, with few actions."""

import io
import zipfile
from pathlib import Path

from PIL import Image

import civtools
from civtools import Building, Terrain
from tests.browsing import Editor, needs_browser, served

pytestmark = needs_browser

HOMES = {"Romans": 6, "Babylonians": 22, "Germans": 38, "Egyptians": 54, "Americans": 70}


class CountingEditor(Editor):
    """Counts each click, drag, choice and typed value as one action."""

    actions = 0

    def __getattribute__(self, name):
        if name in ("press", "set", "click_tile", "drag", "find", "type"):
            self.actions += 1
        return super().__getattribute__(name)


def make_the_world(editor):
    editor.press("New game")
    editor.press("Blank sea")
    editor.set("Civs in all", "5")
    editor.set("Year", "1000 AD")
    editor.press("Start this game")
    editor.press("Whole world")
    editor.press("Paint")
    editor.press("Rectangle")
    editor.drag((50, 12), (46, 36))
    editor.press("Line")
    for swatch, start, end in (
        ("Mountains", (30, 13), (32, 30)),
        ("River", (12, 12), (12, 30)),
        ("Road", (6, 25), (40, 25)),
    ):
        editor.press(swatch)
        editor.drag(start, end)


def settle_the_civs(editor):
    editor.press("+ City")
    editor.set("Size of the new city", "Size 4")
    editor.press("With no buildings")
    editor.set("Temple", True)
    editor.set("Granary", True)
    for civ, x in HOMES.items():
        editor.set("For which civ", civ)
        for place in ((x, 21), (x + 4, 21), (x, 25), (x + 4, 25), (x + 3, 29)):
            editor.click_tile(*place)
    editor.press("+ Unit")
    editor.set("Type of the new unit", "Knights")
    editor.set("Number of new units", "3 at a click")
    editor.set("As veterans", True)
    for civ, x in HOMES.items():
        editor.set("For which civ", civ)
        editor.click_tile(x, 21)


def set_the_stage(editor):
    editor.press("Tables")
    editor.set("Select all", True)
    editor.set("Add a building", "City Walls")
    editor.set("Production", "Phalanx")
    editor.press("Overview")
    editor.press("Advances", exact=False)
    editor.press("Grant Chivalry")
    for civ in list(HOMES)[1:]:
        editor.set("Civ", civ)
        editor.set("Copy from a civ", "Romans")
    editor.press("Diplomacy")
    editor.press("Romans toward Germans", exact=False)


def test_a_scenario_of_25_cities_takes_under_100_actions(editor, here):
    maker = CountingEditor(editor.page)
    with served(here) as address:
        maker.page.goto(address)
        make_the_world(maker)
        settle_the_civs(maker)
        set_the_stage(maker)
        maker.press("Share")
        maker.type("Briefing", "Hold the river.")
        Path("made.zip").write_bytes(maker.export("Make the scenario"))
    assert 80 < maker.actions < 100

    save = civtools.load("made.zip")
    assert len(save.cities) == 25
    assert save.game.year == 1000
    assert civtools.check(save).damaged == 0
    wanted = {Building.TEMPLE, Building.GRANARY, Building.CITY_WALLS}
    assert all(city.size == 4 and wanted <= set(city.buildings) for city in save.cities)
    assert sum(unit.veteran and unit.title == "Knights" for unit in save.units) == 15
    assert all(save.civs[civ].knows(civtools.Advance.CHIVALRY) for civ in HOMES)
    assert save.tiles[12, 20].terrain == Terrain.RIVER
    assert save.tiles[20, 25].road
    assert save.human.diplomacy[3].peace
    assert zipfile.Path("made.zip", "briefing.txt").read_text("utf-8-sig").startswith("Hold the")
    assert Image.open(io.BytesIO(zipfile.Path("made.zip", "world.png").read_bytes())).width > 1000


def test_a_picture_and_clicks_make_a_game_that_counts_as_unsaved(editor, here):
    picture = Image.new("RGB", (800, 500), "blue")
    picture.paste((60, 200, 60), (100, 100, 700, 400))
    picture.save("world.png")
    with served(here) as address:
        editor.page.goto(address)
        editor.press("New game")
        editor.press("A picture")
        with editor.page.expect_file_chooser() as dialog:
            editor.press("Choose a picture…")
        dialog.value.set_files("world.png")
        editor.page.get_by_text("was scaled from 800 x 500 to 80 x 50").wait_for()
        editor.press("By a click")
        for tile in ((20, 20), (60, 30)):
            editor.click_tile(*tile)
        editor.press("Start this game")
        editor.page.locator("body.dirty #to-save").click()
        editor.press("Save as CIVIL0.SVE")
    save = civtools.load("CIVIL0.SVE")
    assert [unit.position for unit in save.units] == [(20, 20), (60, 30)]
    assert [save.tiles[x, 25].is_ocean for x in (9, 10)] == [True, False]


def test_pending_changes_are_downloaded_and_dropped_as_a_patch(opened, here):
    (here / "gold.txt").write_text("human.gold=777\n")
    opened.choose_files(here / "gold.txt")
    opened.press("Apply the patch")
    opened.unfold("As a patch file")
    with opened.page.expect_download() as download:
        opened.press("Edits by name", exact=False)
    assert "civs.Romans.treasury=777" in Path(download.value.path()).read_text()
