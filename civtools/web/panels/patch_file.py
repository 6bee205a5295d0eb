"""The preview of a patch file that was dropped on the editor."""

from civtools.common.errors import MISSING, CivError
from civtools.maps.viewer.world import world_of
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence, render
from civtools.web.panels.compare import show_changes
from civtools.web.panels.panel import Panel
from civtools.web.steps import apply_step


def patch_panel(game: OpenGame, file: str, data: str, skip_missing: bool = False) -> Panel:
    """Show what a patch file would change. `data` is its contents in base64."""
    title = f"Apply {file}"
    step = ("patch-file", file, data, int(skip_missing))
    try:
        result = apply_step(game.save, step)
    except CivError as error:
        cause = as_sentence(str(error).removeprefix(f"{file}: "))
        skipping = {"name": "patch", "file": file, "data": data, "skip_missing": True}
        html = render("patch.html", error=cause, skipping=error.subcode == MISSING and skipping)
        return Panel(title, html)
    html = render(
        "patch.html",
        error=None,
        step=step,
        remarks=result.remarks,
        changes=result.save != game.save and show_changes(game.save, result.save, open_count=4),
    )
    world = world_of(result.save, game.save, open_game=game.save) if game.save.has_map else None
    return Panel(title, html, world=world)
