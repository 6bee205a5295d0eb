"""The requests behind the editor, and the server's guards."""

import base64
import json
import urllib.error
import urllib.request
from pathlib import Path

import pytest

import civtools
from civtools.common import limits
from civtools.web.api import EditorApi
from civtools.web.panels.index import PANELS
from tests.browsing import served
from tests.support import DEMO, REAL_SAVES, SHARED, run, snapshot


class Client:
    def __init__(self, place, scratch):
        self.api = EditorApi(place, scratch)

    def ask(self, op, **fields):
        return json.loads(self.api.answer(json.dumps({"op": op, **fields})))

    def open(self, file):
        return {"file": file, "base": self.ask("open", file=file)["base"], "steps": [], "saved": []}


@pytest.fixture
def client(here, tmp_path_factory):
    return Client(here, tmp_path_factory.mktemp("scratch"))


@pytest.mark.parametrize(
    "path", [DEMO, *REAL_SAVES[::3], *SHARED.glob("damaged/*3.sve")], ids=lambda p: p.stem
)
def test_every_panel_of_a_save(path, tmp_path):
    client, save = Client(path, tmp_path), civtools.load(path)
    game, unit, city = client.open(f"./{path.name}"), save.units[0], next(iter(save.cities)).slot
    params = {
        "civ": {"slot": 1},
        "city": {"slot": city},
        "unit": {"civ": unit.civ.slot, "slot": unit.slot},
        "tile": {"at": "5,5"},
        "replay": {"city": city, "step": 99},
        "tree": {"query": "size"},
        "compare": {"other": game["file"]},
    }
    for name in PANELS:
        reply = client.ask("view", game=game, panel={"name": name, **params.get(name, {})})
        assert reply.get("error") is None, name
        assert reply["panel"]["title"] != "Nothing to show" or not save.has_map, reply["panel"]


def test_a_brush_passes_over_what_refuses(client):
    game = client.open("./DEMO.SVE") | {
        "steps": [["paint", "tiles.18,20.terrain=1", "tiles.19,20.terrain=1"]]
    }
    reply = client.ask("view", game=game, panel={"name": "overview"})
    assert reply["remarks"] == ["Left 1 tile alone: Rome stands at 18,20."]


def test_undo_reaches_past_the_states_that_are_kept(client, monkeypatch):
    monkeypatch.setattr("civtools.web.steps._SAVES_KEPT", 3)
    game, steps = client.open("./DEMO.SVE"), [["patch", "human.gold+=1"]] * 9
    for count in (9, 2):
        reply = client.ask(
            "view", game=game | {"steps": steps[:count]}, panel={"name": "civ", "slot": 1}
        )
        assert reply["panel"]["blocks"][0]["value"] == str(140 + count)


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
        assert "error" in client.ask("save", game=game, slot=slot, force=True)
    data = base64.b64encode(demo.sve_bytes()).decode()
    assert client.ask("drop", files={f"../../../{here}/OUT.SVE": data})["files"]
    assert (snapshot(here), len([*scratch.rglob("OUT.SVE")])) == (before, 1)


def test_a_slot_that_was_free_a_moment_ago_is_not_replaced(client, demo):
    game = client.open("./DEMO.SVE")
    civtools.patch(demo, ["game.turn=1"]).after.write("CIVIL3.SVE")
    assert client.ask("save", game=game, slot=3)["error"]["code"] == "exists"
    assert "CIVIL3.SVE.bak1" in client.ask("save", game=game, slot=3, force=True)["text"]


@pytest.mark.parametrize(
    "request_", ["", "[]", '{"op": "nothing"}', '{"op": "view", "panel": 1, "game": 2}', "[" * 9999]
)
def test_a_request_that_makes_no_sense_gets_an_error(client, request_):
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
        assert (status(address), status(f"{address}ask", poll, Origin=origin)) == (200, 200)
        assert (status(f"{origin}/"), status(f"{origin}/guess/ask", poll)) == (403, 403)
        assert status(address, Host="example.org") == 403
        assert status(f"{address}ask", poll, Origin="http://example.org") == 403
        assert status(f"{address}DEMO.SVE") == 404
        too_long = {"Content-Length": str(limits.EDITOR_REQUEST_BYTES + 1), "Origin": origin}
        assert status(f"{address}ask", b"", **too_long) == 413
        taken = run("open", ".", "--no-browser", "--port", origin.rsplit(":", 1)[1])
        assert (taken.exit_code, "could not listen" in taken.stderr) == (2, True)
    assert run("open", Path("nowhere"), "--no-browser").exit_code == 2
