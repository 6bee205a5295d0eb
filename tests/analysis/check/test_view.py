"""The output and exit status of `check`."""

import shutil
from importlib import metadata

import pytest

import civtools
from tests.support import assert_output, fill_sector, run
from tests.validation.damage import damaged, each_format


@pytest.fixture
def saves(here, demo, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "VERSION")
    damaged(demo, "civs.Romans.units.4.next=6 Ur.owner=99 game.human_mask=0").write("BAD.SVE")
    damaged(demo, "game.human_mask=0").write("WARN.SVE")
    (here / "SHORT.SVE").write_bytes(b"short")
    shutil.copy("DEMO.SVE", "BARE.SVE")
    shutil.copy("DEMO.MAP", "LONE.MAP")


def test_output(saves):
    names = ("DEMO.SVE", "DEMO.SVE --all", "BARE.SVE", "WARN.SVE", "BAD.SVE", "SHORT.SVE", ".")
    commands = [*names, "DEMO.SVE BARE.SVE", "BAD.SVE DEMO.SVE --markdown"]
    assert_output("check", *(f"check {command}" for command in commands))


def test_output_of_groups(here, demo, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "VERSION")
    damaged(demo, "tiles.0,25:3,25.irrigation=true").write("MANY.SVE")
    fill_sector(demo, 22, bytes(512)).write("LOST.SVE", allow_damage=True)
    assert_output("check-groups", "check MANY.SVE", "check MANY.SVE --all", "check LOST.SVE")


def test_a_report_has_the_version_and_the_game_but_not_the_folder(here):
    report = civtools.to_markdown(civtools.check(here / "DEMO.SVE"))
    assert f"civtools {metadata.version('civtools')}" in report
    assert "`DEMO.SVE`: Romans, 400 BC, turn 180" in report
    assert here.name not in report


def test_a_file_that_was_not_opened_is_not_reported_as_free_of_problems(here):
    (here / "DEMO.SVE").unlink()
    assert run("check", ".").stdout.startswith("DEMO.MAP: not checked")


@each_format
def test_exit_status(here, demo, options):
    damaged(demo, "game.human_mask=0").write("WARN.SVE")
    damaged(demo, "game.difficulty=9").write("BAD.SVE")
    (here / "SHORT.SVE").write_bytes(b"short")
    expected = {
        "DEMO.SVE": 0,
        "WARN.SVE": 0,
        "BAD.SVE": 1,
        "SHORT.SVE": 2,
        "BAD.SVE DEMO.SVE": 1,
        "DEMO.SVE SHORT.SVE": 1,
    }
    assert {each: run("check", *each.split(), *options).exit_code for each in expected} == expected
