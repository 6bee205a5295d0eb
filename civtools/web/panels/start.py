"""The start page, which lists the saves that can be opened."""

from pathlib import Path
from typing import NamedTuple

from civtools.analysis.listing import FoundSave, sorted_by_game
from civtools.model.calendar import year_text
from civtools.save import Save
from civtools.web.catalog import SaveCatalog, title_of
from civtools.web.page import render
from civtools.web.panels.panel import Page, Panel
from civtools.web.protocol import encode

# Only this many saves and backups are read at a time, so that the panel stays fast.
_SAVES_PER_PAGE = 10
_BACKUPS_READ = 4


class _Entry(NamedTuple):
    key: str
    title: str
    summary: str = ""
    can_open: bool = True
    map: dict[str, object] | None = None


def start_panel(catalog: SaveCatalog, query: str = "", page: int = 0) -> Panel:
    """Show the ways to add a save, and one page of the saves whose names contain `query`."""
    files, backups = catalog.files(), catalog.backups()
    wanted = query.strip().casefold()
    keys = [key for key in files if not wanted or wanted in title_of(key).casefold()]
    shown = Page.nearest(page, _SAVES_PER_PAGE, len(keys), "save")
    latest = dict(list(backups.items())[:_BACKUPS_READ])
    older = [_Entry(key, title_of(key)) for key in backups if key not in latest]
    html = render(
        "start.html",
        has_saves=bool(files),
        is_searchable=len(files) > _SAVES_PER_PAGE,
        query=query,
        page=shown,
        saves=_entries(catalog, {key: files[key] for key in shown.of(keys)}),
        backups=_entries(catalog, latest) + older,
    )
    return Panel("An editor for Sid Meier's Civilization (1991)", html)


def _entries(catalog: SaveCatalog, files: dict[str, Path]) -> list[_Entry]:
    found = {each.row.file: each for each in sorted_by_game(files.values())}
    return [
        _entry(key, found[str(file)], catalog.is_older_copy(key)) for key, file in files.items()
    ]


def _entry(key: str, found: FoundSave, is_older_copy: bool) -> _Entry:
    row = found.row
    summary = row.state_label
    if row.year is not None:
        summary = f"{row.civ}, {year_text(row.year)}, {row.difficulty}; {row.state_label}"
    title = title_of(key) + (" (older copy)" if is_older_copy else "")
    return _Entry(key, title, summary, found.save is not None, _thumbnail(found.save))


def _thumbnail(save: Save | None) -> dict[str, object] | None:
    if save is None or not save.has_map:
        return None
    cities = [{"x": city.x, "y": city.y, "owner": city.owner} for city in save.cities]
    return {"terrain": encode(save.tiles.layer("terrain")), "cities": cities}
