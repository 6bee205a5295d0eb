"""The power graph, as coordinates for the page's SVG."""

from collections.abc import Iterator
from typing import Any

from civtools.analysis.history.tribes import holders_of
from civtools.analysis.history.wars import past_wars
from civtools.model.calendar import year_of, year_text
from civtools.model.save import Civ, Save
from civtools.rules.log import endings_by_slot

LEFT, TOP, WIDTH, HEIGHT = 40, 10, 560, 240
_TURNS_PER_SAMPLE = 4
_LABEL_GAP = 15
_DASHES = ("", "", "10 3", "4 2", "14 3 3 3", "7 4", "20 3", "14 3 3 3 3 3")


def _lives(civ: Civ, births: dict[int, int]) -> Iterator[tuple[str, range]]:
    """Each tribe that has held a slot, with its turns."""
    entries, start = civ.save.history, 0
    holders = holders_of(civ, entries)
    for ending in endings_by_slot(civ.save)[civ.slot]:
        yield holders[entries.index(ending)].name, range(start, ending.turn)
        start = ending.turn + 1
    if civ.active:
        yield civ.title, range(max(start, births.get(civ.slot, 0)), civ.save.game.turn + 1)


def power_graph(save: Save) -> dict[str, Any] | None:
    now = min(max(save.game.turn, 1), _TURNS_PER_SAMPLE * len(save.game.power_graph))
    samples = {
        turn: list(row)
        for turn, row in zip(
            range(0, now + 1, _TURNS_PER_SAMPLE), save.game.power_graph, strict=False
        )
        if any(row)
    }
    peak = max((value for row in samples.values() for value in row[1:]), default=0)
    if len(samples) < 2 or not peak:
        return None

    def x(turn: int) -> float:
        return round(LEFT + WIDTH * turn / now, 1)

    def y(value: float) -> float:
        return round(TOP + HEIGHT * (1 - value / peak), 1)

    log = save.history
    # A war with no date is told before the latest fall that it can have been.
    births = {
        war.rebels: log[war.entry].turn if war.entry < len(log) else save.game.turn
        for war in past_wars(save)
    }
    lives = [
        (civ.slot, name, points)
        for civ in save.civs.nations
        for name, turns in _lives(civ, births)
        if (
            points := [
                (x(turn), y(row[civ.slot])) for turn, row in samples.items() if turn in turns
            ]
        )[1:]
    ]
    lines, label_y = [], 0.0
    for slot, name, points in sorted(lives, key=lambda life: life[2][-1][1]):
        label_y = max(points[-1][1], label_y + _LABEL_GAP)
        path = " ".join(f"{left},{top}" for left, top in points)
        lines.append(
            {
                "slot": slot,
                "name": name,
                "points": path,
                "dashes": _DASHES[slot],
                "label_y": label_y,
            }
        )
    dates = {turn: year_of(turn) for turn in (now * step // 4 for step in range(5))}
    dates |= {now: save.game.year} if now == save.game.turn else {}
    return {
        "lines": lines,
        "height": max(290, label_y + 20),
        "years": [(x(turn), year_text(year)) for turn, year in dates.items()],
        "levels": [(y(value), value) for value in (0, peak // 2, peak)],
    }
