"""The power graph, as coordinates for the page's SVG."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from civtools.analysis.history.tribes import names_by_entry
from civtools.analysis.history.wars import past_wars
from civtools.model import tables
from civtools.model.calendar import year_of, year_text
from civtools.model.save import Civ
from civtools.rules.log import endings_by_slot
from civtools.save import Save

# In the units of the SVG in `sections.html`.
_LEFT = 40
_TOP = 10
_WIDTH = 560
_HEIGHT = 240
BOX = (_LEFT, _TOP, _WIDTH, _HEIGHT)
_MIN_SVG_HEIGHT = 290
_LABEL_GAP = 15
_ROOM_BELOW_LABELS = 20

_DATE_INTERVALS = 4
# A dash pattern for each civ slot, so that the lines differ in more than color.
_DASHES = ("", "", "10 3", "4 2", "14 3 3 3", "7 4", "20 3", "14 3 3 3 3 3")


class PowerLine(TypedDict):
    """One civ's line. `points` and `dashes` are in SVG syntax."""

    slot: int
    name: str
    points: str
    dashes: str
    label_y: float


class PowerGraph(TypedDict):
    """The graph's lines, the x of each date label, and the y of each grid line."""

    lines: list[PowerLine]
    height: float
    years: list[tuple[float, str]]
    levels: list[tuple[float, int]]


class _Axes(NamedTuple):
    """The ranges of the axes, which convert a turn and a power to coordinates."""

    last_turn: int
    peak: int

    def x(self, turn: int) -> float:
        return round(_LEFT + _WIDTH * turn / self.last_turn, 1)

    def y(self, power: int) -> float:
        return round(_TOP + _HEIGHT * (1 - power / self.peak), 1)


class _Curve(NamedTuple):
    """One civ's points, and the y of the last one."""

    slot: int
    name: str
    points: list[tuple[float, float]]
    end_y: float


def power_graph(save: Save) -> PowerGraph | None:
    """Return a graph of each civ's power over time, or None if there are too few samples."""
    last_turn = min(max(save.game.turn, 1), tables.TURNS_PER_GRAPH_ROW * len(save.game.power_graph))
    samples = _samples(save, last_turn)
    peak = 0
    for _barbarians, *nations in samples.values():
        peak = max(peak, *nations)
    if len(samples) < 2 or peak == 0:
        return None

    axes = _Axes(last_turn, peak)
    lines = _place_labels(list(_curves(save, samples, axes)))
    lowest_label = max((line["label_y"] for line in lines), default=0)
    return {
        "lines": lines,
        "height": max(_MIN_SVG_HEIGHT, lowest_label + _ROOM_BELOW_LABELS),
        "years": _dates(save, axes),
        "levels": [(axes.y(power), power) for power in (0, peak // 2, peak)],
    }


def _samples(save: Save, last_turn: int) -> dict[int, list[int]]:
    """Return each slot's power for every turn on which the game took a sample."""
    turns = range(0, last_turn + 1, tables.TURNS_PER_GRAPH_ROW)
    rows = zip(turns, save.game.power_graph, strict=False)
    return {turn: list(row) for turn, row in rows if any(row)}


def _rebel_start_turns(save: Save) -> dict[int, int]:
    """Return the turn on which rebels took each slot."""
    log = save.history
    starts = {}
    for war in past_wars(save):
        # An undated war is listed before the latest capture that could have caused it.
        if war.entry < len(log):
            starts[war.rebels] = log[war.entry].turn
        else:
            starts[war.rebels] = save.game.turn
    return starts


def _tenures(civ: Civ, rebel_starts: dict[int, int]) -> Iterator[tuple[str, range]]:
    """Yield the name of each civ that has held a slot, and the turns during which it did."""
    log = civ.save.history
    holders = names_by_entry(civ, log)
    start = 0
    for ending in endings_by_slot(civ.save)[civ.slot]:
        yield holders[log.index(ending)].name, range(start, ending.turn)
        start = ending.turn + 1
    if civ.active:
        start = max(start, rebel_starts.get(civ.slot, 0))
        yield civ.title, range(start, civ.save.game.turn + 1)


def _curves(save: Save, samples: dict[int, list[int]], axes: _Axes) -> Iterator[_Curve]:
    rebel_starts = _rebel_start_turns(save)
    for civ in save.civs.nations:
        for name, turns in _tenures(civ, rebel_starts):
            points = []
            for turn, powers in samples.items():
                if turn in turns:
                    points.append((axes.x(turn), axes.y(powers[civ.slot])))
            if len(points) >= 2:
                _, end_y = points[-1]
                yield _Curve(civ.slot, name, points, end_y)


def _place_labels(curves: list[_Curve]) -> list[PowerLine]:
    """Return the lines, each with a label beside its end, moved down to avoid overlaps."""
    lines = []
    label_y = 0.0
    for curve in sorted(curves, key=lambda curve: curve.end_y):
        label_y = max(curve.end_y, label_y + _LABEL_GAP)
        line = PowerLine(
            slot=curve.slot,
            name=curve.name,
            points=" ".join(f"{x},{y}" for x, y in curve.points),
            dashes=_DASHES[curve.slot],
            label_y=label_y,
        )
        lines.append(line)
    return lines


def _dates(save: Save, axes: _Axes) -> list[tuple[float, str]]:
    years = {}
    for interval in range(_DATE_INTERVALS + 1):
        turn = axes.last_turn * interval // _DATE_INTERVALS
        years[turn] = year_of(turn)
    if axes.last_turn == save.game.turn:
        # A save's year can differ from the standard year for its turn.
        years[axes.last_turn] = save.game.year
    return [(axes.x(turn), year_text(year)) for turn, year in years.items()]
