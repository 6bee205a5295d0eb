"""The panel that lists the saves which can be opened."""

from civtools.analysis.listing import SaveRow
from civtools.common.wording import printable
from civtools.jobs.list import list_saves
from civtools.model.calendar import year_text
from civtools.web.catalog import SaveCatalog, title_of
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block, FileBlock


def catalog_panel(catalog: SaveCatalog) -> Panel:
    """Show the ways to add a save, and the saves that there are."""
    content: list[Block] = [{"type": "welcome"}]
    keys = {str(file): key for key, file in catalog.files().items()}
    if keys:
        entries = [_entry(keys[row.file], row) for row in list_saves(*keys)]
        content.append(blocks.fold("Saves", entries, is_open=True))
    return Panel("Open a saved game", content)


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
