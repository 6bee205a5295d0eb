"""`assert_deterministic`, on games that are sound and on games that only seem so."""

import json
import os
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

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
    fails("Odd one out +restarted", start, step_with_cache, save=json.dumps, load=json.loads)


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


GAMES = {
    "from random import randint": ("randint(0, 10**9)", False),
    "import random; rng = random.Random()": ("rng.random()", False),
    "order = list(set('abcdefghijkl'))": ("order", False),
    "first = hash('a')": ("first", False),
    "import time; now = int(time.time())": ("now", False),
    "import random; rng = random.Random(1)": ("rng.random()", True),
    "from random import randint, seed; seed(1)": ("randint(0, 10**9)", True),
}
CHECK = "civtools.assert_deterministic(list, lambda game: [{}], ticks=2, runs=2)"
LAUNCHES = {
    "script": (CHECK, ["game.py"]),
    "guarded script": (f"if __name__ == '__main__':\n    {CHECK}", ["game.py"]),
    "module": (f"def check():\n    {CHECK}", ["-c", "import game; game.check()"]),
    "command": (CHECK, None),
}


def run_script(source, arguments=("game.py",)):
    Path("game.py").write_text(source)
    command = [sys.executable, *(arguments or ["-c", source])]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("definition", "launch"),
    [(each, "script") for each in GAMES]
    + [(each, launch) for each in list(GAMES)[1::4] for launch in list(LAUNCHES)[1:]],
)
def test_each_run_executes_the_module_again(here, definition, launch):
    value, passes = GAMES[definition]
    check, arguments = LAUNCHES[launch]
    result = run_script(f"import civtools\n{definition}\n{check.format(value)}\n", arguments)
    assert (result.returncode == 0) == passes, result.stderr
    assert ("First divergence at tick 1" in result.stderr) != passes


UNSEEDED = random.Random()


def draw(generator, game):
    return [generator.random()]


def test_a_global_that_is_passed_as_an_argument_is_not_copied():
    fails("First divergence at tick 1", list, partial(draw, UNSEEDED))


def test_a_function_of_random_that_is_imported_locally_is_not_copied():
    from random import randint

    fails("First divergence at tick 1", list, lambda game: [randint(0, 10**9)])


def test_a_script_with_classes_and_several_checks(here):
    result = run_script("""
import civtools, dataclasses, os, pickle

@dataclasses.dataclass
class Game:
    gold: int = 0
    def step(self):
        self.gold += income

try:
    civtools.assert_deterministic(os.getpid, abs, ticks=1, runs=2)
except AssertionError:
    income = 1
civtools.assert_deterministic(Game, Game.step, runs=1, save=pickle.dumps, load=pickle.loads)
print("done")
""")
    assert result.stdout == "done\n", result.stderr


@pytest.mark.parametrize(
    ("value", "words", "executions"),
    [("5", "done", 1), ("{'size': 5}", "done", 3), ("list(set('abcdefgh'))", "divergence", 3)],
)
def test_the_main_block_runs_only_if_the_game_needs_its_objects(here, value, words, executions):
    result = run_script(f"""
import civtools
if __name__ == "__main__":
    with open("executions", "a") as log:
        log.write("x")
    value = {value}
    def step(game):
        return [value]
    civtools.assert_deterministic(list, lambda game: step(game), ticks=1, runs=2)
    print("done")
""")
    assert words in (result.stderr if result.returncode else result.stdout)
    assert Path("executions").read_text() == "x" * executions


def test_a_generator_in_code_without_a_file_is_not_copied():
    source = "civtools.assert_deterministic(list, lambda game: [rng.random()], ticks=1, runs=2)"
    with pytest.raises(AssertionError, match="this code has no file"):
        exec(source, {"civtools": civtools, "rng": random.Random()})
