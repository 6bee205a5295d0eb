"""Complete editing sessions in Chromium, on both hosts, down to the bytes that are saved."""

import io
import shlex
import shutil
import zipfile
from pathlib import Path

import civtools
from tests.browsing import PYODIDE, Editor, needs_browser, needs_pyodide
from tests.support import run, snapshot

pytestmark = needs_browser

COMMANDS = [
    "patch X Greeks.gold=900 Greeks.government=Republic",
    "edit grant X Greeks Flight",
    "patch X Romans.diplomacy.Greeks.vendetta=true Rome.size=9 Rome.buildings.Bank=true",
    "patch X tiles.20,18:22,18.terrain=Hills",
    "edit found-city X Romans 20,16",
    "edit add-unit X Romans Militia 21,19",
    "edit move-unit X Romans 6 15,17",
    "edit move-city X Ostia 11,20",
    "replay X Athens --seed 23757",
]


def edit_everything(editor):
    editor.press("Game")
    editor.press("Greeks")
    editor.set("Gold", "99999")
    assert "expected 0..30000" in editor.page.locator(".refusal").inner_text()
    editor.set("Gold", "900")
    editor.set("Government", "Republic")
    editor.press("Grant advances")
    editor.press("Grant Flight")
    editor.press("Diplomacy")
    editor.press("Vendetta")
    editor.press("Romans toward Greeks", exact=False)
    editor.press("Overview")
    editor.press("Whole world")
    editor.click_tile(18, 20)
    editor.set("Size", "9")
    editor.unfold("Buildings")
    editor.set("Bank", True)
    editor.press("Paint")
    editor.press("Hills")
    editor.drag((20, 18), (22, 18))
    editor.press("+ City")
    editor.click_tile(20, 16)
    editor.press("+ Unit")
    editor.click_tile(21, 19)
    editor.click_tile(21, 19)
    editor.press("Undo")
    editor.press("Look")
    editor.drag(civtools.load("DEMO.SVE").human.units[6].position, (15, 17))
    editor.press("Move")
    editor.drag((11, 22), (11, 20))
    editor.press("Civil war")
    editor.press("Athens (Greeks)", exact=False)
    editor.press("Replay its capture")
    editor.press("Before")
    editor.press("Next step")
    assert "Step 1 of" in editor.text
    editor.press("Another outcome")
    editor.press("Keep this result")
    for button in ("Undo", "Undo", "Redo", "Redo"):
        editor.press(button)
    editor.page.click("#to-save")
    editor.wait()


def bytes_after(commands, name):
    civtools.load("DEMO.SVE").write(name, force=True)
    for command in commands:
        assert run(*command).exit_code == 0, command
    return [Path(name).with_suffix(suffix).read_bytes() for suffix in (".SVE", ".MAP")]


def bytes_from_the_command_line():
    commands = [[*each.replace("X", "X.SVE").split(), "--in-place"] for each in COMMANDS]
    return bytes_after(commands, "X.SVE")


def test_a_full_session_on_the_server(opened):
    edit_everything(opened)
    assert "Flight" in opened.panel.text_content()
    assert not opened.page.locator("pre").is_visible()
    opened.set("Technical", True)
    shown = [shlex.split(line)[1:] for line in opened.page.inner_text("pre").splitlines()]
    opened.set("Save as", "CIVIL1: free")
    opened.press("Save as CIVIL1.SVE")
    saved = [Path(name).read_bytes() for name in ("CIVIL1.SVE", "CIVIL1.MAP")]
    assert "No changes are pending" in opened.text
    assert saved == bytes_from_the_command_line() == bytes_after(shown, "CIVIL0.SVE")


@needs_pyodide
def test_a_full_session_in_one_file_with_no_network(editor, here):
    assert run("standalone", "--pyodide", PYODIDE, "-o", "editor.html").exit_code == 0
    with zipfile.ZipFile("civ.jsdos", "w") as bundle:
        bundle.writestr(".jsdos/dosbox.conf", "[autoexec]")
        for suffix in ("SVE", "MAP"):
            bundle.write(f"DEMO.{suffix}", f"CIV/CIVIL2.{suffix}")
    page, fetched = editor.page, []
    page.on("request", lambda each: each.url.startswith("http") and fetched.append(each.url))
    page.goto((here / "editor.html").as_uri())
    assert page.get_by_role("progressbar").is_visible()
    with page.expect_file_chooser() as dialog:
        page.locator("#starting").get_by_role("button", name="Choose files").click()
    dialog.value.set_files("civ.jsdos")
    page.locator("main:not(.empty)").wait_for(timeout=60_000)
    edit_everything(editor)
    with zipfile.ZipFile(io.BytesIO(editor.download("civ.jsdos"))) as bundle:
        assert bundle.read(".jsdos/dosbox.conf") == b"[autoexec]"
        saved = [bundle.read(f"CIV/CIVIL2.{suffix}") for suffix in ("SVE", "MAP")]
    assert (
        saved
        == bytes_from_the_command_line()
        == [editor.download(f"CIVIL2.{s}") for s in ("SVE", "MAP")]
    )
    editor.press("Open")
    editor.press("Open the sample")
    editor.page.get_by_role("heading", name="DEMO.SVE").wait_for()
    for panel, words in (
        ("Check", "no problems found"),
        ("Compare", "Compare with"),
        ("Timeline", "400 BC"),
    ):
        editor.press(panel)
        assert words in editor.text
    editor.press("Share")
    assert "GIF" not in editor.text
    assert b"<h1>DEMO.SVE: 400 BC" in editor.export("A report with a map and tables HTML")
    assert fetched == []


def set_gold(editor, gold):
    editor.find("Greeks civ")
    editor.set("Gold", gold)
    editor.page.click("#to-save")
    editor.wait()


def test_a_reload_asks_first_and_then_loses_nothing(opened):
    set_gold(opened, "7")
    asked = []
    opened.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    opened.page.reload()
    opened.page.locator("body.dirty").wait_for()
    assert asked == ["beforeunload"]
    assert opened.gold_of("Greeks") == "7"
    other = Editor(opened.page.context.new_page())
    other.page.goto(opened.page.url)
    other.press("Continue with CIVIL0.SVE")
    assert other.gold_of("Greeks") == "7"


def test_a_save_by_the_game_is_noticed_and_never_overwritten(opened, here):
    set_gold(opened, "7")
    civtools.patch("CIVIL0.SVE", ["game.turn=181"]).after.write_in_place()
    before = snapshot(here)
    opened.press("Replace CIVIL0.SVE, and keep a backup")
    assert "Not saved" in opened.page.inner_text("#notices")
    assert snapshot(here) == before
    opened.press("Apply my edits to it…")
    opened.press("Open it with 1 edit")
    opened.page.click("#to-save")
    opened.press("Replace CIVIL0.SVE, and keep a backup")
    saved = civtools.load("CIVIL0.SVE")
    assert saved.game.turn == 181
    assert saved.civs["Greeks"].gold == 7


def test_names_stay_text_in_every_panel(opened, demo, tmp_path_factory):
    names = ["Greeks.name=<img src=x>", "Athens.name=<img src=y>", "unit_types.2.name=<img>"]
    # In the watched folder, it would be announced as a game that has just been saved.
    file = tmp_path_factory.mktemp("elsewhere") / "_A.SVE"
    civtools.patch(demo, [*names, "human.units.4.next=6"], raw=True).after.write(file)
    opened.choose_files(file, file.with_suffix(".MAP"))
    opened.page.get_by_role("heading", name="_A.SVE").wait_for()
    panels = ["Tables", "Diplomacy", "Civil war", "Replay its capture", "Game", "Wonders", "Share"]
    for panel in [*panels, "Key", "Check"]:
        opened.press(panel)
        assert opened.page.locator("img").count() == 0
    opened.press("Repair 1 problem")
    assert "no problems found" in opened.text
    opened.press("Compare")
    opened.set("Compare with", "DEMO.SVE: Romans, 400 BC")

    assert "<img src=x>" in opened.text


def test_the_keyboard_alone_on_a_phone_with_a_lone_sve(opened):
    page = opened.page
    page.set_viewport_size({"width": 360, "height": 700})
    opened.find("Rome city")
    page.get_by_role("button", name="+ Unit").press("Enter")
    page.focus("#map")
    for key in ("ArrowRight", "Enter", "Escape", "Enter"):
        page.keyboard.press(key)
        opened.wait()
    assert "Romans' Militia" in opened.text
    page.get_by_label("Stands at").focus()
    for key in ("Control+a", *"20,20", "Tab", "Space"):
        page.keyboard.press(key)
    opened.wait()
    focused = page.evaluate("[document.activeElement.ariaLabel, document.activeElement.checked]")
    assert focused == ["Veteran", True]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    shutil.copy("DEMO.SVE", "LONE.SVE")
    opened.choose_files("LONE.SVE")
    page.get_by_text("The MAP is missing").wait_for()


def test_a_search_in_another_save_does_not_open_that_slot_of_this_one(opened, demo):
    later = civtools.remove_city(demo, "Ur").after
    civtools.found_city(later, "Greeks", "20,16", name="Megara").after.write("CIVIL1.SVE")
    opened.press("Compare")
    opened.set("Compare with", "CIVIL1.SVE: Romans, 400 BC")
    opened.find("Megara")
    assert "is not in the open game" in opened.page.inner_text("body")
    opened.find("Uruk")
    assert opened.text.startswith("Uruk")
