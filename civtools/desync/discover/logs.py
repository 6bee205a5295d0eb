"""Cutting one log into ticks: at the lines that start one, or by a field of its JSON Lines."""

from collections.abc import Callable
from typing import NamedTuple

from civtools.common.errors import CivError, UnknownNameError, concerning
from civtools.common.jsondata import canonical_text
from civtools.desync.discover.tick_files import Piece, tick_at
from civtools.desync.discover.ticks import by_pattern
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.state import State
from civtools.desync.formats.text_reading import KEEPING_BYTES
from civtools.desync.formats.text_state import TextState
from civtools.desync.options import CompareOptions


class CutLog(NamedTuple):
    """A log's pieces by tick, and what stands before the first.

    trouble: why its last line could not be read, if it could not.
    """

    pieces: dict[int, Piece]
    start: bytes
    trouble: str = ""


def cut_log(state: State, options: CompareOptions) -> CutLog | None:
    """Cut a state into ticks, if it is a log and the options say how."""
    if options.tick_line and (text := state.as_text_state()):
        assert isinstance(text, TextState)
        return _cut_text(text, options.tick_line, state.frame)
    if options.tick_field and isinstance(state, TextState) and state.text.lstrip().startswith("{"):
        return _cut_json_lines(state, options.tick_field)
    return None


def _lines_by_tick(
    lines: list[str], tick_of: Callable[[str], int | None]
) -> tuple[list[str], dict[int, list[str]]]:
    """Give the lines before the first tick, and those of each. Other lines join the last."""
    start: list[str] = []
    by_tick: dict[int, list[str]] = {}
    current = None
    for number, line in enumerate(lines, start=1):
        with concerning(detail=f"line {number}"):
            tick = tick_of(line)
            if tick is not None and current is not None and tick < current:
                cause = f"the log goes back from tick {current} to {tick}; keep one pass of it"
                raise CivError(cause, "bad-argument")
        if tick is not None:
            current = tick
        if current is None:
            start.append(line)
        else:
            by_tick.setdefault(current, []).append(line)
    return start, by_tick


def _encoded(lines: list[str], frame: dict[str, str] | None = None) -> bytes:
    if frame:
        lines = [canonical_text(frame), *lines]
    return "".join(f"{line}\n" for line in lines).encode(errors=KEEPING_BYTES)


def _cut_text(log: TextState, pattern: str, frame: dict[str, str]) -> CutLog:
    def tick_of(line: str) -> int | None:
        number = by_pattern(line, pattern)
        return number.value if number else None

    start, by_tick = _lines_by_tick(log.text.removesuffix("\n").split("\n"), tick_of)
    pieces = {tick: Piece(".txt", _encoded(lines)) for tick, lines in by_tick.items()}
    return CutLog(pieces, _encoded(start, frame))


def _cut_json_lines(log: TextState, field: str) -> CutLog:
    def tick_of(line: str) -> int | None:
        if not line.strip():
            return None
        try:
            return tick_at(JsonState.of_data(_encoded([line])), field)
        except UnknownNameError:
            return None

    lines = log.text.rstrip().split("\n")
    trouble = ""
    try:
        tick_of(lines[-1])
    except CivError as error:
        # A game that has crashed leaves half a line. The ticks before it can still differ.
        trouble = f"line {len(lines)} could not be read: {error.cause}"
        del lines[-1]
    start, by_tick = _lines_by_tick(lines, tick_of)
    pieces = {tick: Piece(".json", _as_json(lines)) for tick, lines in by_tick.items()}
    return CutLog(pieces, _encoded(start, log.frame), trouble)


def _as_json(lines: list[str]) -> bytes:
    """Give a tick's one document, or its several as a list."""
    documents = [line for line in lines if line.strip()]
    if len(documents) > 1:
        documents = ["[" + ",\n".join(documents) + "]"]
    return _encoded(documents)
