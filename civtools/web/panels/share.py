"""The Share panel, and the editor's exports: a report, a time-lapse, a patch or a scenario."""

import base64
from importlib.util import find_spec

from civtools.analysis.explain.explain import explain
from civtools.analysis.inspect.rows import game_row
from civtools.analysis.replay.replay import replay
from civtools.analysis.report.report import Report, report
from civtools.common.errors import CivError
from civtools.common.wording import join_and, pluralize
from civtools.editing.convert import (
    PLATFORM_NAMES,
    Platform,
    convert,
    losses,
    other_platform,
    platform_of,
)
from civtools.save import Save
from civtools.web import saving
from civtools.web.open_game import OpenGame
from civtools.web.panels.compare import in_order
from civtools.web.panels.overview import city_warnings
from civtools.web.panels.panel import Panel, render_game
from civtools.web.panels.timeline import timeline_of
from civtools.web.protocol import Address, ExportRequest

_HOW_TO_PLAY = {
    "dos": """\
To play, put CIVIL0.SVE and CIVIL0.MAP in Civilization's folder, and load the first saved game.
If you already have a game in that slot, first rename both files to CIVIL1, CIVIL2 or CIVIL3.
""",
    "windows": "To play in Civilization for Windows, load the SAV file.\n",
}
_PLATFORM_CHOICES = {**{str(key): name for key, name in PLATFORM_NAMES.items()}, "both": "both"}


def share_panel(game: OpenGame, platform: str = "") -> Panel:
    """Offer a picture of the view, the report, the time-lapse, and the game as a scenario."""
    game.save.require_map()
    platforms = _platforms(game.save, platform)
    other = other_platform(game.save)
    html = render_game(
        game,
        "share.html",
        # The one-file editor does not have Pillow.
        can_make_gif=find_spec("PIL") is not None,
        situation=_situation(game.save),
        name="CIVIL0.SVE",
        city_warnings=city_warnings,
        platform=platforms[0] if len(platforms) == 1 else platform,
        platform_choices=_PLATFORM_CHOICES,
        losses=list(losses(convert(game.save, other))) if other in platforms else [],
    )
    return Panel("Share", html)


def _platforms(save: Save, choice: object) -> list[Platform]:
    """Return the games that a scenario is for. By default, that is the save's own."""
    return [each for each in PLATFORM_NAMES if choice in (each, "both")] or [platform_of(save)]


def _for_platform(save: Save, platform: Platform) -> dict[str, bytes]:
    is_own = platform == platform_of(save)
    return saving.files_to_play(save if is_own else convert(save, platform).after)


def _situation(save: Save) -> str:
    """Return the facts that follow the user's own text in a briefing."""
    facts, player = game_row(save), save.human
    assets = f"{pluralize(len(player.cities), 'city')} and {pluralize(len(player.units), 'unit')}"
    sentences = [f"It is {facts.date}. You lead the {player.title}, with {assets}."]
    if rivals := [civ.title for civ in save.civs.nations if civ.active and not civ.is_human]:
        sentences.append(f"You share the world with the {join_and(rivals)}.")
    sentences.append(f"The difficulty is {facts.difficulty}.")
    return " ".join(sentences)


def export(game: OpenGame, request: ExportRequest) -> tuple[str, bytes]:
    """Return the name and the bytes of an exported file."""
    # These modules are slow to import, and most sessions export nothing.
    match request["kind"]:
        case "report":
            from civtools.maps.page.page import to_html

            return f"{game.stem}.html", to_html(_report(game, request["panel"])).encode()
        case "gif":
            from civtools.maps.pictures.gif import to_gif

            return f"{game.stem}.gif", to_gif(timeline_of(game))
        case "patch" | "raw-patch":
            from civtools.editing.patch.diff_patch import diff_patch

            raw = request["kind"] == "raw-patch"
            text = diff_patch(game.stored, game.save, raw=raw).text
            return f"{game.stem}{' raw' if raw else ''}.patch", text.encode()
        case "converted":
            files = _for_platform(game.save, other_platform(game.save))
            if len(files) > 1:
                return f"{game.stem} for DOS.zip", saving.zipped(files)
            return files.popitem()
        case "scenario":
            return f"{game.stem} scenario.zip", _scenario(game.save, request)


def _report(game: OpenGame, panel: Address) -> Report:
    """Return a report on what a panel shows: a replay, a comparison, or else the game."""
    if panel["name"] == "replay":
        return report(replay(game.save, panel["city"], panel["by"], seed=panel["seed"]))
    if panel["name"] != "compare":
        return report(game.save)
    old, new = in_order(game, panel)
    try:
        return report(explain(old, new))
    except CivError:
        # Two unrelated games can still be compared.
        return report(old, new)


def _scenario(save: Save, request: ExportRequest) -> bytes:
    paragraphs = [f"{request['briefing'].strip()}\n", f"{_situation(save)}\n"]
    files: dict[str, bytes] = {}
    for platform in _platforms(save, request["panel"].get("platform")):
        paragraphs.append(_HOW_TO_PLAY[platform])
        files |= _for_platform(save, platform)
    briefing = "\n".join(paragraphs).lstrip()
    files["world.png"] = base64.b64decode(request["picture"])
    # Most players will open it in Notepad.
    files["briefing.txt"] = briefing.replace("\n", "\r\n").encode("utf-8-sig")
    return saving.zipped(files)
