"""Playing a Python game in several processes: under other hash seeds, and through reloads."""

import pickle
import sys
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from civtools.common.errors import CivError
from civtools.desync.comparison import Comparison
from civtools.desync.formats.registry import as_state
from civtools.desync.formats.state import State
from civtools.desync.formats.values import Converter
from civtools.desync.isolation import Namespace, child_command
from civtools.desync.options import CompareOptions
from civtools.desync.runs import OUT, Run, compare_runs, numbered_runs

# The run that is handed from one process to the next uses this many.
_RESTARTS = 5


class GameUnderTest(NamedTuple):
    """The functions of a game, as `assert_deterministic` takes them, to send to each process.

    save, load: functions, or both None.
    register_formats: called first in each process, which starts with only the general formats.
    """

    start: Callable[[], Any]
    step: Callable[[Any], object]
    state: Callable[[Any], object]
    save: Any
    load: Any
    in_place: bool | None
    convert: Converter | None
    ticks: int
    register_formats: Callable[[], None]

    def play(self, folder: str, first: str, last: str, reloads: str, handover: str = "") -> None:
        """Play some ticks, where tick 0 is the start. Each argument is from a command line.

        reloads: if it is not empty, the game is saved and loaded before every tick.
        handover: the file in which one process leaves the saved game for the next.
        """
        self.register_formats()
        game = None
        for tick in range(int(first), int(last) + 1):
            if tick == 0:
                game = self.start()
            elif tick == int(first):
                game = self._after_step(self.load(pickle.loads(Path(handover).read_bytes())))
            else:
                game = self._after_step(self.load(self.save(game)) if reloads else game)
            for suffix, data in self._state_of(game).files.items():
                Path(folder, f"tick{tick}{suffix}").write_bytes(data)
        if handover:
            Path(handover).write_bytes(cloudpickle.dumps(self.save(game)))

    def _after_step(self, game: Any) -> Any:
        """Return the game after one step. If that is ambiguous, the caller must specify it."""
        if self.in_place is not None:
            result = self.step(game)
            return game if self.in_place else result
        before = self._state_of(game).files
        result = self.step(game)
        if result is None or result is game:
            return game
        if self._state_of(game).files != before:
            # This ends the child process, and the parent shows it.
            sys.exit(
                "step has changed the game, and has also returned something else. "
                "Pass in_place=True if it returns no game, or in_place=False if it does."
            )
        return result

    def _state_of(self, game: Any) -> State:
        return as_state(self.state(game), convert=self.convert)


def compare_processes(
    game: GameUnderTest, run_count: int, options: CompareOptions, caller: Namespace
) -> Comparison:
    """Play a game `run_count` times, and twice more with reloads if it can save. Compare all."""
    can_save = game.save is not None
    can_load = game.load is not None
    fewest_runs = 1 if can_save else 2
    if can_save != can_load or run_count < fewest_runs:
        raise CivError("give both save and load, or two runs or more", "bad-argument")
    if game.ticks < 1:
        raise CivError("ticks must be at least 1", "bad-argument")
    with tempfile.TemporaryDirectory() as scratch:
        play = [*child_command(game, caller, Path(scratch)), "play", OUT]
        runs = numbered_runs([*play, "0", str(game.ticks), ""], run_count)
        if can_save:
            # Only a fresh process shows what a game keeps outside its save, as in a module's cache.
            ends = sorted({game.ticks * part // _RESTARTS for part in range(1, _RESTARTS + 1)})
            handover = str(Path(scratch, "saved.pickle"))
            legs = [[*play, str(a + 1), str(b), "", handover] for a, b in pairwise([-1, *ends])]
            runs.append(Run("reloaded", [[*play, "0", str(game.ticks), "reload"]], hash_seed=1))
            runs.append(Run("restarted", legs, hash_seed=1))
        return compare_runs(runs, options._replace(tick_pattern=r"tick(\d+)"))
