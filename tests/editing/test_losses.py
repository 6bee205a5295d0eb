"""No edit costs something that its result does not name first."""

import random

import pytest

import civtools
from civtools import CivError, patch
from civtools.model.geometry import CITY_AREA
from civtools.rules.counters import cached, fresh_counts
from tests.editing.test_commands import random_edit
from tests.support import DEMO, REAL_SAVES, put_unit, run


def edit(save, change):
    return change(save) if callable(change) else patch(save, change.split())


def huts(save):
    return {tile.position for tile in save.tiles if tile.hut}


@pytest.mark.parametrize("value", [True, False])
def test_exploring_for_every_civ_leaves_the_huts_alone(demo, value):
    before = civtools.remove_hut(demo, "19,6").after
    after = patch(before, {"tiles.0,2:40,12.explored.*": value}).after
    assert huts(after) == huts(before)
    assert (3 in after.tiles[19, 6].explored) == value


@pytest.mark.parametrize(
    ("change", "first_words"),
    [
        ("tiles.*.explored.Barbarians=true", "This removes 41 huts"),
        ("tiles.19,6.terrain=Ocean", "This removes 1 hut, at 19,6."),
        (lambda save: civtools.found_city(save, "Romans", "19,6"), "This removes 1 hut"),
        (lambda save: civtools.reveal_map(save, "Barbarians"), "This removes 41 huts"),
        (lambda save: patch(save, ["game.map_seed=8"], raw=True), "This removes 41 huts"),
        ("Chinese.active=false", "The Chinese are out of the game. This removes 2 cities: Peking"),
        ("Athens.owner=Romans", "Athens loses its Palace. The Greeks' capital is now"),
        ("Athens.buildings=Temple", "Athens loses its Palace. The Greeks have no Palace now."),
        ("Ur.buildings.Palace=true", "Babylon loses its Palace."),
        (lambda save: civtools.remove_city(save, "Athens"), "This removes 1 city: Athens. The Pal"),
        (lambda save: civtools.remove_city(save, "Rhodes"), "This removes 1 city: Rhodes. This re"),
    ],
)
def test_what_is_removed_is_said_first(demo, change, first_words):
    result = edit(demo, change)
    assert " ".join(result.remarks).startswith(first_words.replace("41", str(len(huts(demo)))))
    assert str(result).startswith(result.remarks[0])


def test_the_command_says_it_above_the_changes(here):
    lines = run("edit", "free-slot", "DEMO.SVE", "Chinese").stdout.splitlines()
    assert lines[1] == "The Chinese are out of the game."


def test_a_replay_names_the_civs_that_it_ends(demo):
    before = civtools.add_civ(demo, "Germans", "20,16").after
    assert "The Germans are wiped out" in civtools.replay(before, "Athens").headline
    assert "The Chinese are destroyed" in civtools.replay(demo, ["Peking", "Luoyang"]).headline


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda save: civtools.seat_human(save, "Barbarians"), "lost as it loads"),
        ("game.human=3", "lost as it loads"),
        ("human.units.7.type=none human.cities.*.owner=Greeks", "lost as it loads"),
        ("game.turn=0", "starts a new one"),
        ("Greeks.units.0.home=Babylon", "supports no unit of the Greeks"),
        ("tiles.0,25.pollution=true", "pollution needs land"),
        ("unit_types.Legion.domain=sea", "would strand 3 units"),
        ("unit_types.Legion.domain=air", "would strand 3 units"),
        ("unit_types.Trireme.domain=land", "would strand 1 unit"),
        ("unit_types.Legion.attack=256", "0..255"),
    ],
)
def test_what_would_spoil_the_game_is_refused(demo, change, cause):
    with pytest.raises(CivError, match=cause):
        edit(demo, change)


def test_a_ship_keeps_room_for_its_cargo(demo):
    put_unit(demo.civs["Greeks"], "Legion", 38, 22)
    with pytest.raises(CivError, match="would strand 1 unit"):
        edit(demo, "unit_types.Trireme.capacity=0")


@pytest.mark.parametrize(
    "change",
    [
        "game.human=Barbarians Ur.owner=Barbarians",
        "human.cities.*.owner=Greeks",
        "unit_types.Legion.domain=air unit_types.Legion.fuel=3",
        "unit_types.Armor.domain=sea",
    ],
)
def test_what_leaves_a_playable_game_is_allowed(demo, change):
    assert civtools.check(edit(demo, change).after).damaged == 0


def test_a_civ_that_the_game_will_destroy_is_named(demo):
    assert "no city and no Settlers" in edit(demo, "Chinese.cities.*.owner=Greeks").remarks[-1]


@pytest.mark.parametrize("stale", [-1, 1])
def test_a_civ_with_no_city_has_no_population(demo, stale):
    demo.civs["Chinese"].population += stale
    after = edit(demo, "Chinese.cities.*.owner=Greeks").after
    assert (after.civs[5].active, after.civs[5].population) == (True, 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda save: civtools.found_city(save, "Chinese", "60,22", size=12),
        lambda save: civtools.move_city(save, "Peking", "60,22"),
        lambda save: civtools.give_city(save, "Sparta", "Chinese"),
        "tiles.10,30:30,42.explored.Chinese=false",
    ],
)
def test_an_owner_knows_all_the_land_of_a_city(demo, change):
    after = edit(demo, change).after
    for city in after.civs["Chinese"].cities:
        assert all(5 in after.tiles[place].explored for place in city.position.around(CITY_AREA))


@pytest.mark.parametrize("path", [DEMO, *REAL_SAVES[1::5]], ids=lambda path: path.stem)
def test_any_edit_names_its_losses_and_keeps_the_counters_sane(path):
    save, dice = civtools.load(path), random.Random(f"losses {path.name}")
    for _ in range(20):
        try:
            result = edit(save, random_edit(save, dice))
        except CivError:
            continue
        said, after = " ".join(result.remarks), result.after
        assert ("hut" in said) == bool(huts(save) - huts(after))
        assert ("out of the game" in said) == bool(save.game.active_mask - after.game.active_mask)
        assert (" removes 1 city" in said or " cities: " in said) == (
            len(after.cities) < len(save.cities)
        )
        for civ in after.civs:
            assert all(
                cached(civ, key) >= min(cached(save.civs[civ.slot], key), 0)
                for key in fresh_counts(civ)
            )
        save = after
