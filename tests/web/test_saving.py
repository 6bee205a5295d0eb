"""Saving from the editor, as its Save panel does it."""

import base64
import io
import zipfile
from pathlib import Path

import pytest

import civtools
from tests.support import snapshot

GOLD = ["patch", "human.gold=900"]


@pytest.fixture
def game(client, demo):
    demo.write("CIVIL0.SVE")
    return client.open("./CIVIL0.SVE", GOLD)


def gold_in(file):
    return civtools.load(file).human.gold


def let_the_game_save(demo, file):
    civtools.patch(demo, ["human.gold=1"]).after.write(file, force=True)


def test_a_game_can_be_saved_again_and_again(client, game):
    for number, gold in enumerate((900, 901, 902), start=1):
        game["steps"] = [*game["steps"], ["patch", f"human.gold={gold}"]]
        reply, game = client.press_save(game)
        backup = f"CIVIL0.SVE.bak{number}"
        assert reply["text"] == f"Saved as CIVIL0.SVE. The old game is kept as {backup}."
        assert gold_in("CIVIL0.SVE") == gold
        assert client.ask("poll", game=game)["stale"] is False


def test_after_save_as_the_page_is_on_the_new_file(client, game):
    reply, game = client.press_save(game, slot=2)
    assert reply == {"file": "./CIVIL2.SVE", "text": "Saved as CIVIL2.SVE."}
    view = client.view(game, "save")
    assert view.reply["title"] == "CIVIL2.SVE"
    assert "No changes are pending" in view.texts
    game["steps"] = [GOLD, ["patch", "human.gold=5"]]
    client.press_save(game)
    assert (gold_in("CIVIL0.SVE"), gold_in("CIVIL2.SVE")) == (140, 5)


def test_only_a_button_that_says_replace_has_force(client, game, demo):
    let_the_game_save(demo, "CIVIL3.SVE")
    buttons = [client.view(game, "save", slot=slot).of_type("save")[0] for slot in (-1, 2, 3)]
    assert [(each["text"], each["slot"], each["force"]) for each in buttons] == [
        ("Replace CIVIL0.SVE, and keep a backup", None, True),
        ("Save as CIVIL2.SVE", 2, False),
        ("Replace CIVIL3.SVE, and keep a backup", 3, True),
    ]


def test_a_slot_that_was_free_a_moment_ago_is_not_replaced(client, game, demo):
    (button,) = client.view(game, "save", slot=3).of_type("save")
    let_the_game_save(demo, "CIVIL3.SVE")
    assert client.ask("save", game=game, slot=3, force=button["force"])["error"]["code"] == "exists"
    assert client.ask("save", game=game, slot=3)["error"]["code"] == "exists"
    assert gold_in("CIVIL3.SVE") == 1
    assert "CIVIL3.SVE.bak1" in client.ask("save", game=game, slot=3, force=True)["text"]


@pytest.mark.parametrize("slot", [-1, 0])
def test_a_newer_game_is_noticed_and_never_overwritten(client, game, demo, here, slot):
    before = client.ask("poll", game=game)
    let_the_game_save(demo, "CIVIL0.SVE")
    after = client.ask("poll", game=game)
    assert (before["stale"], after["stale"]) == (False, True)
    assert before["stamps"]["DEMO.SVE"] == after["stamps"]["DEMO.SVE"]
    assert before["stamps"]["CIVIL0.SVE"] != after["stamps"]["CIVIL0.SVE"]
    files = snapshot(here)
    reply, _ = client.press_save(game, slot=slot)
    assert (reply["error"]["code"], snapshot(here)) == ("changed", files)


def test_the_slots_say_what_they_hold(client, game):
    Path("CIVIL1.SVE").write_bytes(b"junk")
    names = dict(client.view(game, "save")["Save as"]["options"])
    assert [names[slot] for slot in (-1, 0, 1, 3, 4)] == [
        "CIVIL0.SVE (this file)",
        "CIVIL0: Romans, 400 BC",
        "CIVIL1: unreadable",
        "CIVIL3: free",
        "CIVIL4: free (autosave)",
    ]


def test_a_name_that_the_game_cannot_load_gets_the_first_free_slot(client, game):
    other = client.open("./DEMO.SVE")
    warning = "The game loads only CIVIL0 to CIVIL9."
    suggested = client.view(other, "save")
    assert (suggested.values("Save as"), warning in suggested.texts) == ([1], False)
    assert warning in client.view(other, "save", slot=-1).texts


def test_the_pending_changes_lead_from_the_file_to_the_edits(client, game):
    view = client.view(game, "save")
    assert view.within("Civs") == ["Romans: treasury 140 -> 900"]
    assert view.of_type("code")[0]["text"].endswith("human.gold=900 --in-place")
    _, game = client.press_save(game)
    undone = client.view(game | {"steps": []}, "save")
    assert (undone.within("Civs"), undone.of_type("code")) == (["Romans: treasury 900 -> 140"], [])


def test_a_dropped_bundle_comes_back_whole_with_the_edit(client, demo):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as bundle:
        bundle.writestr("CIV/CIV.EXE", b"game")
        bundle.writestr("CIV/CIVIL0.SVE", demo.sve_bytes())
        bundle.writestr("CIV/CIVIL0.MAP", demo.map_bytes())
    data = base64.b64encode(packed.getvalue()).decode()
    (file,) = client.ask("drop", files={"civ.jsdos": data})["files"]
    game = client.open(file, GOLD)
    assert client.ask("save", game=game)["error"]["code"] == "bad-argument"

    view = client.view(game, "save", slot=2)
    downloads = {each["name"]: each for each in view.of_type("download")}
    parts = {name: each["parts"] for name, each in downloads.items()}
    assert (parts, view.of_type("save")) == ({"civ.jsdos": 1, "CIVIL2.SVE": 2, "CIVIL2.MAP": 2}, [])
    Path("out.zip").write_bytes(base64.b64decode(downloads["civ.jsdos"]["data"]))
    assert [gold_in(f"out.zip/CIV/CIVIL{slot}.SVE") for slot in (0, 2)] == [140, 900]
    assert zipfile.Path("out.zip", "CIV/CIV.EXE").read_bytes() == b"game"


@pytest.mark.parametrize(("verb", "lines"), [("patch", 1), ("raw", 2)])
def test_patches_are_one_command_but_for_raw_ones(client, game, verb, lines):
    game["steps"].append([verb, "Rome.size=2"])
    commands = client.view(game, "save").of_type("code")[0]["text"].splitlines()
    assert [command.split()[:2] for command in commands] == [["civtools", "patch"]] * lines


def test_a_pair_is_also_offered_as_one_zip(client, game):
    names = [each["name"] for each in client.view(game, "save").of_type("download")]
    assert names == ["CIVIL0.SVE", "CIVIL0.MAP", "CIVIL0.zip"]
