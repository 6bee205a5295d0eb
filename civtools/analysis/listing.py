"""Which save is which."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from civformats.history import read_entries
from civtools.analysis.check.check import find_faults
from civtools.analysis.inspect.inspect import Inspection
from civtools.common.errors import CivError, FileName
from civtools.common.results import as_text, fields_of, table_lines
from civtools.common.wording import counted
from civtools.model.loading import load_quietly
from civtools.model.save import Save
from civtools.storage.finding import find_saves


class SaveRow(NamedTuple):
    """One save. `game` is equal for the saves of one game, and None for an unreadable file."""

    file: str
    game: str | None
    turn: int | None
    year: int | None
    civ: str | None
    difficulty: str | None
    sound: bool
    state: str


class Listing(list[SaveRow]):
    """Saves by game, and within a game by turn."""

    def to_json(self) -> dict[str, Any]:
        return {"saves": [fields_of(row) for row in self]}

    def __str__(self) -> str:
        return as_text(*table_lines(self))


def saves_by_game(*places: FileName) -> list[tuple[SaveRow, Save | None]]:
    """Open the saves of some places, sorted as `list_saves` has them."""
    files = [file for place in places or ["."] for file in find_saves(Path(place))]
    if not files:
        raise CivError("there are no saves in it", "no-such-file", file=(*places, ".")[0])
    saves = {file: _open(file) for file in files}
    games = _Games([save for save in saves.values() if isinstance(save, Save)])
    rows = [
        (_row(file, save, games.name_of(save)), save)
        if isinstance(save, Save)
        else (SaveRow(str(file), None, None, None, None, None, False, save), None)
        for file, save in saves.items()
    ]
    order = list(dict.fromkeys(row.game for row, save in rows if save))
    return sorted(rows, key=lambda each: ([*order, None].index(each[0].game), each[0].turn or 0))


def _open(file: Path) -> Save | str:
    try:
        return load_quietly(file)
    except CivError as error:
        return error.cause


class _Games:
    """A save names no game. But its map seed never changes, nor the first entry of its log."""

    def __init__(self, saves: Iterable[Save]) -> None:
        self._openings: dict[int, list[bytes]] = defaultdict(list)
        for save in saves:
            known = self._openings[save.game.map_seed]
            known += [each for each in [_opening(save)] if each and each not in known]

    def name_of(self, save: Save) -> str:
        seed, opening = save.game.map_seed, _opening(save)
        index = self._openings[seed].index(opening) if opening else 0
        return f"{seed}-{index + 1}" if index else str(seed)


def _opening(save: Save) -> bytes:
    return next((entry.data for entry in read_entries(save.history_bytes)), b"")


def _row(file: Path, save: Save, game: str) -> SaveRow:
    facts, findings = Inspection(save).game, find_faults(save)
    errors, warnings = findings.counted_as("error"), findings.counted_as("warning")
    state = counted(warnings, "warning") if warnings else "sound"
    state = f"damaged: {counted(errors, 'error')}" if errors else state
    state += "" if save.has_map or save.damaged_map else ", no MAP"
    return SaveRow(
        str(file), game, facts.turn, facts.year, facts.human, facts.difficulty, not errors, state
    )
