"""The report and the timeline page, mostly in headless Chromium."""

import pytest

import civtools
from civtools.analysis.report.report import report
from civtools.analysis.timeline.timeline import timeline_of_saves
from civtools.maps.page.page import to_html
from civtools.maps.page.power import power_chart
from tests.browsing import camera, highlighted, needs_browser, spot
from tests.support import DEMO, assert_output, assert_snapshot, run


@pytest.fixture(scope="module")
def civil_war():
    return to_html(report(civtools.replay(civtools.load(DEMO), "Athens")))


@needs_browser
def test_switching_games_updates_the_map_and_the_tables(visit, civil_war):
    page = visit(civil_war)
    page.mouse.move(*spot(page, 53, 24))
    assert "Sparta, city of the Germans, size 6, changed hands" in page.inner_text("#readout")
    legend = page.inner_text("#legend")
    assert "G Greeks" in legend
    assert "D Germans" in legend
    assert "⇄ changed" in legend
    page.locator("#before").press("Enter")
    assert "Sparta, city of the Greeks" in page.inner_text("#readout")
    assert "G Greeks" in page.inner_text("#legend")
    assert page.locator(".sections h2:visible").first.inner_text() == "Civs before"


@needs_browser
def test_the_continent_steps_highlight_their_cities_on_that_layer(visit, civil_war):
    page = visit(civil_war)
    page.click('.steps tr:has-text("[3-4]")')
    assert len(highlighted(page)) == 8
    assert page.input_value("#layer") == "continents"
    page.click('.steps tr:has-text("[18]")')
    assert len(highlighted(page)) == 4
    assert page.input_value("#layer") == "owners"
    page.keyboard.press("Escape")
    assert highlighted(page) == []


@needs_browser
@pytest.mark.slow
def test_the_wheel_scrolls_the_page_and_a_pinch_zooms_on_the_fingers(visit, demo):
    page = visit(to_html(report(demo)))
    page.click("#zoom-in")
    page.click("#zoom-in")
    start, rome = camera(page), spot(page, 18, 20)
    page.mouse.move(*rome)
    page.mouse.wheel(60, 0)
    page.wait_for_function(f"() => document.querySelector('#map').dataset.camera > '{start[0]} ~'")
    assert camera(page)[2] == start[2]
    x, y = spot(page, 18, 20)
    touch = {"pointerType": "touch", "clientY": y}
    for kind, finger, dx in (("down", 1, -20), ("down", 2, 20), ("move", 1, -40), ("move", 2, 40)):
        page.dispatch_event(
            "#map", f"pointer{kind}", {**touch, "pointerId": 10 + finger, "clientX": x + dx}
        )
    assert camera(page)[2] == pytest.approx(2 * start[2])
    assert spot(page, 18, 20) == pytest.approx((x, y), abs=3)
    page.mouse.wheel(0, 200)
    page.wait_for_function("() => scrollY > 0")
    assert camera(page)[2] == pytest.approx(2 * start[2])


@needs_browser
def test_a_narrow_page_works_with_the_keyboard(visit, civil_war):
    page = visit(civil_war, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.fill("#find", "spar")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#readout").startswith("54,24:")
    for _ in range(6):
        page.keyboard.press("Shift+ArrowUp")
    assert page.inner_text("#readout").startswith("54,0: ")
    step = page.locator('.steps tr:has-text("[18]")')
    step.click()
    assert 0 < step.bounding_box()["y"] < 800


@needs_browser
def test_names_are_escaped_in_a_report_on_two_saves(visit, demo):
    edits = ["civs.6.leader=<script>", "cities.Sparta.name=</script><b>", 'civs.2.name="><img src>']
    later = civtools.patch(demo, [*edits, "civs.1.units.6.x=20", "Rome.size=9"]).after
    page = visit(to_html(report(demo, civtools.remove_city(later, "Giza").after)))
    assert page.locator('td:visible:text-is("<script>")').count() == 1
    assert page.locator("img").count() == 0
    assert page.inner_text("h1").count("(400 BC)") == 2
    assert "▲ grown" in page.inner_text("#legend")
    assert "✕ lost" in page.inner_text("#legend")
    assert "grown" in page.inner_text('.cities tr:visible:has(td:first-child:has-text("Rome"))')
    page.click('#list [role=button]:visible:has-text("Chariot moved")')
    assert len(highlighted(page)) == 2


def test_the_power_graph_ends_at_the_save_and_has_no_line_for_new_rebels(demo):
    chart = power_chart(civtools.replay(demo, "Athens", tribe="French").after)
    assert chart.axis_labels[-1] == (100, "400 BC")
    assert all(series.points[-1][0] < 100 for series in chart.series if series.slot == 3)


def test_the_page_and_the_save_are_written_together_or_not_at_all(here):
    arguments = "replay", "DEMO.SVE", "--city", "Athens", "--report", "war.html", "-o"
    assert run(*arguments, "DEMO.SVE").exit_code == 2
    assert not (here / "war.html").exists()
    assert run(*arguments, "AFTER.SVE").exit_code == 0
    assert "The capture of Athens" in (here / "war.html").read_text("utf-8")
    assert run(*arguments, "AGAIN.SVE").exit_code == 2
    assert not (here / "AGAIN.SVE").exists()


@needs_browser
def test_a_name_in_a_table_highlights_its_tile_from_the_keyboard(visit, demo):
    page = visit(to_html(report(demo)))
    page.locator(".cities").get_by_role("button", name="Sparta").press("Enter")
    assert len(highlighted(page)) == 1
    assert page.inner_text("#readout").startswith("53,24: Sparta")


@needs_browser
def test_a_slot_that_rebels_took_has_their_badge(visit, civil_war):
    page = visit(civil_war)
    for part in ("#list", ".civs:visible"):
        assert (
            page.locator(f'{part} [data-civ]:has-text("Germans") .badge').first.inner_text() == "D"
        )


def test_a_damaged_save_still_has_a_report(demo):
    demo.cities["Athens"].owner = 12
    assert "Damaged (" in to_html(report(demo))


def test_the_json_has_the_steps_with_their_tiles_and_layers(demo):
    (group,) = report(civtools.replay(demo, "Athens")).to_json()["groups"]
    step = next(item for item in group["items"] if item["title"].startswith("[3-4]"))
    assert step["layer"] == "continents"
    assert len(step["places"]) == 8


def test_a_report_as_text(demo):
    assert_snapshot("report-text", f"{report(demo)}\n")


def test_output(here):
    assert_output("report", "report DEMO.SVE -o demo.html", "report DEMO.SVE -o demo.txt")


@needs_browser
@pytest.mark.slow
def test_a_timeline_plays(visit, demo):
    demo.cities["Rome"].name = "<i>Rome"
    page = visit(civtools.timeline_to_html(timeline_of_saves({"A": demo}, [], {})))
    page.get_by_role("slider").fill("0")
    assert page.locator("#date").inner_text() == "4000 BC"
    assert "Romans found the city of <i>Rome" in page.locator("#list").inner_text()
    assert "Corinth" not in page.locator("#list").inner_text()
    page.get_by_role("button", name="Play").click()
    page.get_by_text("Greeks found the city of Corinth").wait_for()


@needs_browser
def test_a_timeline_fits_a_phone(visit):
    page = visit(civtools.timeline_to_html(civtools.timeline(DEMO)), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
