import json
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from civsamples import lockstep
from civtools import CivError, DesyncError, SyncMonitor
from civtools.desync.formats.registry import as_state
from civtools.desync.journal.backlog import AGREED_STATES_KEPT
from civtools.desync.journal.journal import Journal
from civtools.desync.options import CompareOptions
from tests.support import ROOT, run


@pytest.fixture
def journal(tmp_path):
    with Journal(tmp_path / "own.journal", create=True) as opened:
        opened.db.run("PRAGMA synchronous = OFF")
        yield opened


def state(tick, variant=0):
    return as_state(random.Random(f"{tick} {variant}").randbytes(5000))


def confirm(journal, peer, tick, variant=0):
    journal.receive(peer, {tick: state(tick, variant).checksum()})


def record(journal, tick, own):
    return journal.record(tick, own, own.checksum(journal.options))


def held(journal):
    return [
        tick for tick, value in journal.checksums().items() if journal.backlog.packed(tick, value)
    ]


def test_a_state_is_stored_once_and_compressed(journal):
    for tick in range(20):
        record(journal, tick, as_state(bytes(1_000_000)))
    assert len(journal.backlog) == 1
    assert journal.path.stat().st_size < 100_000


def test_disk_use_stays_flat(journal):
    sizes = []
    for tick in range(400):
        record(journal, tick, state(tick))
        confirm(journal, "bob", tick)
        sizes.append(journal.path.stat().st_size)
    assert held(journal) == list(range(400 - AGREED_STATES_KEPT, 400))
    assert sizes[-1] - sizes[20] < 380 * 150


@pytest.mark.parametrize("seed", range(5))
def test_only_what_all_agree_on_is_dropped_in_whatever_order(journal, seed):
    journal.add_peer("bob")
    journal.add_peer("carol")
    reports = [(who, tick) for who in ("own", "bob", "bob", "carol") for tick in range(60)]
    reports.remove(("carol", 20))
    random.Random(seed).shuffle(reports)
    own_ticks = iter(range(60))
    for who, tick in reports:
        if who == "own":
            tick = next(own_ticks)
            record(journal, tick, state(tick))
        else:
            confirm(journal, who, tick, variant=int((who, tick) == ("bob", 40)))
    assert held(journal) == [19, 20, 39, 40, *range(55, 60)]


def test_a_reload_voids_the_old_ticks_for_everyone(journal):
    for tick in range(10):
        record(journal, tick, state(tick))
        confirm(journal, "bob", tick)
    journal.reload(6)
    assert max(journal.checksums()) == 5
    assert max(journal.checksums("bob")) == 5
    assert record(journal, 6, state(6, 1)) is None
    confirm(journal, "bob", 6, variant=2)
    assert journal.diverges_at(6)


def test_new_ignore_rules_need_all_states(journal):
    record(journal, 1, as_state({"a": 1, "clock": 5}))
    journal.set_options(CompareOptions.of(["clock"]))
    assert journal.checksums() == {1: as_state({"a": 1}).checksum()}
    for tick in range(2, 12):
        record(journal, tick, state(tick))
        confirm(journal, "bob", tick)
    with pytest.raises(CivError, match="other ignore rules"):
        journal.set_options(CompareOptions())


WRITER = """
import itertools, random, sys
from civtools import SyncMonitor
monitor = SyncMonitor(sys.argv[1], name="a", peers=["b"])
for tick in itertools.islice(itertools.count(int(sys.argv[2])), 2000):
    monitor.record(tick, random.randbytes(200_000))
    monitor.flush()
    print(tick, flush=True)
"""


def test_it_survives_a_kill_at_any_moment(tmp_path):
    path, dice, done = tmp_path / "killed.journal", random.Random(0), set()
    for start in range(0, 12_000, 2000):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, path, str(start)], stdout=subprocess.PIPE
        ) as writer:
            done.add(int(writer.stdout.readline()))
            time.sleep(dice.random() / 20)
            writer.kill()
            done.update(map(int, writer.stdout.read().split()))
        with Journal(path) as journal:
            assert journal.db.one("PRAGMA integrity_check") == "ok"
            assert done <= journal.checksums().keys()
            assert all(
                journal.backlog.state(t, c).checksum() == c for t, c in journal.checksums().items()
            )


def test_version_1_still_opens(tmp_path):
    path = shutil.copy(ROOT / "tests" / "stored" / "v1.journal", tmp_path)
    found = json.loads(run("sync", "compare", path, "--json").stdout)
    assert found["last_agreed"] == 11
    assert found["groups"] == [["alice"], ["bob"]]
    assert [change["path"] for change in found["changes"]] == ["ships.id=12.name"]
    assert "# 12 alice: my ship has another name" in run("sync", "log", path, "--notes").stdout


@pytest.mark.parametrize(
    "content",
    [b"x", b"some notes of mine\n" * 50, "CREATE TABLE mine (a)", "PRAGMA user_version = 5"],
)
def test_another_file_is_never_taken_for_a_journal(here, content):
    path = here / "other"
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        if "version" in content:
            run("sync", "record", path, "DEMO.SVE")
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(content)
    before = path.read_bytes()
    assert run("sync", "record", path, "DEMO.SVE").exit_code == 2
    assert path.read_bytes() == before


def test_the_monitor_samples_and_raises_with_the_tick(tmp_path):
    with SyncMonitor(
        tmp_path / "a", name="a", peers=["b"], interval=10, ignore=["clock"]
    ) as monitor:
        assert monitor.record(5, lambda: pytest.fail("the state was asked for")) is None
        monitor.receive("b", 10, as_state({"gold": 1}).checksum())
        monitor.record(10, {"gold": 1, "clock": 7})
        monitor.receive("b", 20, as_state({"gold": 1}).checksum())
        with pytest.raises(DesyncError) as caught:
            monitor.record(20, {"gold": 2})
        assert caught.value.tick == 20
        assert sorted(caught.value.checksums) == ["a", "b"]
        monitor.reloaded(20)
        monitor.receive("b", 20, monitor.record(20, {"gold": 3}))
        with pytest.raises(CivError, match="not a checksum"):
            monitor.receive("b", 30, "oops")


def test_the_switch_turns_it_all_off(tmp_path):
    with SyncMonitor(tmp_path / "a", name="a", peers=["b"], enabled=False) as monitor:
        assert monitor.record(0, lambda: pytest.fail("the state was asked for")) is None
        monitor.receive("b", 0, "0" * 64)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("fault", "tick", "hint"),
    [("names", 12, "names_only"), ("roads", 25, "reordered"), ("nests", 432, "float_drift")],
)
def test_each_fault_of_the_sample_game_is_caught_at_its_tick(tmp_path, fault, tick, hint):
    games = [lockstep.Game(player, fault) for player in (0, 1)]
    while games[0].state() == games[1].state():
        for game in games:
            game.advance()
    caught, diff = lockstep.play(fault, 1000, tmp_path)
    assert caught == tick
    assert games[0].tick == tick
    assert [each.kind for each in diff.hints] == [hint]


def test_the_clean_game_runs_1000_ticks_in_step(tmp_path):
    assert lockstep.play(None, 1000, tmp_path) is None
    assert (
        json.loads(run("sync", "compare", *tmp_path.iterdir(), "--json").stdout)["ticks_compared"]
        == 1000
    )
