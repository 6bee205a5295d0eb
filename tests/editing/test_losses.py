"""Every edit reports what it removed."""

import random

import pytest

import civtools
from civtools import CivError, patch
from civtools.model.geometry import CITY_AREA
from civtools.rules.counters import cached, fresh_counts
from tests.editing.test_commands import random_edit
from tests.support import DEMO, REAL_SAVES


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
        ("tiles.*.explored.Barbarians=true", "Removed 41 huts"),
        ("tiles.19,6.terrain=Ocean", "Removed 1 hut, at 19,6."),
        (lambda save: civtools.found_city(save, "Romans", "19,6"), "Removed 1 hut"),
        (lambda save: civtools.reveal_map(save, "Barbarians"), "Removed 41 huts"),
        (lambda save: patch(save, ["game.map_seed=8"], raw=True), "Removed 41 huts"),
        ("Chinese.active=false", "The Chinese are out of the game. Removed 2 cities: Peking"),
        ("Athens.owner=Romans", "Athens lost its Palace. The Greeks' capital is now"),
        ("Athens.buildings=Temple", "Athens lost its Palace. The Greeks have no Palace now."),
        ("Ur.buildings.Palace=true", "Babylon lost its Palace."),
        ("Greeks.advances=Alphabet", "The Greeks lost 15 advances: "),
        (lambda save: civtools.remove_city(save, "Athens"), "Removed 1 city: Athens. The Pal"),
        (
            lambda save: civtools.remove_city(save, "Rhodes"),
            "Removed 1 city: Rhodes. Removed 1 wonder",
        ),
    ],
)
def test_what_is_removed_is_remarks_first(demo, change, first_words):
    result = edit(demo, change)
    assert " ".join(result.remarks).startswith(first_words.replace("41", str(len(huts(demo)))))
    assert result.remarks[0] in str(result).splitlines()[:2]


def test_a_replay_names_the_civs_that_it_ends(demo):
    before = civtools.add_civ(demo, "Germans", "20,16").after
    assert "The Germans are wiped out" in civtools.replay(before, "Athens").headline
    assert "The Chinese are destroyed" in civtools.replay(demo, ["Peking", "Luoyang"]).headline


@pytest.mark.parametrize("stale", [-1, 1])
def test_a_civ_without_cities_has_no_population(demo, stale):
    demo.civs["Chinese"].population += stale
    after = edit(demo, "Chinese.cities.*.owner=Greeks").after
    assert after.civs[5].active
    assert after.civs[5].population == 0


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
    save, rng = civtools.load(path), random.Random(f"losses {path.name}")
    for _ in range(20):
        try:
            result = edit(save, random_edit(save, rng))
        except CivError:
            continue
        remarks, after = " ".join(result.remarks), result.after
        assert ("hut" in remarks) == bool(huts(save) - huts(after))
        assert ("out of the game" in remarks) == bool(
            save.game.active_mask - after.game.active_mask
        )
        assert ("Removed 1 city" in remarks or " cities: " in remarks) == (
            len(after.cities) < len(save.cities)
        )
        for civ in after.civs:
            assert all(
                cached(civ, key) >= min(cached(save.civs[civ.slot], key), 0)
                for key in fresh_counts(civ)
            )
        save = after
