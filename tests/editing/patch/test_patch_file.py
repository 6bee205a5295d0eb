"""Reading patch files, and applying them more than once or to other games."""

import io

import pytest

from civtools import CivError, check, diff, get, new, patch, read_edits

MOD = """\
# civtools patch, version 1
unit_types.Legion.attack*=1.5  # stronger
unit_types.Legion.role=defend
unit_types.Legion.name=Hastati
unit_types.Legion.cost=3
cities.Rome.name=Roma # 1
cities.Rome.size=7
city_names.Tibur=Tivoli
civs.Greeks.name=Hellenes
civs.Greeks.gold=900
"""


def edits_of(text):
    return read_edits(io.BytesIO(text.encode()))


def test_a_file_may_use_a_name_that_it_has_replaced(demo):
    after = patch(demo, edits_of(MOD)).after
    assert get(after, "unit_types.Hastati.attack") == 5
    assert get(after, "unit_types.Hastati.role") == 2
    assert get(after, "unit_types.Hastati.cost") == 3
    assert after.cities["Roma # 1"].size == 7
    assert after.city_names[4] == "Tivoli"
    assert get(after, "civs.Hellenes.gold") == 900


@pytest.mark.parametrize(
    "text",
    [
        MOD.replace("*=1.5", "=5"),
        "Rome.name=Roma\nRoma.name=Urbs\nUrbs.size=9",
        "city_names.Pompeii=Herculaneum\nPompeii.size=5",
        "cities.Ostia=none",
        "human.cities.new=Tibur@21,18\nTibur.size=3",
        "civs.new=Mongols@60,36",
        "human.units.Legion@21,20.count=3",
        "human.units.Chariot@21,17.position=21,20",
        "human.units.Chariot@21,17.type=Knights",
        "human.units.Chariot@21,17.type=none",
    ],
)
def test_applying_a_file_again_changes_nothing(demo, text):
    once = patch(demo, edits_of(text)).after
    assert diff(demo, once)
    assert check(once).ok
    assert not diff(once, patch(once, edits_of(text)).after)


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \t\n\n").encode() + b"\x1a",
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_file_is_read_as_editors_save_it(demo, encode):
    expected = patch(demo, edits_of(MOD)).after
    assert not diff(expected, patch(demo, read_edits(io.BytesIO(encode(MOD)))).after)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Rome.size=big", "not a whole number"),
        ("Rome.size", "expected PATH=VALUE"),
        ("game.turn=0", "discards a save at turn 0"),
        ("human.tax_rate=10", "add up to"),
        ("buildings.Temple.cost=1", "a save does not hold the rules for buildings"),
        ("human.government*=2", "needs a number"),
        ("human.gold*=-1", "not a valid factor"),
        ("# civtools patch, version 2", "only version 1"),
    ],
)
def test_an_error_names_its_line(demo, tmp_path, line, message):
    file = tmp_path / "mod.patch"
    file.write_text(f"# A mod\nhuman.gold=1\n{line}\nhuman.bulbs=2\n")
    with pytest.raises(CivError, match=f"line 3: .*{message}") as raised:
        patch(demo, read_edits(file))
    assert raised.value.file == str(file)


def test_a_raw_patch_needs_raw(demo):
    edits = edits_of("# civtools raw patch, version 1\nRome.size=0")
    with pytest.raises(CivError, match="this is a raw patch"):
        patch(demo, edits)
    assert patch(demo, edits, raw=True).after.cities["Rome"].size == 0


@pytest.mark.parametrize(
    "edit",
    [
        "civs.Aztecs.gold=5",
        "Aztecs.gold=5",
        "cities.Paris.size=5",
        "Paris.size=5",
        "Rome.owner=Aztecs",
        "human.units.Armor.veteran=true",
        "human.units.100.veteran=true",
    ],
)
def test_skip_missing_skips_and_reports(demo, edit):
    edited = patch(demo, [edit, "human.gold=7"], skip_missing=True)
    assert [change.path for change in edited.diff.changes] == ["civs.Romans.treasury"]
    assert [each.partition(":")[0] for each in edited.skipped] == [edit]


@pytest.mark.parametrize("edit", ["human.glod=5", "Rome.size=big", "gaem.turn=5"])
def test_skip_missing_does_not_hide_mistakes(demo, edit):
    with pytest.raises(CivError):
        patch(demo, [edit], skip_missing=True)


@pytest.mark.parametrize(("factor", "expected"), [("2", 30), ("1.5", 23), ("50%", 8), ("0", 0)])
def test_a_product_is_rounded_to_the_nearest_number(demo, factor, expected):
    after = patch(demo, ["human.gold=15", f"human.gold*={factor}"]).after
    assert after.human.treasury == expected


def test_a_city_is_missing_from_a_game_without_cities():
    edited = patch(new(random=True, seed=1).after, ["cities.Rome.size=2"], skip_missing=True)
    assert edited.skipped == ("cities.Rome.size=2: there is no city 'Rome'",)
