"""The audit against shared cases of real saves, with and without cheats."""

import pytest

import civtools
from tests.support import SHARED, shared_cases


def edited(case):
    save = civtools.load(SHARED / case["save"])
    for offset, data in case["sve_changes"]:
        save.sve[offset : offset + len(data) // 2] = bytes.fromhex(data)
    for offset, data in case["pixel_changes"]:
        save.pixels[offset : offset + len(data) // 2] = bytes.fromhex(data)
    return save


@pytest.mark.slow
@pytest.mark.parametrize("case", shared_cases("audits"), ids=lambda case: case and case["name"])
def test_an_audit_finds_the_expected_codes(case):
    earlier = case["earlier"] and SHARED / case["earlier"]
    audit = civtools.audit(edited(case), earlier)
    for grade, key in (("impossible", "expect"), ("unusual", "unusual")):
        assert sorted({each.code for each in audit.findings if each.grade == grade}) == case[key]
    assert audit.descends == case["descends"]
    assert all(finding.message.endswith(".") for finding in audit.findings)
