"""The requests behind the editor, and the server's guards."""

import base64
import json
import shlex
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest

import civtools
from civtools.common import limits
from civtools.web import steps
from tests.browsing import served
from tests.support import run, snapshot
from tests.web.client import Client


def test_a_brush_skips_the_tiles_that_refuse_it(client):
    game = client.open("./DEMO.SVE") | {
        "steps": [["paint", "tiles.18,20.terrain=1", "tiles.19,20.terrain=1"]]
    }
    reply = client.ask("view", game=game, panel={"name": "overview"})
    assert reply["remarks"] == ["Skipped 1 tile: tile 18,20 is occupied by Rome."]


def test_roads_stay_off_the_sea_and_huts_stay_on_their_sites(client, demo):
    sea = next(tile.position for tile in demo.tiles if tile.is_ocean)
    for at_sea in (0, 1):
        save = client.edited(
            client.open("./DEMO.SVE", ["brush", "road=true", at_sea, "19,19", str(sea)])
        )
        assert save.tiles[19, 19].road
        assert save.tiles[sea].road == bool(at_sea)
    everywhere = [f"{x},{y}" for x in range(80) for y in range(50)]
    save = client.edited(client.open("./DEMO.SVE", ["brush", "hut=false", 0, *everywhere]))
    assert any(tile.hut for tile in demo.tiles)
    assert not any(tile.hut for tile in save.tiles)


def test_a_fill_covers_the_connected_tiles_of_one_terrain(client):
    sea = ["paint", "tiles.0,44:79,46.terrain=Ocean"]
    ring = ["paint", "tiles.79,45:1,45.terrain=Desert", "tiles.3,45.terrain=Desert"]
    save = client.edited(client.open("./DEMO.SVE", sea, ring, ["fill", "terrain=Hills", 0, "0,45"]))
    titles = [save.tiles[x, 45].terrain.title for x in (79, 0, 1, 2, 3)]
    assert titles == ["Hills", "Hills", "Hills", "Ocean", "Desert"]


def test_undo_reaches_past_the_states_that_are_kept(client, monkeypatch):
    monkeypatch.setattr("civtools.web.steps._SAVES_KEPT", 3)
    game, edits = client.open("./DEMO.SVE"), [["patch", "human.gold+=1"]] * 9
    for count in (9, 2):
        assert client.edited(game | {"steps": edits[:count]}).human.gold == 140 + count


def test_a_long_session_applies_each_step_only_once(client, monkeypatch):
    monkeypatch.setattr("civtools.web.steps._SAVES_KEPT", 5)
    taken = []
    take = steps.apply_step
    monkeypatch.setattr(steps, "apply_step", lambda *step: taken.append(step) or take(*step))
    game = client.open("./DEMO.SVE", *[["patch", "human.gold+=1"]] * 7)
    _, game = client.press_save(game, slot=-1)
    taken.clear()
    for _ in range(20):
        game["steps"] = [*game["steps"], ["patch", "human.gold+=2"]]
        client.view(game, "game")
        client.ask("poll", game=game)
    assert len(taken) == 20


def test_the_list_of_saves_follows_the_folder(client, demo):
    def listed():
        return sorted(client.ask("poll")["stamps"])

    assert listed() == ["DEMO.SVE"]
    Path("old").mkdir()
    demo.write("old/A.SVE")
    Path("changes.bin").write_bytes(b"")
    assert listed() == ["DEMO.SVE", "old/A.SVE"]
    with zipfile.ZipFile("changes.bin", "w") as changes:
        changes.writestr("B.SVE", demo.sve_bytes())
    assert listed() == ["DEMO.SVE", "changes.bin/B.SVE", "old/A.SVE"]


def test_nothing_outside_the_place_is_read_or_written(here, tmp_path_factory, demo):
    (place := here / "place").mkdir()
    demo.write(place / "CIVIL0.SVE")
    for suffix in ("SVE", "MAP"):
        (place / f"CIVIL1.{suffix}").symlink_to(here / f"DEMO.{suffix}")
    client, before = Client(place, scratch := tmp_path_factory.mktemp("scratch")), snapshot(here)
    for file in ("../DEMO.SVE", "./../DEMO.SVE", str(here / "DEMO.SVE"), "./CIVIL1.SVE"):
        assert client.ask("open", file=file)["error"]["code"] == "no-such-file"
    game = client.open("./CIVIL0.SVE") | {"steps": [["patch", "human.gold=1"]]}
    for slot in (1, 10, "../../X"):
        assert "error" in client.ask("save", game=game, to={"slot": slot, "replaces": ""})
    data = base64.b64encode(demo.sve_bytes()).decode()
    assert client.ask("drop", files={f"../../../{here}/OUT.SVE": data})["files"]
    assert snapshot(here) == before
    assert len([*scratch.rglob("OUT.SVE")]) == 1


def test_a_world_is_sent_only_to_a_page_that_lacks_it(client):
    game = client.open("./DEMO.SVE")
    first = client.ask("view", game=game, panel={"name": "overview"})
    assert first["title"] == "DEMO.SVE"
    assert first["world"]["unit_types"][1] == "Militia"
    assert len(first["world"]["cities"]) == len(civtools.load("DEMO.SVE").cities)
    again = client.ask("view", game=game, panel={"name": "check"}, shown=first["shown"])
    assert again["world"] is None
    assert again["shown"] == first["shown"]
    game["steps"] = [["patch", "Rome.size=9"]]
    edited = client.ask("view", game=game, panel={"name": "check"}, shown=first["shown"])
    assert [city["size"] for city in edited["world"]["cities"] if city["name"] == "Rome"] == [9]


def test_an_edit_that_changes_nothing_is_reported_as_such(client):
    for gold, changed in ((140, False), (141, True)):
        game = client.open("./DEMO.SVE", ["patch", f"human.gold={gold}"])
        assert client.view(game, "overview").reply["changed"] is changed


def test_a_draft_outlasts_the_host(client, here, tmp_path_factory):
    pair = client.ask("open", file="./DEMO.SVE")["pair"]
    game = client.open("./DEMO.SVE", ["patch", "human.gold=7"])
    restarted = Client(here, tmp_path_factory.mktemp("scratch"))
    assert "error" in restarted.ask("view", game=game, panel={"name": "overview"})
    history = {"steps": game["steps"], "done": 1, "saved": [], "kept": []}
    reply = restarted.ask("restore", pair=pair, history=history)
    assert reply == {"base": game["base"], "history": history, "refused": []}
    assert restarted.view(game, "civ", slot=1).values("Gold") == ["7"]


def test_dropped_files_and_the_sample_join_the_catalog(client, demo):
    data = base64.b64encode(demo.sve_bytes()).decode()
    assert client.ask("drop", files={"old/A.SVE": data}) == {"files": ["dropped/1/old/A.SVE"]}
    assert client.ask("sample") == {"files": ["dropped/2/DEMO.SVE"]}
    assert "No save was found" in client.ask("drop", files={"a.txt": ""})["error"]["message"]
    files = client.view(None, "catalog").having("data-open")
    assert [file.all("b")[0].text for file in files] == ["DEMO.SVE", "old/A.SVE", "DEMO.SVE"]
    assert files[0].all("span")[0].text == "Romans, 400 BC, Prince; OK"


@pytest.mark.parametrize(
    "step",
    [
        ["patch", "human.gold=5", "Rome.size=2"],
        ["raw", "cities.Rome.x=3"],
        ["paint", "tiles.18,20.terrain=1", "tiles.19,20.terrain=1"],
        ["recount"],
        ["brush", "road=true", 0, "19,19", "5,5"],
        ["fill", "terrain=Hills", 0, "19,20"],
        ["found-city", 1, "20,16", 4, None, "Temple,City Walls"],
        ["add-unit", 1, 3, "20,16", 2, 1],
        ["copy-land", "12,17", "16,19", "36,30"],
        ["replay", 4, 1, 23757],
        ["move-unit", 1, 6, "15,17"],
        ["add-civ", "Germans", "20,16"],
    ],
    ids=lambda step: step[0],
)
def test_a_step_and_its_command_give_the_same_save(client, step):
    game = client.open("./DEMO.SVE", ["patch", "Greeks.gold=9999"], step)
    panel = client.view(game, "save")
    for line in panel.commands:
        assert run(*shlex.split(line.replace("\\", "/"))[1:]).exit_code == 0
    for suffix in ("SVE", "MAP"):
        assert Path(f"CIVIL0.{suffix}").read_bytes() == panel.downloads[f"CIVIL0.{suffix}"]


@pytest.mark.parametrize(
    "request_", ["", "[]", '{"op": "nothing"}', '{"op": "view", "panel": 1, "game": 2}', "[" * 9999]
)
def test_a_request_that_is_malformed_gets_an_error(client, request_):
    assert json.loads(client.api.answer(request_))["error"]["message"]


def status(address, data=None, **headers):
    request = urllib.request.Request(address, data, {"Content-Type": "application/json", **headers})
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
    except urllib.error.HTTPError as error:
        return error.code


def test_the_server_answers_only_its_own_page(here):
    with served(here) as address:
        origin, poll = address.rsplit("/", 2)[0], b'{"op": "poll"}'
        assert origin.startswith("http://127.0.0.1:")
        assert status(address) == 200
        assert status(f"{address}ask", poll, Origin=origin) == 200
        assert status(f"{origin}/") == 403
        assert status(f"{origin}/guess/ask", poll) == 403
        assert status(address, Host="example.org") == 403
        assert status(f"{address}ask", poll, Origin="http://example.org") == 403
        assert status(f"{address}DEMO.SVE") == 404
        too_long = {"Content-Length": str(limits.EDITOR_REQUEST_BYTES + 1), "Origin": origin}
        assert status(f"{address}ask", b"", **too_long) == 413
        taken = run("open", ".", "--no-browser", "--port", origin.rsplit(":", 1)[1])
        assert taken.exit_code == 2
        assert "could not listen" in taken.stderr
    assert run("open", Path("nowhere"), "--no-browser").exit_code == 2
