"""Converting between the DOS and Windows games."""

import json
from pathlib import Path

import pytest

import civtools
from tests.support import DEMO, assert_output, each_real_save, run, to_french


def changed(result):
    return {name.path: name.new for name in result.names}


def test_output(here, demo):
    windows = civtools.convert(demo, "windows").after
    names = {"human.leader": "Gaius Julius Caesar", "Rome.name": "Šibenik €"}
    civtools.patch(windows, names).after.write("LONG.SAV")
    assert_output(
        "convert",
        f"convert {DEMO.name} -o ROME.SAV",
        "convert LONG.SAV -o CIVIL1.SVE",
        "patch LONG.SAV human.gold=9 -o CIVIL2.SVE",
        "convert ROME.SAV -o ROME.TXT",
        "convert ROME.SAV -o CIVIL1.SVE",
    )


@each_real_save
def test_a_real_save_keeps_its_fields_and_findings(path):
    save = civtools.load(path)
    if not save.has_map:
        with pytest.raises(civtools.CivError, match="needs the map"):
            civtools.convert(save, "windows")
        return
    result = civtools.convert(save, "windows")
    windows = civtools.load(result.after.sve_bytes())
    assert len(windows.sve_bytes()) < 32_768
    assert len(civtools.diff(save, windows).changes) == len(result.names) + 1
    for findings in (civtools.check, lambda each: civtools.audit(each).findings):
        assert {each.code for each in findings(windows)} <= {each.code for each in findings(save)}
    back = civtools.convert(windows, "dos")
    assert len(civtools.diff(windows, back.after).changes) == len(back.names) + 1


def test_the_sample_comes_back_unchanged(demo):
    back = civtools.convert(civtools.convert(demo, "windows").after, "dos").after
    assert civtools.diff(demo, back).equal


def test_a_renamed_unit_type_is_listed(demo):
    demo.unit_types["Legion"].name = "Hoplite"
    result = civtools.convert(demo, "windows")
    assert changed(result) == {"unit_types.3.name": "Legion"}
    assert {each.old for each in civtools.diff(demo, result.after).changes} == {
        "Hoplite",
        "english",
    }


def test_french_becomes_english(demo):
    french = to_french(demo)
    french.unit_types[4].name = "Mousquetaires"
    result = civtools.convert(french, "dos")
    assert changed(result) == {"unit_types.4.name": "Mousquetair"}
    assert civtools.load(result.after.sve_bytes()).game.edition == "english"
    assert [each.path for each in civtools.diff(demo, result.after).changes] == [
        "unit_types.4.name"
    ]


def test_an_unknown_minimap_is_redrawn_for_dos(demo):
    windows = civtools.convert(demo, "windows").after
    windows.tiles.set_layer("minimap", b"\x09" * 4000)
    assert not civtools.check(windows)
    minimap = civtools.convert(windows, "dos").after.tiles.layer("minimap")
    assert minimap == demo.tiles.layer("minimap")


def test_a_conversion_cannot_replace_its_source(here):
    with pytest.raises(civtools.CivError, match=r"must end in \.SAV"):
        civtools.convert("DEMO.SVE", "windows").after.write_in_place()


def test_a_new_game_for_windows(here):
    result = run("new", "--random", "--seed", "1", "-o", "NEW.SAV", "--json")
    assert json.loads(result.stdout)["written"] == ["NEW.SAV"]
    assert civtools.load("NEW.SAV").is_windows
    assert civtools.check("NEW.SAV").ok
    assert not Path("NEW.MAP").exists()
