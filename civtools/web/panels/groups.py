"""The groups of a report's sidebar, such as the sections of a diff, as folds of a panel."""

from collections.abc import Iterable

from civtools.analysis.report.sidebar import Group
from civtools.web.panels import blocks
from civtools.web.protocol_blocks import Block

_MOST_ITEMS = 300
_TECHNICAL = ("Bookkeeping", "Leftovers")


def folds_of(groups: Iterable[Group], opened: int) -> list[Block]:
    """Make a fold for each group. The first few, as many as `opened`, start open."""
    return [_fold(group, is_open=index < opened) for index, group in enumerate(groups)]


def _fold(group: Group, is_open: bool) -> Block:
    lines: list[Block] = []
    for item in group.items[:_MOST_ITEMS]:
        if item.title:
            lines.append(blocks.heading(item.title))
        lines += [blocks.spot(line, item.places) for line in item.lines]
    left_out = len(group.items) - _MOST_ITEMS
    if left_out > 0:
        lines.append(blocks.text(f"… and {left_out:,} more", "soft"))
    fold = blocks.fold(group.title, lines, is_open=is_open, note=len(group.items))
    if group.title in _TECHNICAL:
        return blocks.technical(fold)
    return fold
