"""One call for a game's test suite: the same states under other hash seeds, and after a reload."""

from collections.abc import Callable
from typing import Any, Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.desync.compare_options import CompareKeywords, CompareOptions, Ignored
from civtools.desync.determinism import GameUnderTest, compare_processes
from civtools.desync.formats.objects import Converter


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
    **keywords: Unpack[CompareKeywords],
) -> None:
    """Play a game in several processes, and raise AssertionError with the diff if they differ.

    `start` makes a game, `step` advances it or returns the next, and `state` gives its data. With
    `save` and `load`, each tick is also played from a saved and loaded copy.
    """
    register_saves()
    options = CompareOptions.of_call(assert_deterministic, ignore, keywords)
    game = GameUnderTest(start, step, state, save, load, convert, ticks, register_saves)
    found = compare_processes(game, runs, options)
    if found.failed:
        raise AssertionError(str(found))
