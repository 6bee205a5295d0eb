"""Saving from the editor, as its Save panel does it."""

import base64
import io
import zipfile
from pathlib import Path

import pytest

import civtools
from civtools.storage.dosbox import RESCAN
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
        assert (
            reply["text"] == f"Saved as CIVIL0.SVE. The previous version is backed up as {backup}."
        )
        assert gold_in("CIVIL0.SVE") == gold
        assert client.ask("poll", game=game)["overwrite"] is None


def test_after_save_as_the_page_is_on_the_new_file(client, game):
    reply, game = client.press_save(game, slot=2)
    assert reply == {"file": "./CIVIL2.SVE", "text": f"Saved as CIVIL2.SVE. {RESCAN}"}
    view = client.view(game, "save")
    assert view.reply["title"] == "CIVIL2.SVE"
    assert "No changes are pending" in view.texts
    game["steps"] = [GOLD, ["patch", "human.gold=5"]]
    client.press_save(game)
    assert gold_in("CIVIL0.SVE") == 140
    assert gold_in("CIVIL2.SVE") == 5


def test_only_a_button_that_says_so_replaces_a_game(client, game, demo):
    let_the_game_save(demo, "CIVIL3.SVE")
    buttons = [client.view(game, "save", slot=slot).having("data-save")[0] for slot in (-1, 2, 3)]
    assert [
        (each.text, each.data("save")["slot"], bool(each.data("save")["replaces"]))
        for each in buttons
    ] == [
        ("Replace CIVIL0.SVE, and keep a backup", None, True),
        ("Save as CIVIL2.SVE", 2, False),
        ("Replace CIVIL3.SVE, and keep a backup", 3, True),
    ]


@pytest.mark.parametrize("was_free", [True, False])
def test_a_game_that_has_just_arrived_in_a_slot_is_not_replaced(client, game, demo, was_free):
    if not was_free:
        demo.write("CIVIL3.SVE")
    (button,) = client.view(game, "save", slot=3).having("data-save")
    let_the_game_save(demo, "CIVIL3.SVE")
    assert client.ask("save", game=game, to=button.data("save"))["error"]["code"] == "changed"
    assert gold_in("CIVIL3.SVE") == 1
    assert "is backed up" in client.press_save(game, slot=3)[0]["text"]


@pytest.mark.parametrize("slot", [-1, 0])
def test_a_newer_game_is_noticed_and_never_overwritten(client, game, demo, here, slot):
    before = client.ask("poll", game=game)
    (button,) = client.view(game, "save", slot=slot).having("data-save")
    let_the_game_save(demo, "CIVIL0.SVE")
    after = client.ask("poll", game=game)
    assert before["overwrite"] is None
    assert after["overwrite"] == {"file": "./CIVIL0.SVE", "kind": "same game"}
    assert before["stamps"]["DEMO.SVE"] == after["stamps"]["DEMO.SVE"]
    assert before["stamps"]["CIVIL0.SVE"] != after["stamps"]["CIVIL0.SVE"]
    files = snapshot(here)
    assert client.view(game, "save", slot=slot).having("data-save") == []
    reply = client.ask("save", game=game, to=button.data("save"))
    assert reply["error"]["code"] == "changed"
    assert snapshot(here) == files


def test_the_slots_show_what_they_contain(client, game):
    Path("CIVIL1.SVE").write_bytes(b"junk")
    names = {slot: name for name, slot in client.view(game, "save")["Save as"].options.items()}
    assert [names[slot] for slot in (-1, 0, 1, 3, 4)] == [
        "CIVIL0.SVE: Romans, 400 BC (original file)",
        "CIVIL0: Romans, 400 BC",
        "CIVIL1: unreadable",
        "CIVIL3: free",
        "CIVIL4: free (autosave)",
    ]


def test_a_name_that_the_game_cannot_load_gets_the_first_free_slot(client, game):
    other = client.open("./DEMO.SVE")
    warning = "The game loads only CIVIL0 to CIVIL9."
    suggested = client.view(other, "save")
    assert suggested.values("Save as") == [1]
    assert warning not in suggested.texts
    assert warning in client.view(other, "save", slot=-1).texts


def test_the_pending_changes_lead_from_the_file_to_the_edits(client, game):
    view = client.view(game, "save")
    assert view.within("Civs") == ["Romans: treasury 140 -> 900"]
    assert view.commands[0].endswith("human.gold=900 --in-place")
    _, game = client.press_save(game)
    undone = client.view(game | {"steps": []}, "save")
    assert undone.within("Civs") == ["Romans: treasury 900 -> 140"]
    assert undone.commands == []


def test_a_dropped_bundle_comes_back_whole_with_the_edit(client, demo):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as bundle:
        bundle.writestr("CIV/CIV.EXE", b"game")
        bundle.writestr("CIV/CIVIL0.SVE", demo.sve_bytes())
        bundle.writestr("CIV/CIVIL0.MAP", demo.map_bytes())
    data = base64.b64encode(packed.getvalue()).decode()
    (file,) = client.ask("drop", files={"civ.jsdos": data})["files"]
    game = client.open(file, GOLD)

    view = client.view(game, "save", slot=2)
    parts = {each.attributes["download"]: each.data("parts") for each in view.having("download")}
    assert parts == {"civ.jsdos": 1, "CIVIL2.SVE": 2, "CIVIL2.MAP": 2}
    assert view.having("data-save") == []
    Path("out.zip").write_bytes(view.downloads["civ.jsdos"])
    assert [gold_in(f"out.zip/CIV/CIVIL{slot}.SVE") for slot in (0, 2)] == [140, 900]
    assert zipfile.Path("out.zip", "CIV/CIV.EXE").read_bytes() == b"game"


@pytest.mark.parametrize(("verb", "lines"), [("patch", 1), ("raw", 2)])
def test_patches_are_one_command_unless_one_is_raw(client, game, verb, lines):
    game["steps"].append([verb, "Rome.size=2"])
    commands = client.view(game, "save").commands
    assert [command.split()[:2] for command in commands] == [["civtools", "patch"]] * lines


def test_a_file_that_was_deleted_can_be_saved_again(client, game):
    for suffix in ("SVE", "MAP"):
        Path(f"CIVIL0.{suffix}").unlink()
    assert any("renamed or deleted" in text for text in client.view(game, "save").texts)
    client.press_save(game)
    assert gold_in("CIVIL0.SVE") == 900


def test_an_autosave_is_never_the_suggested_slot(client, demo):
    demo.write("CIVIL7.SVE")
    game = client.open("./CIVIL7.SVE", GOLD)
    assert client.view(game, "save").values("Save as") == [0]
    for slot in range(4):
        demo.write(f"CIVIL{slot}.SVE")
    assert client.view(game, "save").having("data-save") == []


def test_a_lone_sve_says_what_becomes_of_the_map(client, game, demo):
    Path("LONE.SVE").write_bytes(demo.sve_bytes())
    lone = client.open("./LONE.SVE", GOLD)
    over_a_game = client.view(lone, "save", slot=0)
    assert over_a_game.having("data-save") == []
    assert any("CIVIL0.MAP belongs to another" in text for text in over_a_game.texts)
    assert any("as CIVIL1.MAP" in text for text in client.view(lone, "save", slot=1).texts)


def test_a_save_into_a_zip_changes_no_other_stamp(client, demo):
    with zipfile.ZipFile("civ.zip", "w") as archive:
        archive.writestr("CIVIL0.SVE", demo.sve_bytes())
        archive.writestr("CIVIL1.SVE", demo.sve_bytes())
    before = client.ask("poll")["stamps"]
    client.press_save(client.open("./civ.zip/CIVIL0.SVE", GOLD))
    after = client.ask("poll")["stamps"]
    assert [name for name in after if after[name] != before[name]] == ["civ.zip/CIVIL0.SVE"]


def test_a_half_downloaded_zip_is_listed_as_such(client):
    Path("half.zip").write_bytes(b"PK\3\4" + bytes(99))
    entries = client.view(None, "catalog").having("data-open")
    is_disabled = {each.data("open"): "disabled" in each.attributes for each in entries}
    assert is_disabled == {"./DEMO.SVE": False, "./half.zip": True}


def test_a_backup_is_listed_and_goes_back_into_a_slot(client, game):
    client.press_save(game)
    (backup,) = client.view(None, "catalog").section("Backups").having("data-open")
    assert backup.all("b")[0].text == "CIVIL0.SVE.bak1"
    client.press_save(client.open(backup.data("open")), slot=0)
    assert gold_in("CIVIL0.SVE") == 140


def test_a_backup_of_a_save_in_a_zip_goes_back_into_the_zip(client, demo):
    with zipfile.ZipFile("civ.zip", "w") as archive:
        archive.writestr("CIV/CIVIL0.SVE", demo.sve_bytes())
        archive.writestr("CIV/CIVIL0.MAP", demo.map_bytes())
    client.press_save(client.open("./civ.zip/CIV/CIVIL0.SVE", GOLD))
    (backup,) = client.view(None, "catalog").section("Backups").having("data-open")
    reply, _ = client.press_save(client.open(backup.data("open")))
    assert reply["file"] == "./civ.zip/CIV/CIVIL0.SVE"
    assert gold_in("civ.zip") == 140


def test_an_unreadable_overwrite_is_reported_and_hides_no_other_save(client, game, demo):
    Path("CIVIL0.SVE").write_bytes(b"junk")
    demo.write("CIVIL1.SVE")
    reply = client.ask("poll", game=game)
    assert reply["overwrite"]["kind"] == "unreadable"
    assert "CIVIL1.SVE" in reply["stamps"]
    assert client.view(game, "save").values("Save as") == [2]


def test_every_edit_is_listed_even_if_it_changes_only_internal_fields(client, game):
    game["steps"] = [["work", 0, "19,20", 1], ["patch", "cities.0.food=3"]]
    (edits,) = client.view(game, "save").of_class("items")
    assert edits.texts == [
        "cities.Rome.food: 0 -> 3",
        "The citizen on 19,20 is now an entertainer.",
    ]


def test_a_pair_is_also_offered_as_one_zip(client, game):
    names = list(client.view(game, "save").downloads)
    assert names == ["CIVIL0.zip", "CIVIL0.SVE", "CIVIL0.MAP"]
