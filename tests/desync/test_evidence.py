"""A journal gives no verdict on what it has lost, or on what is damaged."""

import gzip
import random
import shutil
import zipfile
from pathlib import Path

import pytest

import civtools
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
    source = shutil.copytree(Path(__file__).parent / "small" / name / "a", "a")
    assert not civtools.sync_compare([journal, source]).diverged
    checksums = civtools.sync_log(journal).checksums
    assert civtools.sync_record(journal, source).checksums == checksums


def test_version_2_opens():
    stored = ROOT / "tests" / "stored" / "v2.journal.gz"
    Path("j").write_bytes(gzip.decompress(stored.read_bytes()))
    found = civtools.sync_compare(["j", Path(__file__).parent / "small" / "year-in-name" / "b"])
    assert (found.first_divergence, str(found.diffs[0].diff)) == (
        2,
        'lines.1: "gold=8" -> "gold=9"',
    )
