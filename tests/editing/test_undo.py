"""`undo` restores the right game, or explains why it cannot."""

import os
import shutil
import time
from itertools import permutations
from pathlib import Path

import pytest

import civtools
from tests.storage.test_zips import MAP, SVE, make_zip
from tests.support import DEMO, WORLDS, fill_sector, run, snapshot


def set_gold(file, gold):
    civtools.patch(file, [f"human.gold={gold}"]).after.write_in_place()


def gold_in(file):
    return civtools.load(file).human.gold


def edit_both_and_undo(first, second):
    for file, gold in ((first, 1), (second, 2), (first, 11), (second, 22)):
        set_gold(file, gold)
    civtools.undo(first)
    civtools.undo(second)
    return gold_in(first), gold_in(second)


@pytest.mark.parametrize("folders", [("old", "OLD"), ("a/b", "a.b")])
def test_folders_of_a_zip_with_nearly_the_same_name(here, folders):
    members = {}
    for folder in folders:
        members |= {f"{folder}/A.SVE": SVE, f"{folder}/A.MAP": MAP}
    make_zip("civ.zip", members)
    assert edit_both_and_undo(*(f"civ.zip/{folder}/A.SVE" for folder in folders)) == (1, 2)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot hold both")
def test_saves_that_differ_only_in_case(here):
    for name in ("CIVIL0.SVE", "civil0.sve"):
        Path(name).write_bytes(SVE)
    for name in ("CIVIL0.MAP", "civil0.map"):
        Path(name).write_bytes(MAP)
    assert edit_both_and_undo("CIVIL0.SVE", "civil0.sve") == (1, 2)


def test_a_number_that_release_0_1_0_used_again(here, demo):
    """It gave a new backup the lowest free number, so bak1 can be newer than bak2."""
    for number, gold, age in ((2, 2, 200), (1, 3, 100)):
        save = civtools.patch(demo, [f"human.gold={gold}"]).after
        for suffix, data in (("SVE", save.sve_bytes()), ("MAP", save.map_bytes())):
            backup = Path(f"DEMO.{suffix}.bak{number}")
            backup.write_bytes(data)
            os.utime(backup, (time.time() - age,) * 2)
        # The system's own dates of the two must differ.
        time.sleep(0.05)
    assert civtools.undo("DEMO.SVE").source.name == "DEMO.SVE.bak1"
    assert gold_in("DEMO.SVE") == 3


@pytest.mark.parametrize("order", list(permutations(["", ".bak1", ".bak2"])), ids=" ".join)
def test_a_folder_that_was_copied_without_its_dates(here, order):
    set_gold("DEMO.SVE", 1)
    set_gold("DEMO.SVE", 2)
    Path("copy").mkdir()
    for ending in order:
        for name in (f"DEMO.SVE{ending}", f"DEMO.MAP{ending}"):
            Path("copy", name).write_bytes(Path(name).read_bytes())
        time.sleep(0.02)
    civtools.undo("copy/DEMO.SVE")
    assert gold_in("copy/DEMO.SVE") == 1


def test_an_empty_backup_is_not_put_over_a_valid_save(here):
    set_gold("DEMO.SVE", 1)
    set_gold("DEMO.SVE", 2)
    Path("DEMO.SVE.bak2").write_bytes(b"")
    before = snapshot(here)
    refused = run("undo", "DEMO.SVE")
    assert refused.exit_code == 2
    assert "it is empty" in refused.stderr
    assert snapshot(here) == before
    assert run("undo", "DEMO.SVE", "--from", "DEMO.SVE.bak1").exit_code == 0
    assert gold_in("DEMO.SVE") == 140


def test_a_pending_file_with_no_backup_can_be_cleared(here, demo):
    Path("DEMO.SVE.pending").write_text("")
    assert run("inspect", "DEMO.SVE").exit_code == 2
    assert "There is no backup" in run("undo", "DEMO.SVE").text
    assert civtools.load("DEMO.SVE") == demo


@pytest.mark.parametrize("backup", ["DEMO.SVE.bak1", "keep/OTHER.SVE.bak1", "keep/OTHER.MAP.bak1"])
def test_a_named_backup_is_kept(here, backup):
    set_gold("DEMO.SVE", 1)
    Path("keep").mkdir()
    for suffix in ("SVE", "MAP"):
        shutil.copy(f"DEMO.{suffix}.bak1", f"keep/OTHER.{suffix}.bak1")
    before = set(here.rglob("*"))
    civtools.undo("DEMO.SVE", backup)
    assert gold_in("DEMO.SVE") == 140
    assert before <= set(here.rglob("*"))


@pytest.mark.parametrize("backup", [None, "DEMO.SVE.bak1"])
def test_the_map_is_kept_if_the_backup_has_none(here, demo, backup):
    set_gold("DEMO.SVE", 1)
    Path("DEMO.MAP.bak1").unlink()
    undone = civtools.undo("DEMO.SVE", backup)
    assert civtools.load("DEMO.SVE") == demo
    assert undone.notes == ("The backup has no MAP, so DEMO.MAP was kept.",)


@pytest.mark.parametrize("backup", [None, "DEMO.SVE.bak1"])
def test_a_backup_is_not_paired_with_the_map_of_another_game(here, backup):
    civtools.load(WORLDS[0]).write("DEMO.SVE", force=True)
    Path("DEMO.MAP.bak1").unlink()
    before = snapshot(here)
    with pytest.raises(civtools.CivError, match="has no MAP"):
        civtools.undo("DEMO.SVE", backup)
    assert snapshot(here) == before


@pytest.mark.parametrize("existing_damage", [[], ["Ur.production=99"]])
def test_a_backup_with_new_damage_is_refused(here, demo, existing_damage):
    save = civtools.patch(demo, ["human.gold=1", *existing_damage], raw=True).after
    save.write("DEMO.SVE", force=True)
    Path("DEMO.SVE.bak1").write_bytes(fill_sector(save, 22, bytes(512)).sve_bytes())
    before = snapshot(here)
    with pytest.raises(civtools.CivError, match="sector 22"):
        civtools.undo("DEMO.SVE")
    assert snapshot(here) == before


def test_a_repair_can_be_undone_by_naming_its_backup(here):
    civtools.patch("DEMO.SVE", ["Ur.owner=99"], raw=True).after.write_in_place()
    civtools.repair("DEMO.SVE").after.write_in_place()
    assert "this backup is damaged" in str(civtools.undo("DEMO.SVE", "DEMO.SVE.bak2"))
    assert civtools.get("DEMO.SVE", "Ur.owner") == 99


@pytest.fixture(params=["new SVE", "empty, as in release 0.3.0"])
def saved_after_a_kill(request, here, demo):
    """Leave the files of a killed write, and then let the game save to the same slot."""
    set_gold("DEMO.SVE", 1)
    Path("DEMO.SVE.pending").write_bytes(Path("DEMO.SVE").read_bytes())
    if request.param != "new SVE":
        Path("DEMO.SVE.pending").write_bytes(b"")
    newer = civtools.replay(demo, "Athens").after
    Path("DEMO.SVE").write_bytes(newer.sve_bytes())
    Path("DEMO.MAP").write_bytes(newer.map_bytes())
    return newer


def test_a_game_saved_after_a_killed_write_opens(saved_after_a_kill):
    assert civtools.load("DEMO.SVE") == saved_after_a_kill


def test_undo_does_not_roll_back_a_game_saved_after_a_killed_write(saved_after_a_kill):
    assert civtools.undo("DEMO.SVE").restored == []
    assert civtools.load("DEMO.SVE") == saved_after_a_kill
    assert not Path("DEMO.SVE.pending").exists()


def test_the_next_write_clears_an_outdated_marker(saved_after_a_kill):
    set_gold("DEMO.SVE", 5)
    assert not Path("DEMO.SVE.pending").exists()
    assert civtools.load("DEMO.SVE.bak2") == saved_after_a_kill


def test_a_write_of_release_0_3_0_killed_between_the_files_is_undone(here, demo):
    civtools.replay("DEMO.SVE", "Athens").after.write_in_place()
    shutil.copy(DEMO, "DEMO.SVE")
    Path("DEMO.SVE.pending").touch()
    with pytest.raises(civtools.CivError, match="cut off"):
        civtools.load("DEMO.SVE")
    civtools.undo("DEMO.SVE")
    assert civtools.load("DEMO.SVE") == demo


def test_sync_compare_ignores_undone_backups(here, demo):
    for peer in ("a", "b"):
        Path(peer).mkdir()
        demo.write(f"{peer}/CIVIL0.SVE")
    set_gold("a/CIVIL0.SVE", 1)
    civtools.undo("a/CIVIL0.SVE")
    assert run("sync", "compare", "a", "b").exit_code == 0
