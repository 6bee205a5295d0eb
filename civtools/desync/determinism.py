"""Playing a Python game in several processes: under other hash seeds, and after each reload."""

import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.comparison import Comparison
from civtools.desync.formats.objects import Converter
from civtools.desync.formats.registry import as_state
from civtools.desync.runs import OUT, Run, compare_runs, numbered_runs

# The import path is loaded first, as the game's own classes are found on it.
_CHILD_PROGRAM = """
import pickle, sys
with open(sys.argv[1], "rb") as file:
    sys.path[:] = pickle.load(file)
    game = pickle.load(file)
game.play(sys.argv[2], reloading="reloading" in sys.argv[3:])
"""


class GameUnderTest(NamedTuple):
    """The functions of a game, as `assert_deterministic` takes them, to send to each process.

    register_formats: is called first in each process, which starts with the general formats only.
    """

    start: Callable[[], Any]
    step: Callable[[Any], object]
    state: Callable[[Any], object]
    save: Callable[[Any], Any] | None
    load: Callable[[Any], Any] | None
    convert: Converter | None
    ticks: int
    register_formats: Callable[[], None]

    def play(self, folder: str, reloading: bool) -> None:
        """Write the state of each tick. With `reloading`, it is reached from a reloaded copy."""
        self.register_formats()
        game = self.start()
        self._write_state(game, folder, tick=0)
        for tick in range(1, self.ticks + 1):
            copy = None
            if reloading and self.save and self.load:
                copy = self.load(self.save(game))
            game = self._after_step(game)
            if copy is None:
                self._write_state(game, folder, tick)
            else:
                self._write_state(self._after_step(copy), folder, tick)

    def _after_step(self, game: Any) -> Any:
        """Make a step, which returns the next game or changes this one in place."""
        result = self.step(game)
        if isinstance(result, type(game)):
            return result
        return game

    def _write_state(self, game: Any, folder: str, tick: int) -> None:
        state = as_state(self.state(game), convert=self.convert)
        for suffix, data in state.files.items():
            Path(folder, f"{tick}{suffix}").write_bytes(data)


def compare_processes(game: GameUnderTest, run_count: int, options: CompareOptions) -> Comparison:
    """Play a game so many times, and once more with reloads if it can save, and compare all."""
    can_save = game.save is not None
    can_load = game.load is not None
    fewest_runs = 1 if can_save else 2
    if can_save != can_load or run_count < fewest_runs:
        raise CivError("give both save and load, or two runs or more", "bad-argument")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "game.pickle")
        file.write_bytes(pickle.dumps(sys.path) + cloudpickle.dumps(game))
        command = [sys.executable, "-c", _CHILD_PROGRAM, str(file), OUT]
        runs = numbered_runs(command, run_count)
        if can_save:
            runs.append(Run("reloaded", [*command, "reloading"], hash_seed=1))
        return compare_runs(runs, options)
