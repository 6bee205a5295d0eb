"""The HTML page, in headless Chromium."""

import os
import shutil

import pytest

import civtools
from civtools.jobs.report.report import report
from civtools.jobs.timeline.timeline import Moment, Timeline
from civtools.render.page.page import to_html
from tests.support import DEMO, run

BROWSER = os.environ.get("CIVTOOLS_BROWSER") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
needs_browser = pytest.mark.skipif(not BROWSER, reason="there is no Chromium to test the page in")
_QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=_QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Every test also holds that the page logs nothing and fetches nothing."""
    page, trouble, file = browser.new_page(), [], tmp_path / "page.html"
    for event in ("console", "pageerror", "dialog"):
        page.on(event, trouble.append)
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page(html, width=1300):
        file.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def civil_war():
    return to_html(report(civtools.replay(civtools.load(DEMO), "Athens")))


def view_box(page):
    return [float(number) for number in page.get_attribute("#map", "viewBox").split()]


def sparta(page):
    return page.locator('.city[data-place="53,24"]:visible')


@needs_browser
def test_the_switch_and_a_click_on_a_step(visit, civil_war):
    page = visit(civil_war)
    assert sparta(page).get_attribute("aria-label") == "Sparta 6, Germans"
    assert sparta(page).locator(".changed").count() == 1
    page.click("#before")
    assert sparta(page).get_attribute("aria-label") == "Sparta 6, Greeks"
    assert page.locator("h2:visible").first.inner_text() == "Civs before"
    page.click('button.item:has-text("[18]")')
    assert page.locator("#lit rect").count() == 4
    lit, city = (
        page.locator("#lit rect").first.bounding_box(),
        sparta(page).locator("rect").bounding_box(),
    )
    assert lit["x"] < city["x"] < lit["x"] + lit["width"]


@needs_browser
def test_pan_zoom_and_hover(visit, demo):
    page = visit(to_html(report(demo)))
    x, y, width, height = view_box(page)
    assert (x <= 0, y <= 0, x + width >= 1919, y + height >= 1199) == (True,) * 4
    sparta(page).hover()
    assert "53,24: Sparta, city of the Greeks, size 6" in page.inner_text("#readout")
    page.click("#zoom-in")
    page.click("#zoom-in")
    zoomed = view_box(page)
    page.mouse.move(600, 400)
    page.mouse.down()
    page.mouse.move(500, 400)
    page.mouse.up()
    assert (zoomed[2] < width / 2, view_box(page)[0] > zoomed[0]) == (True, True)
    headings = page.locator("h2").all_inner_texts()
    assert headings == ["Civs", "Diplomacy", "Power", "Cities", "History", "Forecast", "Check"]
    assert page.get_attribute(".vendetta", "aria-label") == "vendetta against the Greeks"
    assert page.locator(".graph g").count() == 5


@needs_browser
def test_the_keyboard_alone_on_a_phones_width(visit, civil_war):
    page = visit(civil_war, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.get_attribute("#before", "aria-pressed") == "true"
    for key in ["Tab"] * 5 + ["+", "+"]:
        page.keyboard.press(key)
    before = view_box(page)
    page.keyboard.press("ArrowRight")
    assert view_box(page)[0] > before[0]
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#lit rect").count() == 2


@needs_browser
def test_two_saves_with_markup_for_names(visit, demo):
    edits = ["civs.6.leader=<script>", "cities.Sparta.name=</script><b>", 'civs.2.name="><img src>']
    page = visit(to_html(report(demo, civtools.patch(demo, [*edits, "civs.1.units.6.x=20"]).after)))
    assert page.locator('td:visible:text-is("<script>")').count() == 1
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert page.locator(".unit:visible .changed").count() == 1
    page.click('button.item:has-text("Chariot moved")')
    assert page.locator("#lit rect").count() == 2


def test_the_page_and_the_save_are_written_together_or_not_at_all(here):
    arguments = "replay", "DEMO.SVE", "--city", "Athens", "--report", "war.html", "-o"
    assert (run(*arguments, "DEMO.SVE").exit_code, (here / "war.html").exists()) == (2, False)
    assert run(*arguments, "AFTER.SVE").exit_code == 0
    assert "The fall of Athens" in (here / "war.html").read_text("utf-8")
    assert (run(*arguments, "AGAIN.SVE").exit_code, (here / "AGAIN.SVE").exists()) == (2, False)


@needs_browser
def test_a_timeline_plays(visit, demo):
    demo.cities["Rome"].name = "<i>Rome"
    page = visit(civtools.timeline_to_html(Timeline([demo], [Moment("A", 1, 1, {}, [])], {})))
    assert page.locator("#towns circle").count() == len(demo.cities)
    page.get_by_role("slider").fill("0")
    assert page.locator("#date").inner_text() == "4000 BC"
    assert "Romans found the city of <i>Rome" in page.locator("#list").inner_text()
    page.get_by_role("button", name="Play").click()
    page.locator("#towns circle").nth(8).wait_for()
