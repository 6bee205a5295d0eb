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

# The run that goes on in fresh processes takes so many of them.
_PROCESSES_IN_RELAY = 5


class GameUnderTest(NamedTuple):
    """The functions of a game, as `assert_deterministic` takes them, to send to each process.

    register_formats: is called first in each process, which starts with the general formats only.
    """

    start: Callable[[], Any]
    step: Callable[[Any], object]
    state: Callable[[Any], object]
    save: Callable[[Any], Any] | None
    load: Callable[[Any], Any] | None
    in_place: bool | None
    convert: Converter | None
    ticks: int
    register_formats: Callable[[], None]

    def play(self, folder: str) -> None:
        """Play from the start to the end."""
        self._play_on(self._started(folder), folder, range(1, self.ticks + 1))

    def play_reloading(self, folder: str) -> None:
        """Save and load before every tick, which shows what a save loses at any of them."""
        assert self.save and self.load
        game = self._started(folder)
        for tick in range(1, self.ticks + 1):
            game = self._play_on(self.load(self.save(game)), folder, range(tick, tick + 1))

    def play_leg(self, folder: str, after: str, last: str, handover: str) -> None:
        """Load what the process before has saved, play some ticks, and save for the next.

        Only a fresh process shows what a game keeps outside its save, as in a module's cache.
        """
        assert self.save and self.load
        file = Path(handover)
        if file.exists():
            self.register_formats()
            game = self.load(pickle.loads(file.read_bytes()))
        else:
            game = self._started(folder)
        game = self._play_on(game, folder, range(int(after) + 1, int(last) + 1))
        file.write_bytes(cloudpickle.dumps(self.save(game)))

    def _started(self, folder: str) -> Any:
        self.register_formats()
        game = self.start()
        self._write_state(game, folder, tick=0)
        return game

    def _play_on(self, game: Any, folder: str, ticks: range) -> Any:
        for tick in ticks:
            game = self._after_step(game)
            self._write_state(game, folder, tick)
        return game

    def _after_step(self, game: Any) -> Any:
        """Make a step. Where it is not plain what the game is after it, the caller must say."""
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

    def _write_state(self, game: Any, folder: str, tick: int) -> None:
        for suffix, data in self._state_of(game).files.items():
            Path(folder, f"tick{tick}{suffix}").write_bytes(data)


def compare_processes(
    game: GameUnderTest, run_count: int, options: CompareOptions, caller: Namespace
) -> Comparison:
    """Play a game so many times, and twice more with reloads if it can save, and compare all."""
    can_save = game.save is not None
    can_load = game.load is not None
    fewest_runs = 1 if can_save else 2
    if can_save != can_load or run_count < fewest_runs:
        raise CivError("give both save and load, or two runs or more", "bad-argument")
    if game.ticks < 1:
        raise CivError("it takes one tick or more", "bad-argument")
    with tempfile.TemporaryDirectory() as scratch:
        child = child_command(game, caller, Path(scratch))
        runs = numbered_runs([*child, "play", OUT], run_count)
        if can_save:
            handover = str(Path(scratch, "saved.pickle"))
            legs = [
                [*child, "play_leg", OUT, str(after), str(last), handover]
                for after, last in _legs(game.ticks)
            ]
            runs.append(Run("reloaded", [[*child, "play_reloading", OUT]], hash_seed=1))
            runs.append(Run("restarted", legs, hash_seed=1))
        return compare_runs(runs, options._replace(tick_pattern=r"tick(\d+)"))


def _legs(ticks: int) -> list[tuple[int, int]]:
    """Cut a game into stretches, each as the tick before it and its last."""
    ends = {ticks * number // _PROCESSES_IN_RELAY for number in range(1, _PROCESSES_IN_RELAY + 1)}
    return list(pairwise([0, *sorted(ends)]))
