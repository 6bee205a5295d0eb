"""A save of Civilization for Windows works wherever a DOS save does."""

import json
import zipfile
from pathlib import Path

import pytest

import civtools
from civformats import sav
from civformats.sav_coding import pack
from civtools.desync.formats.registry import as_state, state_from_files
from tests.support import SHARED, changed_offsets, each_of, run


@pytest.fixture
def windows(here, demo):
    civtools.convert(demo, "windows").after.write("GAME.SAV")
    return civtools.load("GAME.SAV")


def image_of(file):
    return b"".join(sav.decode(Path(file).read_bytes()))


@each_of("path", SHARED.glob("windows/*.SAV"))
def test_the_samples_of_other_encoders(path, windows):
    save = civtools.load(path)
    assert save == windows
    assert save.sve_bytes() == path.read_bytes()
    assert civtools.import_json(civtools.export_json(save)).sve_bytes() == path.read_bytes()


def test_an_edit_keeps_every_other_byte_and_can_be_undone(windows):
    windows.sve[0x12 + 20] = windows.sve[0x24E2] = 0x81
    windows.pixels[-1] = 7
    original = windows.sve_bytes() + b"\x09tail"
    Path("GAME.SAV").write_bytes(original)
    assert run("patch", "game.sav", "Greeks.gold=481", "--in-place").exit_code == 0
    assert changed_offsets(image_of("GAME.SAV.bak1"), image_of("GAME.SAV")) == [0x312 + 12]
    assert Path("GAME.SAV").read_bytes() == pack(image_of("GAME.SAV"))
    civtools.undo("GAME")
    assert Path("GAME.SAV").read_bytes() == original
    assert sorted(file.name for file in Path().glob("GAME*")) == [
        "GAME.SAV",
        "GAME.SAV.bak2-undone",
    ]


def test_a_dos_save_of_the_same_name_is_left_alone(windows):
    dos = civtools.load("DEMO.SVE").map_bytes()
    windows.write("DEMO.SAV")
    civtools.patch("DEMO.SAV", ["tiles.20,20.terrain=Desert"]).after.write_in_place()
    assert (Path("DEMO.MAP").read_bytes(), civtools.load("DEMO").is_windows) == (dos, False)
    with pytest.raises(civtools.CivError, match="cannot replace each other"):
        civtools.undo("DEMO.SVE", "DEMO.SAV.bak1")


def test_an_interrupted_write_is_undone(windows):
    civtools.patch(windows, ["human.gold=1"]).after.write_in_place()
    Path("GAME.SAV.pending").write_bytes(Path("GAME.SAV").read_bytes())
    with pytest.raises(civtools.CivError, match="cut off"):
        civtools.load("GAME.SAV")
    civtools.undo("GAME.SAV")
    assert civtools.load("GAME.SAV") == windows


def test_the_hint_to_write_suggests_a_sav(windows):
    Path("game.json").write_text(civtools.export_json(windows))
    for command in (("patch", "GAME.SAV", "human.gold=1"), ("import", "game.json")):
        assert "Add -o EDITED.SAV" in run(*command).stdout


def test_names(windows):
    name = "Œ" + "x" * 30
    assert civtools.patch(windows, {"Rome.name": name}).after.cities[0].name == name
    assert civtools.get(windows, "unit_types.3.name") == windows.unit_types[3].name == "Legion"
    for edit, cause in [
        (f"Rome.name={name}x", "31 characters"),
        ("unit_types.Legion.name=Hoplite", "does not store"),
        ("game.version=0", "-1"),
    ]:
        with pytest.raises(civtools.CivError, match=cause):
            civtools.patch(windows, [edit], raw=True)


def test_odd_bytes_survive_an_export(windows):
    windows.sve[0x12:0x32] = b"\x81" * 32
    windows.sve[0x24E2:0x24E6] = b"junk"
    text = civtools.export_json(windows)
    assert json.loads(text)["version"] == 3
    assert civtools.import_json(text).sve_bytes() == windows.sve_bytes()


def test_in_a_zip_with_another_games_save(windows):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("GAME.SAV", "civ/game.sav")
        archive.writestr("other/town.sav", b"OTTX1234")
    assert civtools.load(Path("a.zip").read_bytes()) == civtools.load("a.zip/GAME.SAV") == windows
    civtools.patch("a.zip", ["human.gold=7"]).after.write_in_place()
    assert civtools.get("a.zip", "human.gold") == 7


def test_a_wrong_suffix_is_named(windows):
    Path("GAME.SAV").rename("CIVIL1.SVE")
    Path("DEMO.SVE").rename("GAME.SAV")
    for file, cause in (("CIVIL1.SVE", "Civilization for Windows"), ("GAME.SAV", "DOS save")):
        with pytest.raises(civtools.CivError, match=cause):
            civtools.load(file)


def test_a_truncated_save_is_never_compared_as_bytes(windows):
    Path("CUT.SAV").write_bytes(windows.sve_bytes()[:9000])
    result = run("diff", "CUT.SAV", "CUT.SAV")
    assert (result.exit_code, "cut short" in result.stderr) == (2, True)
    assert [finding.code for finding in civtools.check("CUT.SAV", "GAME.SAV")] == ["unreadable"]


def test_the_first_divergence(windows):
    for peer in "ab":
        Path(peer).mkdir()
        for turn in (180, 181, 182):
            gold = 9 if peer == "b" and turn > 180 else 5
            edits = {"game.turn": turn, "human.gold": gold}
            civtools.patch(windows, edits, raw=True).after.write(f"{peer}/T{turn * 7 % 10}.SAV")
    result = run("sync", "compare", "a", "b")
    assert (result.exit_code, "181" in result.stdout) == (1, True)
    assert state_from_files(as_state(windows).files).save == windows


def test_a_diff_with_dos_can_ignore_fields(windows):
    edited = civtools.patch(windows, ["Rome.name=Roma", "human.gold=1"]).after
    found = civtools.diff("DEMO.SVE", edited, ignore=["city_names"])
    assert {change.path for change in found.changes} == {"game.edition", "civs.Romans.treasury"}
    assert civtools.patch("DEMO.SVE", civtools.diff_patch("DEMO.SVE", edited)).after.human.gold == 1


def test_check_and_audit_accept_the_edition(windows, demo):
    windows.city_names[255] = ""
    windows.sve[0x6B4A + 255 * 32 : 0x8B4A] = bytes(32)
    assert list(civtools.check(windows)) == []
    assert civtools.audit(windows).findings == civtools.audit(demo).findings
    assert "another random generator" in str(civtools.inspect(windows, "world"))


def test_a_replay_is_that_of_dos_but_its_seed_is_not(windows, demo):
    war = civtools.replay(windows, "Athens")
    assert war.after == civtools.convert(civtools.replay(demo, "Athens").after, "windows").after
    for result in (war, civtools.outcomes(windows, "Athens")):
        assert "Seeds do not carry over" in str(result)


def test_the_player_cannot_become_the_rebels(windows, demo):
    for save in (windows, demo):
        save.human.city_count = save.human.unit_count = 0
    assert civtools.replay(demo, "Athens").rebels == 1
    war = civtools.replay(windows, "Athens")
    assert (war.split, war.rebels, war.after.human.active) == ("failed", None, False)
    assert len(war.after.human.units) >= len(windows.human.units)
    assert not civtools.forecast(windows, "Athens")[0].now.splits
