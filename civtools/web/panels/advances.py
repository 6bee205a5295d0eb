"""The tree of a civ's advances."""

from functools import cache
from statistics import fmean

from civtools.model import tables
from civtools.model.prerequisites import PREREQUISITES, with_prerequisites
from civtools.model.save import Civ
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import AdvanceNode, Block, Step

_ADVANCES = list(PREREQUISITES)


def advances_panel(game: OpenGame, civ: int) -> Panel:
    """Show the advances as a tree, in which a click grants one with its prerequisites."""
    people = game.save.civs[civ]
    nations = [each for each in game.save.civs.nations if each.in_play]
    copies = {
        other.title: _knowing(people, set(filter(other.knows, _ADVANCES)))
        for other in nations
        if other is not people
    }
    advice = (
        "A click grants an advance with all that leads to it. "
        "On a known one, it takes that away with all that follows from it."
    )
    content: list[Block] = [
        blocks.row(
            blocks.choice("", "civ", civ, {each.slot: each.title for each in nations}),
            blocks.action("Add all", _knowing(people, set(_ADVANCES))),
            blocks.action("None", _knowing(people, set())),
            blocks.menu("Copy from a civ", copies),
        ),
        blocks.text(advice, "soft"),
        {"type": "advances", "nodes": [_node(people, advance) for advance in _ADVANCES]},
    ]
    return Panel(f"The {people.possessive} advances", content, wide=True)


def _knowing(civ: Civ, wanted: set[int]) -> Step:
    """Make the step after which a civ knows just some advances."""
    edits = [
        f"civs.{civ.slot}.advances.{int(advance)}={str(advance in wanted).lower()}"
        for advance in _ADVANCES
        if civ.knows(advance) != (advance in wanted)
    ]
    return ["patch", *edits]


def _node(civ: Civ, advance: int) -> AdvanceNode:
    name = tables.ADVANCES[advance]
    node: AdvanceNode = {
        "text": name,
        "label": f"Grant {name}",
        "tone": "closed",
        "tier": _tier(advance),
        "across": _places_across()[advance],
        "needs": [_ADVANCES.index(each) for each in PREREQUISITES[advance]],
        "step": ["grant", civ.slot, int(advance)],
    }
    if civ.knows(advance):
        kept = {
            each
            for each in _ADVANCES
            if civ.knows(each) and advance not in with_prerequisites(each)
        }
        return {**node, "tone": "known", "label": f"Take {name} away", "step": _knowing(civ, kept)}
    if all(map(civ.knows, PREREQUISITES[advance])):
        node["tone"] = "open"
    return node


@cache
def _tier(advance: int) -> int:
    return max((_tier(each) + 1 for each in PREREQUISITES[advance]), default=0)


@cache
def _places_across() -> dict[int, float]:
    """Spread each tier from 0 to 1, with each advance as near to its prerequisites as can be."""
    places: dict[int, float] = {}
    for tier in sorted(set(map(_tier, _ADVANCES))):
        row = [advance for advance in _ADVANCES if _tier(advance) == tier]
        row.sort(
            key=lambda advance: fmean([places[each] for each in PREREQUISITES[advance]] or [0])
        )
        for index, advance in enumerate(row):
            places[advance] = round((index + 0.5) / len(row), 3)
    return places
