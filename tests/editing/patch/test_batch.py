"""Patching many saves at once."""

import errno
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from civtools import get, inspect, patch, patch_all, to_csv
from civtools.cli.main import civtools as program
from civtools.storage.writer import replace_in_zip
from tests.support import assert_output, run, snapshot


@pytest.fixture
def entries(here, demo):
    """Three players' saves. Bob has no Sparta, and Cy's file is cut short."""
    for name in ("ann", "bob", "cy"):
        Path("entries", name).mkdir(parents=True)
    demo.write("entries/ann/CIVIL0.SVE")
    patch(demo, ["cities.Sparta=none"]).after.write("entries/bob/CIVIL0.SVE")
    Path("entries/cy/CIVIL0.SVE").write_bytes(demo.sve_bytes()[:999])
    return here / "entries"


def test_each_save_gets_all_edits_or_none(entries):
    before = snapshot(entries / "bob")
    result = run("patch", "entries", "human.gold=7", "Sparta.size=2", "--in-place", "--json")
    assert result.exit_code == 2
    saves = json.loads(result.stdout)["saves"]
    assert [save["error_code"] for save in saves] == [None, "unknown-name", "bad-format"]
    assert "civs.Romans.treasury" in [change["path"] for change in saves[0]["changes"]]
    assert get("entries/ann/CIVIL0.SVE", "gold") == 7
    assert get("entries/ann/CIVIL0.SVE.bak1", "gold") != 7
    assert snapshot(entries / "bob") == before


def test_an_output_folder_mirrors_the_names(entries):
    saves = patch_all(["entries/ann", "entries/bob/CIVIL0.SVE"], {"gold": 7}, output="out")
    assert not saves.failed
    assert [get(f"out/{name}/CIVIL0.SVE", "gold") for name in ("ann", "bob")] == [7, 7]


def test_earlier_results_are_neither_patched_nor_replaced(entries):
    patch_all("entries/ann", "gold+=1", output="entries/ann/out")
    (again,) = patch_all("entries/ann", "gold+=2", output="entries/ann/out")
    assert again.error.code == "exists"


def test_a_save_that_is_named_twice_is_patched_once(here, demo):
    saves = patch_all(["DEMO.SVE", "DEMO.MAP", "demo", "."], "gold+=1", in_place=True)
    assert len(saves) == 1
    assert get("DEMO.SVE", "gold") == demo.human.treasury + 1


def test_a_missing_file_does_not_stop_the_rest(here):
    assert run("patch", "GONE.SVE", "DEMO.SVE", "gold=7", "--in-place").exit_code == 2
    assert get("DEMO.SVE", "gold") == 7


@pytest.mark.parametrize(("options", "folder"), [(["--in-place"], "a.zip"), (["-o", "out"], "out")])
def test_the_saves_in_a_zip(here, options, folder):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in ("CIVIL0.SVE", "CIVIL0.MAP", "CIVIL1.SVE", "CIVIL1.MAP"):
            archive.write(f"DEMO{name[-4:]}", name)
    assert run("patch", "a.zip", "gold=7", *options).exit_code == 0
    assert [get(f"{folder}/CIVIL{slot}.SVE", "gold") for slot in (0, 1)] == [7, 7]


@pytest.fixture
def zipped(here, demo):
    """A zip of three saves. One has 7 gold already, and another is cut short."""
    with zipfile.ZipFile("a.zip", "w") as archive:
        for slot, gold in enumerate((1, 7, 2)):
            archive.writestr(f"CIVIL{slot}.SVE", patch(demo, [f"gold={gold}"]).after.sve_bytes())
            archive.writestr(f"CIVIL{slot}.MAP", demo.map_bytes())
        archive.writestr("CUT.SVE", b"short")


def test_each_changed_save_in_a_zip_gets_a_backup(zipped):
    results = patch_all(["a.zip"], ["gold=7"], in_place=True)
    assert [len(each.written.backups) for each in results] == [2, 0, 2, 0]
    assert [bool(each.error) for each in results] == [False, False, False, True]
    assert run("undo", "a.zip/CIVIL2.SVE").exit_code == 0
    assert [get(f"a.zip/CIVIL{slot}.SVE", "gold") for slot in range(3)] == [7, 7, 2]


def test_a_zip_that_cannot_be_written_fails_all_its_saves(zipped, here, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(here)
    monkeypatch.setattr("civtools.storage.zips.swap_files", full_disk)
    assert len(patch_all(["a.zip"], ["gold=7"], in_place=True).failed) == 4
    assert snapshot(here) == before


def test_a_save_that_the_game_writes_into_the_zip_meanwhile_is_kept(zipped, demo):
    def play_before_the_write(saves):
        patch("a.zip/CIVIL2.SVE", ["gold=99"]).after.write_in_place()
        return replace_in_zip(saves)

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr("civtools.editing.patch.batch.replace_in_zip", play_before_the_write)
        results = patch_all(["a.zip"], ["gold=7"], in_place=True)
    assert results[2].error.code == "changed"
    assert [get(f"a.zip/CIVIL{slot}.SVE", "gold") for slot in range(3)] == [1, 7, 99]


def test_edits_from_standard_input(here):
    words = ["patch", "DEMO.SVE", "--from", "-", "--in-place"]
    assert CliRunner().invoke(program, words, input=b"\xef\xbb\xbfgold=7\r\n").exit_code == 0
    assert get("DEMO.SVE", "gold") == 7


def test_several_processes_apply_a_table(here, demo):
    modded = patch(demo, ["unit_types.Legion.attack=5"]).after
    Path("units.csv").write_text(to_csv(inspect(modded).unit_types))
    for number in range(32):
        demo.write(f"S{number}.SVE")
    assert run("patch", ".", "--from", "units.csv", "--in-place").exit_code == 0
    assert {get(file, "unit_types.Legion.attack") for file in here.glob("*.SVE")} == {5}


def test_output(entries):
    assert_output(
        "patch_many",
        "patch entries/ann entries/bob Sparta.size=2",
        "patch entries Sparta.size=2 gold=7 --skip-missing --in-place",
        "patch entries/ann entries/bob gold=7 -o X.SVE",
    )
