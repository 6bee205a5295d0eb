"""Writing the differences between two saves as a patch, and applying it."""

import io
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from civtools import CivError, check, diff, diff_patch, get, patch, read_edits
from tests.support import (
    DEMO,
    REAL_SAVES,
    ROOT,
    WORLDS,
    assert_output,
    needs_shared,
    run,
    to_french,
)

EDITS = [
    "Rome.size=9",
    "Rome.name=Roma",
    "Sparta.owner=Romans",
    "Ostia.position=10,21",
    "Capua.buildings+=Palace,Temple",
    "Capua.production=Colossus",
    "Capua.routes+=Athens",
    "Pompeii.garrison.0=veteran Militia",
    "cities.Giza=none",
    "human.cities.new=Tibur@21,18",
    "human.gold=5000",
    "human.government=Republic",
    "human.luxury_rate=2",
    "human.advances+=Gunpowder",
    "human.diplomacy.Chinese.peace=true",
    "human.units.Chariot.position=21,20",
    "human.units.Legion.type=Knights",
    "human.units.*.veteran=true",
    "civs.Babylonians.units.Cavalry.type=none",
    "civs.Egyptians.units.Militia@19,13.count=2",
    "civs.Chinese.leader=Wu",
    "civs.Babylonians.name=Sumerians",
    "civs.new=Mongols@60,36",
    "game.difficulty=Emperor",
    "unit_types.Cannon.attack*=2",
    "unit_types.Cannon.role=defend",
    "unit_types.Cannon.name=Bombard",
    "city_names.Verona=Veronia",
    "wonders.Lighthouse=Athens",
    "tiles.30,30:33,33.terrain=Hills",
    "tiles.*.explored.Romans=true",
    "tiles.19,6.hut=false",
]


def applied(save, result):
    """Apply a patch by way of its file."""
    return patch(save, read_edits(io.BytesIO(result.text.encode())), raw=result.raw).after


@pytest.mark.parametrize("edit", EDITS)
def test_a_readable_patch_repeats_an_edit_exactly(demo, edit):
    edited = patch(demo, [edit]).after
    result = diff_patch(demo, edited)
    assert list(result.omitted) == []
    assert not diff(applied(demo, result), edited)


@settings(max_examples=10)
@given(st.lists(st.sampled_from(EDITS), min_size=2, max_size=12, unique=True))
def test_a_readable_patch_can_be_applied_twice(edits):
    demo = civtools.load(DEMO)
    result = diff_patch(demo, patch(demo, sorted(edits, key=EDITS.index)).after)
    once = applied(demo, result)
    assert not diff(once, applied(once, result))


def test_a_patch_of_the_rules_applies_to_another_game(demo):
    modded = patch(demo, ["unit_types.Legion.attack=5", "unit_types.Legion.name=Hastati"]).after
    other = applied(civtools.load(WORLDS[0]), diff_patch(demo, modded))
    assert get(other, "unit_types.Hastati.attack") == 5


def test_what_an_edit_would_refuse_is_listed_in_comments(demo):
    edited = patch(demo, ["game.turn=0", "Rome.size=99", "human.gold=5"], raw=True).after
    result = diff_patch(demo, edited)
    assert [str(edit) for edit in result] == ["civs.Romans.treasury=5"]
    assert "#   cities.Rome.size=99 (99 is out of range" in result.text
    assert "#   game.turn=0 (the game discards a save at turn 0" in result.text


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from([1, 30, 300]))
def test_a_raw_patch_gives_any_bytes_exactly(seed, count):
    rng = random.Random(seed)
    old, new = civtools.load(DEMO), civtools.load(DEMO)
    members = list(old.edition.layout.members.values())
    for save in (old, new):
        for offset, field, _ in rng.choices(members, k=count):
            save.sve[offset + rng.randrange(field.size)] = rng.choice([0, 255, rng.randrange(256)])
        for _ in range(count):
            save.pixels[rng.randrange(len(save.pixels))] = rng.randrange(256)
    result = applied(old, diff_patch(old, new, raw=True))
    assert result.sve == new.sve
    assert not diff(result, new)


@pytest.mark.parametrize("name", ["", " Rome", "'Rome'", "a # b", "5", "none", "Athens", "a\x1cb"])
def test_a_raw_patch_keeps_any_name(demo, name):
    new = demo.copy()
    new.city_names[0] = new.civs[1].name = new.unit_types[2].name = name
    new.cities[0].size = new.civs[1].treasury = new.cities[0].production = 3
    assert applied(demo, diff_patch(demo, new, raw=True)).sve == new.sve
    assert applied(new, diff_patch(new, demo, raw=True)).sve == demo.sve


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_patches_between_real_saves(seed):
    saves = [civtools.load(path) for path in REAL_SAVES]
    english = [save for save in saves if save.edition.name == "english" and save.has_map]
    old, new = random.Random(seed).sample(english, 2)
    assert not diff(applied(old, diff_patch(old, new, raw=True)), new)
    result = applied(old, diff_patch(old, new))
    assert check(result).ok
    assert {(city.position, city.owner, city.size) for city in result.cities} == {
        (city.position, city.owner, city.size) for city in new.cities
    }


def test_a_raw_patch_needs_one_edition(demo):
    with pytest.raises(CivError, match="one edition"):
        diff_patch(demo, to_french(demo), raw=True)


@pytest.mark.parametrize("raw", [False, True])
def test_a_missing_map_is_not_the_same(demo, raw):
    result = diff_patch(demo, civtools.load(demo.sve_bytes()), raw=raw)
    assert not result.equal
    assert "MAP is missing" in result.text


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize(
    ("keywords", "paths"),
    [
        ({"only": "unit_types"}, ["unit_types.Legion.attack"]),
        ({"civ": "Greeks"}, ["civs.Greeks.treasury", "cities.Sparta.food"]),
        ({"civ": "Greeks", "only": "cities.*.food"}, ["cities.Sparta.food"]),
        ({"ignore": ["civs", "cities"]}, ["unit_types.Legion.attack"]),
    ],
)
def test_a_patch_can_be_narrowed(demo, keywords, paths, raw):
    edits = ["unit_types.Legion.attack=5", "civs.*.gold=9", "Sparta.food=19", "Rome.food=19"]
    result = diff_patch(demo, patch(demo, edits).after, raw=raw, **keywords)
    assert sorted(edit.path for edit in result) == sorted(paths)
    assert list(result.omitted) == []


@pytest.mark.parametrize("name", ["v1.patch", "v1-raw.patch"])
def test_a_stored_patch_still_applies(demo, name):
    edits = read_edits(ROOT / "tests" / "stored" / name)
    after = patch(demo, edits, raw="raw" in name).after
    assert after.cities["Roma"].size == 9
    assert after.cities["Sparta"].owner == after.game.human
    assert get(after, "unit_types.Bombard.attack") == 16


def test_the_command_writes_a_file_that_patch_reads(here, demo):
    patch(demo, EDITS).after.write("B.SVE")
    assert run("diff", "DEMO.SVE", "B.SVE", "--patch", "--raw", "-o", "b.patch").exit_code == 1
    assert run("patch", "DEMO.SVE", "--raw", "--from", "b.patch", "-o", "C.SVE").exit_code == 0
    assert run("diff", "B.SVE", "C.SVE").exit_code == 0
    document = json.loads(run("diff", "B.SVE", "C.SVE", "--patch", "--json").stdout)
    assert document == {"version": 1, "raw": False, "edits": [], "omitted": []}


def test_output(here, demo):
    patch(demo, EDITS).after.write("B.SVE")
    assert_output(
        "diff_patch",
        "diff DEMO.SVE B.SVE --patch",
        "diff DEMO.SVE B.SVE --patch --raw --only cities.Rome",
        "diff DEMO.SVE B.SVE --patch -o B.SVE --force",
        "diff DEMO.SVE B.SVE --raw",
    )
