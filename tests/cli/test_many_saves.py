"""Commands that work through many saves: in parallel, and printing each row as it is ready."""

import copy
import gc
import json
import pickle
from pathlib import Path

import pytest

import civtools
from civtools.analysis.listing import live_listing
from civtools.output.text import Layout, render_text, text_of
from tests.support import DEMO, run

# Enough for two processes.
COUNT = 34


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A folder with one game in both editions, a civil war half-way, and an unreadable file."""
    folder = tmp_path_factory.mktemp("game")
    save = civtools.load(DEMO)
    for number in range(COUNT):
        save = civtools.patch(
            save, [f"game.turn={180 + number}", f"human.gold={number}"], raw=True
        ).after
        if number == COUNT // 2:
            save = civtools.replay(save, "Athens").after
        if number % 8 == 7:
            civtools.convert(save, "windows").after.write(folder / f"G{number}.SAV")
        else:
            save.write(folder / f"G{number}.SVE")
    (folder / "CUT.SVE").write_bytes(b"short")
    return folder


def words(text):
    return [line.split() for line in text.splitlines() if line]


def test_every_save_is_listed_in_order_of_turns(game):
    rows = json.loads(run("list", game, "--json").stdout)["saves"]
    assert [row["turn"] for row in rows] == [*range(180, 180 + COUNT), None]


@pytest.mark.parametrize(
    ("command", "function"),
    [("list", civtools.list_saves), ("timeline", civtools.timeline), ("audit", civtools.audit_all)],
)
def test_live_output_has_the_lines_of_the_whole_result(game, command, function, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    printed = [line for line in words(run(command, game).stdout) if line[:2] != ["Add", "--all"]]
    assert sorted(printed) == sorted(words(render_text(function(game).to_document())))


@pytest.mark.parametrize("function", [civtools.timeline, civtools.list_saves])
def test_two_processes_give_the_result_of_one(game, function):
    assert function(game, processes=2).to_json() == function(game).to_json()


def test_an_earlier_save_reaches_other_processes(game):
    in_parallel = civtools.audit_all(game, game / "G7.SAV", processes=2)
    assert in_parallel.saves[-1] == civtools.audit(in_parallel.saves[-1].file, game / "G7.SAV")


def test_a_row_is_printed_before_the_next_save_is_read(here, demo):
    civtools.patch(demo, ["game.turn=181"], raw=True).after.write("LATER.SVE")
    lines = map(text_of, Layout(expand=False).lines(live_listing(["."], 1), 200))
    assert next(line for line in lines if "DEMO.SVE" in line).endswith("OK")
    Path("LATER.SVE").write_bytes(b"short")
    assert "LATER.SVE was not read" in list(lines)[-1]


@pytest.mark.parametrize("width", range(48, 64))
def test_a_long_state_stays_within_the_terminal(here, demo, width):
    civtools.patch(demo, ["Ur.owner=99"], raw=True).after.write("BAD.SVE")
    lines = list(map(text_of, Layout(expand=False).lines(live_listing(["."], 1), width)))
    assert "damaged:" in " ".join(lines)
    assert max(map(len, lines)) <= width


def test_a_timeline_keeps_only_the_saves_that_it_draws(game):
    result = civtools.timeline(game)
    gc.collect()
    kept = [each for each in gc.get_objects() if isinstance(each, civtools.Save) and each.path]
    assert sorted(each.game.turn for each in kept if each.path.parent == game) == [180, 213]
    assert len(result.frames) == COUNT


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda save: pickle.loads(pickle.dumps(save))]
)
def test_a_copied_windows_save_is_independent_and_writes_the_same_file(game, duplicate):
    save = civtools.load(game / "G7.SAV")
    twin = duplicate(save)
    assert twin.sve_bytes() == (game / "G7.SAV").read_bytes()
    twin.human.treasury = 99
    assert save.human.treasury == 7
