"""Checking the ticks in file names against the states' own tick fields and the files' times."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.discover.tick_files import TICK_KEY, TickFiles, fields_named, spread
from civtools.desync.formats.state import State
from civtools.desync.formats.text_state import TextState
from civtools.desync.options import CompareOptions

# These fields can contradict the names, though they are too vague to supply a tick.
_FIELD = re.compile(rf"{TICK_KEY.pattern}|@?(?:t|step|round)", re.I)
_FIELD_LINE = re.compile(rf"^({_FIELD.pattern})[ \t:=]+(\d{{1,18}})$", re.I | re.M)
_TEXT_SEARCHED = 1000
# Reading every state would be slow, and the first and last are enough to show a wrap-around.
_FEWEST_READ = 3
_MOST_READ = 64
# Zips and FAT drives round times to 2 seconds, and copying gives small files nearly equal times.
_COARSE_SECONDS = 2
_COPY_SECONDS = 0.005


def require_order(
    states: Sequence[TickFiles], options: CompareOptions, check_times: bool = True
) -> None:
    """Refuse ticks that were inferred from names if the states or their times contradict them."""
    by_tick = {files.tick: files for files in states if files.tick is not None}
    if options.tick_pattern or len(by_tick) < 2:
        return
    fields = dict(_sample_fields(by_tick, options))
    for path in next(iter(fields.values()), ()):
        values = {tick: each[path] for tick, each in fields.items() if path in each}
        # A value that repeats, such as whose turn it is, is not a tick.
        if len(set(values.values())) == len(fields):
            for (tick, value), (next_tick, next_value) in pairwise(values.items()):
                if value > next_value:
                    evidence = f"its {path} is {value}, and the other's is {next_value}"
                    raise _contradiction(by_tick[tick], by_tick[next_tick], evidence)
    if check_times:
        _require_rising_times([by_tick[tick] for tick in sorted(by_tick)])


def _contradiction(earlier: TickFiles, later: TickFiles, evidence: str) -> CivError:
    cause = f"its name puts it before {later.path.name}, but {evidence}"
    return CivError(cause, "which-tick", file=earlier.path, subcode="contradicted-order")


def _sample_fields(
    by_tick: dict[int, TickFiles], options: CompareOptions
) -> Iterator[tuple[int, dict[str, int]]]:
    """Yield the tick fields of evenly spaced states, if the first readable one has any."""
    ticks = sorted(by_tick)
    count = 0
    for tick in ticks[:_FEWEST_READ]:
        with suppress(CivError):
            state = by_tick[tick].read(options)
            if state.data:
                if not _tick_fields(state):
                    return
                count = limits.MIB // len(state.data)
                break
    for tick in spread(ticks, min(max(count, _FEWEST_READ), _MOST_READ)):
        with suppress(CivError):
            if fields := _tick_fields(by_tick[tick].read(options)):
                yield tick, fields


def _tick_fields(state: State) -> dict[str, int]:
    if isinstance(state, TextState) and state.document is None:
        lines = _FIELD_LINE.findall(state.text[:_TEXT_SEARCHED].rpartition("\n")[0] or state.text)
        return {name: int(value) for name, value in reversed(lines)}
    return fields_named(_FIELD, state)


def _require_rising_times(states: list[TickFiles]) -> None:
    timed = []
    for files in states:
        # A running game may delete a state at any time.
        with suppress(OSError, ValueError):
            timed.append((max(file.stat().st_mtime for file in files.files().values()), files))
    times = sorted(time for time, _ in timed)
    shared = sum(later - earlier <= _COPY_SECONDS for earlier, later in pairwise(times))
    tolerance = _COARSE_SECONDS if shared or len(times) == 2 else 0
    if shared and shared >= len(times) // 2:
        # The times do not differ, as in a copy. Several newer files first still show a wrap-around.
        timed = [min(timed[:2], key=lambda each: each[0]), timed[-1]]
    newest_time, newest = float("-inf"), states[0]
    for time, files in timed:
        if time + tolerance < newest_time:
            raise _contradiction(newest, files, "it was written later")
        if time > newest_time:
            newest_time, newest = time, files
