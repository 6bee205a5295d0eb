"""Detecting lost sectors."""

import pytest

from civtools import check
from tests.support import (
    fill_sector,
    needs_shared,
    real,
    run,
    to_french,
)


def faults(save):
    return {finding.code for finding in check(save) if finding.severity != "note"}


@pytest.mark.parametrize(
    ("number", "byte", "is_blank"),
    [(1, 0, False), (1, 255, True), (8, 0, False), (45, 255, False), (71, 255, False)]
    + [(number, 0, True) for number in (0, 10, 18, 43, 59, 71, 73)],
)
def test_a_blank_sector_is_normal_only_in_some_tables(demo, number, byte, is_blank):
    assert ("sector-blank" in faults(fill_sector(demo, number, bytes([byte]) * 512))) == is_blank


def test_the_french_layout_has_its_own_sectors(demo):
    (finding, *_) = check(fill_sector(to_french(demo), 22, bytes(512)))
    assert "the Barbarians' unit slots 107 to 127 and the Romans' unit slots 0 to 21" in str(
        finding
    )


@needs_shared
def test_a_zeroed_sector_is_reported_as_one_cause(here):
    fill_sector(real("romans/CIVIL7.SVE"), 40, bytes(512)).write("LOST.SVE", allow_damage=True)
    output = run("check", "LOST.SVE")
    assert "(sector 40) are all 0x00" in output.text
    assert "the Indians' unit slots 0 to 26" in output.text
    assert output.exit_code == 1
    assert len(output.stdout.splitlines()) < 16
    assert "0 problems repaired" in run("repair", "LOST.SVE").text
