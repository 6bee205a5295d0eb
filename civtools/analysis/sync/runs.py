"""`sync test` and `assert_deterministic`: running a game several times, and comparing the runs."""

from collections.abc import Callable, Sequence
from typing import Any, Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.common.arguments import calling_frame
from civtools.common.errors import FileName
from civtools.desync.comparison import Comparison
from civtools.desync.determinism import GameUnderTest, compare_processes
from civtools.desync.formats.values import Converter
from civtools.desync.isolation import outcomes, replay_check
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored
from civtools.desync.runs import USUAL_RUNS, compare_runs, runs_of_command


def sync_test(
    command: Sequence[FileName],
    *,
    runs: int = USUAL_RUNS,
    ignore: Ignored = (),
    keep: FileName | None = None,
    timeout: float | None = None,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    """Run a game under different hash seeds. `{out}` in its command is each run's folder.

    The result has `failed` for any difference, missing tick or crash. `keep` is a new folder in
    which the runs stay.
    """
    options = CompareOptions.of_call(sync_test, ignore, keywords)
    return compare_runs(runs_of_command(command, runs), options, keep, timeout)


def assert_deterministic(
    start: Callable[[], Any],
    step: Callable[[Any], object],
    state: Callable[[Any], object] = lambda game: game,
    *,
    ticks: int = 100,
    runs: int = USUAL_RUNS,
    in_place: bool | None = None,
    save: Callable[[Any], Any] | None = None,
    load: Callable[[Any], Any] | None = None,
    convert: Converter | None = None,
    ignore: Ignored = (),
    **keywords: Unpack[CompareKeywords],
) -> None:
    """Play a game in several processes, and raise AssertionError with the diff if they differ.

    `start` makes a game, and `state` gives its data. `step` changes the game or returns the next.
    If it changes the game and returns something else too, `in_place` must say which is the game.
    With `save` and `load`, the game is also played through reloads, in one process and in several.
    Each process executes the game's module again.
    """
    options = CompareOptions.of_call(assert_deterministic, ignore, keywords)
    game = GameUnderTest(start, step, state, save, load, in_place, convert, ticks, register_saves)
    if replay_check():
        return
    found = compare_processes(game, runs, options, caller=calling_frame().f_globals)
    failure = str(found) if found.failed else None
    outcomes.append(failure)
    if failure:
        raise AssertionError(failure)
