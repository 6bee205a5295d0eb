"""`assert_deterministic`, on games that are sound and on games that only seem so."""

import json
import os
import random
import subprocess
import sys

import pytest

import civtools
from civsamples import lockstep
from civtools.desync.runs import USUAL_RUNS

pytestmark = pytest.mark.slow
CACHE = {}


def fails(words, *functions, **options):
    with pytest.raises(AssertionError, match=words):
        civtools.assert_deterministic(*functions, **{"ticks": 10, "runs": 2, **options})


def test_a_step_that_returns_another_type_is_followed():
    fails("First divergence at tick 1", lambda: 0, lambda game: game + random.random())


def step_with_events(game):
    game["gold"] += game["luck"]()
    return {"gold": "changed"}


def test_a_step_that_changes_the_game_and_returns_events_must_say_so():
    sound = (lambda: {"gold": 0, "luck": lambda: 1}), step_with_events, lambda game: [game["gold"]]
    fails("Pass in_place=True", *sound)
    civtools.assert_deterministic(*sound, in_place=True, ticks=5, runs=2)
    unsound = (lambda: {"gold": 0, "luck": os.getpid}), *sound[1:]
    fails("First divergence at tick 1", *unsound, in_place=True)


def test_a_save_that_loses_a_field_shows_many_ticks_later():
    def step(game):
        game["tick"] += 1
        if game["tick"] == 3:
            game["fuse"] = 4
        if game["fuse"]:
            game["fuse"] -= 1
            game["blasts"] += not game["fuse"]

    fails(
        "First divergence at tick 6",
        lambda: {"tick": 0, "fuse": 0, "blasts": 0},
        step,
        lambda game: [game["blasts"]],
        ticks=100,
        save=lambda game: json.dumps({**game, "fuse": 0}),
        load=json.loads,
    )


def step_with_cache(game):
    game["speed"] += 1
    game["x"] += CACHE.setdefault("speed", game["speed"])


def test_a_stale_cache_in_a_module_shows_in_a_fresh_process():
    start = lambda: {"speed": 0, "x": 0}  # noqa: E731
    fails("odd one out: restarted", start, step_with_cache, save=json.dumps, load=json.loads)


def test_a_game_that_saves_the_global_generator_is_sound():
    def start():
        random.seed(1)
        return [0]

    def load(saved):
        random.setstate(saved[1])
        return saved[0]

    def step(game):
        return [game[0] + random.random()]

    civtools.assert_deterministic(
        start, step, ticks=10, runs=1, save=lambda game: (game, random.getstate()), load=load
    )
    fails("restarted", start, step, save=list, load=list)


def test_the_usual_hash_seeds_catch_a_set_of_two_strings():
    script = "print([list({f'a{n}', f'b{n}'})[0][0] for n in range(500)])"
    orders = [
        eval(subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed}))
        for seed in map(str, range(1, USUAL_RUNS + 1))
    ]
    missed = [firsts for firsts in zip(*orders, strict=True) if len(set(firsts)) == 1]
    assert len(missed) <= 5


def test_saving_and_loading_exposes_the_samples_stale_cache():
    assert lockstep.check(None, 80) == ""
    assert "First divergence at tick 76." in lockstep.check("cache", 80)
