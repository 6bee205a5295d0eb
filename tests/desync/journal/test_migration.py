"""A journal gives no verdict on what it has lost, or on what is damaged."""

import gzip
import random
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

import civtools
from tests.desync.games import SMALL
from tests.desync.test_compare import folder
from tests.support import ROOT, run

pytestmark = pytest.mark.usefixtures("here")


def test_new_rules_on_a_pruned_journal_hide_nothing():
    civtools.sync_record("a.journal", folder("a", range(30)))
    civtools.sync_prune("a.journal", folder("b", range(30)))
    sources = "a.journal", folder("c", range(30), wrong=[3]), "--ignore", "tick"
    result = run("sync", "compare", *sources)
    assert (result.exit_code, "state is gone" in " ".join(result.stderr.split())) == (2, True)
    assert run("sync", "compare", "a.journal", "b", "--ignore", "tick").exit_code == 0


def test_a_journal_is_not_pruned_against_its_own_folder():
    civtools.sync_record("mine.journal", folder("a", range(30)))
    with pytest.raises(civtools.CivError, match="own game"):
        civtools.sync_prune("mine.journal", "a")


def test_a_failing_record_leaves_a_journal_that_another_process_is_filling():
    Path("1.json").write_text("{")
    with civtools.SyncMonitor("j", name="a", peers=["b"]) as monitor:
        assert run("sync", "record", "j", "1.json").exit_code == 2
        monitor.record(1, [])
    assert list(civtools.sync_log("j").checksums) == [1]


def test_a_flipped_bit_invents_no_divergence():
    checksums = civtools.sync_record("whole", folder("a", range(40))).checksums
    whole, dice, refused = Path("whole").read_bytes(), random.Random(0), 0
    rows = [whole.index(bytes.fromhex(each)) for each in checksums.values()]
    for _ in range(120):
        data = bytearray(whole)
        data[dice.choice(rows) + dice.randrange(-10, 36)] ^= 1 << dice.randrange(8)
        Path("flipped").write_bytes(data)
        try:
            assert not civtools.sync_compare(["flipped", "a"]).diverged
        except civtools.CivError as error:
            refused += "damaged" in str(error)
    assert refused > 60


@pytest.mark.parametrize("name", ["gzip-time", "year-in-name", "stray-json"])
def test_a_version_1_journal_agrees_with_the_folder_that_it_was_recorded_from(name):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "v1-journals.zip") as journals:
        journal = journals.extract(f"{name}.journal")
    source = shutil.copytree(SMALL / name / "a", "a")
    assert not civtools.sync_compare([journal, source]).diverged
    checksums = civtools.sync_log(journal).checksums
    assert civtools.sync_record(journal, source).checksums == checksums


def test_version_2_opens():
    stored = ROOT / "tests" / "stored" / "v2.journal.gz"
    Path("j").write_bytes(gzip.decompress(stored.read_bytes()))
    found = civtools.sync_compare(["j", SMALL / "year-in-name" / "b"])
    assert (found.first_divergence, str(found.diffs[0].diff)) == (
        2,
        'lines.1: "gold=8" -> "gold=9"',
    )


def version_2_case(name):
    """Unpack a folder `a` with the journals that 0.2.0 made of it, and copy the folder to `b`."""
    with tarfile.open(ROOT / "tests" / "stored" / "v2-journals.tar.xz") as stored:
        members = [each for each in stored if each.name.partition("/")[0] == name]
        stored.extractall(members=members, filter="data")
    return Path(name, "a"), shutil.copytree(Path(name, "a"), "b")


@pytest.mark.parametrize("journal", ["whole", "pruned"])
@pytest.mark.parametrize(
    "name",
    [
        *("dashes", "dates", "folder-per-tick", "gzip-time", "hex-ticks", "ini", "latin1", "slots"),
        *("sqlite-in-tick", "stray-json", "subdir", "table", "xml", "yaml", "zlib"),
    ],
)
def test_a_version_2_journal_agrees_with_the_folder_that_it_was_recorded_from(name, journal):
    source, _ = version_2_case(name)
    file = Path(name, f"{journal}.journal")
    before = file.read_bytes()
    checksums = civtools.sync_log(file).checksums
    found = civtools.sync_compare([file, source], strict=True)
    assert (found.diverged, found.ticks_compared) == (False, len(checksums))
    assert file.read_bytes() == before
    assert civtools.sync_record(file, source).checksums == checksums


def test_a_version_2_journal_hides_nothing_that_it_still_holds():
    _, other = version_2_case("ini")
    for tick in (1, 7):
        Path(other, f"{tick}.txt").write_bytes(b"[state]\na=1\nb=%d\n" % tick)
    found = civtools.sync_compare(["ini/whole.journal", other])
    assert (found.first_divergence, "moved here" in str(found)) == (1, True)
    assert civtools.sync_compare(["ini/pruned.journal", other]).first_divergence == 7
    shutil.copy("ini/a/7.txt", other)
    assert "old_journal" in civtools.sync_compare(["ini/pruned.journal", other]).discounted


def test_journals_of_versions_2_and_3_can_be_compared():
    _, other = version_2_case("xml")
    civtools.sync_record("new", other, ignore="*.%7Burn%3Ag%7Dfx")
    for journal in ("whole", "pruned"):
        assert civtools.sync_compare([f"xml/{journal}.journal", "new"]).ticks_compared == 8


def test_a_version_2_journal_is_pruned_only_of_what_is_really_agreed():
    _, other = version_2_case("ini")
    Path(other, "1.txt").write_bytes(b"[state]\na=1\nb=1\n")
    Path(other, "2.txt").write_bytes(b"[state]\r\nb=2\r\na=1\r\n")
    assert civtools.sync_prune("ini/whole.journal", other).dropped == 2
    assert civtools.sync_compare(["ini/whole.journal", other]).first_divergence == 1
    assert civtools.sync_compare(["ini/whole.journal"]).coverage.missing == {"b": [1]}


def test_a_version_3_journal_agrees_with_its_folder():
    with tarfile.open(ROOT / "tests" / "stored" / "v3-journals.tar.xz") as stored:
        stored.extractall(filter="data")
    assert civtools.sync_compare(["json/pruned.journal", "json/a"]).ticks_compared == 8


def test_version_2_rules_load():
    rules = ROOT / "tests" / "stored" / "v2.rules"
    assert len(civtools.sync_noise("DEMO.SVE", "DEMO.SVE", ignore_from=rules).rules) == 5
