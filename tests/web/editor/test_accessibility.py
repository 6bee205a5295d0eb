"""Every panel and shared page passes axe-core and fits its screen, in both themes."""

from pathlib import Path

import pytest

import civtools
from civtools.web.panels.index import PANELS
from tests.browsing import NODE_MODULES, needs_browser, needs_npm_package, served
from tests.web.client import PARAMETERS

pytestmark = [needs_browser, needs_npm_package("axe-core")]

SCREENS = [("light", 1300, 850), ("dark", 360, 700)]
RUN_AXE = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}"""
OVERFLOW = """() => [document.documentElement, ...document.querySelectorAll("#panel, .chart")]
  .filter(each => each.scrollWidth > each.clientWidth + 1)
  .map(each => `too wide: ${each.id || each.className || each.tagName}`)"""


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text("utf-8"))
    return [*page.evaluate(RUN_AXE), *page.evaluate(OVERFLOW)]


def use_screen(page, theme, width, height):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": height})


@pytest.fixture
def saves(here, demo):
    """A game with problems, a packed defender and a past war, and an earlier save of it."""
    war = civtools.replay(demo, "Athens").after
    edits = ["Rome.garrison.0=Militia", "Rome.size=10", "Romans.diplomacy.Greeks.embassy=true"]
    civtools.patch(war, [*edits, "game.turn=181"]).after.write("CIVIL0.SVE")
    return here


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_every_panel(editor, saves, screen):
    page = editor.page
    use_screen(page, *screen)
    addresses = [{"name": name, **PARAMETERS.get(name, {})} for name in PANELS if name != "created"]
    addresses += [
        {"name": "replay", "city": 1, "step": 3},
        {"name": "table", "kind": "units", "chosen": ["civs.1.units.0"]},
        {"name": "new", "seed": 1},
        {"name": "new", "seed": 1, "by_hand": True, "starts": ["Romans@0,25"]},
        {"name": "catalog"},
    ]
    with served(saves) as url:
        page.goto(url)
        editor.wait()
        found = {"start page": violations(page)}
        editor.press("CIVIL0.SVE", exact=False)
        editor.find("Greeks civ")
        editor.set("Gold", "7")
        editor.press("Paint")
        for address in addresses:
            editor.go(address)
            found[str(address)] = violations(page)
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_the_shared_pages(editor, saves, screen):
    use_screen(editor.page, *screen)
    pages = {
        "timeline": civtools.timeline_to_html(civtools.timeline(saves)),
        "report": civtools.to_html(civtools.report("DEMO.SVE", "CIVIL0.SVE")),
    }
    for name, text in pages.items():
        Path(f"{name}.html").write_text(text, "utf-8")
        editor.page.goto((saves / f"{name}.html").as_uri())
        assert violations(editor.page) == [], name
