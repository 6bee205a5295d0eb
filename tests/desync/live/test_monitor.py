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


def exchange(peers, tick, states):
    sent = [peer.record(tick, state) for peer, state in zip(peers, states, strict=True)]
    for sender, checksum in zip(peers, sent, strict=True):
        for receiver in peers:
            if checksum:
                receiver.receive(sender.name, tick, checksum)


def test_last_agreed_needs_every_peer_and_stops_at_a_desync(monitor):
    a, b = monitor("a"), monitor("b")
    a.record(0, [0])
    assert a.last_agreed is None
    with pytest.raises(CivError, match="no tick in common"):
        a.verdict()
    for tick in (1, 2, 3):
        exchange([a, b], tick, [[0], [0]])
    assert a.last_agreed == 3
    assert b.last_agreed == 3
    with pytest.raises(CivError, match="b has no tick 0"):
        a.verdict()
    with pytest.raises(DesyncError):
        a.receive("b", 4, b.record(4, [1])), a.record(4, [0])
    exchange([a, b], 5, [[0], [0]])
    assert a.last_agreed == 3
    assert a.verdict().first_divergence == 4
    a.reloaded(3)
    assert a.last_agreed == 2


@pytest.mark.parametrize("offset", [1, 10**6, -(10**6)])
def test_peers_that_sample_different_ticks_are_told_so(monitor, offset):
    a, b = monitor("a"), monitor("b")
    with pytest.raises(CivError, match="sample different ticks"):
        for tick in range(2 * 10**6, 2 * 10**6 + 500, 2):
            b.receive("a", tick, a.record(tick, ["a"]))
            a.receive("b", tick + offset, b.record(tick + offset, ["b"]))
    assert a.last_agreed is None
    assert b.last_agreed is None


def test_peers_with_other_intervals_are_compared_where_they_meet(monitor):
    peers = monitor("a"), monitor("b", interval=200)
    for tick in range(601):
        exchange(peers, tick, [[tick], [tick]])
    assert [peer.last_agreed for peer in peers] == [600, 600]


def test_peers_that_share_a_name_are_told_so(monitor):
    with SyncMonitor("twin", name="a", peers=["b"]) as twin:
        own = monitor("a")
        own.receive("a", 1, own.record(1, ["own"]))
        for tick in (1, 2):
            with pytest.raises(CivError, match="also named a"):
                own.receive("a", tick, twin.record(tick, ["twin"]))
    own.receive("b", 9, "0" * 64)
    with pytest.raises(DesyncError, match="b at first"):
        own.receive("b", 9, "1" * 64)
    with pytest.raises(CivError, match="same name"):
        SyncMonitor("c", name="c", peers=["c", "c"])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("write(1, 0)", "in sync through tick 1"),
        ("write(1, hash('a'))", "First divergence at tick 1."),
        ("write(1, 0), write(1 + seed, 0)", "run1 has no tick 3"),
        ("write(1, 0), 1 / (seed - 2)", "ZeroDivisionError"),
        ("pass", "wrote no usable states"),
        ("open(sys.argv[1] + '/1.txt', 'w')", "Every state is empty at tick 1"),
        ("import time; write(1, int(time.time()))", "First divergence at tick 1."),
        ("write(1, 0), write('final', seed)", "differs from it, as in 0: 1 -> 2"),
    ],
)
@pytest.mark.slow
def test_sync_test_is_strict(script, words):
    start = """import os, sys; seed = int(os.environ["PYTHONHASHSEED"])
write = lambda tick, value: print([value], file=open(f"{sys.argv[1]}/{tick}.json", "w"), flush=True)
"""
    result = run("sync", "test", "--runs", 2, "--", sys.executable, "-c", start + script, "{out}")
    assert result.exit_code == ("in sync" not in words)
    assert words in result.text


VECTORS = ROOT / "samples" / "vectors.json"


def test_the_vectors(here):
    for vector in json.loads(VECTORS.read_bytes()):
        (here / "x.json").write_bytes(vector["json"].encode())
        assert run("sync", "checksum", "x.json").stdout.strip() == vector["sha256"]
        assert hashlib.sha256(vector["canonical"].encode()).hexdigest() == vector["sha256"]


@pytest.mark.skipif(not shutil.which("node"), reason="this needs Node.js")
def test_the_javascript_example_passes_them():
    assert subprocess.call(["node", VECTORS.with_name("checksum.mjs"), VECTORS]) == 0


def test_a_monitor_does_not_load_construct():
    script = """import sys
from civtools import SyncMonitor
with SyncMonitor("j", name="a", peers=["b"]) as monitor:
    monitor.record(1, {"gold": 1})
print("construct" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
