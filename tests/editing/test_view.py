"""The output of `edit`, `patch`, `recount` and `undo`."""

import pytest

import civtools
from civtools.editing.commands import EDITS
from tests.support import assert_output, put_unit, run


def test_every_edit(here):
    commands = (f"edit {name} DEMO.SVE {each.example}".strip() for name, each in EDITS.items())
    assert_output("edit", *commands, "edit move-unit DEMO.SVE Romans 0 21,20 --all")


def test_edit_help_and_errors(here):
    assert_output(
        "edit-help",
        "edit --help",
        "edit DEMO.SVE gold 5000",
        "edit gold DEMO.SVE 5000 --in-place",
        "edit DEMO.SVE teleport",
        "edit DEMO.SVE give Sparta Romans",
        "edit DEMO.SVE",
        "edit found-city DEMO.SVE Romans 40,40",
        "edit move-unit DEMO.SVE Romans 0 Athens",
    )


def test_patch(here):
    assert_output(
        "patch",
        "patch DEMO.SVE human.gold=5000 Rome.food=3 tiles.19,21.railroad=true",
        "patch DEMO.SVE Rome.size=5 --all",
        "patch DEMO.SVE Athens.owner=Romans",
        "patch DEMO.SVE human.land.mine=true human.land.road=true",
        "patch DEMO.SVE human.gold=140",
        "patch DEMO.SVE human.gold=99999",
        "patch DEMO.SVE Rome.x=5",
        "patch DEMO.SVE gold",
    )


def test_recount_and_undo(here):
    assert_output(
        "recount-undo",
        "undo DEMO.SVE",
        "patch DEMO.SVE Greeks.city_count=20 --in-place",
        "recount DEMO.SVE",
        "undo DEMO.SVE",
    )


def test_no_summary_is_cut_off_in_the_help():
    assert "..." not in run("edit", "--help").stdout.partition("Commands:")[2]


def test_cargo_lost_with_a_ship_is_shown(demo):
    greeks = demo.civs["Greeks"]
    (ship,) = greeks.units.at((38, 22))
    put_unit(greeks, "Legion", 38, 22)
    assert "Legion at 38,22 is gone" in str(civtools.remove_unit(demo, greeks, ship.slot))


def test_an_edit_result_is_not_a_tuple(demo):
    with pytest.raises(TypeError):
        iter(civtools.recount(demo))
