"""Setting fields by path."""

import json

import pytest

from civtools import CivError, get, patch
from civtools.model.geometry import CITY_AREA
from tests.support import DEMO, changed_offsets, run


def edited(save, *edits, raw=False):
    return patch(save, edits, raw=raw).after


def test_only_what_was_asked_changes(demo):
    after = edited(
        demo, "civs.Greeks.treasury=900", "civs.6.start_x=12", "civs.6.diplomacy.1.vendetta=true"
    )
    assert changed_offsets(demo.sve, after.sve) == [0x144, 0x145, 0x6AA, 0x774]
    assert after.map_bytes() == DEMO.with_suffix(".MAP").read_bytes()


@pytest.mark.parametrize(
    ("edit", "paths"),
    [
        ("game.human=Greeks", ["game.human", "game.human_mask.Romans", "game.human_mask.Greeks"]),
        (
            "civs.Romans.diplomacy.Chinese.peace=yes",
            [
                f"civs.{pair}.{flag}"
                for flag in ("peace", "contact")
                for pair in ("Romans.diplomacy.Chinese", "Chinese.diplomacy.Romans")
            ],
        ),
        ("civs.Romans.diplomacy.Greeks.vendetta=1", ["civs.Romans.diplomacy.Greeks.vendetta"]),
        (
            "civs.Romans.advances.Gunpowder=true",
            [
                f"civs.Romans.{end}"
                for end in ("advances.Gunpowder", "advance_count", "advance_source.Gunpowder")
            ],
        ),
        ("civs.Romans.advances.Pottery=true", []),
    ],
)
def test_related_fields_change_together_and_are_shown(demo, edit, paths):
    assert [change.path for change in patch(demo, [edit]).diff.changes] == paths
    output = run("patch", DEMO, edit, "--all").stdout
    assert all(path in output for path in paths)


def test_an_advance_taken_back_leaves_no_trace(demo):
    assert edited(demo, *(f"civs.1.advances.Gunpowder={v}" for v in (True, False))).sve == demo.sve


def test_raw_sets_one_field_to_whatever_fits(demo):
    assert changed_offsets(demo.sve, edited(demo, "game.human=99", raw=True).sve) == [2]
    assert edited(demo, "civs.1.treasury=-0x10", raw=True).civs[1].treasury == -16
    with pytest.raises(CivError, match="does not fit"):
        edited(demo, "civs.1.treasury=32768", raw=True)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("civs.1.treasury=30001", "0..30000"),
        ("civs.1.treasury=-1", "0..30000"),
        ("civs.1.treasury=1,00", "not a whole number"),
        ("civs.1.start_x=80", "0..79"),
        ("civs.1.government=Tyranny", "no government"),
        ("civs.1.tax_rate=5", "above 10"),
        ("civs.1.tribe=Greeks", "cannot have that tribe"),
        ("civs.1.name=Twelve letters", "too long"),
        ("civs.1.name=Рим", "no character"),
        ("civs.1.name=7", "not a valid name"),
        ("civs.1.diplomacy.1.peace=true", "themselves"),
        ("civs.1.diplomacy.6.peace=perhaps", "true or false"),
        ("civs.1.units.99.veteran=true", "slot is free"),
        ("civs.1.units.0.next=5", "would damage"),
        ("cities.Rome.x=5", "would damage"),
        ("cities.Rome.size=0", "1..62"),
        ("cities.Rome.status=255", "free slot"),
        ("cities.Rome.routes.0=100", "100 is out of range"),
        ("game.human_mask=6", "must match game.human"),
        ("tiles.0,25.city=true", "would damage"),
        ("tiles.0,25.hut=true", "allows no hut"),
        ("tiles.0,25.special=true", "cannot be set"),
        ("civs.1=5", "whole record"),
        ("civs.1.treasury", "PATH=VALUE"),
        ("civs.3.units.*.veteran=true", "matches nothing"),
    ],
)
def test_all_edits_or_none(demo, edit, message):
    with pytest.raises(CivError, match=message):
        patch(demo, ["civs.2.treasury=1", edit])
    assert demo.sve == DEMO.read_bytes()


def test_a_wildcard_matches_everything(demo):
    after = edited(demo, "civs.*.diplomacy.*.vendetta=true", "cities.*.size=9")
    assert [len(civ.vendettas) for civ in after.civs] == [7] * 8
    assert {city.size for city in after.cities.slots() if city.in_use} == {9}
    assert after.cities[127].size == 0
    assert not any(civ.vendettas for civ in edited(after, "civs.*.diplomacy.*.vendetta=false").civs)


def test_flags_can_be_set_as_a_list(demo):
    after = edited(demo, "civs.Romans.diplomacy.Chinese=contact,embassy")
    assert get(after, "civs.Chinese.diplomacy.Romans") == ["contact"]
    assert get(after, "civs.Romans.diplomacy.Chinese") == ["contact", "embassy"]


def test_later_edits_may_use_the_old_name_or_the_new(demo):
    after = edited(demo, "cities.Ur.name=Eridu", "cities.Ur.size=7", "cities.Eridu.food=3")
    assert after.cities["Eridu"].size == 7
    assert after.cities["Eridu"].food == 3


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_edits_from_a_file(here, encoding, newline):
    text = '# rich\n\n civs.Greeks.treasury = 900 \ncities.Rome.name="Zürich"\n'
    (here / "edits.txt").write_text(text, encoding, newline=newline)
    changes = json.loads(run("patch", "DEMO.SVE", "--from", "edits.txt", "--json").stdout)[
        "changes"
    ]
    assert [change["new"] for change in changes] == [900, "Zürich"]


def test_a_separate_accent_is_the_same_letter(demo):
    after = edited(demo, "cities.Rome.name=Zu\u0308rich")
    assert after.cities["Zu\u0308rich"].name == "Zürich"


def test_a_bad_line_is_named(here):
    (here / "edits.txt").write_text("")
    assert "no edits" in run("patch", "DEMO.SVE", "--from", "edits.txt").stderr
    (here / "edits.txt").write_text("game.turn=5\noops\n")
    assert "edits.txt: line 2" in run("patch", "DEMO.SVE", "--from", "edits.txt").stderr


@pytest.mark.parametrize(
    ("edits", "path", "value"),
    [
        ("civs.Greeks.gold+=100", "civs.6.gold", 580),
        ("civs.*.gold+=9 Greeks.gold-=0x10", "civs.6.gold", 473),
        ("human.gold=5000", "civs.1.gold", 5000),
        ("Giza.buildings+=Bank,Temple Giza.buildings-=Temple", "Giza.buildings", ["Bank"]),
        ("Thebes.buildings-=Barracks", "Thebes.buildings", ["Palace", "Granary", "Temple"]),
        ("Rome.routes=Ur,Babylon", "Rome.routes", ["Ur", "Babylon", "none"]),
        ("Rome.routes=Ur Rome.routes+=Giza,Ur Rome.routes-=Ur", "Rome.routes.0", "Giza"),
        ("human.units.6.x-=1 human.units.6.x-=1", "human.units.6.position", "19,17"),
        ("civs.human.cities.*.food=7", "cities.Capua.food", 7),
        ("civs.human.cities.*.food=7", "cities.Athens.food", 0),
        ("human.units.new=Legion@21,20", "human.units.8.type", "Legion"),
        ("game.year=1000BC", "game.year", -1000),
        ("game.year=A.D.1500", "game.year", 1500),
        ("human.luxury_rate=2", "human.science_rate", 4),
        ("human.luxury_rate=8", "human.tax_rate", 2),
        ("human.luxury_rate=3 human.science_rate=6", "human.tax_rate", 1),
        ("human.luxury_rate+=1 human.luxury_rate+=1", "human.luxury_rate", 2),
    ],
)
def test_natural_forms_are_accepted(demo, edits, path, value):
    assert get(edited(demo, *edits.split()), path) == value


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        *(
            (f"human.gold{sign}=2", "no operator")
            for sign in ("/", ":", "!", "<", "|", "++", "\xd7")
        ),
        ("human.gold=+2", "no operator"),
        ("human.gold==2", "not a whole number"),
        ("human.gold-=141", "0..30000"),
        ("human.government+=1", "needs a number"),
        ("human.name+=x", "needs a number"),
        ("Rome.disorder+=1", "needs a number"),
        ("Rome.buildings+=2", "names of flags"),
        ("Rome.routes=Ur,Uruk,Giza Rome.routes+=Kish", "3 at most"),
        ("Rome.buildings.Pyramids=true", "wonders.Pyramids"),
        ("Rome.buildings+=Hanging_Gardens", "wonders.Hanging_Gardens"),
        ("human.cities.Athens.size=1", "have no city"),
        ("human.luxury_rate=1 human.tax_rate=2 human.science_rate=3", "add up to 6"),
        ("game.year=soon", "not a year"),
    ],
)
def test_ambiguous_edits_are_refused(demo, edits, message):
    with pytest.raises(CivError, match=message):
        edited(demo, *edits.split())


def test_a_types_name_picks_its_units_and_its_packed_defenders(demo):
    demo.cities["Rome"].garrison = ["veteran Phalanx", "Militia"]
    phalanxes = get(demo, "human.units.Phalanx.type")
    after = patch(demo, ["human.units.Phalanx.type=Musketeers"]).after
    assert get(after, "human.units.Musketeers.type").keys() == phalanxes.keys()
    assert get(after, "Rome.garrison") == ["veteran Musketeers", "Militia"]
    assert get(after, "Greeks.units") == get(demo, "Greeks.units")
    with pytest.raises(CivError, match="matches nothing"):
        patch(demo, ["human.units.Armor.veteran=true"])


def test_land_is_what_a_civs_cities_can_work(demo):
    after = patch(demo, ["human.land.railroad=true"]).after
    near = {place for city in demo.human.cities for place in city.position.around(CITY_AREA)}
    land = {place for place in near if not demo.tiles[place].is_ocean}
    assert set(after.tiles.flagged("works2", "railroad")) == land


def test_tiles_that_cannot_take_a_value_are_counted_but_a_bad_value_is_refused(demo):
    edited = patch(demo, ["Rome.tiles.mine=true"])
    mines = list(get(edited.after, "Rome.tiles.mine").values())
    assert f"Skipped {mines.count(False)} of {len(mines)} tiles" in edited.remarks[0]
    with pytest.raises(CivError, match="true or false"):
        patch(demo, ["Rome.tiles.mine=perhaps"])


def test_a_new_government_mentions_the_vendettas_that_it_would_end(demo):
    remarks = patch(demo, ["civs.Egyptians.government=Republic"]).remarks
    assert "a change of government ends a civ's vendettas" in remarks[-1]


@pytest.mark.parametrize("table", ["civs", "cities", "tiles", "game"])
def test_a_whole_table_cannot_be_set_when_missing_names_are_skipped(demo, table):
    with pytest.raises(CivError):
        patch(demo, [f"{table}=1"], skip_missing=True)
