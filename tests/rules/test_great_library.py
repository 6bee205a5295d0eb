"""A destroyed Great Library corrupts the game while nobody knows University."""

import pytest

import civtools
from civtools import check, patch
from tests.support import SHARED, needs_shared

PLAYED = SHARED / "played" / "great-library"


@pytest.fixture
def library_in_giza(demo):
    return patch(demo, ["wonders.Great_Library=Giza"]).after


@pytest.mark.parametrize(
    "edit",
    [
        lambda save: civtools.remove_city(save, "Giza"),
        lambda save: civtools.free_slot(save, "Egyptians"),
        lambda save: patch(save, ["Egyptians.active=false"]),
    ],
)
def test_removing_its_city_leaves_it_unbuilt(library_in_giza, edit):
    edited = edit(library_in_giza)
    assert civtools.get(edited.after, "wonders.Great_Library", raw=True) == -1
    assert any("Great Library is now unbuilt" in remark for remark in edited.remarks)


def test_it_is_destroyed_once_somebody_knows_university(library_in_giza):
    save = patch(library_in_giza, ["Greeks.advances+=University"]).after
    after = civtools.remove_city(save, "Giza").after
    assert civtools.get(after, "wonders.Great_Library") == "destroyed"
    assert check(after).notable == []


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        ([], "wonders.Great_Library=destroyed"),
        (
            ["Greeks.advances+=University", "wonders.Great_Library=destroyed"],
            "Greeks.advances-=University",
        ),
    ],
)
def test_only_a_raw_patch_can_cause_the_bug(demo, before, edit):
    save = patch(demo, before).after
    with pytest.raises(civtools.CivError, match="corrupts the game"):
        patch(save, [edit])
    assert "a bug in the game" in " ".join(patch(save, [edit], raw=True).remarks)


def test_next_warns_and_repair_prevents_it(demo):
    save = patch(demo, ["wonders.Great_Library=destroyed"], raw=True).after
    assert civtools.next_turn(save).news[0].kind == "library_bug"
    assert civtools.get(civtools.repair(save).after, "wonders.Great_Library", raw=True) == -1


@needs_shared
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("HONEST-BEFORE", "destroyed-library"),
        ("HONEST-AFTER", "library-overflow"),
        ("EDITED-PLAYED", "library-overflow"),
    ],
)
def test_check_reports_the_bug(name, code):
    assert [finding.code for finding in check(PLAYED / name).notable] == [code]


@needs_shared
@pytest.mark.parametrize("earlier", [None, PLAYED / "HONEST-BEFORE"], ids=["alone", "with start"])
def test_audit_reports_the_bug_and_finds_no_cheating(earlier):
    audit = civtools.audit(PLAYED / "HONEST-AFTER", earlier)
    assert audit.findings == []
    assert "Great Library bug" in str(audit)


@needs_shared
def test_audit_still_finds_the_edit_that_destroyed_it():
    assert "city-log" in {each.code for each in civtools.audit(PLAYED / "EDITED-PLAYED").findings}
