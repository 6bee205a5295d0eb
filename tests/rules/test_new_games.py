import hashlib

import pytest

import civtools
from civtools.rules.world.draft import Draft, WorldSettings
from civtools.rules.world.generator import STAGES
from tests.support import shared_cases

CASES = shared_cases("new-games")


def digest(data):
    return hashlib.sha256(bytes(data)).hexdigest()


def settings_of(case):
    return {name: case[name] for name in WorldSettings._fields}


@pytest.mark.parametrize("case", CASES)
def test_each_stage_of_a_world_matches_the_game(case):
    draft = Draft(case["seed"])
    for stage, expected in zip(STAGES, case["expect"]["stages"].values(), strict=True):
        stage(draft, WorldSettings(**settings_of(case)))
        assert {"sha256": digest(draft.tiles), "state": draft.rng.state} == expected


@pytest.mark.parametrize("case", CASES)
def test_a_random_game_has_the_same_starts_as_the_game(case):
    asked = {name: case[name] for name in ("seed", "difficulty", "human", "civs")}
    started = civtools.new(random=True, **asked, **settings_of(case))
    save, expected = started.after, case["expect"]
    assert started.to_json()["starts"] == expected["starts"]
    assert save.game.map_seed == expected["map_seed"]
    assert save.game.next_historian_turn == expected["next_historian_turn"]
    assert digest(save.tiles.layer("terrain")) == expected["terrain_sha256"]
    assert digest(save.tiles.layer("works2")) == expected["works2_sha256"]
    paths = [link for column in save.game.land_paths for link in column]
    assert digest(paths) == expected["land_paths_sha256"]
    assert not civtools.check(save).notable
