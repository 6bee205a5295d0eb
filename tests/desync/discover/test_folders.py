"""Status 0 needs every file to be compared, equal on all peers, or left out by the user."""

import gzip
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from tests.desync.games import SMALL, both, write
from tests.support import run

pytestmark = pytest.mark.usefixtures("here")
TICKS = {f"tick{tick}.json": f"[{tick}]" for tick in (1, 2, 3)}
OTHERS = ["final.json", "world/w_2.json", ".hidden", "x.tmp", "notes_v1.txt", "game.sqlite"]


def status(*arguments):
    return run("sync", "compare", *arguments).exit_code


@pytest.mark.parametrize("name", OTHERS)
@pytest.mark.parametrize("recorded", [False, True])
def test_a_file_that_is_no_state_must_be_the_same(name, recorded):
    a, b = both(TICKS | {name: "1"})
    if recorded:
        a = civtools.sync_record("a.journal", a).journal
    assert [
        each.file.endswith(Path(name).name) for each in civtools.sync_compare([a, b]).skipped
    ] == [True]
    write(b, {name: "2"})
    result = run("sync", "compare", a, b)
    assert result.exit_code == 2
    assert Path(name).name in result.stderr
    Path(b, name).unlink()
    assert status(a, b) == status(b, a) == 2
    assert status(a, b, "--files", "tick*") == 0


def test_another_file_is_compared_under_the_rules():
    peers = both(TICKS, {"final.json": '{"clock": 1}'}, {"final.json": '{"clock": 2}'})
    assert "clock: 1 -> 2" in " ".join(run("sync", "compare", *peers).stderr.split())
    assert civtools.sync_compare(peers, ["clock"]).discounted == ["rules"]


def test_a_journal_in_a_folder_is_no_part_of_the_game():
    a, b = both(TICKS)
    civtools.sync_record("a/mine", a)
    assert "a journal of civtools" in str(civtools.sync_compare([a, b]))


def test_a_hidden_file_within_a_tick_counts():
    assert status(*both({"1/s.json": "1", "2/s.json": "1"}, {"2/.x": "1"}, {"2/.x": "2"})) == 2


def test_a_folder_within_a_tick_counts_by_its_name():
    assert status(*both({}, {"1/white/s.json": "1"}, {"1/black/s.json": "1"})) == 1


def test_a_subfolder_that_differs():
    assert status(SMALL / "subdir" / "a", SMALL / "subdir" / "b") == 2


def test_the_other_files_beside_saves(demo):
    for peer in "ab":
        demo.write(Path(write(peer, {"FAME.DTA": "x"}), "CIVIL4.SVE"))
    shutil.make_archive("a", "zip", "a")
    assert status("a", "b") == status("a.zip", "b") == 0
    with zipfile.ZipFile(shutil.copy("a.zip", "c.zip"), "a") as archive:
        archive.writestr("CIVIL1.MAP", b"lone")
    assert status("c.zip", "b") == 2
    for peer, gold in (("a", 1), ("b", 2)):
        civtools.patch(demo, {"human.gold": gold}).after.write(f"{peer}/CIVIL0.SVE")
    assert status("a", "b") == 2
    assert status("a", "b", "--files", "CIVIL[4-9].*") == 0


def test_missing_ticks_are_inconclusive_unless_allowed():
    peers = both(TICKS, a={"tick4.json": "[]", "tick5.json": "[]"})
    result = run("sync", "compare", *peers)
    assert result.exit_code == 2
    assert result.stderr == (
        "civtools: Inconclusive: 3 ticks matched, but 2 could not be compared. "
        "b has no tick 4 and 5\nhint: to compare only the remaining ticks, add --no-strict\n"
    )
    found = civtools.sync_compare(peers, strict=False)
    assert found.coverage == (3, {"b": [4, 5]}, 0)


@pytest.mark.parametrize(
    "name", ["tick{}", "tick{}.txt", "tick{}.bin", "{}.json", "{}.yaml", "{}/a.txt"]
)
@pytest.mark.parametrize("strict", ["--strict", "--no-strict"])
def test_empty_files_are_not_in_sync(name, strict):
    assert status(*both({name.format(tick): "" for tick in (1, 2)}), strict) == 2


def test_an_empty_state_differs_from_one_with_content():
    assert status(*both({"1.txt": ""}, b={"1.txt": "event"})) == 1


@pytest.mark.parametrize(
    ("state", "options", "share"),
    [
        ('{"aaaa":1,"b":2}', {"ignore": ["aaaa"]}, 9 / 16),
        ("12 45678", {"masks": [r"^\d+"]}, 2 / 8),
        (b"\0\1\2\3", {"ignore": ["bytes.1"]}, 1 / 4),
    ],
)
def test_the_share_that_the_rules_hide(state, options, share):
    found = civtools.sync_compare(both({"tick1": state}), **options)
    assert found.coverage.ignored == pytest.approx(share)


NAMES = [
    *("1.json", "2.json", "02.json", "2.txt", "map_1.txt", "map_2.txt", "t3/a.json", "t3/b.db"),
    *("t4/a.json", "t4/.b", "sub/1.json", "final.json", ".x", "5.tmp", "000a1f.txt", "000a20.txt"),
    *("autosave1", "autosave2", "3.json.gz", "v1.json", "6.sqlite"),
]
CONTENTS = [
    *(b'{"turn":1,"b":2}', b'{"b":2,"turn":1}', b'{"turn": 2}', b"[s]\na=1\nb=2\n", b"{"),
    *(b"[s]\nb=2\na=1\n", b"[s]\r\na=1\r\nb=2\r\n", b"\0", b"", gzip.compress(b"[1]"), b"[1]"),
]
folders = st.dictionaries(st.sampled_from(NAMES), st.sampled_from(CONTENTS), max_size=5)


@settings(max_examples=400)
@given(folders, folders.map(lambda files: dict(list(files.items())[:1])), st.booleans())
def test_status_0_means_equal_bytes_or_a_named_discount(shared, changed, recorded):
    with tempfile.TemporaryDirectory() as scratch:
        a = write(Path(scratch, "a"), shared)
        b = write(Path(scratch, "b"), shared | changed)
        try:
            if recorded:
                a = civtools.sync_record(Path(scratch, "j"), a).journal
            found = civtools.sync_compare([a, b], strict=True)
        except civtools.CivError:
            return
    if not found.diverged and shared | changed != shared:
        (name,) = changed
        is_twin = any("it is the same as" in each.reason for each in found.skipped)
        assert is_twin or (found.discounted and name in shared)


def test_several_peers_in_one_folder():
    found = civtools.sync_compare([SMALL / "peers-in-one-folder" / "logs"])
    assert found.first_divergence == 2100
    assert found.groups == [["p1"], ["p5"]]
    assert 'lines.9 ([unitStep] unit107): "hull500" -> "hull499"' in str(found)


@pytest.mark.parametrize(
    ("frame", "peers", "options"),
    [
        ("{peer}_{tick}.json", ["client", "host"], {}),
        ("tick{tick}_{peer}.json", ["ann", "bob"], {"peer_pattern": r"_([a-z]+)\."}),
        ("{peer}/{tick}.json", ["ann", "bob"], {}),
        ("{peer}/{tick}.json", ["p1", "p2"], {}),
    ],
)
def test_the_ways_to_share_a_folder(frame, peers, options):
    files = {
        frame.format(peer=peer, tick=tick): json.dumps([peer * (tick == 2)])
        for peer in peers
        for tick in (1, 2, 3)
    }
    found = civtools.sync_compare(write("all", files), **options)
    assert found.first_divergence == 2
    assert found.groups == [[peer] for peer in peers]


def test_progress_is_told_for_each_file():
    steps = []
    civtools.sync_compare(both(TICKS), progress=lambda *step: steps.append(step))
    assert steps == [(peer, done, 3) for peer in "ab" for done in (1, 2, 3)]
