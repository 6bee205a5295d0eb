"""The Save panel: where to save, the downloads, the pending changes and their commands."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.shells import SHELL_NAMES, Shell, command_line
from civtools.common.wording import printable
from civtools.editing.convert import convert, losses, other_platform
from civtools.storage import js_dos
from civtools.storage.discovery import zip_around
from civtools.storage.dosbox import RESCAN
from civtools.storage.names import is_autosave, is_loadable, partner_name
from civtools.web import saving
from civtools.web.catalog import NEW_GAME, is_dropped
from civtools.web.open_game import OpenGame
from civtools.web.panels.compare import show_changes
from civtools.web.panels.overview import city_warnings
from civtools.web.panels.panel import Panel, render_game
from civtools.web.protocol import encode
from civtools.web.saving import OWN_FILE, Target

_NO_SLOT = -2
_EDITS_LISTED = 12
# The one-file editor cannot detect the operating system, and most players use Windows.
_DEFAULT_SHELL: Shell = "powershell" if os.name == "nt" or sys.platform == "emscripten" else "bash"


class _Download(NamedTuple):
    """A file to download, in base64. The whole game consists of this many `parts`.

    A dropped zip with the game in it is a bundle. Downloading it also updates the editor's own
    copy, so that the next download contains this game too.
    """

    name: str
    content: str
    parts: int = 1
    is_bundle: bool = False


def save_panel(game: OpenGame, slot: int | None = None, shell: Shell = _DEFAULT_SHELL) -> Panel:
    """Offer to save the game in a `slot`. Without one, suggest a slot that the game can load."""
    targets = saving.targets_for(game)
    labels = {number: target.label for number, target in targets.items()}
    if slot not in targets:
        slot = saving.suggested_slot(game, targets)
    overwrite = saving.overwrite_of(game)
    is_new = game.file == NEW_GAME
    values: dict[str, object] = {"target": None}
    if slot is None:
        slot, labels = _NO_SLOT, {_NO_SLOT: "Choose a slot"} | labels
    else:
        values = _target_values(game, targets[slot], shell)
    html = render_game(
        game,
        "save.html",
        slot=slot,
        labels=labels,
        is_new=is_new,
        converted=convert(game.save, other_platform(game.save)) if game.save.has_map else None,
        losses=losses,
        overwrite=overwrite,
        edits_listed=_EDITS_LISTED,
        changes="" if is_new else show_changes(game.stored, game.save, open_count=4),
        **values,
    )
    return Panel("Save", html)


def _target_values(game: OpenGame, target: Target, shell: Shell) -> dict[str, object]:
    bundle = error = None
    archive = target.pair and zip_around(target.pair.path)
    if target.pair and archive and is_dropped(game.file):
        try:
            name, content = saving.bundle(game, target.pair)
            bundle = _Download(name, encode(content), is_bundle=True)
        except CivError as refusal:
            error = refusal
    can_write = target.pair is not None and not game.catalog.drops.contains(target.pair.path)
    return {
        "target": target,
        "warnings": _warnings(game, target, can_write),
        "error": error,
        "can_write": can_write,
        "has_map": game.save.map_bytes() is not None,
        "is_blocked": _has_foreign_map(game, target) or _holds_newer_save(game, target),
        "downloads": _downloads(game, target, bundle),
        "rescan_hint": RESCAN,
        "js_dos_hint": archive and js_dos.steps_after_editing(archive),
        "city_warnings": city_warnings,
        "shell": shell,
        "shell_names": SHELL_NAMES,
        "commands": [
            printable(command_line("civtools", *words, shell=shell))
            for words in _commands(game, target)
        ],
    }


def _warnings(game: OpenGame, target: Target, can_write: bool) -> Iterator[str]:
    if target.slot == OWN_FILE and target.pair and target.is_free:
        yield f"{target.name} has been renamed or deleted. Saving creates it again."
    if not is_loadable(target.name):
        names = "names of up to 8 characters" if game.save.is_windows else "CIVIL0 to CIVIL9"
        yield f"The game loads only {names}."
    if is_autosave(target.name):
        yield f"The game's autosave will overwrite {target.name} as you play."
    if not can_write and not target.is_free and not game.is_stored_in(target.contents):
        yield f"This takes the place of another save in {target.name}: {target.occupant}."
    if target.pair is None and target.slot != OWN_FILE:
        yield f"The editor cannot see your game's folder. Check that it has no {target.name}."
    if can_write and _holds_newer_save(game, target):
        yield f"{target.name} cannot be replaced by this older save. Choose another slot."
    if game.save.is_windows:
        return
    map_name = partner_name(target.name)
    if _has_foreign_map(game, target):
        yield f"This game has no MAP, and {map_name} belongs to another game. Choose a free slot."
    elif game.save.map_bytes() is None:
        yield f"This game has no MAP to save. To play it, put its MAP next to it as {map_name}."


def _holds_newer_save(game: OpenGame, target: Target) -> bool:
    return target.pair is not None and saving.is_overwritten(game, target.pair, target.contents)


def _has_foreign_map(game: OpenGame, target: Target) -> bool:
    return game.save.map_bytes() is None and target.contents.map is not None


def _downloads(game: OpenGame, target: Target, bundle: _Download | None) -> list[_Download]:
    """Return the `bundle` or else a new zip with both files, and then each of the game's files."""
    files = saving.pair_files(game.save, target.name)
    downloads = [_Download(name, encode(data), len(files)) for name, data in files.items()]
    if bundle:
        return [bundle, *downloads]
    if len(files) > 1:
        downloads.insert(
            0, _Download(f"{Path(target.name).stem}.zip", encode(saving.zipped(files)))
        )
    return downloads


def _commands(game: OpenGame, target: Target) -> list[list[str]]:
    """Return the commands that save the edits to a target. The first one creates the new file."""
    source = Path(game.title)
    if not is_dropped(game.file):
        try:
            source = game.catalog.path(game.file)
        except CivError:
            return []
    output = source.with_name(target.pair.sve if target.pair else target.name)
    commands = []
    for command in game.commands():
        options = ["--in-place"]
        if output != source:
            options = ["-o", _as_argument(output)]
            if not target.is_free:
                options.append("--force")
        commands.append([*command.verb, _as_argument(source), *command.arguments, *options])
        source = output
    return commands


def _as_argument(file: Path) -> str:
    """Return a file's name in a form that cannot be mistaken for an option."""
    if str(file).startswith("-"):
        return os.path.join(os.curdir, file)
    return str(file)
