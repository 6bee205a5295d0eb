"""Shared by the browser tests: launching Chromium, reading the map and operating the editor."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import civtools
from tests.support import ROOT

BROWSER = os.environ.get("CIVTOOLS_BROWSER") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
needs_browser = pytest.mark.skipif(not BROWSER, reason="there is no Chromium to test the page in")
QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def camera(page):
    """Return the tile at the center, and the pixels per tile."""
    settle(page)
    return [float(number) for number in page.get_attribute("#map", "data-camera").split()]


def highlighted(page):
    settle(page)
    return page.get_attribute("#map", "data-highlighted").split()


def spot(page, x, y):
    """Return the screen position of a tile's center."""
    middle_x, middle_y, scale = camera(page)
    box = page.locator("#map").bounding_box()
    east = (x + 0.5 - middle_x + 40) % 80 - 40
    left, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return left + east * scale, top + (y + 0.5 - middle_y) * scale


NODE_MODULES = ROOT / ".ci" / "js" / "node_modules"
PYODIDE = Path(os.environ.get("CIVTOOLS_PYODIDE") or NODE_MODULES / "pyodide")
needs_pyodide = pytest.mark.skipif(
    not PYODIDE.is_dir(), reason="the npm package pyodide is not installed"
)


def needs_npm_package(name):
    is_installed = (NODE_MODULES / name).is_dir()
    return pytest.mark.skipif(not is_installed, reason=f"the npm package {name} is not installed")


@contextmanager
def served(place):
    """Run `civtools open`, and yield its address."""
    command = [sys.executable, "-m", "civtools", "open", str(place), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


class Editor:
    """The editor's page, operated as a person would."""

    def __init__(self, page):
        self.page, self.panel = page, page.locator("#panel")

    def wait(self):
        self.page.locator('body[aria-busy="false"]').wait_for(timeout=60_000)

    def settle(self):
        """Wait for the slow parts of the panel too."""
        self.page.locator("[data-pending]").first.wait_for(state="detached")
        self.wait()

    def go(self, address):
        """Show the panel at an address, as the Forward button would."""
        self.page.evaluate(
            "address => dispatchEvent(new PopStateEvent('popstate', "
            "{state: {address, name: history.state.name}}))",
            address,
        )
        self.wait()
        self.settle()

    def move_away(self):
        """Move the pointer, so that the next click is not the second of a double click."""
        self.page.mouse.move(0, 0)

    def press(self, name, exact=True):
        self.move_away()
        self.page.get_by_role("button", name=name, exact=exact).first.click()
        self.wait()

    def hold_click(self, control):
        """Click as slowly as a person, which gives the page time to change under the button."""
        control.click(delay=100)
        self.wait()

    def type(self, label, text):
        """Replace a box's text without pressing Enter."""
        self.page.get_by_label(label, exact=True).first.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)

    def save(self, file="CIVIL0.SVE"):
        """Save over the open file, and read it."""
        self.page.click("#to-save")
        self.press(f"Replace {file}, and keep a backup")
        return civtools.load(file)

    def gold_of(self, civ):
        self.find(civ)
        return self.page.get_by_label("Gold").input_value()

    def export(self, button):
        with self.page.expect_download(timeout=60_000) as started:
            self.press(button)
        return Path(started.value.path()).read_bytes()

    def find(self, name):
        self.wait()
        self.page.fill("#find", name)
        self.page.keyboard.press("Enter")
        self.wait()

    def set(self, label, value):
        control = self.page.get_by_label(label, exact=True).locator("visible=true").first
        if isinstance(value, bool):
            self.move_away()
            control.click()
        elif control.evaluate("element => element.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)
            control.press("Enter")
        self.wait()

    def unfold(self, title):
        self.panel.locator("summary", has_text=title).first.click()

    def click_tile(self, x, y):
        self.move_away()
        self.page.mouse.click(*spot(self.page, x, y))
        self.wait()

    def drag(self, start, end):
        self.move_away()
        self.page.mouse.move(*spot(self.page, *start))
        self.page.mouse.down()
        self.page.mouse.move(*spot(self.page, *end), steps=3)
        self.page.mouse.up()
        self.wait()

    def choose_files(self, *files, opens=True):
        self.page.set_input_files("#pick-files", files)
        self.page.locator("main:not(.empty)" if opens else "#panel .item").first.wait_for()
        self.wait()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=f"Download {name}").click()
        return Path(started.value.path()).read_bytes()

    @property
    def text(self):
        return " ".join(self.panel.inner_text().split())
