"""The preview of applying the unsaved edits to a newer save of the game."""

from civtools.common.errors import CivError
from civtools.maps.viewer.world import world_of
from civtools.model.calendar import year_text
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence, render
from civtools.web.panels.panel import Panel
from civtools.web.rebase import rebase
from civtools.web.steps import checksum_of

_TITLE = "Apply your edits to a newer save"


def rebase_panel(game: OpenGame, other: str = "") -> Panel:
    """Show what each unsaved edit would do in the save whose key is `other`."""
    values = {"other": other, "labels": game.catalog.labels(), "error": None, "rebased": None}
    if not other:
        return Panel(_TITLE, render("rebase.html", **values))
    try:
        later = game.catalog.load(other)
        base = checksum_of(later)
        rebased = game.cached(("rebase", base), lambda: rebase(game, later))
    except CivError as error:
        return Panel(_TITLE, render("rebase.html", **values | {"error": as_sentence(error.cause)}))
    html = render(
        "rebase.html",
        **values | {"rebased": rebased},
        target={"file": other, "base": base},
        years=[year_text(save.game.year) for save in (game.save, later)],
        is_older=later.game.turn < game.stored.game.turn,
    )
    return Panel(_TITLE, html, world=world_of(rebased.save, later, open_game=game.save))
