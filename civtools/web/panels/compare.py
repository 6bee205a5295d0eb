"""The Compare panel: what happened between the open game and another save."""

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.explain import explain
from civtools.analysis.listing import progress_of
from civtools.analysis.report.sidebar import Group, diff_groups, explanation_groups
from civtools.common.errors import CivError
from civtools.maps.viewer.world import world_of
from civtools.model.calendar import year_text
from civtools.save import Save, load_quietly
from civtools.web.catalog import SaveCatalog, is_dropped, title_of
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.groups import folds_of
from civtools.web.protocol_addresses import CompareAddress
from civtools.web.protocol_blocks import Block, ExportBlock


def compare_panel(
    game: OpenGame, other: str = "", swapped: bool = False, before: bool = False
) -> Panel:
    """Compare the game with the save whose key is `other`, from the earlier to the later.

    Within one turn, that order can be a guess, so it can be `swapped`. The map shows the later,
    or the one `before`.
    """
    content: list[Block] = [
        blocks.choice("Compare with", "other", other, save_names(game.catalog)),
        blocks.row({"type": "browse"}, blocks.button("Timeline", {"name": "timeline"})),
    ]
    if not other:
        advice = "Choose another save to see what happened between the two, and why."
        return Panel("Compare", [*content, blocks.text(advice, "soft")])

    other_save = load_quietly(game.catalog.path(other))
    other_name = f"{title_of(other)} ({year_text(other_save.game.year)})"
    own_name = f"this game ({year_text(game.save.game.year)})"
    old, new = in_order(game.save, other_save, swapped)
    if old is game.save:
        content.append(blocks.heading(f"From {own_name} to {other_name}"))
    else:
        content.append(blocks.heading(f"From {other_name} to {own_name}"))

    here: CompareAddress = {"name": "compare", "other": other, "swapped": swapped}
    sides = blocks.switch(
        {"Before": {**here, "before": True}, "After": here}, "Before" if before else "After"
    )
    swap = blocks.button("Swap", {**here, "swapped": not swapped})
    page: ExportBlock = {"type": "export", "text": "Make a page of this", "kind": "report"}
    content.append(blocks.row(sides, swap, page))
    changes = diff_groups(diff_saves(old, new))
    headline, falls = _explanation(old, new)
    content += [headline, *folds_of([*falls, *changes], opened=1)]
    if before:
        world = world_of(old, new, is_earlier=True, open_game=game.save)
    else:
        world = world_of(new, old, open_game=game.save)
    return Panel("Compare", content, world=world)


def in_order(own: Save, other: Save, swapped: bool) -> tuple[Save, Save]:
    """Put the earlier of two saves first, unless they are `swapped`."""
    is_own_earlier = progress_of(own) < progress_of(other)
    if is_own_earlier != swapped:
        return own, other
    return other, own


def save_names(catalog: SaveCatalog) -> dict[str, str]:
    """Name the saves and the backups, for a list to choose one from."""
    names = {"": "Choose a save"}
    for key in (*catalog.files(), *catalog.backups()):
        names[key] = title_of(key)
        if is_dropped(key):
            names[key] += " (dropped)"
    return names


def _explanation(old: Save, new: Save) -> tuple[Block, list[Group]]:
    """Give a headline, and the groups that tell of the cities that fell, if any did."""
    try:
        explanation = explain(old, new)
        groups = []
        if explanation.captures or explanation.destroyed or explanation.impossible:
            groups = explanation_groups(explanation)
        return blocks.text(explanation.headline), groups
    except CivError as error:
        return blocks.text(f"Nothing can be explained: {error.cause}.", "warning"), []
