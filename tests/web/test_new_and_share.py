"""Starting a game in the editor, and the files that it makes for others."""

import base64
import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import civtools
from civtools.editing.new.picture import GRID, PAINTS


def start(client, **plan):
    address = client.view(None, "new", **plan).panel["address"]
    reply = client.ask("new", plan=address)
    assert "error" not in reply, reply
    return {"file": reply["file"], "base": reply["base"], "steps": [], "saved": []}


def test_a_random_world_is_the_one_that_was_shown_and_matches_the_library(client):
    plan = {"seed": 77, "land": 2, "human": 6, "civs": 3, "year": "1 AD"}
    shown = client.view(None, "new", **plan).world
    save = client.edited(start(client, **plan))
    assert base64.b64decode(shown["ground"]["terrain"]) == save.tiles.layer("terrain")
    assert save == civtools.new(random=True, seed=77, land=2, human="Greeks", civs=6, year=1).after


def test_a_new_game_goes_into_a_free_slot_of_the_place(client, demo):
    demo.write("CIVIL0.SVE")
    reply, _ = client.press_save(start(client, source="sea"))
    assert reply["file"] == "./CIVIL1.SVE"
    assert civtools.load("CIVIL0.SVE") == demo
    assert civtools.check("CIVIL1.SVE").damaged == 0
    assert sum(civ.active for civ in civtools.load("CIVIL1.SVE").civs.nations) == 7


def test_civs_are_placed_by_clicks_and_not_in_the_sea(client, demo):
    address = {"name": "new", "source": "save", "file": "./DEMO.SVE", "by_hand": True, "tribe": 6}
    for tile in ("20,16", "0,25", "50,15"):
        view = client.view(None, **address | {"at": tile})
        address = view.panel["address"]
        assert any("0,25" in each.text for each in view.of_class("warning")) == (tile == "0,25")
    assert address["starts"] == ["Greeks@20,16", "Romans@50,15"]
    del address["name"]
    save = client.edited(start(client, **address))
    assert save.human.title == "Greeks"
    assert save.game.map_seed == demo.game.map_seed


def test_a_picture_becomes_a_world(client):
    picture = Image.new("RGB", GRID, PAINTS[civtools.Terrain.OCEAN])
    picture.paste(PAINTS[civtools.Terrain.GRASSLAND], (20, 20, 300, 180))
    points = base64.b64encode(picture.tobytes()).decode()
    plan = client.ask("picture", size=[640, 400], points=points)["plan"] | {"source": "picture"}
    save = client.edited(start(client, **plan))
    assert [save.tiles[x, 25].terrain.title for x in (4, 5)] == ["Ocean", "Grassland"]
    choice = client.view(None, "new", **plan)["Terrain for #40d040"]
    plan[choice.attributes["data-parameter"]] = choice.options["Plains"]
    assert client.edited(start(client, **plan)).tiles[5, 25].terrain.title == "Plains"


def test_a_start_that_is_now_in_the_sea_can_be_placed_again(client):
    starts = ["Greeks@0,25", "Romans@1,25"]
    plan = {"source": "save", "file": "./DEMO.SVE", "by_hand": True, "starts": starts}
    view = client.view(None, "new", **plan)
    assert len(view.of_class("error")) == 2
    assert view.values("Difficulty") == [2]
    view = client.view(None, "new", **plan, tribe=6, at="20,16")
    view = client.view(None, **view["Remove Romans"].to)
    assert view.panel["address"]["starts"] == ["Greeks@20,16"]
    assert view.having("data-start")


def test_a_raised_number_of_civs_has_its_reason(client):
    view = client.view(None, "new", human=6, civs=3, seed=1)
    assert view.values("Civs in all") == [6]
    assert view.of_class("warning")[0].text.startswith("The Greeks are in slot 6")


@pytest.mark.parametrize(
    "plan",
    [
        {"year": "3990 BC"},
        {"seed": "abc"},
        {"seed": 1 << 20},
        {"source": "picture"},
        {"by_hand": True},
    ],
)
def test_a_plan_that_cannot_start_says_why_and_still_shows_a_world(client, plan):
    view = client.view(None, "new", **plan)
    assert view.having("data-start") == []
    assert len(view.of_class("warning")) == 1
    assert view.world["ground"]


def export(client, game, kind, panel=None, **more):
    fields = {"picture": "", "briefing": "", "panel": panel or {"name": "share"}, **more}
    reply = client.ask("export", kind=kind, game=game, **fields)
    assert "error" not in reply, reply
    return reply["name"], base64.b64decode(reply["data"])


def test_a_scenario_has_the_game_its_picture_and_its_briefing(client):
    game = client.open("./DEMO.SVE", ["patch", "human.gold=7"])
    name, data = export(client, game, "scenario", picture="UE5H", briefing="Hold Köln.")
    Path(name).write_bytes(data)
    assert name == "DEMO scenario.zip"
    assert civtools.load(name).human.gold == 7
    assert zipfile.Path(name, "world.png").read_bytes() == b"PNG"
    assert zipfile.Path(name, "briefing.txt").read_text("utf-8-sig").startswith("Hold Köln.")


def test_a_report_is_about_what_the_panel_shows(client, demo):
    civtools.replay(demo, "Athens").after.write("WAR.SVE")
    game = client.open("./DEMO.SVE")
    war = client.view(game, "replay", city=4).panel["address"]
    assert b"<h1>The capture of Athens" in export(client, game, "report", war)[1]
    comparison = {"name": "compare", "other": "./WAR.SVE"}
    assert b"1 city captured" in export(client, game, "report", comparison)[1]
    assert Image.open(io.BytesIO(export(client, game, "gif")[1])).n_frames == 2


def test_a_briefing_ends_with_the_current_facts(client):
    game = client.open("./DEMO.SVE", ["found-city", 1, "20,16"])
    _, data = export(client, game, "scenario", briefing="Hold on.")
    assert "with 5 cities" in zipfile.Path(io.BytesIO(data), "briefing.txt").read_text("utf-8-sig")


def test_an_unsaved_game_has_a_gif_and_a_timeline_with_its_edits(client):
    game = start(client, source="sea")
    start_tile = str(client.edited(game).human.units[0].position)
    game["steps"] = [["found-city", "human", start_tile]]
    assert Image.open(io.BytesIO(export(client, game, "gif")[1])).format == "GIF"
    assert [city["name"] for city in client.view(game, "timeline").world["cities"]] == ["Rome"]


def test_a_shared_page_has_no_local_path(client, here, demo):
    damaged = civtools.replay(demo, "Athens").after
    damaged.unit_types[2].attack = -1
    damaged.write("WAR.SVE", allow_damage=True)
    Path("JUNK.SVE").write_bytes(b"junk")
    game = client.open("./WAR.SVE")
    panels = [{"name": "share"}, {"name": "compare", "other": "./DEMO.SVE"}]
    pages = [export(client, game, "report", panel)[1].decode() for panel in panels]
    pages.append(civtools.timeline_to_html(civtools.timeline(here)))
    pages.append(civtools.to_html(civtools.report(here / "WAR.SVE")))
    pages.append(civtools.to_html(civtools.report(here / "DEMO.SVE", here / "WAR.SVE")))
    assert [here.name in page for page in pages] == [False] * len(pages)


def test_the_start_page_shows_each_save_with_a_small_map_page_by_page(client, demo):
    for number in range(14):
        demo.write(f"G{number:02}.SVE")
    first = client.view(None, "catalog")
    second = client.view(None, **first["Next page"].to)
    files = first.having("data-open") + second.having("data-open")
    assert len({each.data("open") for each in files}) == 15
    assert len(files[0].all("canvas")[0].data("map")["cities"]) == len(demo.cities)
    assert len(client.view(None, "catalog", query="g1").having("data-open")) == 4
