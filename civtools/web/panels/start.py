"""The panel that lists the saves which can be opened."""

import base64
from pathlib import Path

from civtools.analysis.listing import FoundSave, SaveRow, sorted_by_game
from civtools.common.wording import pluralize, printable
from civtools.model.calendar import year_text
from civtools.save import Save
from civtools.web.catalog import SaveCatalog, title_of
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_addresses import CatalogAddress
from civtools.web.protocol_blocks import Block, Dot, FileBlock, SmallMap

# Only so many saves and backups are read at a time, so that the panel stays quick.
_SAVES_ON_A_PAGE = 10
_BACKUPS_READ = 4

_WHAT_IT_DOES = (
    "See your whole world, and what your next turn brings. Change any city, unit or tile. "
    "Make scenarios, replay civil wars, and mend damaged saves."
)
_WHERE_SAVES_ARE = (
    "A saved game is two files, such as CIVIL0.SVE and CIVIL0.MAP. You need both.",
    "In DOSBox, they lie beside CIV.EXE, in the folder that you mount as a drive.",
    "js-dos keeps them in your browser. On its start screen, download your changes, and open that "
    "file here. It is called changes.bin.",
)


def catalog_panel(catalog: SaveCatalog, query: str = "", page: int = 0) -> Panel:
    """Say what the editor does, and show the ways to add a save and the saves that there are."""
    content: list[Block] = [blocks.text(_WHAT_IT_DOES, "story"), {"type": "welcome"}]
    if files := catalog.files():
        content += _saves(files, query, page)
    if backups := catalog.backups():
        latest = dict(list(backups.items())[:_BACKUPS_READ])
        entries = _entries(latest) + [_unread_entry(key) for key in backups if key not in latest]
        content.append(blocks.fold("Backups", entries, note=len(backups)))
    where = [blocks.text(line) for line in _WHERE_SAVES_ARE]
    content.append(blocks.fold("Where are my saves?", where, is_open=not files))
    return Panel("An editor for Sid Meier's Civilization (1991)", content)


def _saves(files: dict[str, Path], query: str, page: int) -> list[Block]:
    keys = [
        key for key in files if not query or query.strip().casefold() in title_of(key).casefold()
    ]
    page = min(page, max(len(keys) - 1, 0) // _SAVES_ON_A_PAGE)
    shown = keys[page * _SAVES_ON_A_PAGE :][:_SAVES_ON_A_PAGE]
    content: list[Block] = [blocks.heading("Your saves")]
    if len(files) > _SAVES_ON_A_PAGE:
        content.append(blocks.text_box("Find by name", "query", query))
    entries = _entries({key: files[key] for key in shown})
    content.append({"type": "row", "blocks": entries, "tone": "saves"})
    if len(keys) > _SAVES_ON_A_PAGE:
        here: CatalogAddress = {"name": "catalog", "query": query}
        first = page * _SAVES_ON_A_PAGE
        count = f"{first + 1} to {first + len(shown)} of {pluralize(len(keys), 'save')}"
        content.append(blocks.pages(count, here, page))
    return content


def _entries(files: dict[str, Path]) -> list[FileBlock]:
    found = {each.row.file: each for each in sorted_by_game(files.values())}
    return [_entry(key, found[str(file)]) for key, file in files.items()]


def _unread_entry(key: str) -> FileBlock:
    return {"type": "file", "text": printable(title_of(key)), "note": "", "file": key, "map": None}


def _entry(key: str, found: FoundSave) -> FileBlock:
    return {
        "type": "file",
        "text": printable(title_of(key)),
        "note": printable(_facts(found.row)),
        "file": key if found.save else None,
        "map": _small_map(found.save),
    }


def _small_map(save: Save | None) -> SmallMap | None:
    if save is None or not save.has_map:
        return None
    dots: list[Dot] = [{"x": city.x, "y": city.y, "owner": city.owner} for city in save.cities]
    return {"terrain": base64.b64encode(save.tiles.layer("terrain")).decode(), "cities": dots}


def _facts(row: SaveRow) -> str:
    if row.year is None:
        return row.state
    return f"{row.civ}, {year_text(row.year)}, {row.difficulty}; {row.state}"
