"""Auditing one save, a pair of saves, or a folder."""

import json
import shutil
from pathlib import Path

import pytest

import civtools
from civtools import patch
from civtools.analysis.audit.view import verdict
from tests.support import (
    DEMO,
    SHARED,
    each_of,
    each_real_save,
    fill_sector,
    needs_shared,
    real,
    run,
)


@pytest.fixture(scope="module")
def honest():
    return civtools.new(random=True, seed=1).after


@pytest.fixture
def contest(here, honest):
    """A folder with an honest save and a forged one, and the start that both came from."""
    Path("entries").mkdir()
    honest.write("START.SVE")
    honest.write("entries/HONEST.SVE")
    patch(honest, ["advances+=Automobile", "gold=25000"]).after.write("entries/FORGED.SVE")
    return Path("entries")


def codes(audit):
    return {finding.code for finding in audit.findings}


def test_a_clean_result_claims_no_more_than_no_trace(contest):
    result = run("audit", contest / "HONEST.SVE")
    assert result.exit_code == 0
    assert "no trace of an edit" in result.text
    assert "rules because no earlier save was given" in result.text


def test_a_finding_has_its_evidence(contest):
    result = run("audit", contest / "FORGED.SVE", "START.SVE")
    assert result.exit_code == 1
    assert "The Romans know Automobile, which the save does not record" in result.text
    assert "gained 25,000 gold within one turn" in result.text
    assert "assuming that play continued from START.SVE." in result.text
    output = json.loads(run("audit", contest / "FORGED.SVE", "START.SVE", "--json").stdout)
    assert output["descends"]
    assert output["left_out"] == []
    assert set(output["findings"][0]) == {"code", "grade", "path", "message"}


def test_the_verdict_itself_says_that_damage_may_be_the_cause(honest):
    broken = fill_sector(honest.copy(), 12, bytes(512))
    forged = patch(honest, ["advances+=Automobile"]).after
    assert "damage can look like an edit" in verdict(civtools.audit(broken))
    assert "damage" not in verdict(civtools.audit(forged))
    assert [civtools.audit(save).damaged for save in (broken, forged)] == [True, False]


def test_lost_sectors_that_look_like_another_program_are_reported_as_damage(demo):
    broken = fill_sector(fill_sector(demo, 68, bytes(512)), 69, bytes(512))
    result = civtools.audit(broken)
    assert [finding.code for finding in result.findings] == ["other-writer"]
    assert "damage can look like an edit" in verdict(result)


def test_a_folder_names_each_save_and_what_was_not_audited(contest):
    assert "2 saves audited: 1 impossible, 1 with" in run("audit", contest).text
    (contest / "FORGED.SVE").write_bytes(b"cut short")
    result = run("audit", contest, "START.SVE")
    assert result.exit_code == 2
    assert "FORGED.SVE not audited" in result.text


def test_markdown_keeps_a_saves_names_as_text(contest):
    run("patch", contest / "FORGED.SVE", "human.name=@a|<b>", "--in-place")
    report = run("audit", contest, "--markdown").stdout
    assert "`advance-undiscovered`" in report
    assert "<b>" not in "".join(report.split("`")[::2])


def test_another_playthrough_is_not_a_finding(honest):
    audit = civtools.audit(honest, patch(honest, ["game.turn=2", "game.year=-3960"]).after)
    assert audit.descends is False
    assert audit.findings == []
    assert "gold-gain" in audit.left_out
    assert "different playthroughs" in audit.notes[0]


def test_another_game_or_a_damaged_save_is_refused(contest, honest):
    assert "another game" in run("audit", "START.SVE", DEMO).stderr
    patch(honest, ["human.units.0.type=99"], raw=True).after.write("BAD.SVE")
    result = run("audit", "BAD.SVE")
    assert result.exit_code == 2
    assert "civtools check" in result.stderr


def test_explain_and_timeline_point_out_what_is_impossible(contest):
    output = civtools.explain("START.SVE", contest / "FORGED.SVE")
    assert "advance-undiscovered" in {finding.code for finding in output.impossible}
    assert "Impossible in play" in str(output)
    (contest / "HONEST.SVE").unlink()
    (contest / "HONEST.MAP").unlink()
    for suffix in ("SVE", "MAP"):
        shutil.copy(f"START.{suffix}", contest / f"A.{suffix}")
    assert "Impossible in play: The Romans know Automobile" in run("timeline", contest).text


@each_real_save
def test_only_the_real_saves_that_were_edited_are_accused(path):
    assert bool(civtools.audit(path).findings) == (path.parent.name in ("no-map", "conquest"))


@needs_shared
def test_a_remake_and_a_cheat_in_a_real_game_are_found():
    (foreign,) = civtools.audit_all(SHARED / "foreign").saves
    assert codes(foreign) == {"other-writer"}
    cheats = ["gold=25000", "advances+=Automobile", *["human.units.new=Armor@Rome"] * 3]
    audit = civtools.audit(patch(real("romans/CIVIL7"), cheats).after)
    assert codes(audit) >= {"advance-undiscovered", "unit-unbuilt", "unit-origin"}
    timeline = civtools.timeline(SHARED / "saves" / "romans")
    assert "Impossible" not in str(timeline)


@pytest.mark.slow
@each_of("folder", SHARED.glob("played/wars/*/"))
def test_honest_play_between_two_saves_is_never_accused(folder):
    assert "Impossible" not in str(civtools.timeline(folder))


ORGANISERS_EDITS = [
    ["advances+=Automobile,Railroad,Flight"],
    ["human.units.new=Armor@{x},{y}", "human.government=Democracy"],
    ["unit_types.Legion.attack=5", "game.year=-3000"],
    ["tiles.*.explored.human=true", "human.diplomacy.2.peace=true"],
]


def edited_start(honest, edits):
    x, y = honest.human.units[0].position
    return patch(honest, [edit.format(x=x, y=y) for edit in edits]).after


@pytest.mark.parametrize("edits", ORGANISERS_EDITS)
def test_the_findings_of_the_start_belong_to_the_start(honest, edits):
    start = edited_start(honest, edits)
    audit = civtools.audit(start, start)
    assert audit.findings == []
    assert set(audit.inherited) == set(civtools.audit(start).findings)
    assert verdict(audit) == "no trace of an edit since the earlier save"


@pytest.mark.parametrize(
    ("edits", "cheat", "code"),
    [
        (ORGANISERS_EDITS[0], ["advances+=Robotics"], "advance-undiscovered"),
        (ORGANISERS_EDITS[1], ["human.units.new=Armor@{x},{y}"], "unit-origin"),
        (ORGANISERS_EDITS[1], ["human.government=Republic"], "government-log"),
        (ORGANISERS_EDITS[2], ["game.year=-2000"], "calendar"),
    ],
)
def test_more_of_the_same_edit_belongs_to_the_player(honest, edits, cheat, code):
    start = edited_start(honest, edits)
    assert code in codes(civtools.audit(edited_start(start, cheat), start))


def test_using_an_advance_of_the_start_is_not_an_edit(honest):
    start = edited_start(honest, ORGANISERS_EDITS[0])
    entry = edited_start(start, ["tiles.{x},{y}.railroad=true"])
    assert civtools.audit(entry, start).findings == []


def test_an_entry_with_only_inherited_findings_has_status_0(contest):
    assert run("audit", contest / "FORGED.SVE", contest / "FORGED.SVE").exit_code == 0


@pytest.mark.slow
@each_of("folder", SHARED.glob("played/wars/*/"))
def test_honest_play_from_an_edited_start_is_not_accused(folder):
    assert civtools.audit(folder / "AFTER", folder / "BEFORE").impossible == []
