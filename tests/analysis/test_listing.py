"""`list`."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import civtools
from tests.support import SHARED, WORLDS, assert_output, needs_shared, run


def test_saves_are_grouped_by_game_and_sorted_by_turn(here, demo):
    civtools.patch(demo, ["game.turn=100", "Ur.size=0"], raw=True).after.write("Z.SVE")
    shutil.copy(WORLDS[0], "OTHER.SVE")
    Path("CUT.SVE").write_bytes(b"short")
    rows = json.loads(run("list", "--json").stdout)["saves"]
    assert [row["file"] for row in rows] == ["Z.SVE", "DEMO.SVE", "OTHER.SVE", "CUT.SVE"]
    assert rows[0]["game"] == rows[1]["game"] != rows[2]["game"]
    assert (
        rows[1].items()
        >= {"turn": 180, "year": -400, "civ": "Romans", "difficulty": "Prince"}.items()
    )
    assert [row["sound"] for row in rows] == [False, True, True, False]
    assert run("inspect", ".").stdout == run("list", ".").stdout
    assert_output("list", "list", "list DEMO.SVE --csv", "list CUT.SVE")


def test_two_games_with_one_seed_get_different_names(here, demo):
    civtools.patch(demo, ["history.0.x=1"], raw=True).after.write("TWIN.SVE")
    assert [row.game for row in civtools.list_saves()] == ["1991", "1991-2"]


@needs_shared
def test_the_real_games():
    rows = civtools.list_saves(SHARED / "saves")
    games = Counter(Path(row.file).parent.name for row in {row.game: row for row in rows}.values())
    assert games.most_common(1) == [("russian", 2)]
    assert len(games) == 10
    assert all(row.sound for row in rows)


@pytest.fixture
def contest(here, demo):
    for name, edits in {"ann": [], "bob": ["Rome.size=12"], "cy": ["cities.Sparta=none"]}.items():
        (here / "entries" / name).mkdir(parents=True)
        civtools.patch(demo, edits).after.write(f"entries/{name}/CIVIL0.SVE")


def test_columns_have_the_values_of_other_commands(contest):
    columns = "score,population,Sparta.size,tiles.18,20.terrain"
    result = run("list", "entries", "--columns", columns, "--sort", "-population", "--json")
    best, _, last = json.loads(result.stdout)["saves"]
    assert best["values"] == {
        "score": civtools.inspect(best["file"]).score.total,
        "population": 22,
        "Sparta.size": 6,
        "tiles.18,20.terrain": civtools.get(best["file"], "tiles.18,20.terrain"),
    }
    assert last["values"]["Sparta.size"] is None


def test_a_misspelled_column_is_an_error(contest):
    with pytest.raises(civtools.CivError, match="there is no field 'scroe'"):
        civtools.list_saves("entries", columns="scroe")


def test_the_audit_column_says_what_was_not_checked(here):
    (here / "DEMO.MAP").unlink()
    (values,) = civtools.list_saves(columns="audit").values.values()
    assert values["audit"].endswith("in the SVE")


def test_leaderboard(contest):
    assert_output(
        "list_columns",
        "list entries --columns score,population,audit --sort -score --earlier DEMO.SVE",
        "list entries --columns gold --sort -file --csv",
    )
