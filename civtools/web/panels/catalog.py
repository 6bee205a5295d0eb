"""The panel that lists the saves which can be opened."""

from itertools import islice
from pathlib import Path

from civtools.analysis.listing import SaveRow, sorted_by_game
from civtools.common.wording import printable
from civtools.model.calendar import year_text
from civtools.web.catalog import SaveCatalog, title_of
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block, FileBlock

# Older backups are listed by their names alone, so that the panel stays quick.
_BACKUPS_READ = 20


def catalog_panel(catalog: SaveCatalog) -> Panel:
    """Show the ways to add a save, and the saves that there are."""
    content: list[Block] = [{"type": "welcome"}]
    if saves := _entries(catalog.files()):
        content.append(blocks.fold("Saves", saves, is_open=True))
    backups = catalog.backups()
    if backups:
        latest = dict(islice(backups.items(), _BACKUPS_READ))
        entries = sorted(_entries(latest), key=lambda entry: entry["text"])
        entries += [_unread_entry(key) for key in backups if key not in latest]
        content.append(blocks.fold("Backups", entries, note=len(backups)))
    return Panel("Open a saved game", content)


def _entries(files: dict[str, Path]) -> list[FileBlock]:
    keys = {str(file): key for key, file in files.items()}
    return [_entry(keys[found.row.file], found.row) for found in sorted_by_game(files.values())]


def _unread_entry(key: str) -> FileBlock:
    return {"type": "file", "text": printable(title_of(key)), "note": "", "file": key}


def _entry(key: str, row: SaveRow) -> FileBlock:
    return {
        "type": "file",
        "text": printable(title_of(key)),
        "note": printable(_facts(row)),
        "file": key if row.game else None,
    }


def _facts(row: SaveRow) -> str:
    if row.year is None:
        return row.state
    return f"{row.civ}, {year_text(row.year)}, {row.difficulty}; {row.state}"
