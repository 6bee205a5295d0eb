"""Back, the search, the minimap, Play, and the tools and tables by keyboard."""

import io

from PIL import Image

import civtools
from tests.browsing import camera, highlighted, needs_browser

pytestmark = needs_browser


def title(editor):
    return editor.panel.locator("h2").inner_text()


def test_back_goes_to_the_previous_panel_and_an_exact_name_is_found_first(opened):
    opened.find("Babylon")
    assert title(opened) == "Babylon"
    opened.set("Size", "3")
    opened.press("Diplomacy")
    for wanted in ("Babylon", "Romans, 400 BC"):
        opened.page.go_back()
        opened.page.get_by_role("heading", name=wanted).wait_for()
    opened.page.go_forward()
    opened.page.get_by_role("heading", name="Babylon").wait_for()


def test_it_opens_on_the_players_land_and_the_minimap_moves_the_view(opened):
    x, y, scale = camera(opened.page)
    assert 11 < x < 19
    assert 15 < y < 26
    assert scale >= 24
    opened.page.click("#minimap")
    assert [round(each) for each in camera(opened.page)[:2]] == [40, 25]


def test_play_goes_through_a_war_and_stops_when_the_panel_is_left(opened):
    opened.press("Civil war")
    opened.press("Replay its capture")
    opened.press("Play")
    opened.page.get_by_text("Step 2 of").wait_for()
    opened.press("Game")
    opened.page.wait_for_timeout(1600)
    assert title(opened) == "The game"
    assert opened.page.inner_text("#notices") == ""


def test_a_region_is_selected_and_pasted_by_keyboard(opened, demo):
    opened.find("Rome")
    opened.page.get_by_role("button", name="Select").press("Enter")
    opened.page.focus("#map")
    for key in ("Enter", "ArrowRight", "ArrowDown", "Enter"):
        opened.page.keyboard.press(key)
    opened.wait()
    assert title(opened) == "A region of 2 by 2 tiles"
    opened.page.get_by_role("button", name="Copy its land").press("Enter")
    for key in ("Shift+ArrowDown",) * 5 + ("Enter",):
        opened.page.keyboard.press(key)
    opened.wait()
    saved = opened.save()
    assert demo.tiles[19, 46].terrain != saved.tiles[19, 46].terrain == demo.tiles[19, 21].terrain


def test_a_cell_is_edited_by_keyboard_and_many_rows_are_one_undo_step(opened, demo):
    opened.press("Tables")
    opened.page.get_by_label("Production of Rome").focus()
    for key in ("ArrowDown", "Enter"):
        opened.page.keyboard.press(key)
    opened.wait()
    opened.page.get_by_label("Select Rome").click()
    opened.page.get_by_label("Select Capua").click(modifiers=["Shift"])
    opened.wait()
    assert "Set for the 3 cities selected" in opened.text
    opened.set("Size", "2")
    assert opened.page.get_by_label("Size of Ostia").input_value() == "2"
    opened.press("Undo")
    changes = civtools.diff(demo, opened.save()).changes
    assert [change.path for change in changes if "cities" in change.path] == [
        "cities.Rome.production"
    ]


def test_the_eyedropper_the_eraser_and_the_fog_brush(opened, demo):
    source = next(
        tile
        for tile in demo.tiles
        if tile.terrain.title == "Hills" and tile.position.distance((16, 20)) < 8
    )
    opened.press("Paint")
    opened.press("Eyedropper")
    opened.click_tile(*source.position)
    opened.click_tile(19, 20)
    opened.press("Road")
    opened.click_tile(19, 19)
    opened.press("Fortress")
    opened.click_tile(19, 19)
    opened.set("Erase", True)
    opened.click_tile(19, 19)
    opened.press("Explored")
    opened.click_tile(21, 17)
    saved = opened.save()
    assert saved.tiles[19, 20].terrain.title == "Hills"
    assert saved.tiles[19, 19].road
    assert not saved.tiles[19, 19].fortress
    assert 1 in demo.tiles[21, 17].explored
    assert 1 not in saved.tiles[21, 17].explored


def test_a_documents_spans_link_to_records_and_highlight_places(opened):
    opened.unfold("Best free city sites")
    site = opened.panel.locator("td [data-places]:visible").first
    site.press("Enter")
    assert highlighted(opened.page) == [site.get_attribute("data-places")]
    opened.press("Game")
    greeks = opened.panel.get_by_role("button", name="Greeks", exact=True)
    assert greeks.locator(".badge").count() == 1
    opened.press("Greeks")
    assert title(opened) == "Greeks"


def test_a_section_stays_open_and_filtered_after_an_edit(opened):
    opened.find("Rome city")
    opened.unfold("Buildings")
    opened.panel.get_by_label("Filter Buildings").fill("bank")
    opened.set("Bank", True)
    assert opened.panel.get_by_label("Bank").is_visible()
    assert not opened.panel.get_by_label("Granary").is_visible()


def test_the_view_is_exported_as_it_is_shown(opened):
    opened.press("Share")
    picture = Image.open(io.BytesIO(opened.export("A picture of the view PNG")))
    assert picture.width == round(opened.page.locator("#map").bounding_box()["width"])
    assert len(picture.getcolors(1 << 24)) > 100


def test_back_after_keeping_a_capture_does_not_offer_another(opened):
    opened.press("Civil war")
    opened.press("Replay its capture")
    opened.press("Keep this result")
    opened.page.go_back()
    opened.page.get_by_text("Babylon has already changed hands.").wait_for()
    assert title(opened) == "Civil war"


def test_undoing_a_new_city_leads_to_the_overview(opened):
    opened.press("+ City")
    opened.click_tile(20, 16)
    opened.press("Undo")
    assert title(opened) == "Romans, 400 BC"
    assert opened.page.inner_text("#notices").startswith("Undone: Founded ")


def test_another_outcome_changes_what_is_shown(opened):
    opened.press("Civil war")
    opened.press("Replay its capture")
    shown = set()
    for _ in range(4):
        shown.add(" ".join(opened.panel.locator(".sides, .outcome dl").all_inner_texts()))
        opened.press("Another outcome")
    assert len(shown) == 4


def test_a_packed_defender_is_dragged_out_of_its_city(opened):
    opened.go({"name": "tree", "path": "cities.Rome.garrison"})
    opened.set("0", "Militia")
    opened.find("Rome city")
    opened.press("Militia")
    opened.drag((18, 20), (19, 19))
    assert title(opened) == "Romans' Militia"
    assert [unit.title for unit in opened.save().human.units.at((19, 19))] == ["Militia"]
