"""Drags to the edge of the world, and highlights on a phone."""

import pytest

from tests.browsing import camera, needs_browser, spot

pytestmark = needs_browser


@pytest.mark.parametrize("shape", ["Brush", "Line", "Rectangle"])
def test_a_drag_past_the_right_edge_stops_there(opened, demo, shape):
    page = opened.page
    opened.press("Paint")
    opened.press("Desert")
    opened.press(shape)
    opened.press("Whole world")
    last_column = int(camera(page)[0] + 40.5 - 1) % 80
    x, y = spot(page, last_column - 6, 1)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=40)
    page.mouse.up()
    opened.wait()
    saved = opened.save()
    painted = {x for x in range(80) if saved.tiles[x, 1].terrain != demo.tiles[x, 1].terrain}
    assert painted == {(last_column - step) % 80 for step in range(7)}


def test_a_place_under_the_zoom_buttons_is_moved_into_view_and_labelled(opened):
    page = opened.page
    page.set_viewport_size({"width": 360, "height": 700})
    opened.press("Tables")
    opened.press("Overview")
    x, y = spot(page, 18, 20)
    button = page.locator("#zoom-out").bounding_box()
    box = page.locator("#map").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 20)
    page.mouse.down(button="right")
    page.mouse.move(box["x"] + 118 + button["x"] - x, box["y"] + 38 + button["y"] - y)
    page.mouse.up(button="right")
    under_rome = "([x, y]) => document.elementFromPoint(x, y).id"
    assert page.evaluate(under_rome, spot(page, 18, 20)) == "zoom-out"
    opened.press("Tables")
    opened.press("Rome")
    assert page.evaluate(under_rome, spot(page, 18, 20)) == "map"
    assert page.get_attribute("#map", "data-label") == "Rome"


def map_height(page):
    return page.locator("#map").bounding_box()["height"]


def test_on_a_phone_the_sheet_makes_room_for_painting_and_can_be_dragged(opened):
    page = opened.page
    page.set_viewport_size({"width": 360, "height": 700})
    opened.press("Paint")
    assert map_height(page) > 400
    opened.press("Look")
    assert opened.panel.is_visible()
    for y, is_open in ((690, False), (350, True)):
        page.locator("#sheet-handle").hover()
        page.mouse.down()
        page.mouse.move(180, y, steps=5)
        page.mouse.up()
        assert opened.panel.is_visible() == is_open
    page.locator("#sheet-handle").press("Enter")
    assert not opened.panel.is_visible()
    opened.click_tile(18, 20)
    assert opened.text.startswith("Rome")
