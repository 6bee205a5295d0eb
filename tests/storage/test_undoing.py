"""`undo` brings back the right game, or says why it cannot."""

import os
import time
from itertools import permutations
from pathlib import Path

import pytest

import civtools
from tests.storage.test_zips import MAP, SVE, make_zip
from tests.support import run, snapshot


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


def test_an_empty_backup_is_not_put_over_a_sound_save(here):
    set_gold("DEMO.SVE", 1)
    set_gold("DEMO.SVE", 2)
    Path("DEMO.SVE.bak2").write_bytes(b"")
    before = snapshot(here)
    refused = run("undo", "DEMO.SVE")
    assert (refused.exit_code, "it is empty" in refused.stderr) == (2, True)
    assert snapshot(here) == before
    assert run("undo", "DEMO.SVE", "--from", "DEMO.SVE.bak1").exit_code == 0
    assert gold_in("DEMO.SVE") == 140


def test_a_pending_file_with_no_backup_can_be_got_past(here, demo):
    Path("DEMO.SVE.pending").write_text("")
    assert run("inspect", "DEMO.SVE").exit_code == 2
    assert "There is no backup" in run("undo", "DEMO.SVE").text
    assert civtools.load("DEMO.SVE") == demo
