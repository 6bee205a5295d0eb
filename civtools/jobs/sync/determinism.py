"""One call for a game's test suite: the same states under other hash seeds, and after a reload."""

import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.formats.registry import as_state
from civtools.desync.formats.values import Converter
from civtools.jobs.sync.runs import compare_runs

_CHILD = """
import pickle, sys
with open(sys.argv[1], "rb") as file:
    sys.path[:] = pickle.load(file)
    pickle.load(file).play(sys.argv[2], reloading=len(sys.argv) > 3)
"""


class _Game(NamedTuple):
    start: Callable[[], Any]
    step: Callable[[Any], object]
    state: Callable[[Any], object]
    save: Callable[[Any], Any] | None
    load: Callable[[Any], Any] | None
    convert: Converter | None
    ticks: int

    def _after_step(self, game: Any) -> Any:
        result = self.step(game)
        return result if isinstance(result, type(game)) else game

    def play(self, folder: str, reloading: bool) -> None:
        game = shown = self.start()
        for tick in range(self.ticks + 1):
            state = as_state(self.state(shown), convert=self.convert)
            for suffix, data in state.files.items():
                Path(folder, f"{tick}{suffix}").write_bytes(data)
            if tick < self.ticks:
                twin = self.load(self.save(game)) if reloading and self.save and self.load else None
                game = self._after_step(game)
                shown = game if twin is None else self._after_step(twin)


def assert_deterministic(
    start: Callable[[], Any],
    step: Callable[[Any], object],
    state: Callable[[Any], object] = lambda game: game,
    *,
    ticks: int = 100,
    runs: int = 2,
    save: Callable[[Any], Any] | None = None,
    load: Callable[[Any], Any] | None = None,
    convert: Converter | None = None,
    ignore: Ignored = (),
    **options: Any,
) -> None:
    """Play a game in several processes, and raise AssertionError with the diff if they differ.

    `start` makes a game, `step` advances it or returns the next, and `state` gives its data. With
    `save` and `load`, each tick is also played from a saved and loaded copy.
    """
    import cloudpickle

    if (save is None) != (load is None) or runs + bool(save) < 2:
        raise CivError("give both save and load, or two runs or more", "bad-argument")
    with tempfile.TemporaryDirectory() as scratch:
        game = _Game(start, step, state, save, load, convert, ticks)
        file = Path(scratch, "game.pickle")
        file.write_bytes(pickle.dumps(sys.path) + cloudpickle.dumps(game))
        words = [sys.executable, "-c", _CHILD, str(file), "{out}"]
        commands = {f"run{number}": (words, number) for number in range(1, runs + 1)}
        commands |= {"reloaded": ([*words, "reloading"], 1)} if save else {}
        found = compare_runs(commands, CompareOptions.of(ignore, **options), None, None)
    if found.failed:
        raise AssertionError(str(found))
