"""A round trip through js-dos's own emulator. A DOS batch file stands in for the game."""

import subprocess
import zipfile
from pathlib import Path

import civtools
from tests.browsing import NODE_MODULES, needs_browser, needs_npm_package, needs_pyodide

pytestmark = [needs_browser, needs_pyodide, needs_npm_package("emulators")]

CONFIGURATION = "[autoexec]\nmount c .\nc:\ncd CIV\ncall GAME.BAT\n"
# Each run "loads" slot 0, or else a new game, and "saves" it in the next free slot.
GAME = """@echo off
if exist CIVIL1.SVE goto third
if exist CIVIL0.SVE goto second
copy START.S CIVIL0.SVE
copy START.M CIVIL0.MAP
goto end
:second
copy CIVIL0.SVE CIVIL1.SVE
copy CIVIL0.MAP CIVIL1.MAP
goto end
:third
copy CIVIL2.SVE CIVIL3.SVE
copy CIVIL2.MAP CIVIL3.MAP
:end
echo FINISHED
"""


def play(*zips):
    """Run the bundle with some earlier changes, and write `changes.bin`."""
    script = Path(__file__).with_name("js_dos.mjs")
    command = ["node", script, NODE_MODULES / "emulators", "changes.bin", "civ.jsdos", *zips]
    subprocess.run(command, check=True, capture_output=True, timeout=120)


def set_gold_and_download(editor, gold):
    editor.find("Greeks civ")
    editor.set("Gold", gold)
    editor.press("Save", exact=False)
    Path("edited.bin").write_bytes(editor.download("changes.bin"))
    editor.wait()


def test_an_edit_reaches_dos_and_a_newer_download_loses_no_save(editor, here, demo, one_file):
    with zipfile.ZipFile("civ.jsdos", "w") as bundle:
        for folder in (".jsdos", "CIV"):
            bundle.mkdir(folder)
        bundle.writestr(".jsdos/dosbox.conf", CONFIGURATION)
        bundle.writestr("CIV/GAME.BAT", GAME.replace("\n", "\r\n"))
        bundle.writestr("CIV/START.S", demo.sve_bytes())
        bundle.writestr("CIV/START.M", demo.map_bytes())
    play()
    editor.page.goto(one_file)
    editor.wait()
    editor.choose_files("changes.bin")
    set_gold_and_download(editor, "7")

    play("edited.bin")
    assert civtools.load("changes.bin/CIV/CIVIL1.SVE").civs["Greeks"].gold == 7

    # The player adds the newer download, but goes on editing the game from the older one.
    editor.choose_files("changes.bin")
    editor.page.get_by_text("(older copy)").wait_for()
    editor.find("Greeks civ")
    editor.set("Gold", "8")
    editor.page.on("dialog", lambda dialog: dialog.accept())
    editor.page.reload()
    editor.page.locator("body.dirty").wait_for(timeout=60_000)
    editor.press("Save", exact=False)
    editor.set("Save as", "CIVIL2: free")
    Path("edited.bin").write_bytes(editor.download("changes.bin"))

    play("edited.bin")
    saves = [civtools.load(f"changes.bin/CIV/CIVIL{slot}.SVE") for slot in range(4)]
    assert [save.civs["Greeks"].gold for save in saves] == [7, 7, 8, 8]
    assert saves[3].map_bytes() == demo.map_bytes()
