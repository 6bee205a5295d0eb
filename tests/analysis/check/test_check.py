"""Checking one save or many."""

import json
import shutil

import pytest

import civtools
from civtools import check
from tests.support import (
    run,
)
from tests.validation.damage import (
    damaged,
)


@pytest.mark.parametrize(("city", "parent"), [("Athens", "Greeks"), ("Babylon", "Babylonians")])
def test_a_replayed_civil_war_is_traced_to_its_parent(demo, city, parent):
    (note,) = [f for f in check(civtools.replay(demo, city).after) if f.code == "past-civil-war"]
    assert f"most likely splitting from the {parent}" in note.message


def test_an_unreadable_file_does_not_stop_the_check(here, demo):
    (here / "deep").mkdir()
    damaged(demo, "cities.Ur.size=0").write(here / "deep" / "zero.sve")
    (here / "A.SVE").write_bytes(b"short")
    shutil.copy("DEMO.MAP", "LONE.MAP")
    shutil.copy("DEMO.SVE", "BARE.SVE")
    result = run("check", ".", "--json")
    rows = json.loads(result.stdout)["findings"]
    assert {row["code"] for row in rows} == {
        "unreadable",
        "lone-map",
        "no-map",
        "city-size",
        "stale-counters",
    }
    assert rows[0].keys() == {"file", "code", "severity", "path", "message", "by_game"}
    assert result.exit_code == 1
    assert "4 saves checked: 2 damaged" in run("check", ".").text


def test_only_an_error_gives_status_1(here, demo):
    damaged(demo, "game.human_mask=0").write("WARN.SVE")
    assert run("check", "WARN.SVE").exit_code == 0
    assert "1 problem repaired" in run("repair", "WARN.SVE", "--in-place").text
    assert json.loads(run("check", "WARN.SVE", "--json").stdout)["findings"] == []


def test_several_processes_find_the_same_in_the_same_order(here, demo):
    for number in range(33):
        demo.cities[0].size = number % 11
        demo.copy().write(f"GAME{number}.SVE", allow_damage=True)
    alone, shared = (civtools.check(here, processes=count) for count in (1, 2))
    assert shared == alone
    assert shared.checked == alone.checked
    assert shared.damaged == 3


def test_many_findings_of_one_kind_are_grouped(demo):
    lines = str(check(damaged(demo, "tiles.*.occupier.unit_flag=false"))).splitlines()
    assert len(lines) == 4
    assert "more findings like this" in lines[-1]


def test_ok_and_errors_ignore_warnings_and_notes(demo):
    findings = check(damaged(demo, "game.human_mask=0 civs.2.city_count=1"))
    assert len(findings) == 2
    assert findings.ok
    assert findings.errors == []


def test_errors_lists_only_the_errors(demo):
    findings = check(damaged(demo, "game.human_mask=0 game.difficulty=9"))
    assert not findings.ok
    assert [finding.code for finding in findings.errors] == ["game-range"]


def test_an_unreadable_file_among_valid_ones_is_not_ok(here):
    (here / "SHORT.SVE").write_bytes(b"short")
    assert not check(here).ok


@pytest.mark.parametrize("arguments", [(), (5,), (None,), (["DEMO.SVE"],)])
def test_wrong_arguments_are_refused(arguments):
    with pytest.raises(civtools.CivError) as caught:
        check(*arguments)
    assert caught.value.code == "bad-argument"


def test_progress_is_called_once_for_each_save(here, demo):
    demo.write("COPY.SVE")
    calls = []
    check(here, progress=lambda findings, total: calls.append((findings.files, total)))
    assert calls == [(1, 2), (1, 2)]


@pytest.mark.parametrize(
    ("damage", "places"),
    [("Rome.size=0", [(18, 20)]), ("tiles.0,25.irrigation=true", [(0, 25)]), ("Rome.y=77", [])],
)
def test_a_finding_has_its_tiles_if_they_are_on_the_map(demo, damage, places):
    assert list(check(damaged(demo, damage))[0].places) == places


@pytest.fixture
def with_warning(here, demo):
    demo.tiles[40, 2].unit_flag = True
    demo.write("WARNED.SVE")


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("", 0),
        ("--strict", 1),
        ("--strict --ignore ghost-flag", 0),
        ("--strict --ignore city-size,GHOST_FLAG", 0),
        ("--strict --ignore city-size", 1),
        ("--ignore gost-flag", 2),
        ("--ignore unreadable", 2),
    ],
)
def test_strict_and_ignore_decide_the_status(with_warning, options, status):
    assert run("check", "WARNED.SVE", *options.split()).exit_code == status


def test_ignored_findings_are_counted(with_warning):
    findings = civtools.check("WARNED.SVE", ignore="ghost-flag")
    assert findings.to_json()["summary"]["ignored"] == 1
    assert "no other problems found; 1 finding ignored" in str(findings)


def test_ignoring_a_missing_map_does_not_hide_it(here):
    (here / "DEMO.MAP").unlink()
    assert "found in the SVE" in str(civtools.check("DEMO.SVE", ignore="no-map"))
