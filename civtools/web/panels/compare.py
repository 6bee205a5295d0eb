"""The Compare panel: what happened between the open game and another save."""

from collections import Counter

from markupsafe import Markup

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.explain import explain
from civtools.analysis.listing import progress_of
from civtools.analysis.replay.view import all_steps
from civtools.changes.diff import COUNTERS, UNUSED_BYTES
from civtools.changes.view import change_blocks, event_blocks, note_blocks
from civtools.common.errors import CivError
from civtools.maps.viewer.world import world_of
from civtools.model.calendar import year_text
from civtools.output.document import Details, Headline, Section
from civtools.save import Save, load_quietly
from civtools.web.catalog import title_of
from civtools.web.open_game import OpenGame
from civtools.web.page import render, show, show_error
from civtools.web.panels.panel import Panel


def compare_panel(
    game: OpenGame, other: str = "", swapped: bool = False, before: bool = False
) -> Panel:
    """Compare the game with the save whose key is `other`, from the earlier to the later.

    Within one turn the order can be a guess, so it can be `swapped`. The map shows the later save,
    or with `before` the earlier one.
    """
    here = {"name": "compare", "other": other, "swapped": swapped}
    if not other:
        return Panel("Compare", render("compare.html", here=here, save_names=game.catalog.labels()))

    other_save = load_quietly(game.catalog.path(other))
    old, new = in_order(game.save, other_save, swapped)
    html = render(
        "compare.html",
        here=here,
        save_names=game.catalog.labels(),
        before=before,
        names=[
            f"{'this game' if save is game.save else title_of(other)} ({year_text(save.game.year)})"
            for save in (old, new)
        ],
        explanation=_explanation(old, new),
        changes=show_changes(old, new, open_count=1),
    )
    if before:
        world = world_of(old, new, is_earlier=True, open_game=game.save)
    else:
        world = world_of(new, old, open_game=game.save)
    return Panel("Compare", html, world=world)


def in_order(own: Save, other: Save, swapped: bool) -> tuple[Save, Save]:
    """Return two saves with the earlier one first, unless they are `swapped`."""
    is_own_earlier = progress_of(own) < progress_of(other)
    return (own, other) if is_own_earlier != swapped else (other, own)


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
        blocks = list(explanation.to_document())
        if not explanation.turns_between:
            for capture in explanation.replay.captures:
                blocks.append(Details(f"Steps at {capture.staged.city}", all_steps(capture)))
        return show(blocks)
    except CivError as error:
        return show_error(error, "The changes cannot be explained")
