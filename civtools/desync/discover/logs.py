"""Splitting one log into ticks: at the lines that start one, or by a field of its JSON Lines."""

from contextlib import suppress
from typing import NamedTuple

from civtools.common.errors import CivError, UnknownNameError, error_context
from civtools.common.jsondata import canonical_text
from civtools.desync.discover.tick_files import tick_at
from civtools.desync.discover.ticks import ticks_by_pattern
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.state import State
from civtools.desync.formats.text_reading import KEEPING_BYTES
from civtools.desync.formats.text_state import TextState
from civtools.desync.options import CompareOptions


class SplitLog(NamedTuple):
    """The last game in a log.

    pieces: the suffix and content of each tick.
    start: what comes before its first tick. It is empty if that is an older game.
    first_line: the line number of its first tick if older games come before it, or else 0.
    error: why its last line could not be read, if it could not.
    """

    pieces: dict[int, tuple[str, bytes]]
    start: bytes
    first_line: int
    error: str


def split_log(state: State, options: CompareOptions) -> SplitLog | None:
    """Split a state into ticks, if it is a log and the options say how."""
    text = state.as_text_state() if options.tick_line else state
    if not isinstance(text, TextState):
        return None
    failure = ""
    if options.tick_line:
        lines = text.text.removesuffix("\n").split("\n")
        numbers = ticks_by_pattern(lines, options.tick_line)
        ticks = {index: numbers[line].value for index, line in enumerate(lines) if line in numbers}
    elif options.tick_field and text.text.lstrip().startswith("{"):
        lines = text.text.rstrip().split("\n")
        ticks, failure = _json_ticks(lines, options.tick_field)
        lines = lines[:-1] if failure else lines
    else:
        return None

    first = _start_of_last_game(ticks)
    by_tick: dict[int, list[str]] = {}
    current = 0
    for index in range(first, len(lines)) if ticks else ():
        current = ticks.get(index, current)
        by_tick.setdefault(current, []).append(lines[index])
    pieces = {
        tick: (".txt", _encode(each)) if options.tick_line else (".json", _json_piece(each))
        for tick, each in by_tick.items()
    }
    if first > min(ticks, default=0):
        return SplitLog(pieces, b"", first + 1, failure)
    frame = [canonical_text(state.frame)] if state.frame else []
    return SplitLog(pieces, _encode(frame + lines[:first]), 0, failure)


def _start_of_last_game(ticks: dict[int, int]) -> int:
    """Return the index of the last game's first line, given the tick of each line that has one.

    A new game goes back to the previous game's first tick, or earlier. Going back less far could
    be a reload or another game, so that is refused.
    """
    first = previous = min(ticks, default=0)
    reload = None
    for index, tick in ticks.items():
        if tick < ticks[previous] and tick <= ticks[first]:
            first, reload = index, None
        elif tick < ticks[previous]:
            reload = f"line {index + 1}: the log goes back from tick {ticks[previous]} to {tick}"
        previous = index
    if reload:
        raise CivError(
            f"{reload}", "bad-argument", hint="delete the lines of one of the two passes"
        )
    return first


def _json_ticks(lines: list[str], field: str) -> tuple[dict[int, int], str]:
    """Return the tick of each line that has one, and any failure with the last line."""
    ticks = {}
    for index, line in enumerate(lines):
        try:
            with (
                error_context(detail=f"line {index + 1} could not be read"),
                suppress(UnknownNameError),
            ):
                if line.strip():
                    ticks[index] = tick_at(JsonState.of_data(_encode([line])), field)
        except CivError as error:
            # A game that crashed leaves half a line. The ticks before it can still differ.
            if index < len(lines) - 1:
                raise
            return ticks, error.cause
    return ticks, ""


def _encode(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors=KEEPING_BYTES)


def _json_piece(lines: list[str]) -> bytes:
    """Return a tick's one document, or its several documents as a list."""
    documents = [line for line in lines if line.strip()]
    if len(documents) > 1:
        documents = ["[" + ",\n".join(documents) + "]"]
    return _encode(documents)
