"""One game through its saves."""

import csv
import io
import json

import pytest
from PIL import Image

import civtools
from civtools import CivError, patch, timeline
from tests.support import SHARED, WORLDS, needs_shared, run


@pytest.fixture
def game(here, demo):
    later = patch(demo, ["game.turn+=10", "game.year+=200", "human.gold=7"]).after
    civtools.replay(later, "Athens").after.write("CIVIL0.SVE")
    return here


def test_rows_are_in_order_with_their_values_and_events(game):
    first, second = json.loads(
        run("timeline", ".", "Greeks.gold", "Germans.gold", "--json").stdout
    )["rows"]
    assert first["turn"] == 180
    assert first["values"] == {"Greeks.gold": 480, "Germans.gold": None}
    assert second["values"]["Germans.gold"] == 240
    assert "Civil war" in second["events"][0]
    table = list(csv.DictReader(io.StringIO(run("timeline", ".", "civs.*.rank", "--csv").stdout)))
    assert [row["civs.Greeks.rank"] for row in table] == ["7", "7"]
    assert "Romans capture Athens" in run("timeline", ".").text


def test_nothing_is_guessed_or_dropped(game):
    (game / "BAD.SVE").write_bytes(b"short")
    assert "Skipped BAD.SVE" in run("timeline", ".").stdout
    assert "Skipped BAD.SVE" in run("timeline", ".", "--csv").stderr
    with pytest.raises(CivError, match="tresury"):
        timeline(".", "human.tresury")
    civtools.load(WORLDS[0]).write("OTHER.SVE")
    assert "2 games" in run("timeline", ".").stderr
    assert len(timeline(".", game=civtools.get("DEMO.SVE", "game.map_seed")).rows) == 2


def test_a_time_lapse_has_a_frame_for_each_save(game):
    assert run("timeline", ".", "-o", "game.gif").exit_code == 0
    with Image.open("game.gif") as lapse:
        assert lapse.n_frames == 2


@pytest.mark.parametrize(
    "file", ["CIVIL0.SVE", pytest.param(SHARED / "saves/schism/CIVIL9.SVE", marks=needs_shared)]
)
def test_the_frames_of_a_log_end_with_the_saves_owners(game, file):
    *_, logged, saved = timeline(file).frames
    assert {town[:3] for town in logged.towns} == {town[:3] for town in saved.towns}


def test_each_frame_has_its_own_capitals_and_explored_tiles(here, demo):
    later = patch(demo, ["game.turn+=1"]).after
    civtools.move_palace(civtools.reveal_map(later).after, "Ostia").after.write("CIVIL0.SVE")
    first, second = timeline(".").frames
    assert first.explored != second.explored
    capitals = [{town.name for town in each.towns if town.is_capital} for each in (first, second)]
    assert capitals[0] ^ capitals[1] == {"Rome", "Ostia"}


def test_saves_of_one_turn_are_ordered_by_their_logs(here, demo):
    civtools.replay(demo, "Athens").after.write("CIVIL0.SVE")
    rows = timeline(".").rows
    assert [row.file for row in rows] == ["DEMO.SVE", "CIVIL0.SVE"]
    assert "Civil war" in rows[1].events[0]


def test_a_game_is_chosen_by_its_number_in_the_listing(game):
    civtools.load(WORLDS[0]).write("OTHER.SVE")
    assert "OTHER.SVE 2 Greeks" in run("list", ".").text
    assert [row.file for row in timeline(".", game=2).rows] == ["OTHER.SVE"]


def test_a_number_that_is_also_a_games_name_is_refused(game):
    patch(WORLDS[0], ["game.map_seed=1"]).after.write("OTHER.SVE")
    with pytest.raises(CivError, match="write '#1' or '#2'"):
        timeline(".", game=1)
    assert [row.file for row in timeline(".", game="#2").rows] == ["OTHER.SVE"]
