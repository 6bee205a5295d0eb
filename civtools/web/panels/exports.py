"""The files that the editor makes to show to others."""

import base64
from importlib.util import find_spec

from civtools.analysis.explain.explain import explain
from civtools.analysis.inspect.rows import game_row
from civtools.analysis.replay.replay import replay
from civtools.analysis.report.report import Report, report
from civtools.common.errors import CivError
from civtools.common.wording import join_and, pluralize, printable
from civtools.save import Save, load_quietly
from civtools.web import saving
from civtools.web.open_game import OpenGame
from civtools.web.panels.compare import in_order
from civtools.web.panels.timeline import timeline_of
from civtools.web.protocol import ExportRequest
from civtools.web.protocol_addresses import Address

_HOW_TO_PLAY = """\
To play, put CIVIL0.SVE and CIVIL0.MAP into the folder of Civilization,
and load the first saved game.
If you have a game of your own in that slot, rename both to CIVIL1, CIVIL2 or CIVIL3 first.
"""


def can_make_gif() -> bool:
    """Tell whether this host has Pillow, which the one-file editor lacks."""
    return find_spec("PIL") is not None


def export(game: OpenGame, request: ExportRequest) -> tuple[str, bytes]:
    """Make a file, and give its name and its bytes."""
    # These are slow to import, and most visits to the editor make no file.
    match request["kind"]:
        case "report":
            from civtools.maps.page.page import to_html

            return f"{game.stem}.html", to_html(_report(game, request["panel"])).encode()
        case "gif":
            from civtools.maps.pictures.lapse import to_gif

            return f"{game.stem}.gif", to_gif(timeline_of(game))
        case "scenario":
            return f"{game.stem} scenario.zip", _scenario(game.save, request)
        case _:
            raise CivError("the page makes that itself", "bad-argument")


def _report(game: OpenGame, panel: Address) -> Report:
    """Report on what a panel shows: a replay, a comparison, or else the game."""
    if panel["name"] == "replay":
        return report(replay(game.save, panel["city"], panel["by"], seed=panel["seed"]))
    if panel["name"] != "compare":
        return report(game.save)
    other = load_quietly(game.catalog.path(panel["other"]))
    old, new = in_order(game.save, other, panel.get("swapped", False))
    try:
        return report(explain(old, new))
    except CivError:
        # Two games that have nothing to do with each other can still be set side by side.
        return report(old, new)


def _scenario(save: Save, request: ExportRequest) -> bytes:
    briefing = f"{request['briefing'].strip()}\n\n{_HOW_TO_PLAY}"
    files = saving.pair_files(save, saving.slot_name(0))
    files["world.png"] = base64.b64decode(request["picture"])
    # Most players will open it in Notepad.
    files["briefing.txt"] = briefing.replace("\n", "\r\n").encode("utf-8-sig")
    return saving.zipped(files)


def usual_briefing(save: Save) -> str:
    """Write the briefing that a scenario starts with."""
    facts, human = game_row(save), save.human
    holdings = f"{pluralize(len(human.cities), 'city')} and {pluralize(len(human.units), 'unit')}"
    sentences = [f"It is {facts.date}. You lead the {human.title}, with {holdings}."]
    if rivals := [civ.title for civ in save.civs.nations if civ.active and not civ.is_human]:
        sentences.append(f"You share the world with the {join_and(rivals)}.")
    sentences.append(f"The difficulty is {facts.difficulty}.")
    return printable(" ".join(sentences))
