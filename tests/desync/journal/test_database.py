"""A journal gives no result for what it has lost, or for what is damaged."""

import random
from pathlib import Path

import pytest

import civtools
from tests.analysis.sync.test_compare import folder
from tests.support import run

pytestmark = pytest.mark.usefixtures("here")


def test_new_rules_on_a_pruned_journal_hide_nothing():
    civtools.sync_record("a.journal", folder("a", range(30)))
    civtools.sync_prune("a.journal", folder("b", range(30)))
    sources = "a.journal", folder("c", range(30), wrong=[3]), "--ignore", "tick"
    result = run("sync", "compare", *sources)
    assert result.exit_code == 2
    assert "state is gone" in " ".join(result.stderr.split())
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
