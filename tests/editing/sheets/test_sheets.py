"""Exporting tables as CSV, and applying them to a save."""

import csv
import io
from pathlib import Path

import pytest

import civtools
from civtools.analysis.inspect.sections import CONTENTS
from tests.support import DEMO, each_real_save, run


def table(section, save="DEMO.SVE"):
    text = run("inspect", save, section, "--csv").stdout_bytes.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def apply_table(rows, save="DEMO.SVE", encoding="utf-8", lead="", **dialect):
    with open("x.csv", "w", encoding=encoding, newline="") as file:
        file.write(lead)
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return civtools.patch(save, civtools.read_edits("x.csv"))


@pytest.mark.slow
@each_real_save
def test_an_untouched_table_changes_nothing(here, path):
    for section in {*CONTENTS} - ({"economy"} if path.parent.name == "no-map" else set()):
        assert run("inspect", path, section, "-o", "x.csv", "--force").exit_code == 0
        assert civtools.patch(path, civtools.read_edits("x.csv")).diff.equal


@pytest.mark.parametrize(
    ("section", "cells", "edits"),
    [
        (
            "civs",
            {"treasury": "900", "government": "monarchy"},
            "civs.1.gold=900 civs.1.government=2",
        ),
        ("civs", {"vendettas": "Greeks"}, "civs.1.diplomacy.6.vendetta=on"),
        ("civs", {"capital": "Ostia"}, "cities.Ostia.buildings.Palace=on"),
        ("cities", {"name": "Roma", "size": "9"}, "cities.0.name=Roma cities.0.size=9"),
        ("cities", {"buildings": "Palace, Bank"}, "cities.0.buildings=Palace,Bank"),
        ("cities", {"owner": "Greeks", "disorder": "TRUE"}, "cities.0.owner=6 cities.0.disorder=1"),
        ("units", {"x": "21", "y": "19"}, "civs.1.units.0.position=21,19"),
        ("cities", {"x": "21", "y": "19"}, "Rome.position=21,19"),
        ("economy", {"tax_rate": "2", "luxury_rate": "3"}, "human.tax_rate=2 human.luxury_rate=3"),
        ("units", {"status": "Veteran"}, "civs.1.units.0.status=veteran"),
        ("diplomacy", {"state": "peace"}, "civs.1.diplomacy.2.peace=true"),
        ("advances", {"advances": "Alphabet, The Wheel"}, "civs.1.advances=Alphabet,The_Wheel"),
        ("wonders", {"wonder": "Oracle", "owner": ""}, "wonders.Oracle=Rhodes"),
    ],
)
def test_a_changed_cell_is_an_edit(here, demo, section, cells, edits):
    rows = table(section)
    rows[section == "civs"].update(cells)
    assert apply_table(rows).after == civtools.patch(demo, edits.split()).after != demo


@pytest.mark.parametrize(
    "saved",
    [
        {"delimiter": ";", "encoding": "utf-8-sig"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"lead": "My civs;;\r\n;;\r\n\r\n", "delimiter": ";", "lineterminator": "\r\n\r\n"},
        {"lead": "sep=,\n", "quoting": csv.QUOTE_ALL},
    ],
)
def test_common_csv_dialects_are_read(here, saved):
    rows = [{"Name": "Greeks", " Treasury": "7", "": ""}, {"Name": "", " Treasury": "", "": ""}]
    assert list(map(str, apply_table(rows, **saved).diff.changes)) == ["Greeks: treasury 480 -> 7"]


@pytest.mark.parametrize("name", ["=1+a", "+x", "@Rome", "'tis", "'=a", "Zürich, N"])
def test_a_name_stays_text(here, name):
    civtools.patch(DEMO, {"cities.0.name": name}).after.write("NAMED.SVE")
    rows = table("cities", "NAMED.SVE")
    assert rows[0]["name"][0] not in "=+-@"
    assert apply_table(rows).after.cities[0].name == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("slot,population\n1,99", "line 2: population is '99' here and '16' in the save"),
        ("slot,treasury,tresure\n1,2,3", "no column 'tresure'"),
        ("slot,treasury\n1,2,3", "a column without a name"),
        ("slot,treasury\n1,2\n1,3", "line 3: an earlier line"),
        ("slot,treasury\n3,2", "no row with slot '3'"),
        ("slot;treasury\n1;1.000", "not a whole number"),
        ("slot,treasury\n1,", "not a whole number"),
        ("slot,name\n1,Huns", "civs, cities or unit_types"),
        ("size,production\n1,Legion", "add a column for slot"),
        ("hello", "no header line"),
    ],
)
def test_a_table_that_cannot_be_applied_is_rejected(here, text, cause):
    Path("x.csv").write_text(text)
    result = run("patch", "DEMO.SVE", "--from", "x.csv")
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_packed_defender_has_a_row(here, demo):
    demo.cities["Rome"].garrison = ["Militia", "Militia"]
    demo.write("PACKED.SVE")
    rows = [row for row in table("units", "PACKED.SVE") if row["status"] == "packed"]
    rows[1].update(type="Phalanx", status="packed, veteran")
    after = apply_table(rows, "PACKED.SVE").after
    assert civtools.get(after, "Rome.garrison") == ["Militia", "veteran Phalanx"]


@pytest.mark.parametrize("cell", ["1,715", "1715.0", "1 715", "1,715.00"])
def test_a_formatted_number_is_read(here, cell):
    rows = table("civs")
    rows[1]["treasury"] = cell
    assert apply_table(rows).after.human.gold == 1715


def test_the_human_column_selects_the_player(here):
    rows = table("civs")
    rows[1]["human"] = "no"
    with pytest.raises(civtools.CivError, match="one civ must be human"):
        apply_table(rows)
    rows[2]["human"] = "yes"
    assert apply_table(rows).after.human.name == rows[2]["name"]


@pytest.mark.parametrize(
    ("section", "row", "cells"),
    [
        ("cities", 0, {"size": "9", "production": "Settlers"}),
        ("cities", 1, {"owner": "Greeks"}),
        ("economy", 0, {"tax_rate": "1"}),
        ("units", 0, {"type": "none"}),
        ("wonders", 0, {"city": "Rome"}),
        ("civs", 1, {"name": "Latins", "treasury": "900"}),
    ],
)
def test_applying_a_table_again_changes_nothing(here, section, row, cells):
    rows = table(section)
    rows[row].update(cells)
    once = apply_table(rows).after
    assert apply_table(rows, once).after == once


def test_a_table_can_be_edited_further_after_it_was_applied(here):
    rows = table("cities")
    rows[0]["size"] = "9"
    once = apply_table(rows).after
    rows[1]["size"] = "7"
    assert apply_table(rows, once).after.cities["Ostia"].size == 7


@pytest.mark.parametrize("name", ["notes", "Note", "My comments", "todo"])
def test_a_column_of_notes_is_ignored(here, name):
    rows = [{name: "check this", **row} for row in table("cities")]
    rows[0]["size"] = "9"
    edited = apply_table(rows)
    assert edited.after.cities[0].size == 9
    assert edited.remarks == [f"Ignored unknown columns: {name}."]


@pytest.mark.parametrize(
    ("section", "old", "new"),
    [
        ("diplomacy", "Romans,1,Greeks,6,war", "Romans,1,Greeks,6,peace"),
        ("diplomacy", "Romans,1,Egyptians,4,peace", "Romans,1,Egyptians,4,war"),
        ("cities", "Ostia,Romans,11,22,4,no", "Ostia,Romans,11,22,4,yes"),
    ],
)
def test_an_edit_that_changes_another_row_survives_applying_the_table_again(
    here, section, old, new
):
    # Without corruption, moving the capital changes no city's trade.
    run("patch", "DEMO.SVE", "government=Democracy", "--in-place")
    Path("t.csv").write_text(run("inspect", "DEMO.SVE", section, "--csv").stdout.replace(old, new))
    run("patch", "DEMO.SVE", "--from", "t.csv", "--in-place")
    assert new in run("inspect", "DEMO.SVE", section, "--csv").stdout
    assert "No changes" in run("patch", "DEMO.SVE", "--from", "t.csv").stdout
