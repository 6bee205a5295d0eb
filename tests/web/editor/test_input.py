"""Realistic input: slow clicks, quick clicks, no Enter, and the arrow keys."""

import civtools
from tests.browsing import needs_browser

pytestmark = needs_browser


def test_a_click_after_typing_is_not_lost(opened):
    opened.find("Greeks civ")
    opened.type("Gold", "700")
    opened.hold_click(opened.page.get_by_role("button", name="Railroad their land"))
    opened.find("Rome")
    opened.unfold("Buildings")
    opened.type("Size", "7")
    opened.hold_click(opened.page.get_by_label("Bank", exact=True).last)
    saved = opened.save()
    assert saved.civs["Greeks"].gold == 700
    assert saved.cities["Athens"].tile.railroad
    assert saved.cities["Rome"].size == 7
    assert civtools.get(saved, "Rome.buildings.Bank")


def test_quick_clicks_on_next_all_count(opened):
    opened.press("Civil war")
    opened.press("Replay its capture")
    opened.press("Before")
    opened.page.get_by_role("button", name="Next step").click(click_count=4)
    opened.wait()
    assert "Step 4 of" in opened.text


def test_a_refused_value_stays_until_it_is_reverted(opened):
    opened.find("Greeks civ")
    opened.type("Gold", "50000")
    opened.hold_click(opened.page.locator("#to-save"))
    assert "expected 0..30000" in opened.text
    assert opened.page.get_by_label("Gold").input_value() == "50000"
    opened.press("Put it back")
    opened.hold_click(opened.page.locator("#to-save"))
    assert "No changes are pending" in opened.text


def test_the_arrow_keys_only_browse_a_list(opened, demo):
    opened.find("Rome city")
    opened.page.get_by_label("Owner").focus()
    for key in ("ArrowDown", "Tab"):
        opened.page.keyboard.press(key, delay=100)
        opened.wait()
    assert opened.page.locator("#undo").is_disabled()
    opened.page.get_by_label("Owner").focus()
    for key in ("ArrowDown", "Enter"):
        opened.page.keyboard.press(key, delay=100)
    opened.wait()
    assert opened.save().cities["Rome"].owner != demo.cities["Rome"].owner


def test_the_unit_that_is_shown_is_the_one_that_is_dragged(opened, demo):
    opened.press("+ Unit")
    opened.click_tile(18, 20)
    opened.press("Look")
    opened.click_tile(18, 20)
    opened.panel.get_by_role("button", name="Militia").last.click()
    opened.wait()
    opened.drag((18, 20), (19, 19))
    saved = opened.save()
    assert [unit.title for unit in saved.human.units.at((19, 19))] == ["Militia"]
    assert saved.cities["Rome"].position == (18, 20)


def test_nothing_covers_the_controls_of_a_phone_held_sideways(opened):
    opened.page.set_viewport_size({"width": 740, "height": 340})
    opened.find("Greeks civ")
    opened.press("Complete a spaceship")
    opened.page.locator(".notice").wait_for()
    for control in opened.page.locator("header button:enabled:visible").all():
        # This fails where something else would take the click.
        control.click(trial=True, timeout=2000)
