"""Journals and rules from earlier releases open whole, and never cause a false divergence."""

import gzip
import json
import shutil
import sqlite3
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import civtools
from tests.desync.games import SMALL, both, diff_of, write
from tests.support import ROOT, run

pytestmark = pytest.mark.usefixtures("here")
STORED = ROOT / "tests" / "stored"

UNCHANGED = [
    *((2, name) for name in ("folder-per-tick", "gzip-time", "latin1", "stray-json", "subdir")),
    *((3, name) for name in ("bytes", "gzip", "json", "msgpack", "text")),
    (2, "zlib"),
]
CHANGED = [
    *((2, name) for name in ("dashes", "ini", "table", "xml", "yaml")),
    *((3, name) for name in ("thumbnail", "xml", "yaml", "yaml-early")),
]


def stored_case(version, name, journal):
    """Unpack a folder and a journal that an earlier release recorded from it."""
    with tarfile.open(STORED / f"v{version}-journals.tar.xz") as stored:
        members = [each for each in stored if each.name.partition("/")[0] == name]
        stored.extractall(members=members, filter="data")
    return Path(name, f"{journal}.journal"), Path(name, "a")


def version_1_journal(name):
    with zipfile.ZipFile(STORED / "v1-journals.zip") as journals:
        return Path(journals.extract(f"{name}.journal"))


def version_of(journal):
    with closing(sqlite3.connect(journal)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize(
    ("version", "name", "journal"),
    [(*case, "whole") for case in UNCHANGED + CHANGED] + [(*case, "pruned") for case in UNCHANGED],
)
def test_a_journal_agrees_with_its_folder(version, name, journal):
    file, folder = stored_case(version, name, journal)
    before = file.read_bytes()
    found = civtools.sync_compare([file, folder], strict=True)
    assert not found.diverged
    assert found.ticks_compared == len(civtools.sync_log(file).checksums)
    assert file.read_bytes() == before


@pytest.mark.parametrize(("version", "name"), CHANGED)
def test_a_dropped_state_in_a_changed_format_is_listed_but_not_comparable(version, name):
    file, folder = stored_case(version, name, "pruned")
    log = civtools.sync_log(file)
    assert list(log.checksums) == list(range(1, 9))
    assert log.outdated == [1, 2, 3]
    with pytest.raises(civtools.CivError, match="not comparable at tick 1, 2 and 3"):
        civtools.sync_compare([file, folder], strict=True)
    assert civtools.sync_compare([file, folder], strict=False).ticks_compared == 5


def test_a_checksum_log_marks_the_ticks_that_are_not_comparable():
    file, folder = stored_case(3, "yaml", "pruned")
    Path("log.txt").write_text(str(civtools.sync_log(file)))
    found = civtools.sync_compare(["log.txt", folder], strict=False)
    assert not found.diverged
    assert found.coverage.missing == {"log": [1, 2, 3]}


@pytest.mark.parametrize(("version", "name"), UNCHANGED + CHANGED)
def test_recording_upgrades_the_file_and_restores_every_tick(version, name):
    file, folder = stored_case(version, name, "pruned")
    recorded = civtools.sync_record(file, folder)
    assert version_of(file) == 4
    assert civtools.sync_log(file).checksums == recorded.checksums
    assert not civtools.sync_compare([file, folder], strict=True).diverged


def test_a_failed_recording_leaves_an_old_journal_unchanged():
    file, _ = stored_case(3, "json", "whole")
    before = file.read_bytes()
    assert run("sync", "record", file, write("bad", {"9.json": "{"})).exit_code == 2
    assert file.read_bytes() == before


@pytest.mark.parametrize(("version", "name"), [(3, "bytes"), (3, "text")])
def test_a_real_divergence_at_a_dropped_tick_is_found(version, name):
    file, folder = stored_case(version, name, "pruned")
    sorted(folder.iterdir())[1].write_text("other\n")
    assert civtools.sync_compare([file, folder]).first_divergence == 2


def test_a_difference_that_version_2_overlooked_is_found_in_a_held_state():
    file, folder = stored_case(2, "ini", "whole")
    write(folder, {"7.txt": "[state]\na=1\nb=7\n"})
    assert civtools.sync_compare([file, folder]).first_divergence == 7


@pytest.mark.parametrize("name", ["dates", "hex-ticks", "slots", "sqlite-in-tick"])
def test_ticks_that_version_2_found_differently_are_inconclusive(name):
    assert run("sync", "compare", *stored_case(2, name, "whole")).exit_code == 2


def test_a_database_that_version_3_stored_with_its_log_is_not_a_false_divergence():
    file, folder = stored_case(3, "wal", "whole")
    assert run("sync", "compare", file, folder).exit_code == 2
    civtools.sync_record(file, folder)
    assert civtools.sync_compare([file, folder]).ticks_compared == 8


def test_a_pattern_restores_the_old_numbering():
    found = civtools.sync_compare(stored_case(2, "slots", "pruned"), tick_pattern=r"(\d+)")
    assert found.last_agreed == 8


def test_slot_numbers_are_not_compared_with_the_ticks_that_they_overlap():
    file, _ = stored_case(2, "slots", "whole")
    shifted = write("b", {f"{tick}.json": json.dumps({"turn": tick + 92}) for tick in range(1, 9)})
    with pytest.raises(civtools.CivError, match="not comparable"):
        civtools.sync_compare([file, shifted])


def test_version_1_checksums_of_compressed_files_are_recomputed():
    journal, folder = version_1_journal("gzip-time"), SMALL / "gzip-time" / "b"
    expected = str(civtools.sync_checksum(folder / "1.json.gz"))
    assert civtools.sync_log(journal).checksums[1] == expected
    assert civtools.sync_compare([journal, folder], strict=True).last_agreed == 4


def test_version_1_gives_the_diff_of_a_divergence():
    sources = [version_1_journal("year-in-name"), SMALL / "year-in-name" / "b"]
    found = civtools.sync_compare(sources, tick_pattern=r"Y-(\d+)")
    assert str(found.diffs[0].diff) == 'lines.1: "gold=8" -> "gold=9"'


def test_version_2_gives_the_diff_of_a_divergence():
    Path("j").write_bytes(gzip.decompress((STORED / "v2.journal.gz").read_bytes()))
    found = civtools.sync_compare(["j", SMALL / "year-in-name" / "b"])
    assert found.first_divergence == 2
    assert str(found.diffs[0].diff) == 'lines.1: "gold=8" -> "gold=9"'


def test_an_old_journal_and_a_new_one_can_be_compared():
    file, folder = stored_case(2, "xml", "whole")
    civtools.sync_record("new", folder, ignore="*.fx")
    assert civtools.sync_compare([file, "new"]).ticks_compared == 8


def test_pruning_an_old_journal_keeps_a_divergent_state():
    file, folder = stored_case(2, "ini", "whole")
    other = write(shutil.copytree(folder, "b"), {"1.txt": "[state]\na=1\nb=1\n"})
    assert civtools.sync_prune(file, other).dropped == 2
    assert civtools.sync_compare([file, other]).diffs


def test_a_monitor_resumes_an_old_journal_without_comparing_outdated_ticks():
    file, _ = stored_case(3, "yaml", "pruned")
    with civtools.SyncMonitor(file, name="alice", peers=["bob"]) as monitor:
        monitor.receive("bob", 2, "0" * 64)
        monitor.receive("bob", 9, monitor.record(9, {}))
        assert monitor.last_agreed == 9
    assert list(civtools.sync_log(file).checksums) == list(range(1, 10))


def test_rules_of_version_2_hide_what_they_did():
    def files(number, seen):
        return {
            "1/s.json": json.dumps({"clock": number, "seen": list(seen)}),
            "1/s.yaml": f'time: "12.0.{number}"\n',
            "1/log.txt": f"took {number} ms\n" + "session 2 opened\n" * (number - 1),
        }

    peers = both({}, files(1, "abcd"), files(2, "dbca"))
    found = civtools.sync_compare(peers, ignore_from=STORED / "v2.rules")
    assert not found.diverged
    assert found.notes == []


@pytest.mark.parametrize("namespace", ["urn%3Ag", "game"])
def test_unnumbered_rules_lose_their_namespaces(namespace):
    Path("rules").write_text(f"**.%7B{namespace}%7Dhp\n")
    state = '<a xmlns="g"><hp>%d</hp></a>'
    assert diff_of(state % 1, state % 2, ".xml", ignore_from="rules").equal
