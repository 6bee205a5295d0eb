"""Unsaved edits survive a reload, a restart and an upgrade."""

import base64
import gzip
import io
import json
import zipfile
from pathlib import Path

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
                again.press("Go on with the unsaved edits to DEMO.SVE")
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
    opened.press("Go on with the unsaved edits to CIVIL0.SVE")
    assert "seat-human 0: " in opened.page.inner_text("#notices")
    assert opened.page.locator("#redo").is_enabled()
    assert opened.save().civs["Greeks"].gold == 7


def test_a_draft_of_0_3_0_opens_with_all_its_edits(opened):
    stored = ROOT / "tests" / "stored" / "v2.civdraft.gz"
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
