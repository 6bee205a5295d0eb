"""Dropped files: their order, their pairing, and where a dropped game is saved."""

import base64
import io
import zipfile

import pytest

import civtools
from civtools.web.saving import pair_files, zipped
from tests.web.client import Client

GOLD = ["patch", "human.gold=900"]


@pytest.fixture
def client(tmp_path):
    return Client(None, tmp_path)


@pytest.fixture
def later(demo):
    return civtools.patch(demo, ["game.turn=190", "game.year=-200"]).after


@pytest.fixture(scope="module")
def other_game():
    return civtools.new(random=True, seed=1).after


def drop(client, files, **fields):
    encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
    return client.ask("drop", files=encoded, **fields)["files"]


def changes(**saves):
    files = {}
    for stem, save in saves.items():
        files |= pair_files(save, f"{stem}.SVE")
    return zipped(files)


def saves_in(download):
    with zipfile.ZipFile(io.BytesIO(download)) as archive:
        names = [name for name in archive.namelist() if name.endswith(".SVE")]
        return {name: civtools.Save.from_bytes(archive.read(name)) for name in names}


@pytest.mark.parametrize("name", ["changes.bin", "changes (1).bin"])
def test_a_game_from_an_older_copy_is_saved_into_the_newer_one(client, demo, later, name):
    (old,) = drop(client, {"changes.bin": changes(CIVIL0=demo)})
    drop(client, {name: changes(CIVIL0=later, CIVIL1=later)})
    view = client.view(client.open(old, GOLD), "save")
    saves = saves_in(view.downloads[name])
    assert {name: save.game.turn for name, save in saves.items()} == {
        "CIVIL0.SVE": 190,
        "CIVIL1.SVE": 190,
        "CIVIL2.SVE": 180,
    }
    assert view["Apply my edits to it…"].to["other"] == f"dropped/2/{name}/CIVIL0.SVE"


def test_another_players_file_of_the_same_name_is_not_a_newer_copy(client, demo, other_game):
    (own,) = drop(client, {"changes.bin": changes(CIVIL0=demo)})
    drop(client, {"changes.bin": changes(CIVIL1=other_game)})
    view = client.view(client.open(own, GOLD), "save")
    assert list(saves_in(view.downloads["changes.bin"])) == ["CIVIL0.SVE"]


def test_every_list_has_the_newest_drop_first_with_its_civ_and_year(client, demo, later):
    drop(client, {"changes.bin": changes(CIVIL0=later)}, time=2000)
    # After a reload, the page sends an old drop again.
    (old,) = drop(client, {"changes.bin": changes(CIVIL0=demo)}, time=1000)
    game = client.open(old)
    entries = client.view(game, "catalog").having("data-open")
    assert [each.all("b")[0].text for each in entries] == [
        "changes.bin/CIVIL0.SVE",
        "changes.bin/CIVIL0.SVE (older copy)",
    ]
    for address in (
        {"name": "compare"},
        {"name": "check"},
        {"name": "rebase"},
        {"name": "new", "source": "save"},
    ):
        picker = client.view(game, **address).all("select")[0]
        assert list(picker.options)[1:] == [
            "changes.bin/CIVIL0.SVE (added): Romans, 200 BC",
            "changes.bin/CIVIL0.SVE (older copy): Romans, 400 BC",
        ]


def test_a_map_joins_the_sve_of_its_own_game(client, demo, other_game):
    (own,) = drop(client, {"A.SVE": demo.sve_bytes()})
    (other,) = drop(client, {"A.SVE": other_game.sve_bytes()})
    assert drop(client, {"a.map": demo.map_bytes()}) == [own]
    assert client.edited(client.open(own)) == demo
    assert not client.edited(client.open(other)).has_map


@pytest.mark.parametrize("folder", ["CIV/", ""])
def test_a_slot_that_has_a_later_game_is_not_suggested(client, demo, later, folder):
    files = pair_files(demo, "CIVIL7.SVE") | pair_files(later, "CIVIL0.SVE")
    files = {folder + name: data for name, data in files.items()}
    view = client.view(client.open(drop(client, files)[-1], GOLD), "save")
    assert view.values("Save as") == [1]
    assert "CIVIL0: Romans, 200 BC" in view["Save as"].options
    assert view.having("data-save") == []
    assert any("cannot see" in text for text in view.texts) == (not folder)
