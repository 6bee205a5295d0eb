"""The power graph, as coordinates for the page's SVG."""

from typing import Any

from civtools.model.calendar import year_of, year_text
from civtools.model.save import Save

LEFT, TOP, WIDTH, HEIGHT = 40, 10, 560, 240
_TURNS_PER_SAMPLE = 4
_LABEL_GAP = 15
_DASHES = ("", "", "8 3", "2 3", "12 3 2 3", "5 5", "1 2", "14 5")


def power_graph(save: Save) -> dict[str, Any] | None:
    samples = [list(row) for row in save.game.power_graph]
    while samples and not any(samples[-1]):
        samples.pop()
    peak = max((value for row in samples for value in row[1:]), default=0)
    if len(samples) < 2 or not peak:
        return None

    def x(index: int) -> float:
        return round(LEFT + WIDTH * index / (len(samples) - 1), 1)

    def y(value: float) -> float:
        return round(TOP + HEIGHT * (1 - value / peak), 1)

    lines: list[dict[str, Any]] = []
    label_y = float(TOP + HEIGHT + _LABEL_GAP)
    for civ in sorted(save.civs.nations, key=lambda civ: samples[-1][civ.slot]):
        if any(row[civ.slot] for row in samples):
            label_y = min(y(samples[-1][civ.slot]), label_y - _LABEL_GAP)
            points = " ".join(f"{x(index)},{y(row[civ.slot])}" for index, row in enumerate(samples))
            look = {"dashes": _DASHES[civ.slot], "label_y": label_y}
            lines.append({"slot": civ.slot, "name": civ.title, "points": points, **look})
    overflow = max(TOP - label_y, 0)
    marks = sorted({(len(samples) - 1) * step // 4 for step in range(5)})
    return {
        "lines": [{**line, "label_y": line["label_y"] + overflow} for line in lines],
        "years": [
            (x(index), year_text(year_of((index + 1) * _TURNS_PER_SAMPLE))) for index in marks
        ],
        "levels": [(y(value), value) for value in (0, peak // 2, peak)],
    }
