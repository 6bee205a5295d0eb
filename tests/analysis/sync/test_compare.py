"""`sync record`, `log`, `compare`, `bundle` and `prune`."""

import json
import zipfile
from pathlib import Path

import pytest

from civtools import patch, sync_bundle, sync_compare
from tests.support import SHARED, needs_shared, run


def folder(name, ticks, wrong=(), **more):
    Path(name).mkdir(parents=True)
    for tick in ticks:
        state = {
            "tick": tick,
            "off": [name] * sum(each <= tick for each in wrong) * (tick in wrong),
            **more,
        }
        Path(name, f"game2_state{tick}.json").write_text(json.dumps(state))
    return name


def compare(*arguments):
    result = run("sync", "compare", *arguments, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == found["diverged"]
    return found


pytestmark = pytest.mark.usefixtures("here")


def test_ticks_go_in_number_order_and_states_can_agree_again():
    found = compare(folder("a", range(120)), folder("b", range(120), wrong=[9, 10, 11, 100]))
    assert found["last_agreed"] == 8
    assert found["first_divergence"] == 9
    assert found["agrees_again"] == 12
    assert [change["path"] for change in found["changes"]] == ["off.0"]
    assert [each["changes"] for each in found["growth"][:4]] == [1, 2, 3, 0]


def test_a_missing_tick_is_unknown():
    found = compare(folder("a", [1, 2, 3, 5]), folder("b", [1, 3, 4], wrong=[4]), "--no-strict")
    assert not found["diverged"]
    assert found["last_agreed"] == 3
    assert found["ticks_unknown"] == 3


def test_no_tick_in_common_is_an_error():
    result = run("sync", "compare", folder("a", [1, 2]), folder("b", [3]))
    assert result.exit_code == 2
    assert "no tick in common" in result.stderr


def test_the_odd_one_out_and_a_tie():
    peers = folder("a", [1, 2], wrong=[2]), folder("b", [1, 2]), folder("c", [1, 2])
    assert compare(*peers)["groups"] == [["b", "c"], ["a"]]
    assert "Odd one out a" in run("sync", "compare", *peers).text
    assert (
        "Odd one out" not in run("sync", "compare", *peers[:2], folder("d", [1, 2], wrong=[2])).text
    )


def test_journals_logs_and_folders_mix():
    run("sync", "record", "a.journal", folder("a", range(5)), "--name", "alice")
    run("sync", "record", "b.journal", folder("b", range(5), wrong=[3]))
    log = run("sync", "log", "b.journal").stdout
    assert [len(line.split()) for line in log.splitlines()] == [2] * 5
    Path("bob.txt").write_text(
        f"# from another program\n\n{log.upper()}", "utf-8-sig", newline="\r\n"
    )
    assert compare("a.journal", "b")["changes"] == compare("a", "b.journal")["changes"] != []
    found = compare("a.journal", "bob.txt")
    assert found["first_divergence"] == 3
    assert found["groups"] == [["alice"], ["bob"]]
    assert found["changes"] == []


@pytest.mark.parametrize(
    ("log", "message"),
    [("1 ab cd", "line 1"), ("1 ab\n1 cd", "line 2: tick 1 already"), ("1 abcd", "not a SHA-256")],
)
def test_a_doubtful_log_is_refused(log, message):
    Path("log").write_text(log)
    assert message in run("sync", "compare", folder("a", [1]), "log").stderr


def test_ignore_rules_are_shared_by_all_sources():
    a, b = folder("a", [1, 2], clock=1), folder("b", [1, 2], clock=2)
    run("sync", "record", "plain.journal", a)
    run("sync", "record", "lax.journal", b, "--ignore", "clock")
    assert compare(a, b)["diverged"]
    assert not compare(a, "lax.journal")["diverged"]
    assert not compare("plain.journal", "lax.journal", "--ignore", "clock")["diverged"]
    assert "different ignore rules" in run("sync", "compare", "plain.journal", "lax.journal").stderr


def test_rotating_autosaves(demo):
    for name, gold in (("one/saves", 140), ("two/saves", 141)):
        Path(name).mkdir(parents=True)
        Path(name, "REPLAY2.TXT").write_text(name)
        for slot, turn in ((4, 350), (5, 100), (6, 150), (0, 100)):
            edits = {"game.turn": turn, "civs.1.treasury": gold if turn > 100 or not slot else 0}
            patch(demo, edits).after.write(f"{name}/CIVIL{slot}.SVE")
    found = compare("one/saves", "two/saves")
    assert found["last_agreed"] == 100
    assert found["first_divergence"] == 150
    assert found["changes"][0]["text"] == "Romans: treasury 140 -> 141"


@needs_shared
def test_real_autosave_folders():
    found = compare(SHARED / "saves" / "romans", SHARED / "saves" / "babylon")
    assert found["first_divergence"] == 100
    assert found["groups"] == [["romans"], ["babylon"]]


def test_recording_is_all_or_none_and_never_replaces_silently():
    run("sync", "record", "j", folder("a", [1, 2, 3]))
    before = run("sync", "log", "j").stdout
    assert "--reloaded" in run("sync", "record", "j", folder("b", [0, 2], wrong=[2])).stderr
    assert run("sync", "log", "j").stdout == before
    run("sync", "record", "j", "b", "--reloaded")
    assert run("sync", "log", "j").stdout.split()[::2] == ["0", "1", "2"]


def test_a_state_without_a_tick_needs_one():
    Path("state.bin").write_bytes(b"abc")
    assert "--tick" in run("sync", "record", "j", "state.bin").stderr
    assert not Path("j").exists()
    run("sync", "record", "j", "state.bin", "--tick", "7")
    assert run("sync", "log", "j").stdout.startswith("7 ba7816bf")


def test_a_bundle_has_both_states_of_each_peer_under_safe_names():
    run("sync", "record", "a.journal", folder("a", range(5)), "--name", "../../evil")
    assert (
        run(
            "sync", "bundle", "a.journal", folder("b", range(5), wrong=[3]), "-o", "x.zip"
        ).exit_code
        == 0
    )
    with zipfile.ZipFile("x.zip") as bundle:
        states = [
            f"peer{n}/{moment}.json"
            for n in (1, 2)
            for moment in ("last-agreed-2", "first-divergent-3")
        ]
        assert bundle.namelist() == [*states, "diff.json", "diff.txt"]
        assert bundle.read(states[3]) == Path("b/game2_state3.json").read_bytes()
        assert b'off.0: added "b"' in bundle.read("diff.txt")


def test_pruning_keeps_what_a_bug_report_needs():
    run("sync", "record", "a.journal", folder("a", range(30)))
    result = run("sync", "prune", "a.journal", folder("b", range(30), wrong=[10]), "--json")
    assert json.loads(result.stdout) == {"dropped": 23, "kept": 7}
    assert compare("a.journal", "b")["changes"]


@pytest.mark.parametrize("spelling", ["0xab", "0XAB", "ab", "0x00Ab"])
def test_a_hexadecimal_checksum_can_be_spelled_in_any_way(spelling):
    Path("a.log").write_text("1 0xAB\n2 0xCD\n")
    Path("b.log").write_text(f"1 {spelling}\n2 0xce\n")
    assert compare("a.log", "b.log")["first_divergence"] == 2


def test_a_bundle_of_saves_can_be_compared_again(here, demo):
    for peer, gold in (("a", 1), ("b", 2)):
        Path(peer).mkdir()
        demo.write(f"{peer}/CIVIL0.SVE")
        later = patch(demo, ["game.turn=181", f"gold={gold}"], raw=True).after
        later.write(f"{peer}/CIVIL1.SVE")
    sync_bundle(["a", "b"], "bundle.zip")
    assert sync_compare(["bundle.zip"]).first_divergence == 181
