"""Generate the manual's pictures from the sample game: `python -m tests.pictures`."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import civtools
from tests.browsing import BROWSER, QUIET, Editor, served
from tests.support import DEMO, ROOT, fill_sector

SIZE = {"width": 1280, "height": 760}
TERMINAL = """<body style="margin:0"><pre id="text" style="margin:0;padding:20px;width:fit-content;
background:#12151c;color:#eceef1;font:16px/1.4 'DejaVu Sans Mono',monospace"></pre>"""


def save_picture(png, name):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def screenshot(editor, name):
    editor.page.mouse.move(0, 0)
    editor.page.evaluate("document.activeElement.blur(); notices.replaceChildren()")
    editor.page.wait_for_timeout(1000)
    save_picture(editor.page.screenshot(), name)


def open_save(editor, name):
    editor.press("Open")
    editor.press(name, exact=False)


def capture_editor(editor):
    editor.press("CIVIL0.SVE", exact=False)
    screenshot(editor, "editor")
    editor.find("Rome")
    editor.set("Size", "8")
    editor.page.evaluate("panel.scrollTop = 0")
    screenshot(editor, "city")
    editor.press("Undo")
    editor.press("Tables")
    for city in ("Rome", "Babylon", "Athens"):
        editor.set(f"Select {city}", True)
    editor.page.evaluate("panel.scrollTop = 0")
    screenshot(editor, "tables")
    editor.press("Civil war")
    editor.press("Athens (Greeks)", exact=False)
    editor.press("Replay its capture")
    screenshot(editor, "civil-war")


def capture_checks(editor):
    open_save(editor, "DAMAGED.SVE")
    editor.press("Check")
    editor.set("An earlier save", "CIVIL0.SVE: Romans, 400 BC")
    screenshot(editor, "repair")
    open_save(editor, "ENTRY.SVE")
    editor.press("Check")
    screenshot(editor, "audit")


def capture_new_game(editor):
    editor.press("Open")
    editor.press("New game")
    editor.set("Land mass", "Large")
    editor.set("World number", "1991")
    screenshot(editor, "new-game")
    editor.press("Start this game")
    editor.press("Paint")
    editor.press("Zoom out")
    screenshot(editor, "painting")


def capture_desync(page):
    commands = [
        ["python", "lockstep.py", "--fault", "names", "--ticks", "20", "--out", "run"],
        ["civtools", "sync", "compare", "run/alice", "run/bob"],
    ]
    launchers = {"python": [sys.executable], "civtools": [sys.executable, "-m", "civtools"]}
    environment = os.environ | {"COLUMNS": "90"}
    for program, *arguments in commands:
        command = [*launchers[program], *arguments]
        printed = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    page.set_content(TERMINAL)
    text = f"$ {' '.join(commands[-1])}\n{printed.rstrip()}"
    page.evaluate("lines => text.textContent = lines", text)
    save_picture(page.locator("#text").screenshot(), "desync")


def write_saves():
    demo = civtools.load(DEMO)
    civtools.samples(".")
    Path("saves").mkdir()
    demo.copy().write("saves/CIVIL0.SVE")
    fill_sector(demo.copy(), 12, bytes(512)).write("saves/DAMAGED.SVE", allow_damage=True)
    unedited = civtools.new(random=True, seed=1991, land="large").after
    edits = ["human.gold=25000", "human.advances.Automobile=true", "human.units.0.type=Armor"]
    start = unedited.human.units[0].position
    founded = civtools.found_city(unedited, "human", start).after
    civtools.patch(founded, edits).after.write("saves/ENTRY.SVE")


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.chdir(folder)
        write_saves()
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        editor = Editor(browser.new_page(viewport=SIZE))
        with served("saves") as address:
            editor.page.goto(address)
            capture_editor(editor)
            capture_checks(editor)
            capture_new_game(editor)
        capture_desync(browser.new_page())
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
