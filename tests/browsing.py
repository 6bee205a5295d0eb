"""What the tests of pages share: Chromium, and reading the map."""

import os
import shutil

import pytest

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
    """The tile in the middle, and the pixels per tile."""
    settle(page)
    return [float(number) for number in page.get_attribute("#map", "data-camera").split()]


def lit(page):
    settle(page)
    return page.get_attribute("#map", "data-lit").split()


def spot(page, x, y):
    """Where a tile's middle lies on the screen."""
    middle_x, middle_y, scale = camera(page)
    box = page.locator("#map").bounding_box()
    east = (x + 0.5 - middle_x + 40) % 80 - 40
    left, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return left + east * scale, top + (y + 0.5 - middle_y) * scale
