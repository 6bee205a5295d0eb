"""Varying fields, and the chances of a capture's results."""

import json

import pytest

from civtools import CivError, outcomes, patch, sweep
from tests.support import DEMO, assert_output, run


@pytest.mark.parametrize("rules", ["game", "writeup"])
@pytest.mark.parametrize("edit", ["Corinth.size=20", "Greeks.rank=0", "civs.3.unit_count=1"])
def test_a_row_agrees_with_the_outcomes_of_the_patched_save(demo, edit, rules):
    (row,) = sweep(demo, "Greeks", edit, rules=rules).rows
    result = outcomes(patch(demo, [edit]).after, "Athens", rules=rules)
    tribes = {each.rebels for each in result.outcomes} - {None}
    assert row.tribes == {
        tribe: sum(each.chance for each in result.outcomes if each.rebels == tribe)
        for tribe in tribes
    }
    assert row.split[result.likeliest.split or "none"] == 1
    assert row.cities == dict.fromkeys(result.likeliest.rebel_cities, 1)


def test_several_fields_give_a_grid():
    options = ["--vary", "Greeks.rank=7..6", "--vary", "Greeks.government=Monarchy,Republic"]
    rows = json.loads(run("sweep", DEMO, "Athens", *options, "--json").stdout)["rows"]
    assert [list(row["values"].values()) for row in rows] == [
        [7, "Monarchy"],
        [7, "Republic"],
        [6, "Monarchy"],
        [6, "Republic"],
    ]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("Sparta.size=61..63", "with Sparta.size=63: 63 is out of range"),
        ("gold=0..999999999", "at most 10,000 rows"),
        ("gold=", "no values"),
        ("gold+=1", "expected PATH=VALUES"),
        (["gold=1", "gold=2"], "varied twice"),
        ("Athens.owner=Romans", "another attacker"),
    ],
)
def test_a_bad_sweep_is_refused(demo, vary, message):
    with pytest.raises(CivError, match=message):
        sweep(demo, "Athens", vary)


def test_output(here):
    run("patch", "DEMO.SVE", "Sparta.buildings.Palace=true", "--raw", "-o", "TWO.SVE")
    assert_output(
        "sweep",
        "sweep TWO.SVE Athens --vary Greeks.start_x=50..57",
        "sweep DEMO.SVE Greeks --vary Sparta.size=2..14:4 --vary Greeks.rank=0,7",
        "sweep DEMO.SVE Babylon --vary Babylonians.city_count=4,5 --csv",
    )
