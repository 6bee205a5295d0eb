"""The Save panel: where to save, the downloads, and the pending changes."""

import base64
from pathlib import Path

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.report.sidebar import diff_groups
from civtools.common.errors import CivError
from civtools.common.wording import printable
from civtools.model.calendar import year_text
from civtools.model.save import Save
from civtools.storage.names import is_loadable
from civtools.storage.pair import Contents, Pair
from civtools.web import saving
from civtools.web.catalog import is_dropped
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.groups import folds_of
from civtools.web.protocol_blocks import Block, CodeBlock, DownloadBlock, SaveBlock

# In the list of slots, this stands for the file that the game came from.
_OWN_FILE = -1
_FIRST_AUTOSAVE = 4


def save_panel(game: OpenGame, slot: int | None = None) -> Panel:
    """Offer to save the game into a `slot`. Without one, suggest one that the game can load."""
    if slot is None:
        slot = _suggested_slot(game)
    slot = max(slot, _OWN_FILE)
    target = _file_name(game, slot)

    content: list[Block] = [blocks.choice("Save as", "slot", slot, _slot_names(game))]
    if not is_loadable(target):
        content.append(blocks.text("The game loads only CIVIL0 to CIVIL9.", "warning"))
    if _can_write(game):
        content.append(_save_button(game, slot))
        content.append(blocks.fold("Download instead", _downloads(game, target, bundle={})))
    else:
        content += _downloads_with_bundle(game, target)
    return Panel("Save", [*content, *_pending_changes(game)])


def _can_write(game: OpenGame) -> bool:
    return not is_dropped(game.file) and game.file in game.catalog.files()


def _file_name(game: OpenGame, slot: int) -> str:
    if slot == _OWN_FILE:
        return Path(game.title).name
    return saving.slot_name(slot)


def _is_free(pair: Pair) -> bool:
    return pair.contents() == Contents(sve=None, map=None)


def _suggested_slot(game: OpenGame) -> int:
    if is_loadable(_file_name(game, _OWN_FILE)):
        return _OWN_FILE
    if is_dropped(game.file):
        return 0
    if _can_write(game):
        for slot, pair in saving.slots_beside(game).items():
            if _is_free(pair):
                return slot
    return _OWN_FILE


def _slot_names(game: OpenGame) -> dict[int, str]:
    """Name the places to save to, with what each holds now."""
    if _can_write(game):
        pairs = saving.slots_beside(game)
        names = {slot: f"CIVIL{slot}: {_occupant(pair)}" for slot, pair in pairs.items()}
    else:
        names = {slot: f"CIVIL{slot}" for slot in saving.SLOTS}
    for slot in names:
        if slot >= _FIRST_AUTOSAVE:
            names[slot] += " (autosave)"
    return {_OWN_FILE: f"{_file_name(game, _OWN_FILE)} (this file)", **names}


def _occupant(pair: Pair) -> str:
    sve = pair.contents().sve
    if not sve:
        return "free"
    try:
        save = Save.from_bytes(sve)
    except CivError:
        return "unreadable"
    return f"{save.civs.title_of(save.game.human)}, {year_text(save.game.year)}"


def _save_button(game: OpenGame, slot: int) -> SaveBlock:
    """Make the button that saves. It has `force` only if it says that it replaces a file."""
    target = printable(_file_name(game, slot))
    replace = f"Replace {target}, and keep a backup"
    if slot == _OWN_FILE:
        return {"type": "save", "text": replace, "slot": None, "force": True}
    pair = saving.slots_beside(game).get(slot)
    if pair is not None and not _is_free(pair):
        return {"type": "save", "text": replace, "slot": slot, "force": True}
    return {"type": "save", "text": f"Save as {target}", "slot": slot, "force": False}


def _downloads_with_bundle(game: OpenGame, target: str) -> list[Block]:
    try:
        bundle = saving.bundle(game, target)
    except CivError as error:
        refusal = blocks.text(f"The zip cannot take it: {error.cause}.", "error")
        return [refusal, *_downloads(game, target, bundle={})]
    return _downloads(game, target, bundle)


def _downloads(game: OpenGame, target: str, bundle: dict[str, bytes]) -> list[Block]:
    """Offer the game's files, and the `bundle` or else a new zip that holds both."""
    pair = saving.pair_files(game.save, target)
    links = [*_download_links(bundle), *_download_links(pair)]
    if len(pair) == 1:
        return [blocks.row(*links)]
    if not bundle:
        links += _download_links({f"{Path(target).stem}.zip": saving.zipped(pair)})
    advice = "The SVE and the MAP belong together: put both in the game's folder."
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
    pending = diff_saves(game.stored, game.save)
    title = "Changes" if pending.changes else "No changes are pending"
    content = [blocks.heading(title), *folds_of(diff_groups(pending), opened=4)]
    if lines := game.command_lines():
        code: CodeBlock = {"type": "code", "text": "\n".join(map(printable, lines))}
        content.append(blocks.fold("As a command", [code], is_open=True))
    return content
