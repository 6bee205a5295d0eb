"""Inside a game: the monitor, the tests of determinism, and the checksum in another language."""

import hashlib
import json
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

import civtools
from civsamples import lockstep
from civtools import CivError, DesyncError, SyncMonitor
from civtools.desync.journal.journal import Journal
from tests.support import ROOT, run

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def monitor():
    with ExitStack() as stack:
        yield lambda name, **options: stack.enter_context(
            SyncMonitor(name, name=name, peers=["a", "b"], **options)
        )


def test_a_new_game_on_an_old_journal_is_no_desync(monitor):
    with monitor("a") as old:
        for tick in range(5):
            old.receive("b", tick, old.record(tick, ["old", tick]))
    a, b = monitor("a"), monitor("b")
    for tick in range(5):
        a.receive("b", tick, sent := b.record(tick, ["new", tick]))
        assert a.record(tick, ["new", tick]) == sent


def test_a_rollback_that_comes_out_otherwise_is_a_finding(monitor):
    a = monitor("a")
    assert a.record(1, [1]) == a.record(1, [1])
    with pytest.raises(DesyncError, match="tick 1: a at first"):
        a.record(1, [2])


@pytest.mark.parametrize("late", [False, True])
def test_a_checksum_in_flight_across_a_reload(monitor, late):
    a, b = monitor("a"), monitor("b")
    a.record(1, ["first"])
    stale = b.record(1, ["first"])
    b.reloaded(1)
    fresh = b.record(1, ["second"])
    if not late:
        a.receive("b", 1, fresh)
    a.reloaded(1)
    a.receive("b", 1, stale)
    assert a.record(1, ["second"]) == fresh
    a.record(2, ["a"])
    with pytest.raises(DesyncError):
        a.receive("b", 2, b.record(2, ["b"]))


def test_unequal_rules_are_no_desync(monitor):
    peers = monitor("a", ignore=["clock"]), monitor("b")
    sent = [each.record(1, {"clock": 1}) for each in peers]
    for own, other, checksum in zip(peers, "ba", sent[::-1], strict=True):
        with pytest.raises(CivError, match="ignore rules") as caught:
            own.receive(other, 1, checksum)
        assert not isinstance(caught.value, DesyncError)


def test_recording_does_not_wait_for_the_disk(monitor, monkeypatch):
    disk, record = threading.Event(), Journal.record
    monkeypatch.setattr(Journal, "record", lambda *given: disk.wait(20) and record(*given))
    a, state = monitor("a"), {"gold": 1}
    a.record(1, state)
    state["gold"] = 2
    assert civtools.sync_log("a").checksums == {}
    disk.set()
    assert a.explain(1, a.packed_state(1)).equal
    assert civtools.sync_log("a").checksums == {1: str(civtools.sync_checksum({"gold": 1}))}


def test_a_game_that_can_be_called_is_not(monitor):
    class Game:
        def __call__(self):
            pytest.fail("the game was called")

    a = monitor("a")
    assert a.record(1, Game()) != a.record(2, lambda: [1]) == a.record(3, [1])


def test_saving_and_loading_exposes_the_stale_cache():
    assert lockstep.check(None, 80) == ""
    assert "First divergence at tick 76." in lockstep.check("cache", 80)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("write(1, 0)", "In sync up to tick 1"),
        ("write(1, hash('a'))", "First divergence at tick 1."),
        ("write(1, 0), write(1 + seed, 0)", "run1 did not write tick 3"),
        ("write(1, 0), 1 / (seed - 2)", "ZeroDivisionError"),
        ("pass", "wrote no states"),
    ],
)
def test_sync_test_is_strict(script, words):
    start = """import os, sys; seed = int(os.environ["PYTHONHASHSEED"])
write = lambda tick, value: print([value], file=open(f"{sys.argv[1]}/{tick}.json", "w"), flush=True)
"""
    result = run("sync", "test", "--", sys.executable, "-c", start + script, "{out}")
    assert (result.exit_code, words in result.text) == ("In sync" not in words, True)


VECTORS = ROOT / "samples" / "vectors.json"


def test_the_vectors(here):
    for vector in json.loads(VECTORS.read_bytes()):
        (here / "x.json").write_bytes(vector["json"].encode())
        assert run("sync", "checksum", "x.json").stdout.strip() == vector["sha256"]
        assert hashlib.sha256(vector["canonical"].encode()).hexdigest() == vector["sha256"]


@pytest.mark.skipif(not shutil.which("node"), reason="this needs Node.js")
def test_the_javascript_example_passes_them():
    assert subprocess.call(["node", VECTORS.with_name("checksum.mjs"), VECTORS]) == 0
