"""One gesture makes one edit, and a notice or a tool does not outlive what it is about."""

import json

import pytest

from tests.browsing import needs_browser, spot

pytestmark = needs_browser

EDITS = "#panel :is([data-step], [type=checkbox][data-paths]):visible"


def edit_count(editor):
    return json.loads(editor.page.evaluate("sessionStorage['civtools tab']"))[1]["done"]


def click_twice(editor, x, y, pause=250):
    editor.move_away()
    editor.page.mouse.click(x, y)
    editor.page.wait_for_timeout(pause)
    editor.page.mouse.click(x, y)
    editor.wait()


def middle_of(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def notices(editor):
    return editor.page.inner_text("#notices")


@pytest.mark.parametrize(
    "open_panel",
    [
        lambda editor: editor.press("Overview"),
        lambda editor: editor.find("Rome city"),
        lambda editor: editor.find("Greeks civ"),
        lambda editor: editor.find("Chariot Romans"),
        lambda editor: editor.press("Game"),
        lambda editor: editor.press("Diplomacy"),
        lambda editor: (editor.press("Civil war"), editor.press("Replay its capture")),
    ],
    ids=["overview", "city", "civ", "unit", "game", "diplomacy", "replay"],
)
def test_a_double_click_on_any_control_makes_at_most_one_edit(opened, open_panel):
    open_panel(opened)
    opened.settle()
    # The tiles of a city, and the cells of a grid, all work alike.
    kinds = opened.page.locator(EDITS).evaluate_all(
        "controls => controls.map(each => each.className + (each.dataset.step ?? '').split(',')[0])"
    )
    made = 0
    for index in sorted({kind: index for index, kind in enumerate(kinds)}.values()):
        click_twice(opened, *middle_of(opened.page.locator(EDITS).nth(index)))
        assert edit_count(opened) <= 1, kinds[index]
        if edit_count(opened):
            made += 1
            opened.press("Undo")
        opened.page.keyboard.press("Escape")
        open_panel(opened)
        opened.settle()
    assert made > 0


@pytest.mark.parametrize("pause", [0, 250])
def test_a_double_click_on_the_map_adds_one_unit(opened, pause):
    opened.press("+ Unit")
    click_twice(opened, *spot(opened.page, 19, 19), pause)
    assert edit_count(opened) == 1


def test_a_second_click_after_a_pause_counts(opened):
    opened.press("+ Unit")
    click_twice(opened, *spot(opened.page, 19, 19), pause=1200)
    assert edit_count(opened) == 2


def test_a_held_key_makes_one_edit(opened):
    opened.find("Rome city")
    opened.panel.get_by_role("button", name="Finish").focus()
    for _ in range(3):
        opened.page.keyboard.down("Enter")
    opened.wait()
    assert edit_count(opened) == 1


def test_a_double_click_saves_once(opened, here):
    opened.find("Greeks civ")
    opened.set("Gold", "7")
    opened.press("Save", exact=False)
    click_twice(opened, *middle_of(opened.page.locator("[data-save]")), pause=0)
    assert notices(opened).startswith("Saved as CIVIL0.SVE.")
    assert [file.name for file in here.glob("*.SVE.bak*")] == ["CIVIL0.SVE.bak1"]


def test_undo_does_not_reach_the_game_behind_new_game(opened):
    opened.find("Greeks civ")
    opened.set("Gold", "7")
    opened.press("Open")
    opened.press("New game")
    opened.page.keyboard.press("Control+z")
    opened.wait()
    assert edit_count(opened) == 1


@pytest.mark.parametrize("leave", ["Dismiss", "Cancel", "Overview"])
def test_a_paste_ends_with_its_notice(opened, leave):
    opened.press("Select")
    opened.drag((16, 17), (17, 18))
    opened.press("Copy its land", exact=False)
    opened.press(leave)
    opened.click_tile(20, 22)
    assert edit_count(opened) == 0
    assert notices(opened) == ""


def test_undo_replaces_the_notice_of_its_edit(opened):
    opened.find("Greeks civ")
    opened.press("Grant advances")
    opened.press("Remove Alphabet", exact=False)
    assert notices(opened).startswith("The Greeks lost")
    opened.press("Undo")
    assert notices(opened).startswith("Undone: Greeks no longer know Alphabet, and")
    assert "lost" not in notices(opened)


def test_ctrl_s_moves_the_focus_to_the_button_that_saves(opened):
    opened.find("Greeks civ")
    opened.type("Gold", "7")
    opened.page.keyboard.press("Control+s")
    opened.page.locator("[data-save]:focus").wait_for()
    opened.page.keyboard.press("Enter")
    opened.wait()
    assert notices(opened).startswith("Saved as")
    assert opened.page.locator("[data-save]:focus").count() == 1


def test_a_refused_cell_has_its_reason_in_the_next_row(opened):
    opened.press("Tables")
    opened.set("Size of Rome", "99")
    note = opened.page.locator("tr:has([aria-invalid]) + tr .refusal")
    assert "out of range" in note.inner_text()
    opened.press("Put it back")
    assert opened.page.locator(".refusal").count() == 0
