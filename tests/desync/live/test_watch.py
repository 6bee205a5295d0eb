"""Live sessions, each with real processes on loopback."""

import asyncio
import base64
import json
import os
import re
import signal
import socket
import sys
import threading
import time
import zlib
from contextlib import suppress

import pytest

from civtools import patch
from civtools.common import limits
from civtools.desync.formats.registry import as_state
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import Rewrite
from civtools.desync.live.poller import Poller
from tests.desync.games import write
from tests.peers import PATIENCE, Peer, impostor
from tests.support import run


class Session:
    def __init__(self, home):
        self.home, self.peers, self.port = home, [], 0

    def listen(self, *options, **more):
        self.peers.append(peer := Peer(self.home, "alice", "--listen", self.port, *options, **more))
        self.port = int(peer.expect(r"Listening on 127.0.0.1:(\d+)")[1])
        return peer

    def join(self, name, *options, wait=True, **more):
        self.peers.append(
            peer := Peer(self.home, name, "--join", f"127.0.0.1:{self.port}", *options, **more)
        )
        if wait:
            peer.expect("Joined alice")
        return peer


@pytest.fixture
def session(tmp_path):
    yield (session := Session(tmp_path))
    for peer in session.peers:
        peer.kill()


def agree(peers, *ticks, value=0):
    for peer in peers:
        peer.write(*ticks, value=value)
    checksum = as_state({"tick": ticks[-1], "gold": value}).checksum()
    for peer in peers:
        peer.wait_until(
            lambda journal: list(journal.at(ticks[-1]).values()).count(checksum) >= len(peers)
        )


def diverge(peers, tick):
    """The last peer goes astray. All must say so, with the diff."""
    for peer in peers:
        peer.write(tick, value=7 if peer is peers[-1] else 0)
    assert_all_report(peers, tick)


def assert_all_report(peers, tick):
    for peer in peers:
        assert peer.ends() == 1, peer.output
        assert f"First divergence at tick {tick}." in peer.output
        assert "gold: 0 -> 7" in peer.output


def test_three_peers_name_the_odd_one_and_keep_notes(session):
    peers = [session.listen(), session.join("bob"), session.join("../carol", game="carol")]
    agree(peers, 1, 2, 3)
    peers[1].type("[bold]odd\x1b[2J")
    for peer in peers:
        peer.expect(r"\[tick 3\] bob: \[bold\]odd\\x1b\[2J")
    diverge(peers, 4)
    assert all(re.search(r"Odd one out +\.\./carol", peer.output) for peer in peers)
    assert "# 3 bob: [bold]odd" in run("sync", "log", peers[2].journal, "--notes").stdout
    assert run("sync", "bundle", peers[1].journal, "-o", session.home / "x.zip").exit_code == 0
    assert not (session.home.parent / "carol").exists()


def test_checksums_early_late_twice_and_out_of_order(session):
    alice, bob = session.listen("--json"), session.join("bob")
    bob.write(9, 3)
    bob.write(5, 7, value=7)
    alice.wait_until(lambda journal: len(journal.checksums("bob")) == 4)
    bob.write(3)
    alice.write(9, 3)
    alice.wait_until(lambda journal: 3 in journal.checksums())
    alice.write(7, 5)
    assert_all_report([bob], 5)
    assert alice.ends() == 1
    found = json.loads(alice.output[alice.output.index("{") :])
    assert found["last_agreed"] == 3
    assert found["first_divergence"] == 5


def test_until_ends_a_clean_run_and_states_are_dropped(session):
    peers = [session.listen("--until", 40), session.join("bob", "--until", 40)]
    for peer in peers:
        peer.write(*range(41))
    for peer in peers:
        assert peer.ends() == 0
        assert "in sync through tick 40" in peer.output
        with Journal(peer.journal) as journal:
            assert len(journal.backlog) == 5


def test_until_does_not_pass_a_new_game_on_the_last_games_journal(session):
    peers = [session.listen(), session.join("bob")]
    agree(peers, 1, 2)
    for peer in peers:
        peer.kill()
        for file in (session.home / peer.journal.stem).glob("*.json"):
            file.unlink()
    peers = [session.listen("--until", 2), session.join("bob", "--until", 2)]
    agree(peers, 1, value=3)
    diverge(peers, 2)


def test_a_joiner_that_writes_the_last_tick_last_ends_and_names_a_stray_file(session):
    peers = [session.listen("--until", 2), session.join("bob", "--until", 2)]
    for peer in peers:
        (peer.folder / "settings_v1.json").write_text("{}")
    peers[0].write(1, 2)
    peers[1].wait_until(lambda journal: 2 in journal.checksums("alice"))
    peers[1].write(1, 2)
    assert [peer.ends() for peer in peers] == [0, 0]
    assert "settings_v1.json" in peers[1].output.replace("\n", "").replace(" ", "")


def test_another_file_that_differs_is_no_verdict(session):
    peers = [session.listen("--until", 2, "--settle", 0.3), session.join("bob", "--until", 2)]
    for peer in peers:
        (peer.folder / "final.json").write_text(json.dumps(peer.folder.name))
        peer.write(1, 2)
    for peer in peers:
        assert peer.ends() == 2, peer.output
        assert "final.json" in peer.output, peer.output
        assert run("sync", "compare", peer.journal).exit_code == 2


def test_another_file_is_compared_under_the_rules(session):
    options = ("--until", 2, "--settle", 0.3, "--ignore", "clock")
    peers = [session.listen(*options), session.join("bob", *options)]
    for peer in peers:
        write_file(peer, "final.json", json.dumps({"clock": peer.folder.name}))
        peer.write(1, 2)
    assert_same_result_as_compare(peers, 0, "--ignore", "clock")


def test_strict_refuses_a_tick_that_one_peer_has_skipped(session):
    peers = [session.listen("--until", 3), session.join("bob", "--until", 3, "--no-strict")]
    peers[0].write(1, 2, 3, 4)
    peers[1].write(1, 3)
    assert [peer.ends() for peer in peers] == [2, 0]
    assert "2 ticks compared, 1 not compared" in peers[1].output


@pytest.mark.parametrize(("kept", "wrong"), [(7, range(10, 14)), (1, range(10, 14)), (7, ())])
def test_a_game_that_deletes_its_older_dumps(session, kept, wrong):
    peers = [session.listen("--until", 16), session.join("bob", "--until", 16)]
    for tick in range(1, 17):
        for peer in peers:
            gold = 7 * (peer is peers[1] and tick in wrong)
            (peer.folder / f"dump{tick}.txt").write_text(f"tick {tick}\ngold {gold}\n")
            (peer.folder / f"dump{tick - kept}.txt").unlink(missing_ok=True)
        time.sleep(0.25 if kept > 1 else 0.6)
    for peer in peers:
        assert peer.ends() == bool(wrong), peer.output
        words = "First divergence at tick 10" if wrong else "(16 ticks compared)"
        assert words in peer.output


@pytest.mark.skipif(os.name != "posix", reason="stopping a process needs POSIX")
def test_dumps_that_were_deleted_unseen_are_inconclusive(session):
    peers = [session.listen("--until", 9), session.join("bob", "--until", 9)]
    agree(peers, 1, 2)
    for peer in peers:
        peer.process.send_signal(signal.SIGSTOP)
    for peer in peers:
        for file in peer.folder.iterdir():
            file.unlink()
        peer.write(8, 9)
        peer.process.send_signal(signal.SIGCONT)
    for peer in peers:
        assert peer.ends() == 2, peer.output
        assert "5 ticks could not be read" in peer.output, peer.output
        assert run("sync", "compare", peer.journal).exit_code == 2


def write_file(peer, name, text, mode="w"):
    with (peer.folder / name).open(mode) as file:
        file.write(text)


def assert_same_result_as_compare(peers, status, *options):
    assert [peer.ends() for peer in peers] == [status] * 2, peers[0].output
    assert run("sync", "compare", *(peer.folder for peer in peers), *options).exit_code == status


@pytest.mark.parametrize("start", ["", "tick 2\n"])
@pytest.mark.parametrize(("bobs_gold", "status"), [(5, 0), (6, 1)])
def test_until_waits_for_a_late_flush(session, start, bobs_gold, status):
    peers = [session.listen("--until", 2), session.join("bob", "--until", 2)]
    for peer in peers:
        write_file(peer, "tick1.txt", "gold 5\n")
        write_file(peer, "tick2.txt", start)
    time.sleep(3)
    write_file(peers[0], "tick2.txt", "gold 5\n", "a")
    write_file(peers[1], "tick2.txt", f"gold {bobs_gold}\n", "a")
    assert_same_result_as_compare(peers, status)


def test_until_does_not_report_a_half_written_file_as_a_divergence(session):
    peers = [session.listen("--until", 1), session.join("bob", "--until", 1)]
    write_file(peers[0], "tick1.txt", "one\ntwo\n")
    write_file(peers[1], "tick1.txt", "one\n")
    time.sleep(3.2)
    write_file(peers[1], "tick1.txt", "two\n", "a")
    assert_same_result_as_compare(peers, 0)


@pytest.mark.parametrize("name", ["{}/state.json", "state_{}.json"])
def test_until_sees_a_second_file_of_the_last_tick(session, name):
    peers = [session.listen("--until", 2), session.join("bob", "--until", 2)]
    for peer in peers:
        write(peer.folder, {name.format(tick): "[]" for tick in (1, 2)})
    peers[0].wait_until(lambda journal: len(journal.at(2)) == 2)
    write(peers[1].folder, {"2/extra.json" if "/" in name else "state_2_extra.json": "[1]"})
    assert_same_result_as_compare(peers, 1)


@pytest.mark.parametrize(("name", "text"), [("tick2.json", "{"), ("tick2.txt", "")])
def test_until_ends_inconclusive_if_the_last_tick_is_never_finished(session, name, text):
    options = ("--until", 2, "--settle", 0.2)
    peers = [session.listen(*options), session.join("bob", *options)]
    for peer in peers:
        write(
            peer.folder,
            {name.replace("2", "1"): "[]", name: text + " " * (peer is peers[0] and bool(text))},
        )
    assert_same_result_as_compare(peers, 2)


def test_until_compares_the_ticks_that_a_reload_withdrew(session):
    options = ("--until", 4, "--settle", 1)
    peers = [session.listen(*options), session.join("bob", *options)]
    agree(peers, 1, 2, 3)
    agree(peers, 2, value=1)
    for peer in peers:
        peer.write(4)
    assert_same_result_as_compare(peers, 0)
    assert "(4 ticks compared)" in peers[0].output


def overwrite(peers, ticks, pause):
    for tick in ticks:
        for peer in peers:
            write_file(peer, "state.json", json.dumps({"tick": tick}))
        time.sleep(pause)


def test_until_counts_the_ticks_of_a_file_that_is_overwritten_too_fast(session):
    options = ("--until", 60, "--tick-field", "tick", "--settle", 0.5)
    peers = [session.listen(*options), session.join("bob", *options, "--no-strict", "--json")]
    overwrite(peers, [1], pause=1)
    overwrite(peers, range(2, 61), pause=1 / 60)
    assert [peer.ends() for peer in peers] == [2, 0]
    found = json.loads(peers[1].output[peers[1].output.index("{") :])
    assert found["ticks_compared"] + found["ticks_unknown"] == 60
    assert run("sync", "compare", peers[0].journal).exit_code == 2


def test_until_accepts_a_file_that_is_overwritten_slowly(session):
    options = ("--until", 30, "--tick-field", "tick", "--settle", 0.3)
    peers = [session.listen(*options), session.join("bob", *options)]
    for tick in (10, 20, 30):
        overwrite(peers, [tick], pause=0)
        peers[0].wait_until(lambda journal, tick=tick: len(journal.at(tick)) == 2)
    assert_same_result_as_compare(peers, 0, "--tick-field", "tick")


def test_until_refuses_a_ring_buffer(session):
    options = ("--until", 2, "--settle", 0.3)
    for name in ("alice", "bob"):
        ticks = enumerate((12, 10, 11))
        write(session.home / name, {f"frame_{slot}.json": f'{{"tick": {n}}}' for slot, n in ticks})
    assert_same_result_as_compare([session.listen(*options), session.join("bob", *options)], 2)


def test_the_journal_repeats_the_result_although_a_game_played_on(session):
    options = ("--until", 2, "--settle", 0.2)
    peers = [session.listen(*options), session.join("bob", *options)]
    peers[0].write(1, 2, 3, 4)
    peers[1].write(1, 2)
    assert [peer.ends() for peer in peers] == [0, 0]
    assert run("sync", "compare", peers[0].journal).exit_code == 0


def test_a_rewrite_of_a_tick_that_no_other_peer_has_gets_its_diff(session):
    peers = [session.listen("--reload-wait", 0), session.join("bob")]
    agree(peers, 1)
    peers[1].write(2)
    peers[0].wait_until(lambda journal: 2 in journal.checksums("bob"))
    peers[1].write(2, value=7)
    for peer in peers:
        assert peer.ends() == 1
        assert "gold: 7 -> 0" in peer.output or "gold: 0 -> 7" in peer.output


def test_a_rewrite_by_one_peer_is_a_finding(session):
    peers = [session.listen("--reload-wait", 0), session.join("bob")]
    agree(peers, 1, 2, 3)
    peers[1].write(2, value=7)
    assert_all_report(peers, 2)


def test_a_peer_killed_and_restarted(session):
    alice, bob = session.listen(), session.join("bob")
    agree([alice, bob], 1, 2)
    bob.kill()
    alice.expect("bob is gone")
    alice.write(*range(3, 20))
    bob.write(3, 4)
    bob.write(5, 6, value=7)
    alice.wait_until(lambda journal: journal.latest_tick == 19)
    assert_all_report([alice, session.join("bob")], 5)


def test_the_listener_restarted_with_more_peers(session):
    alice, bob = session.listen(), session.join("bob")
    agree([alice, bob], 1, 2)
    alice.kill()
    bob.expect("Waiting for the listener")
    bob.write(3)
    peers = [session.listen(), bob, session.join("carol")]
    agree(peers, 3, 4)
    diverge(peers, 5)


def test_fewer_peers_than_before(session):
    peers = [session.listen(), session.join("bob"), session.join("carol")]
    agree(peers, 1)
    for peer in peers:
        peer.kill()
    alice, bob = session.listen(), session.join("bob")
    agree([alice, bob], *range(2, 20))
    bob.wait_until(lambda journal: len(journal.backlog) == 19)
    alice.kill()
    alice = session.listen("--forget", "carol")
    agree([alice, bob], 20)
    bob.wait_until(lambda journal: len(journal.backlog) == 5)
    diverge([alice, bob], 21)


def test_a_late_joiner_whose_tick_the_others_have_let_go(session):
    peers = [session.listen(), session.join("bob")]
    agree(peers, *range(20))
    (session.home / "carol").mkdir()
    (session.home / "carol" / "tick2.json").write_text("[]")
    for peer in (*peers, session.join("carol")):
        assert peer.ends() == 1
        assert "at tick 2." in peer.output
        assert "There is no diff" in peer.output


def test_a_late_joiner_in_step(session):
    peers = [session.listen(), session.join("bob")]
    agree(peers, 1, 2, 3)
    peers.append(session.join("carol"))
    agree(peers, 4)
    diverge(peers, 5)


def test_a_new_name_with_an_old_journal(session):
    alice, bob = session.listen(), session.join("bob")
    agree([alice, bob], 1, 2)
    bob.kill()
    alice.expect("bob is gone")
    robert = session.join("robert", game="bob")
    alice.wait_until(
        lambda journal: journal.peers == ["robert"] and 2 in journal.checksums("robert")
    )
    diverge([alice, robert], 3)


def test_two_peers_with_one_name(session):
    alice, bob = session.listen(), session.join("bob")
    for name in ("bob", "alice"):
        twin = session.join(name, game=f"other-{name}", wait=False)
        assert twin.ends() == 2
        assert f"the name {name} is taken" in twin.output
    diverge([alice, bob], 1)


def test_other_settings_are_refused(session):
    alice = session.listen("--setting", "size=80", "--ignore", "clock")
    bob = session.join("bob", "--setting", "size=60", wait=False)
    assert bob.ends() == 2
    assert (
        "size is 80 for alice and 60 for bob; what is ignored is clock for alice and nothing"
        in bob.output
    )
    diverge([alice, session.join("bob", "--ignore", "clock", "--setting", "size=80")], 1)


def test_a_game_reloaded_to_an_earlier_tick(session):
    alice, bob = session.listen(), session.join("bob")
    agree([alice, bob], 1, 2, 3, 4, 5)
    alice.write(3, 4, value=1)
    bob.expect("alice reports a reload: ticks from 3")
    agree([alice, bob], 3, 4, value=1)
    # The old tick 5 is still in the folder, and must not come back with a restart.
    bob.kill()
    alice.write(5, value=1)
    bob = session.join("bob")
    agree([alice, bob], 5, value=1)
    diverge([alice, bob], 6)


def test_leaving_in_the_handshake_and_falling_silent(session):
    alice = session.listen("--timeout", 2)
    with socket.create_connection(("127.0.0.1", session.port)) as leaver:
        leaver.sendall(b'{"type":"chall')
    alice.expect("A connection ended: it left")

    async def fall_silent():
        async with impostor(session.port) as (link, _):
            link._sender.cancel()
            await asyncio.to_thread(alice.expect, "mallory is gone: it was silent")

    with socket.create_connection(("127.0.0.1", session.port)):
        asyncio.run(fall_silent())
    alice.wait_until(lambda journal: journal.peers == [])
    diverge([alice, session.join("bob")], 1)


def test_a_misbehaving_peer_stops_no_others(session):
    peers = [session.listen(), session.join("bob")]
    agree(peers, 1)
    offences = {
        "more than": b"x" * (limits.MESSAGE_BYTES + 10),
        "wrong signature": b"garbage\n",
        "another peer's name": {"type": "checksums", "peer": "bob", "rows": [[1, "f" * 64]]},
        "bad rows": {"type": "checksums", "peer": "mallory", "rows": [[2**70, "f" * 64]]},
        "bad text": {"type": "note", "id": "1", "tick": 1, "peer": "mallory", "text": "\ud800"},
        "out of turn": {"type": "verdict", "tick": 1},
        "by itself": {
            "type": "rewrite",
            **Rewrite("mallory", 1, 1, "f" * 64, False, True)._asdict(),
        },
    }

    async def offend(reason, offence):
        async with impostor(session.port) as (link, writer):
            writer.write(offence) if isinstance(offence, bytes) else link.send([offence])
            await asyncio.to_thread(peers[0].expect, f"mallory is gone: .*{reason}")

    for reason, offence in offences.items():
        asyncio.run(offend(reason, offence))
    diverge(peers, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
def test_a_message_past_the_limit_is_refused_under_caps(session):
    import resource

    alice = session.listen()
    resource.prlimit(alice.process.pid, resource.RLIMIT_AS, (400 * limits.MIB,) * 2)
    resource.prlimit(alice.process.pid, resource.RLIMIT_CPU, (10, 10))
    with (
        socket.create_connection(("127.0.0.1", session.port), timeout=PATIENCE) as flooder,
        pytest.raises(ConnectionError),
    ):
        for _ in range(600):
            flooder.sendall(b"x" * limits.MIB)
    alice.expect("A connection ended: it sent a message of more than")
    diverge([alice, session.join("bob")], 1)


def test_a_forged_state_is_not_kept(session):
    peers = [session.listen(), session.join("bob")]

    async def forge():
        async with impostor(session.port) as (link, _):
            peers[0].write(1)
            peers[1].write(1, value=7)
            while (await link.receive())["type"] != "diverged":
                pass
            packed = zlib.compress(b'{".json": 2}\n[]')
            link.send([{"type": "state", "data": base64.b64encode(packed).decode(), "last": True}])
            await asyncio.to_thread(assert_all_report, peers, 1)

    asyncio.run(forge())
    with Journal(peers[0].journal) as journal:
        assert len(journal.backlog) == 2


def test_the_secret_is_needed_and_never_sent(session):
    alice = session.listen(secret="open sesame")
    for wrong in ("", "open barley"):
        stranger = session.join("eve", secret=wrong, wait=False)
        assert stranger.ends() == 2
        assert "secrets differ" in stranger.output
    overheard = bytearray()

    def pass_on(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                overheard.extend(data)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    with socket.create_server(("127.0.0.1", 0)) as tap:
        real_port, session.port = session.port, tap.getsockname()[1]
        bob = session.join("bob", secret="open sesame", wait=False)
        with tap.accept()[0] as near, socket.create_connection(("127.0.0.1", real_port)) as far:
            for ends in ((near, far), (far, near)):
                threading.Thread(target=pass_on, args=ends, daemon=True).start()
            diverge([alice, bob], 1)
    assert b"checksums" in overheard
    assert b"sesame" not in overheard


@pytest.mark.parametrize("role", ["--listen", "--join"])
def test_any_other_address_is_refused_without_a_secret(here, role, monkeypatch):
    for opener in ("start_server", "open_connection"):
        monkeypatch.setattr(asyncio, opener, lambda *_, **__: pytest.fail("a socket was opened"))
    monkeypatch.delenv("CIVTOOLS_SECRET", raising=False)
    result = run("sync", "watch", ".", "--name", "a", "--journal", "j", role, "0.0.0.0:7991")
    assert result.exit_code == 2
    assert "needs a shared secret" in result.stderr
    assert not (here / "j").exists()


@pytest.mark.skipif(os.name != "posix", reason="sending Ctrl-C needs POSIX")
def test_ctrl_c_ends_quietly(session):
    # A shell's background job ignores Ctrl-C, and the peers would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for peer in (session.listen(), session.join("bob"))[::-1]:
        peer.process.send_signal(signal.SIGINT)
        assert peer.ends() == 130
        assert "Error" not in peer.output


def test_a_file_is_taken_only_when_it_is_whole(tmp_path, demo, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    for name in ("json", "saves", "bytes"):
        (tmp_path / name).mkdir()

    def ticks_after(seconds):
        ticks = []
        for pause in (seconds, 0):
            for tick, _, version in poller.poll():
                poller.mark_taken(tick, version)
                ticks.append(tick)
            clock[0] += pause
        return ticks

    with Journal(tmp_path / "j", create=True) as journal:
        poller = Poller(tmp_path / "json", journal, settle=2, say=print)
        (tmp_path / "json" / "1.json").write_text('{"a": ')
        (tmp_path / "json" / "2.json.tmp").write_text("{}")
        assert ticks_after(9) == []
        (tmp_path / "json" / "1.json").write_text('{"a": 1}')
        assert ticks_after(2) == [1]
        assert ticks_after(9) == []
        (tmp_path / "json" / "2.json").write_text('{"a": 1}')
        assert ticks_after(0.2) == [2]

        poller = Poller(tmp_path / "bytes", journal, settle=2, say=print)
        (tmp_path / "bytes" / "3.bin").write_text("half")
        assert ticks_after(1) == []
        assert ticks_after(1) == [3]

        (tmp_path / "bytes" / "4.bin").write_text("whole")
        (tmp_path / "bytes" / "5.bin").write_text("ha")
        assert ticks_after(0.2) == [4]
        assert poller.status().unread == 5
        (tmp_path / "bytes" / "6.bin").write_text("ha")
        assert ticks_after(0) == [5]
        (tmp_path / "bytes" / "6.bin").unlink()
        assert ticks_after(0.2) == []
        assert poller.status().trouble == "6.bin was deleted before it could be read"

        poller = Poller(tmp_path / "saves", journal, settle=2, say=print)
        sve, map_file = demo.write(tmp_path / "saves" / "CIVIL4.SVE").files
        assert ticks_after(0.2) == [180]
        later = patch(demo, ["game.turn=230", "cities.Sparta.owner=1", "tiles.0,9.road=1"]).after
        sve.write_bytes(later.sve)
        os.utime(sve, (1, 1))
        assert ticks_after(1) == []
        map_file.write_bytes(later.map_bytes())
        assert ticks_after(0.2) == [230]
