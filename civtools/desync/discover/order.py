"""Autosaves whose names take turns, so that their numbers are slots and not ticks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from civtools.common.errors import CivError
from civtools.common.path_syntax import escape, join_path
from civtools.common.wording import some_of
from civtools.desync.discover.ticks import NumberInName
from civtools.desync.formats.state import State
from civtools.desync.options import DEFAULT_OPTIONS

_SLOT_WORD = re.compile(r"(?i)((auto|quick)[ _-]?(save)?|slot|backup)[ _.#-]?$")
_TICK_KEY = re.compile(
    r"(?i)@?(current_?|game_?)?(turn|tick|frame|ticks_?game)(_?(at|no|num|number|count))?"
)
_MOST_SLOTS = 30
_DEEPEST_TICK = 4


def may_be_slots(series: Mapping[str, NumberInName]) -> bool:
    """Tell whether a series has few and low numbers, and no word says that they are ticks."""
    values = [number.value for number in series.values()]
    is_labelled = any(number.follows_tick_word for number in series.values())
    return bool(values) and min(values) <= 1 and max(values) <= _MOST_SLOTS and not is_labelled


def are_named_as_slots(series: Mapping[str, NumberInName]) -> bool:
    """Tell whether a series has names such as `autosave1`."""
    are_named = all(_SLOT_WORD.search(number.text_before) for number in series.values())
    return are_named and may_be_slots(series)


def tick_fields(state: State) -> dict[str, int]:
    """Find the values near the top of a state that are named as ticks are, by their paths."""
    found: dict[str, int] = {}
    for leaf in state.leaves(DEFAULT_OPTIONS):
        if document := leaf.state.document:
            found.update(_tick_fields_in(document.value, leaf.path, _DEEPEST_TICK))
    return found


def _tick_fields_in(value: Any, path: str, depth: int) -> Iterator[tuple[str, int]]:
    if not isinstance(value, dict) or depth == 0:
        return
    for key, part in value.items():
        if isinstance(part, dict):
            yield from _tick_fields_in(part, join_path(path, escape(key)), depth - 1)
        elif type(part) is int and part >= 0 and _TICK_KEY.fullmatch(key):
            yield join_path(path, escape(key)), part


def tick_of_slot(state: State, slot: int) -> int:
    """Find the tick of a state in a numbered slot. That is the number, if the state says so."""
    fields = tick_fields(state)
    ticks = set(fields.values())
    if slot in ticks:
        return slot
    if len(ticks) == 1:
        return ticks.pop()
    cause = "names like this take turns, so its number is no tick"
    if fields:
        cause += f", and the tick could be {some_of(fields)}"
    raise CivError(cause, "which-tick")


def starts_over(values: Sequence[float], least_step: float = 0) -> bool:
    """Tell whether values rise, but for one step back to below the first."""
    steps_back = [earlier - later for earlier, later in pairwise(values) if later < earlier]
    return len(steps_back) == 1 and steps_back[0] > least_step and values[-1] < values[0]
