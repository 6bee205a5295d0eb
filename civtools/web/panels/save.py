"""The Save panel: where to save, the downloads, and the pending changes."""

import base64
import os
import sys
from pathlib import Path

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.report.sidebar import diff_groups
from civtools.common.errors import CivError
from civtools.common.shells import SHELL_NAMES, Shell, command_line
from civtools.common.wording import printable
from civtools.storage import js_dos
from civtools.storage.discovery import zip_around
from civtools.storage.dosbox import RESCAN
from civtools.storage.names import is_loadable, partner_name
from civtools.storage.pair import SaveFiles
from civtools.web import saving
from civtools.web.catalog import NEW_GAME, is_dropped
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.groups import folds_of
from civtools.web.panels.overview import troubles
from civtools.web.panels.slots import OWN_FILE, Target, suggested_slot, targets_for
from civtools.web.protocol_blocks import Block, CodeBlock, Destination, DownloadBlock, SaveBlock

_NO_CHOICE = -2
# The one-file editor cannot tell the system, and most players are on Windows.
_USUAL_SHELL: Shell = "powershell" if os.name == "nt" or sys.platform == "emscripten" else "bash"


def save_panel(game: OpenGame, slot: int | None = None, shell: Shell = _USUAL_SHELL) -> Panel:
    """Offer to save the game into a `slot`. Without one, suggest one that the game can load."""
    targets = targets_for(game)
    if slot not in targets:
        slot = suggested_slot(game, targets)
    labels = {number: target.label for number, target in targets.items()}
    if slot is None:
        choice = blocks.choice(
            "Save as", "slot", _NO_CHOICE, {_NO_CHOICE: "Choose a slot"} | labels
        )
        reason = blocks.text("CIVIL0 to CIVIL3 all hold a game, so choose where this one goes.")
        return Panel("Save", [choice, reason, *_pending_changes(game)])

    target = targets[slot]
    content: list[Block] = [blocks.choice("Save as", "slot", slot, labels)]
    content += [blocks.text(warning, "warning") for warning in _warnings(game, target)]
    if target.pair is None:
        content += _downloads(game, target.name, bundle=[])
    elif is_dropped(game.file):
        content += _downloads_with_bundle(game, target, target.pair)
    else:
        if not _has_foreign_map(game, target):
            content.append(_save_button(target))
        content.append(blocks.fold("Download instead", _downloads(game, target.name, bundle=[])))
    archive = target.pair and zip_around(target.pair.path)
    if archive and (steps := js_dos.steps_after_editing(archive)):
        content.append(blocks.text(steps, "soft"))
    content += [troubles(game), *_pending_changes(game)]
    return Panel("Save", [*content, blocks.technical(*_as_commands(game, target, shell))])


def _warnings(game: OpenGame, target: Target) -> list[str]:
    warnings = []
    if target.slot == OWN_FILE and target.pair and target.is_free:
        warnings.append(f"{target.name} has been renamed or deleted. Saving makes it anew.")
    if not is_loadable(target.name):
        warnings.append("The game loads only CIVIL0 to CIVIL9.")
    if target.is_autosave:
        warnings.append(f"The game's autosave will write over {target.name} as you play.")
    if is_dropped(game.file) and _holds_another_game(game, target):
        warnings.append(f"The download will lack the game that is there now: {target.occupant}.")
    map_name = partner_name(target.name)
    if _has_foreign_map(game, target):
        warnings.append(
            f"This game has no MAP, and {map_name} belongs to another. Choose a free slot."
        )
    elif game.save.map_bytes() is None:
        warnings.append(
            f"This game has no MAP, so none is saved. "
            f"To play it, put its own beside it as {map_name}."
        )
    return warnings


def _holds_another_game(game: OpenGame, target: Target) -> bool:
    return not target.is_free and not game.is_stored_in(target.contents)


def _has_foreign_map(game: OpenGame, target: Target) -> bool:
    return game.save.map_bytes() is None and target.contents.map is not None


def _destination(target: Target) -> Destination:
    slot = None if target.slot == OWN_FILE else target.slot
    return {"slot": slot, "replaces": saving.checksum_of(target.contents)}


def _save_button(target: Target) -> SaveBlock:
    """Make the button that saves. It can replace only the game that the panel has shown."""
    text = f"Replace {target.name}, and keep a backup"
    if target.is_free:
        text = f"Save as {target.name}"
    return {"type": "save", "text": printable(text), "to": _destination(target)}


def _downloads_with_bundle(game: OpenGame, target: Target, pair: SaveFiles) -> list[Block]:
    try:
        (link,) = _download_links(saving.bundle(game, pair))
    except CivError as error:
        refusal = blocks.text(f"The zip cannot take it: {error.cause}.", "error")
        return [refusal, *_downloads(game, target.name, bundle=[])]
    link["saves"] = _destination(target)
    return _downloads(game, target.name, [link])


def _downloads(game: OpenGame, target: str, bundle: list[DownloadBlock]) -> list[Block]:
    """Offer the game's files, and the `bundle` or else a new zip that holds both."""
    pair = saving.pair_files(game.save, target)
    links = [*bundle, *_download_links(pair)]
    if len(pair) == 1:
        return [blocks.row(*links)]
    if not bundle:
        links += _download_links({f"{Path(target).stem}.zip": saving.zipped(pair)})
    advice = f"The SVE and the MAP belong together: put both in the game's folder. {RESCAN}"
    return [blocks.row(*links), blocks.text(advice, "soft")]


def _download_links(files: dict[str, bytes]) -> list[DownloadBlock]:
    # The bytes come with the panel, as a phone drops a download that does not start at the tap.
    return [
        {
            "type": "download",
            "text": printable(f"Download {name}"),
            "name": name,
            "data": base64.b64encode(data).decode(),
            "parts": len(files),
        }
        for name, data in files.items()
    ]


def _pending_changes(game: OpenGame) -> list[Block]:
    if game.file == NEW_GAME:
        return [blocks.text("This game is new, and lies in no file yet.", "soft")]
    groups = diff_groups(diff_saves(game.stored, game.save))
    if not groups:
        return [blocks.heading("No changes are pending")]
    return [blocks.heading("Changes"), *folds_of(groups, opened=4)]


def _as_commands(game: OpenGame, target: Target, shell: Shell) -> list[Block]:
    lines = [command_line("civtools", *words, shell=shell) for words in _commands(game, target)]
    if not lines:
        return []
    code: CodeBlock = {"type": "code", "text": "\n".join(map(printable, lines))}
    choice = blocks.choice("To paste into", "shell", shell, SHELL_NAMES)
    return [blocks.fold("As a command", [choice, code], is_open=True)]


def _commands(game: OpenGame, target: Target) -> list[list[str]]:
    """List the commands that save the edits where the panel would. The first makes the new file."""
    source = Path(game.title)
    if not is_dropped(game.file):
        try:
            source = game.catalog.path(game.file)
        except CivError:
            return []
    goal = source.with_name(target.pair.sve if target.pair else target.name)
    commands = []
    for command in game.commands():
        where = ["--in-place"]
        if goal != source:
            where = ["-o", _as_argument(goal)]
            if not target.is_free:
                where.append("--force")
        commands.append([*command.verb, _as_argument(source), *command.arguments, *where])
        source = goal
    return commands


def _as_argument(file: Path) -> str:
    """Write a file's name so that it cannot pass for an option."""
    if str(file).startswith("-"):
        return os.path.join(os.curdir, file)
    return str(file)
