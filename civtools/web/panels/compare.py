"""The Compare panel: what happened between the open game and another save."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.explain import explain
from civtools.analysis.listing import is_same_game, progress_of
from civtools.analysis.replay.view import all_steps
from civtools.changes.diff import COUNTERS, UNUSED_BYTES
from civtools.changes.view import change_blocks, event_blocks, note_blocks
from civtools.common.errors import CivError
from civtools.maps.viewer.world import world_of
from civtools.model.calendar import year_text
from civtools.output.document import Details, Headline, Section
from civtools.save import Save
from civtools.web.catalog import title_of
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence, render, show, show_error
from civtools.web.panels.panel import Panel
from civtools.web.protocol import Address


def compare_panel(
    game: OpenGame, other: str = "", swapped: str = "", before: bool = False
) -> Panel:
    """Compare the game with the save whose key is `other`, from the earlier to the later.

    Within one turn the order can be a guess, so it is reversed if `swapped` is that key too. The
    map shows the later save, or with `before` the earlier one.
    """
    here = {"name": "compare", "other": other, "swapped": other if swapped == other else ""}
    page = partial(render, "compare.html", here=here, labels=game.catalog.labels())
    if not other:
        return Panel("Compare", page(error=None, names=None))
    try:
        old, new = in_order(game, here)
    except CivError as error:
        return Panel("Compare", page(error=as_sentence(error.cause), names=None))

    html = page(
        error=None,
        before=before,
        names=[
            f"{'this game' if save is game.save else title_of(other)} ({year_text(save.game.year)})"
            for save in (old, new)
        ],
        gains=list(_gains(old, new)),
        explanation=_explanation(old, new),
        changes=show_changes(old, new, open_count=1),
    )
    if before:
        world = world_of(old, new, is_earlier=True, open_game=game.save)
    else:
        world = world_of(new, old, open_game=game.save)
    return Panel("Compare", html, world=world, address=here | {"before": before})


def in_order(game: OpenGame, address: Address) -> tuple[Save, Save]:
    """Return the two saves that a Compare panel shows, with the earlier first unless swapped."""
    own, other = game.save, game.catalog.load(address["other"])
    is_own_earlier = progress_of(own) < progress_of(other)
    is_swapped = address.get("swapped") == address["other"]
    return (own, other) if is_own_earlier != is_swapped else (other, own)


def _gains(old: Save, new: Save) -> Iterator[tuple[str, str, int, int]]:
    """Yield the label, icon, later value and change of the player's main figures."""
    was, now = (save.civs.get(save.game.human) for save in (old, new))
    if was is None or now is None or was.slot != now.slot or not is_same_game(old, new):
        return
    yield "Your gold", "gold", now.treasury, now.treasury - was.treasury
    yield "Cities", "city", len(now.cities), len(now.cities) - len(was.cities)
    yield "Advances", "science", len(now.advances), len(now.advances) - len(was.advances)


def show_changes(old: Save, new: Save, open_count: int) -> Markup:
    """Return the differences between two saves in sections, of which the first few are open."""
    diff = diff_saves(old, new)
    blocks = [*event_blocks(diff), *change_blocks(diff.changes)]
    return render(
        "changes.html",
        sections=[block for block in blocks if isinstance(block, Section)],
        counts=Counter(change.section for change in diff.changes),
        technical=(COUNTERS, UNUSED_BYTES),
        open_count=open_count,
        notes=list(note_blocks(diff)),
    )


def _explanation(old: Save, new: Save) -> Markup:
    try:
        explanation = explain(old, new)
        if not (explanation.captures or explanation.destroyed or explanation.impossible):
            return show([Headline(explanation.headline)])
        headline, *rest = blocks = list(explanation.to_document())
        if explanation.turns_between and not explanation.impossible:
            # The list of events already has the captures.
            return show([headline, Details("Causes and certainty", rest)])
        if not explanation.turns_between:
            for capture in explanation.replay.captures:
                blocks.append(Details(f"Steps at {capture.staged.city}", all_steps(capture)))
        return show(blocks)
    except CivError as error:
        return show_error(error, "The changes cannot be explained")
