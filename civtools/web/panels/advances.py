"""The tree of a civ's advances."""

from functools import cache
from statistics import fmean
from typing import NamedTuple

from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.prerequisites import PREREQUISITES, with_prerequisites
from civtools.model.save import Civ
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.panel import Panel
from civtools.web.protocol import Step

_ADVANCES = list(PREREQUISITES)


class _Node(NamedTuple):
    number: int
    name: str
    x: float
    y: float
    state: str
    label: str
    step: Step


def advances_panel(game: OpenGame, civ: int) -> Panel:
    """Show the advances as a tree, in which a click grants one with its prerequisites."""
    shown = game.save.civs[civ]
    known = _known(shown)
    civs = [each for each in game.save.civs if each.in_play or each.slot == civ]
    html = render(
        "advances.html",
        civ=civ,
        civ_names={each.slot: each.title for each in civs},
        add_all=_set_advances(civ, known, set(_ADVANCES)),
        remove_all=_set_advances(civ, known, set()),
        copies={
            other.title: _set_advances(civ, known, _known(other))
            for other in civs
            if other is not shown
        },
        tier_count=max(map(_tier, _ADVANCES)) + 1,
        edges=_edges(),
        nodes=[_node(civ, known, advance) for advance in _ADVANCES],
    )
    return Panel(f"The {shown.possessive} advances", html, wide=True)


def _known(civ: Civ) -> set[int]:
    return set(filter(civ.knows, _ADVANCES))


def _set_advances(civ: int, known: set[int], wanted: set[int]) -> Step:
    """Return the step after which a civ knows exactly the `wanted` advances."""
    edits = [
        f"civs.{civ}.advances.{int(advance)}={str(advance in wanted).lower()}"
        for advance in _ADVANCES
        if (advance in known) != (advance in wanted)
    ]
    return ["patch", *edits]


def _node(civ: int, known: set[int], advance: int) -> _Node:
    name = tables.ADVANCES[advance]
    if advance in known:
        kept = {each for each in known if advance not in with_prerequisites(each)}
        state, label, step = "known", f"Remove {name}", _set_advances(civ, known, kept)
        if dependents := len(known - kept) - 1:
            label += f", and {pluralize(dependents, 'advance')} based on it"
    else:
        state = "open" if known.issuperset(PREREQUISITES[advance]) else "closed"
        label, step = f"Grant {name}", ["grant", civ, int(advance)]
    return _Node(int(advance), name, *_layout()[advance], state, label, step)


@cache
def _tier(advance: int) -> int:
    return max((_tier(each) + 1 for each in PREREQUISITES[advance]), default=0)


@cache
def _layout() -> dict[int, tuple[float, float]]:
    """Return each advance's center, in percent across and tiers down, near its prerequisites."""
    centers: dict[int, tuple[float, float]] = {}
    for tier in sorted(set(map(_tier, _ADVANCES))):
        row = [advance for advance in _ADVANCES if _tier(advance) == tier]
        row.sort(
            key=lambda advance: fmean([centers[each][0] for each in PREREQUISITES[advance]] or [0])
        )
        for index, advance in enumerate(row):
            centers[advance] = round(100 * (index + 0.5) / len(row), 1), tier + 0.5
    return centers


@cache
def _edges() -> list[tuple[str, str]]:
    """Return the two advances and the SVG path of each line from a prerequisite."""
    edges = []
    for advance, (x, y) in _layout().items():
        for prerequisite in PREREQUISITES[advance]:
            from_x, from_y = _layout()[prerequisite]
            bend = (y + from_y) / 2
            curve = f"M{from_x} {from_y}C{from_x} {bend} {x} {bend} {x} {y}"
            edges.append((f"{int(prerequisite)} {int(advance)}", curve))
    return edges
