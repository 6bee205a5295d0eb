"""The editor opens, saves and exports Windows saves."""

import base64
import io
import zipfile
from pathlib import Path

import pytest

import civtools
from civtools.web.panels.index import PANELS
from civtools.web.protocol import encode
from tests.web.client import PARAMETERS, Client

GOLD = ["patch", "human.gold=7"]


@pytest.fixture
def client(here, demo, tmp_path_factory):
    civtools.convert(demo, "windows").after.write("GAME.SAV")
    return Client(Path(), tmp_path_factory.mktemp("drops"))


def export(client, game, kind, **panel):
    request = {"kind": kind, "picture": "", "briefing": "", "panel": {"name": "share", **panel}}
    reply = client.ask("export", game=game, **request)
    return reply["name"], base64.b64decode(reply["data"])


def names_in(data):
    return {name for name in zipfile.ZipFile(io.BytesIO(data)).namelist() if name.isupper()}


def test_every_panel_opens(client):
    game = client.open("./GAME.SAV", GOLD)
    for name in PANELS:
        assert client.view(game, name, **PARAMETERS.get(name, {})).text


def test_save_proposes_the_games_own_name(client):
    reply, game = client.press_save(client.open("./GAME.SAV", GOLD))
    assert reply["file"] == "./CAE400B.SAV"
    assert civtools.load("CAE400B.SAV").human.gold == 7
    assert client.ask("poll", game=game)["overwrite"] is None
    reply, _ = client.press_save(game | {"steps": [GOLD, ["patch", "human.gold=8"]]})
    assert "CAE400B.SAV.bak1" in reply["text"]


def test_a_dropped_save_is_downloaded_as_one_file(client):
    (key,) = client.ask("drop", files={"MINE.SAV": encode(Path("GAME.SAV").read_bytes())})["files"]
    (link,) = client.view(client.open(key, GOLD), "save").having("download")
    assert link.attributes["download"] == "CAE400B.SAV"
    assert civtools.load(base64.b64decode(link.attributes["data-content"])).human.gold == 7


def test_save_offers_the_other_version(client):
    dos, windows = client.open("./DEMO.SVE"), client.open("./GAME.SAV")
    assert "never loaded" in client.view(dos, "save").section("For the Windows game").text
    assert export(client, dos, "converted") == ("CAE400B.SAV", Path("GAME.SAV").read_bytes())
    assert civtools.diff("DEMO.SVE", civtools.load(export(client, windows, "converted")[1])).equal


def test_a_scenario_is_for_either_version_or_both(client):
    game = client.open("./GAME.SAV")
    assert names_in(export(client, game, "scenario")[1]) == {"CAE400B.SAV"}
    both = names_in(export(client, game, "scenario", platform="both")[1])
    assert both == {"CAE400B.SAV", "CIVIL0.SVE", "CIVIL0.MAP"}
