"""Unsaved edits survive a reload, a restart and an upgrade."""

import base64
import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest

import civtools
from tests.browsing import Editor, needs_browser, needs_pyodide, served
from tests.support import ROOT

pytestmark = needs_browser


def set_gold(editor, gold):
    editor.find("Greeks civ")
    editor.set("Gold", gold)


def test_a_stopped_server_offers_the_edits_and_a_restart_finds_them(editor, here):
    page = editor.page
    with served(here) as address:
        page.goto(address)
        editor.press("DEMO.SVE", exact=False)
        with page.expect_response(lambda reply: '"pack"' in reply.request.post_data):
            set_gold(editor, "7")
    Path("out.zip").write_bytes(editor.download("DEMO.zip"))
    assert civtools.load("out.zip").civs["Greeks"].gold == 7
    Path("mine.civdraft").write_bytes(editor.download("my edits"))
    page.close()

    with served(here) as address:
        for way in ("offered", "dropped"):
            again = Editor(page.context.new_page())
            again.page.goto(address)
            again.wait()
            if way == "offered":
                assert "Romans, 400 BC; 1 edit; last on" in again.text
                again.press("Continue with DEMO.SVE")
            else:
                again.choose_files("mine.civdraft")
            assert again.gold_of("Greeks") == "7"
            again.page.close()


def test_full_storage_is_reported(opened):
    opened.page.evaluate(
        """() => {
          for (let size = 2 ** 23, count = 0; size > 8; count++) {
            try { localStorage.setItem(count, "x".repeat(size)) } catch { size /= 2 }
          }
        }"""
    )
    set_gold(opened, "7")
    assert "no room to keep these edits" in opened.page.inner_text("#notices")
    assert json.loads(opened.download("my edits"))["done"] == 1


def test_a_draft_of_0_2_0_opens_and_lists_its_refused_edits(opened, demo):
    pair = [base64.b64encode(data).decode() for data in (demo.sve_bytes(), demo.map_bytes())]
    steps = [["patch", "civs.Greeks.treasury=7"], ["seat-human", 0], ["seat-human", 1], ["recount"]]
    draft = {"file": "./CIVIL0.SVE", "base": "", "pair": pair, "steps": steps, "done": 3}
    text = json.dumps(draft | {"saved": [], "kept": []})
    opened.page.evaluate("text => localStorage.setItem('civtools draft 1 0.5', text)", text)
    opened.press("Open")
    opened.press("Continue with CIVIL0.SVE")
    assert "seat-human 0: " in opened.page.inner_text("#notices")
    assert opened.page.locator("#redo").is_enabled()
    assert opened.save().civs["Greeks"].gold == 7


@pytest.mark.parametrize("version", [2, 3])
def test_a_stored_draft_opens_with_all_its_edits(opened, version):
    stored = ROOT / "tests" / "stored" / f"v{version}.civdraft.gz"
    Path("old.civdraft").write_bytes(gzip.decompress(stored.read_bytes()))
    opened.press("Open")
    opened.choose_files("old.civdraft")
    assert opened.gold_of("Greeks") == "7"
    assert opened.gold_of("Romans") == "321"


@needs_pyodide
def test_a_bundle_survives_a_reload_and_keeps_each_download(editor, here, one_file):
    with zipfile.ZipFile("civ.jsdos", "w") as bundle:
        for name in ("CIVIL0.SVE", "CIVIL0.MAP", "CIVIL1.SVE", "CIVIL1.MAP"):
            bundle.write(f"DEMO{name[-4:]}", name)
    page = editor.page
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(one_file)
    editor.wait()
    editor.choose_files("civ.jsdos", opens=False)
    for slot, gold in enumerate(("7", "8")):
        editor.press(f"CIVIL{slot}.SVE", exact=False)
        set_gold(editor, gold)
        if slot == 1:
            page.reload()
            page.locator("body.dirty").wait_for(timeout=60_000)
        editor.press("Save", exact=False)
        assert "CIVIL1: Romans, 400 BC" in editor.text
        packed = editor.download("civ.jsdos")
        editor.wait()
        editor.press("Open")
    with zipfile.ZipFile(io.BytesIO(packed)) as bundle:
        saves = [civtools.Save.from_bytes(bundle.read(f"CIVIL{slot}.SVE")) for slot in (0, 1)]
    assert [save.civs["Greeks"].gold for save in saves] == [7, 8]


@needs_pyodide
def test_a_dropped_folder_opens_on_a_page_from_disk(editor, here, one_file):
    editor.page.goto(one_file)
    editor.wait()
    tools = editor.page.context.new_cdp_session(editor.page)
    data = {"items": [], "files": [str(here)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        tools.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": data})
    editor.page.get_by_role("heading", name="DEMO.SVE").wait_for()
    assert "Romans, 400 BC" in editor.text


@needs_pyodide
def test_a_windows_save_is_edited_and_converted_on_a_page_from_disk(editor, here, one_file):
    civtools.convert("DEMO.SVE", "windows").after.write("GAME.SAV")
    editor.page.goto(one_file)
    editor.wait()
    editor.choose_files(here / "GAME.SAV")
    set_gold(editor, "7")
    editor.page.click("#to-save")
    assert civtools.load(editor.download("CAE400B.SAV")).civs["Greeks"].gold == 7
    editor.unfold("For the DOS game")
    converted = civtools.load(editor.export("A converted copy SVE + MAP"))
    assert (converted.game.edition, converted.civs["Greeks"].gold) == ("english", 7)


def second_tab(editor):
    other = Editor(editor.page.context.new_page())
    other.page.goto(editor.page.url)
    other.wait()
    return other


def test_a_double_click_on_discard_discards_one_draft_which_can_be_brought_back(opened):
    for gold in ("7", "8"):
        set_gold(opened, gold)
        opened.press("Open")
        opened.press("DEMO.SVE", exact=False)
    opened.press("Open")
    opened.panel.get_by_role("button", name="Discard").first.dblclick()
    assert opened.page.locator(".draft.discarded").count() == 1
    opened.press("Undo discard")
    opened.press("Continue with DEMO.SVE")
    assert opened.gold_of("Greeks") == "8"


def test_an_older_tab_does_not_overwrite_a_newer_draft(opened):
    set_gold(opened, "7")
    newer = second_tab(opened)
    newer.press("Continue with CIVIL0.SVE")
    set_gold(newer, "8")
    newer.page.close()
    opened.press("Overview")
    set_gold(opened, "9")
    assert "Another tab has edited" in opened.page.inner_text("#notices")
    opened.press("Open")
    opened.press("Continue with CIVIL0.SVE")
    assert opened.gold_of("Greeks") == "8"


def test_a_briefing_and_a_plan_survive_leaving(opened):
    opened.press("Share")
    opened.type("Briefing", "Hold the river.")
    opened.press("Open")
    opened.press("New game")
    opened.set("World number", "77")
    again = second_tab(opened)
    again.press("New game")
    assert again.page.get_by_label("World number").input_value() == "77"
    again.press("Start page")
    again.press("Continue with CIVIL0.SVE")
    again.press("Share")
    assert again.page.get_by_label("Briefing").input_value() == "Hold the river."


def test_an_edit_after_an_overwrite_brings_the_offer_to_apply_it(opened):
    civtools.patch("CIVIL0.SVE", ["game.turn=181"]).after.write_in_place()
    opened.page.get_by_text("has been replaced by a newer save").wait_for()
    opened.press("Dismiss")
    set_gold(opened, "7")
    opened.press("Apply my edits to it…")
    assert "Greeks: treasury 480 -> 7" in opened.text
