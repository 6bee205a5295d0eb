"""Building a scenario: new games, terrain, cities and civs."""

import hashlib
import json

import pytest
from PIL import Image

import civtools
from civsamples.world import blank_save
from civtools import CivError, check, get, patch
from civtools.model.ids import Terrain
from tests.support import DEMO, SHARED, needs_shared, run


def edited(save, *edits):
    return patch(save, edits).after


def test_a_bridge_joins_two_continents_for_a_civil_war(demo):
    assert civtools.replay(demo, "Athens").split == "continents"
    bridged = edited(demo, "tiles.26,21:56,21.terrain=Plains")
    assert bridged.cities["Athens"].tile.continent == bridged.cities["Babylon"].tile.continent
    assert civtools.replay(bridged, "Athens").split == "distance"
    assert check(bridged) == []


@needs_shared
def test_a_survey_gives_the_games_own_land_paths():
    pixels = {terrain.name[0].lower(): terrain for terrain in Terrain} | {".": Terrain.OCEAN}
    cases = json.loads((SHARED / "cases" / "new-games.json").read_text())
    drawn = [case for case in cases if "terrain" in case["expect"]]
    assert drawn
    for case in drawn:
        world = blank_save()
        world.tiles.set_layer("terrain", bytes(map(pixels.get, "".join(case["expect"]["terrain"]))))
        grid = civtools.survey(world).after.game.land_paths
        found = hashlib.sha256(bytes(links for column in grid for links in column)).hexdigest()
        assert found == case["expect"]["land_paths_sha256"], case["seed"]


def test_a_moved_coast_changes_the_land_paths():
    east, west = 1 << 2, 1 << 6
    world = edited(blank_save(), "tiles.9,9:13,9.terrain=Plains")
    assert world.game.land_paths[2][2] == east
    assert world.game.land_paths[3][2] == west
    cut = edited(world, "tiles.11,9.terrain=Ocean")
    assert not any(links for column in cut.game.land_paths for links in column)


def test_a_painted_island_gets_site_scores(demo):
    after = edited(demo, "tiles.2,28:5,31.terrain=Grassland")
    tile = after.tiles[3, 29]
    assert tile.claim == tile.site_score >= 8
    assert after.game.continent_sites[tile.continent] == 16


def test_a_rectangle_can_cross_the_date_line(demo):
    after = edited(demo, "tiles.78,30:1,31.terrain=Hills")
    assert set(get(after, "tiles.78,30:1,31.terrain").values()) == {"Hills"}
    assert after.tiles.layer("terrain").count(12) == demo.tiles.layer("terrain").count(12) + 8


def test_new_terrain_loses_the_improvements_it_cannot_have(demo):
    irrigated = edited(demo, "tiles.19,21.irrigation=true")
    assert edited(irrigated, "tiles.19,21.terrain=Plains").tiles[19, 21].irrigation
    assert not edited(irrigated, "tiles.19,21.terrain=Forest").tiles[19, 21].irrigation


def test_a_city_is_founded_moved_and_removed(demo):
    founded = civtools.found_city(demo, "Romans", "20,16", size=3, name="Pisae").after
    city = founded.cities["Pisae"]
    assert city.size == 3
    assert len(city.workers) == 4
    assert city.tile.road
    assert not city.has_palace
    assert civtools.history(founded)[-1].text == "Romans found the city of Pisae"
    moved = civtools.move_city(founded, "Pisae", (21, 16)).after
    assert not moved.tiles[20, 16].city
    assert moved.cities.at((21, 16)).name == "Pisae"
    removed = civtools.remove_city(moved, "Pisae").after
    assert removed.human.city_count == demo.human.city_count
    assert check(founded) + check(moved) + check(removed) == []


@pytest.mark.parametrize(
    ("place", "cause"),
    [("0,25", "is ocean"), ("18,20", "occupied by Rome"), ("26,25", "units of the Greeks")],
)
def test_a_city_cannot_be_placed_on_ocean_or_an_occupied_tile(demo, place, cause):
    for edit, subject in ((civtools.found_city, "Romans"), (civtools.move_city, "Ostia")):
        with pytest.raises(CivError, match=cause):
            edit(demo, subject, place)


def test_a_civ_starts_in_its_free_slot_only(demo):
    zulus = civtools.add_civ(demo, "Germans", "20,16").after.civs[3]
    assert [unit.title for unit in zulus.units] == ["Settlers"]
    assert zulus.leader == "Frederick"
    with pytest.raises(CivError, match="used by the Greeks"):
        civtools.add_civ(demo, "English", "20,16")


def test_a_hut_goes_and_comes_back(demo):
    without = civtools.remove_hut(demo, "19,6").after
    assert not without.tiles[19, 6].hut
    assert civtools.add_hut(without, "19,6").after == demo


@needs_shared
def test_a_complete_spaceship_has_the_parts_of_a_real_one(demo):
    built = civtools.complete_spaceship(demo).after
    real = civtools.load(SHARED / "damaged" / "civil3.sve")
    assert civtools.inspect(built).spaceships[0][3:6] == civtools.inspect(real).spaceships[0][3:6]


@pytest.mark.parametrize(
    ("edits", "path", "value"),
    [
        ("civs.6.tribe=English", "civs.6.leader", "Elizabeth I"),
        ("civs.6.name=Picts civs.6.tribe=English", "civs.6.name", "Picts"),
        ("tiles.*.explored.human=true", "Babylon.seen_size", 8),
        ("Rome.owner=Greeks", "Rome.seen_size", 6),
        ("human.units.6.work=none human.units.6.type=Bomber", "human.units.6.fuel", 1),
        ("human.units.0.type=Bomber", "human.units.0.fortified", False),
        ("human.advances.*=true", "human.advances.68", False),
        ("game.researching=Flight human.advances.Flight=true", "game.researching", "none"),
        ("Ur.production=Oracle wonders.Oracle=Rome", "Ur.production", "Militia"),
        (
            "Rome.garrison.0=Militia human.units.*.veteran=true",
            "Rome.garrison.0",
            "veteran Militia",
        ),
    ],
)
def test_an_edit_means_to_the_game_what_it_says(demo, edits, path, value):
    assert get(edited(demo, *edits.split()), path) == value


@pytest.mark.parametrize("size", [1, 12, 30])
def test_workers_follow_the_size(demo, size):
    rome = edited(demo, f"Rome.size={size}").cities["Rome"]
    assert len(rome.workers) + rome.specialist_count == size + 1


@pytest.mark.parametrize(
    "edits",
    [
        "Rome.shields=1000",
        "human.bulbs=32767",
        "human.units.6.fuel=200",
        "Rome.routes.0=Rome",
        "tiles.0,25.irrigation=true",
        "tiles.0,25.mine=true",
        "human.advances.68=true",
        "Ur.owner=Barbarians wonders.Great_Library=Ur",
    ],
)
def test_what_the_game_would_misread_is_refused(demo, edits):
    with pytest.raises(CivError):
        edited(demo, *edits.split())


@pytest.mark.parametrize(
    ("edit", "remark"),
    [
        ("game.turn=5", "is normally"),
        ("game.year=2070", "will not end"),
        ("game.difficulty=King", "ends in 2040 AD"),
        ("Greeks.tax_rate=1", "rates every turn"),
        ("Greeks.government=Republic", "every 8 turns"),
    ],
)
def test_an_edit_reports_its_consequences(demo, edit, remark):
    assert remark in " ".join(patch(demo, [edit]).remarks)


def test_a_new_game_is_valid():
    save = civtools.new({"Zulus": (10, 10), "Romans": "40,30"}).after
    assert save.human.name == "Zulus"
    assert save.game.year == -3980
    assert len(save.units) == 2
    assert check(save) == []
    assert civtools.found_city(save, "Zulus", "10,10").after.cities[0].has_palace


def test_a_new_game_is_one_that_the_game_plays():
    save = civtools.new(["Romans@18,20", "Zulus@50,15"], DEMO).after
    assert save.game.turn == 1
    assert [unit.moves for unit in save.units] == [3, 3]
    assert save.game.land_paths == civtools.load(DEMO).game.land_paths
    assert [sum(civ.units_active) for civ in save.civs] == [0] * 8
    assert save.human.gold == 0
    assert get(save, "game.options", raw=True) == 250


def test_a_chieftain_starts_with_gold_and_advice():
    save = civtools.new(["Romans@18,20", "Zulus@50,15"], difficulty="Chieftain").after
    assert save.human.gold == 50
    assert get(save, "game.options", raw=True) == 251


@pytest.mark.parametrize("world", ["DEMO.SVE", "DEMO.MAP", "LONE.MAP", "world.png", "world.BMP"])
def test_a_new_game_takes_its_terrain_from_a_file(here, demo, world):
    (here / "LONE.MAP").write_bytes(demo.map_bytes())
    run("map", "DEMO.SVE", "--paintable", "-o", "world.png")
    Image.open("world.png").convert("RGB").save("world.BMP")
    result = run("new", "--map", world, "--civ", "Romans@18,20", "Zulus@50,15", "-o", "CIVIL1.SVE")
    assert "DOS game" in result.text
    save = civtools.load("CIVIL1.SVE")
    for layer in ("terrain", "continent"):
        assert save.tiles.layer(layer) == demo.tiles.layer(layer)
    assert len(save.cities) == 0
    assert check(save) == []


def test_a_start_at_sea_is_refused_and_the_nearest_land_is_named():
    with pytest.raises(CivError, match="is ocean; the nearest land is at") as refusal:
        civtools.new(["Romans@0,25"], DEMO)
    assert civtools.new([f"Romans@{refusal.value.cause.split()[-1]}"], DEMO).starts
