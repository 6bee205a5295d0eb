"""Narrowing a diff to some paths or civs."""

import pytest

from civtools import CivError, diff, load, patch
from tests.support import assert_output


@pytest.mark.parametrize(
    ("edit", "keywords"),
    [
        ("Rome.name=Roma", {"only": "cities.Rome"}),
        ("Rome.name=Roma", {"only": "cities.Roma.name"}),
        ("Rome.name=Roma", {"only": "cities"}),
        ("Rome.name=Roma", {"civ": "Romans"}),
        ("Ostia.position=10,21", {"only": "Ostia.position"}),
        ("human.luxury_rate=2", {"only": "human.luxury_rate"}),
        ("tiles.19,6.hut=false", {"only": "tiles.*.hut"}),
        ("cities.Giza=none", {"only": "cities.*.size"}),
        ("Sparta.owner=Romans", {"civ": "Greeks", "only": "cities.*.owner"}),
        ("Sparta.owner=Romans", {"civ": "Romans", "only": "cities.*.owner"}),
        ("civs.Chinese.diplomacy.Greeks.embassy=true", {"civ": "Greeks"}),
        ("wonders.Lighthouse=Athens", {"civ": "Greeks"}),
        ("civs.new=Mongols@60,36", {"civ": "Mongols"}),
        ("human.units.6.veteran=true", {"only": "human.units.*.veteran"}),
    ],
)
def test_a_selected_change_is_shown(demo, edit, keywords):
    edited = patch(demo, [edit]).after
    assert diff(demo, edited, **keywords)
    assert not diff(demo, edited, only="unit_types")


def test_hidden_changes_are_reported_as_ignored(demo):
    assert diff(demo, patch(demo, ["gold=7"]).after, civ="Greeks").discounted == ["selection"]


@pytest.mark.parametrize("keywords", [{"only": "citties"}, {"civ": "Martians"}, {"civ": "1.gold"}])
def test_a_selection_must_match(demo, keywords):
    with pytest.raises(CivError, match="there is no"):
        diff(demo, demo, **keywords)


def test_tiles_cannot_be_selected_without_a_map(demo):
    with pytest.raises(CivError, match="both saves have a MAP"):
        diff(demo, load(demo.sve_bytes()), only="tiles")


def test_other_states_cannot_be_narrowed():
    with pytest.raises(CivError, match="only in Civilization saves"):
        diff({"a": 1}, {"a": 2}, only="b")


def test_output(here, demo):
    patch(demo, ["gold=7", "Sparta.size=2"]).after.write("B.SVE")
    assert_output(
        "diff_selection", "diff DEMO.SVE B.SVE --civ Greeks", "diff DEMO.SVE B.SVE --only wonders"
    )
