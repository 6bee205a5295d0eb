import io
import json
import random
from pathlib import Path

import pytest
from PIL import Image

import civtools
from civformats import picture
from civformats.layers import PICTURE_SIZE, write_layer
from civtools import Terrain, check
from civtools.model.geometry import rectangle
from civtools.rules.world.starts import EARTH_STARTS
from tests.support import DEMO, each_real_save, needs_shared, real, run


@pytest.fixture(scope="module")
def made():
    return civtools.new(random=True, seed=7, land="large", climate="wet", age="old").after


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_any_random_game_is_valid_and_shows_its_origin(seed):
    dice = random.Random(seed)
    settings = {name: dice.randrange(3) for name in civtools.types.WorldSettings._fields}
    save = civtools.new(
        random=True,
        seed=dice.randrange(1 << 16),
        civs=dice.randrange(3, 8),
        difficulty=dice.randrange(5),
        **settings,
    ).after
    assert not check(save).notable
    assert not civtools.audit(save).findings
    world = civtools.inspect(save, "world").to_json()["world"]
    assert world == {"seed": save.game.map_seed, "settings": settings, "changed": []}


def test_a_world_without_a_seed_reports_the_seed_that_recreates_it():
    first = civtools.new(random=True)
    assert civtools.new(random=True, seed=first.to_json()["seed"]).after == first.after
    assert f"seed {first.after.game.map_seed}" in str(first)


def test_the_starts_can_be_compared():
    text = run("new", "--random", "--seed", "1").text
    assert "Romans 71,18" in text
    assert "Germans Pottery" in text
    lone = civtools.new(["Romans@10,20", "Zulus@13,20", "Aztecs@40,20"]).surroundings
    assert [(each.land, each.rival_distance, each.rival_by_land) for each in lone] == [
        (18, 3, True),
        (18, 3, True),
        (9, 27, False),
    ]


def test_the_game_places_civs_on_any_map(demo):
    started = civtools.new(world=DEMO, human="Aztecs", civs=4)
    assert started.after.human.title == "Aztecs"
    assert len(started.starts) == 4
    assert started.after.tiles.layer("terrain") == demo.tiles.layer("terrain")
    assert civtools.new(["Zulus@Athens"], DEMO).starts[0][2:4] == demo.cities["Athens"].position


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--random --human Mongols --civs 3", "a game of at least 7 civs"),
        ("--random --civs 8", "3 to 7 civs"),
        ("--random --land huge", "small, normal, large or 0..2"),
        ("--random --land -1", "small, normal, large or 0..2"),
        ("--random --map DEMO.SVE", "not both"),
        ("--land large --map DEMO.SVE", "only for a random world"),
        ("--random --human Zulus --civ Romans@9,9", "give each civ's tile, or"),
        ("--human Zulus", "no world was chosen"),
        ("--random --year 1005BC", "Use 1020 BC or 1000 BC"),
        ("--random --year 4000BC", "must be 3980 BC"),
        ("--random --year 2060", "to 2059 AD"),
        ("--map sea.png", "no room for the player"),
    ],
)
def test_invalid_options_are_refused(here, arguments, cause):
    Image.new("RGB", (8, 5), (0, 64, 192)).save("sea.png")
    result = run("new", *arguments.split())
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(("year", "turn"), [("1000BC", 150), ("1 AD", 200), (1900, 450)])
def test_a_later_start_has_the_turn_of_its_year(year, turn):
    started = civtools.new(random=True, seed=3, year=year)
    assert started.after.game.turn == turn
    assert "no civ has a defender" in str(started)
    assert not check(started.after).notable


@pytest.mark.parametrize("size", [(80, 50), (160, 100), (803, 611)])
def test_a_picture_of_any_size_keeps_its_coasts(here, demo, size):
    painted = Image.open(io.BytesIO(civtools.to_paintable_png(civtools.map(demo))))
    painted.resize(size, Image.Resampling.NEAREST).save("world.png")
    started = civtools.new(["Romans@18,20"], "world.png")
    assert started.after.tiles.layer("terrain") == demo.tiles.layer("terrain")
    assert ("was scaled" in str(started)) == (size != (80, 50))


def write_pic(name, terrain):
    pixels = bytearray(PICTURE_SIZE)
    write_layer(pixels, 0, terrain)
    Path(name).write_bytes(picture.encode(picture.Picture(bytes(pixels))))


def test_on_the_games_earth_each_tribe_starts_at_home(here):
    write_pic("map.pic", bytes([Terrain.PLAINS]) * 4000)
    started = civtools.new(world="map.pic", human="Zulus")
    for civ in started.after.civs.nations:
        assert civ.units[0].position == EARTH_STARTS[civ.tribe]
    assert started.after.tiles[5, 0].terrain in (Terrain.ARCTIC, Terrain.TUNDRA)
    write_pic("LOGO.PIC", bytes(4000))
    assert "The game's Earth is MAP.PIC" in run("new", "--map", "LOGO.PIC").stderr


def test_inspect_shows_what_has_changed_and_the_best_sites(made):
    forest = made.tiles.where("terrain", lambda terrain: terrain == Terrain.FOREST)[0]
    edited = civtools.patch(made, [f"tiles.{forest}.terrain=Hills"]).after
    world = civtools.inspect(edited).world
    assert world.rows == [(forest, "Forest", "Hills", False)]
    assert [site.score for site in world.sites] == [15] * 5
    founded = civtools.found_city(edited, "human", world.sites[0].position).after
    assert civtools.inspect(founded).sites[:4] == world.sites[1:]


def test_a_painted_world_has_no_settings():
    assert json.loads(run("inspect", DEMO, "world", "--json").stdout)["world"]["settings"] is None


@needs_shared
@pytest.mark.parametrize(
    ("name", "settings"), [("babylon/CIVIL3", (1, 1, 1, 1)), ("romans/CIVIL4", (2, 2, 1, 2))]
)
def test_a_real_world_comes_back_from_its_seed(name, settings):
    assert civtools.inspect(real(name)).world.settings == settings


@pytest.mark.slow
@each_real_save
def test_play_has_marked_each_tile_that_differs_from_the_first_world(path):
    save = civtools.load(path)
    if save.has_map and not civtools.audit(save).impossible:
        assert all(row.marked_by_play for row in civtools.inspect(save).world.rows)


def overwrite(save, dice, top_value):
    damaged = save.copy()
    corner = civtools.Position(dice.randrange(70), dice.randrange(44))
    far = civtools.Position(corner.x + dice.randrange(3, 10), corner.y + dice.randrange(1, 6))
    for place in rectangle(corner, far):
        damaged.tiles.poke("terrain", place, dice.randrange(top_value))
    damaged.tiles.poke("terrain", corner, 0)
    return damaged


@pytest.mark.parametrize("seed", range(4))
def test_repair_restores_terrain_from_the_seed(made, seed):
    damaged = overwrite(made, random.Random(seed), top_value=(16, 256)[seed % 2])
    repaired = civtools.repair(damaged)
    assert repaired.after == made
    assert repaired.left == []


def test_repair_leaves_terrain_alone_where_the_map_was_edited(made):
    hill = made.tiles.where("terrain", lambda terrain: terrain == Terrain.HILLS)[-1]
    edited = civtools.patch(made, [f"tiles.{hill}.terrain=Plains"]).after
    for place in (civtools.Position(3, 3), hill):
        damaged = edited.copy()
        damaged.tiles.poke("terrain", place, 0)
        assert civtools.repair(damaged).after == damaged


@needs_shared
@pytest.mark.parametrize("seed", range(6))
def test_in_a_played_game_terrain_comes_back_or_an_error_stays(seed):
    save = real("romans/CIVIL7")
    damaged = overwrite(save, random.Random(seed), top_value=16)
    if seed % 2:
        # Settlers have cleared this Forest.
        damaged.tiles.poke("terrain", civtools.Position(69, 10), 0)
    after = civtools.repair(damaged).after
    assert after == save or check(after).damaged
    assert after.tiles[69, 10].terrain != Terrain.FOREST
