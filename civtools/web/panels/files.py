"""Opening a save, and saving it."""

import base64
from pathlib import Path

from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.listing import SaveRow
from civtools.analysis.report.sidebar import diff_groups
from civtools.common.errors import CivError
from civtools.common.wording import printable
from civtools.jobs.list import list_saves
from civtools.model.calendar import year_text
from civtools.model.save import Save
from civtools.storage.names import is_loadable
from civtools.storage.pair import Pair
from civtools.web import saving
from civtools.web.catalog import SaveCatalog, is_dropped, title_of
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks as b
from civtools.web.panels.blocks import Block, Panel
from civtools.web.panels.forensics import folds_of

_FIRST_AUTOSAVE = 4


def shelf(saves: SaveCatalog) -> Panel:
    keys = {str(file): key for key, file in saves.files().items()}
    rows = list_saves(*keys) if keys else []
    blocks = [
        {
            "type": "file",
            "text": printable(title_of(keys[row.file])),
            "note": printable(_facts(row)),
        }
        | {"file": keys[row.file] if row.game else None}
        for row in rows
    ]
    listing = [b.fold("Saves", blocks, is_open=True)] if blocks else []
    return Panel("Open a saved game", [{"type": "welcome"}, *listing])


def _facts(row: SaveRow) -> str:
    if row.year is None:
        return row.state
    return f"{row.civ}, {year_text(row.year)}, {row.difficulty}; {row.state}"


def save(game: OpenGame, slot: int | None = None) -> Panel:
    pending = diff_saves(game.stored, game.save)
    name = Path(game.title).name
    slot = (None if is_loadable(name) else _free_slot(game)) if slot is None else slot
    is_own = slot is None or slot < 0
    target = name if slot is None or is_own else saving.slot_name(slot)
    in_place = not is_dropped(game.file) and game.file in game.shelf.files()
    pairs = saving.targets(game) if in_place else {}
    options = {-1: f"{name} (this file)"} | {
        each: f"CIVIL{each}{_occupant(pairs.get(each))}{' (autosave)' * (each >= _FIRST_AUTOSAVE)}"
        for each in (pairs if in_place else saving.SLOTS)
    }
    blocks = [b.choice("Save as", "slot", -1 if is_own else slot, options)]
    if not is_loadable(target):
        blocks.append(b.text("The game loads only CIVIL0 to CIVIL9.", "warning"))
    if in_place:
        is_taken = is_own or (slot in pairs and pairs[slot].contents() != (None, None))
        words = f"Replace {target}, and keep a backup" if is_taken else f"Save as {target}"
        blocks.append(
            {
                "type": "save",
                "text": printable(words),
                "slot": None if is_own else slot,
                "force": is_taken,
            }
        )
    blocks += _downloads(game, target, is_main=not in_place)
    blocks.append(b.heading("Changes" if pending.changes else "No changes are pending"))
    blocks += folds_of(diff_groups(pending), opened=4)
    if lines := game.command_lines():
        code = {"type": "code", "text": "\n".join(map(printable, lines))}
        blocks.append(b.fold("As a command", [code], is_open=True))
    return Panel("Save", blocks)


def _free_slot(game: OpenGame) -> int | None:
    if is_dropped(game.file):
        return 0
    pairs = saving.targets(game) if game.file in game.shelf.files() else {}
    return next((slot for slot, pair in pairs.items() if pair.contents() == (None, None)), None)


def _occupant(pair: Pair | None) -> str:
    if pair is None or not (contents := pair.contents()).sve:
        return ": free" if pair else ""
    try:
        held = Save.from_bytes(contents.sve)
    except CivError:
        return ": unreadable"
    return f": {held.civs.title_of(held.game.human)}, {year_text(held.game.year)}"


def _downloads(game: OpenGame, target: str, is_main: bool) -> list[Block]:
    """The bytes come with the panel, as a phone drops a download that does not start at the tap."""
    pair = saving.pair_files(game, target)
    try:
        whole, trouble = saving.bundle(game, target) if is_main else {}, []
    except CivError as error:
        whole, trouble = {}, [b.text(f"The zip cannot take it: {error.cause}.", "error")]

    def offer(files: dict[str, bytes]) -> list[Block]:
        return [
            {
                "type": "download",
                "text": printable(f"Download {name}"),
                "name": name,
                "parts": len(files),
            }
            | {"data": base64.b64encode(data).decode()}
            for name, data in files.items()
        ]

    zipped = (
        {f"{Path(target).stem}.zip": saving.zipped(pair)} if len(pair) > 1 and not whole else {}
    )
    buttons = b.row(*offer(whole), *offer(pair), *offer(zipped))
    note = b.text("The SVE and the MAP belong together: put both in the game's folder.", "soft")
    shown = [*trouble, buttons, *[note] * (len(pair) > 1)]
    return shown if is_main else [b.fold("Download instead", shown)]
