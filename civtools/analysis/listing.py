"""The saves in folders and zips, grouped by game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from civformats.history import read_entries
from civtools.analysis.check.findings import Findings
from civtools.analysis.inspect.rows import game_row
from civtools.common.errors import CivError, FileName
from civtools.common.results import fields_of
from civtools.common.wording import pluralize, shorten_names
from civtools.model.calendar import year_text
from civtools.output.document import Document, Headline, Notice, Span, Table, Text, code
from civtools.output.result import Result, view
from civtools.save import Save, load_quietly
from civtools.storage.discovery import no_saves_in, saves_in_argument
from civtools.validation.verify import find_faults

# The values of `SaveRow.state` that are worded differently for a reader.
_STATE_LABELS = {"sound": "OK", "sound, no MAP": "OK, no MAP"}


class SaveRow(NamedTuple):
    """One save.

    game: the same for all saves of one game, and None for an unreadable file.
    sound: whether the save was read and has no errors.
    state: the number of errors or warnings, or why the file could not be read.
    """

    file: str
    game: str | None
    turn: int | None
    year: int | None
    civ: str | None
    difficulty: str | None
    sound: bool
    state: str

    @property
    def state_label(self) -> str:
        """The state as it is shown to a reader."""
        return _STATE_LABELS.get(self.state, self.state)


class Listing(Result, list[SaveRow]):
    """Saves by game, and within a game by turn."""

    def to_json(self) -> dict[str, Any]:
        """Return the rows as JSON data."""
        return {"saves": [fields_of(row) for row in self]}


@view
def _listing(saves: Listing) -> Document:
    folder, names = shorten_names([row.file for row in saves])
    games = list(dict.fromkeys(row.game for row in saves if row.game))
    rows = [
        [code(name), games.index(row.game) + 1, *_cells(row)]
        for name, row in zip(names, saves, strict=True)
        if row.game
    ]
    count = f"{pluralize(len(rows), 'save')} of {pluralize(len(games), 'game')}"
    yield Headline(
        [count if rows else "No readable saves", [" in ", code(folder)] if folder.parts else ""]
    )
    yield Table(("File", "Game", "Civ", "Year", "Turn", "Level", "State"), rows)
    for row in saves:
        if not row.game:
            yield Notice([code(row.file), f" was not read: {row.state}."], "error")


def _cells(row: SaveRow) -> list[Text]:
    state = Span(row.state_label, "" if row.sound else "error")
    return [row.civ, year_text(row.year or 0), row.turn, row.difficulty, state]


class FoundSave(NamedTuple):
    """A file's row, with its save if it could be read."""

    row: SaveRow
    save: Save | None


def saves_by_game(*places: FileName) -> list[FoundSave]:
    """Open the saves in some places, sorted by game and turn. Unreadable files come last."""
    return sorted_by_game(_find_files(places or (".",)))


def sorted_by_game(files: Iterable[Path]) -> list[FoundSave]:
    """Open some files of any kind, and sort them as `saves_by_game` does."""
    saves = {}
    unreadable = []
    for file in files:
        try:
            saves[file] = load_quietly(file)
        except CivError as error:
            unreadable.append(FoundSave(_unreadable_row(file, error), None))

    game_names = _GameNames(saves.values())
    by_game: dict[str, list[Path]] = defaultdict(list)
    for file, save in saves.items():
        by_game[game_names.name_of(save)].append(file)

    readable = []
    for game, files_of_game in by_game.items():
        for file in sorted(files_of_game, key=lambda file: progress_of(saves[file])):
            readable.append(FoundSave(_row(file, saves[file], game), saves[file]))
    return readable + unreadable


def progress_of(save: Save) -> tuple[int, int]:
    """Return a key that sorts a game's saves. Within a turn, a longer log means a later save."""
    return save.game.turn, len(save.history)


def _find_files(places: Sequence[FileName]) -> list[Path]:
    """Return the saves in some places, without duplicates."""
    files: list[Path] = []
    for place in places:
        files += saves_in_argument(Path(place), is_alone=len(places) == 1)
    if not files:
        raise no_saves_in(Path(places[0]))
    return list(dict.fromkeys(files))


class _GameNames:
    """Assigns the same name to all saves of one game.

    A save has no game ID, but its map seed and the first entry of its log never change.
    """

    def __init__(self, saves: Iterable[Save]) -> None:
        self._first_entries_by_seed: dict[int, list[bytes]] = defaultdict(list)
        for save in saves:
            known = self._first_entries_by_seed[save.game.map_seed]
            entry = _first_log_entry(save)
            if entry is not None and entry not in known:
                known.append(entry)

    def name_of(self, save: Save) -> str:
        """Return the seed as a name. Further games with that seed get `-2`, `-3` and so on."""
        seed = save.game.map_seed
        entry = _first_log_entry(save)
        if entry is None:
            return str(seed)
        number = self._first_entries_by_seed[seed].index(entry) + 1
        if number == 1:
            return str(seed)
        return f"{seed}-{number}"


def is_same_game(first: Save, second: Save) -> bool:
    """Return whether a listing would put two saves in the same game."""
    names = _GameNames([first, second])
    return names.name_of(first) == names.name_of(second)


def _first_log_entry(save: Save) -> bytes | None:
    return next((entry.data for entry in read_entries(save.history_bytes)), None)


def _unreadable_row(file: Path, error: CivError) -> SaveRow:
    return SaveRow(
        file=str(file),
        game=None,
        turn=None,
        year=None,
        civ=None,
        difficulty=None,
        sound=False,
        state=error.cause,
    )


def _row(file: Path, save: Save, game: str) -> SaveRow:
    facts = game_row(save)
    findings = Findings(find_faults(save))
    errors = findings.count_severity("error")
    warnings = findings.count_severity("warning")
    if errors:
        state = f"damaged: {pluralize(errors, 'error')}"
    elif warnings:
        state = pluralize(warnings, "warning")
    else:
        state = "sound"
    if not save.has_map and not save.damaged_map:
        state += ", no MAP"
    return SaveRow(
        file=str(file),
        game=game,
        turn=facts.turn,
        year=facts.year,
        civ=facts.human,
        difficulty=facts.difficulty,
        sound=not errors,
        state=state,
    )


def list_saves(*places: FileName) -> Listing:
    """Return the saves in some files, folders and zips, or by default in the current folder."""
    return Listing(row for row, _ in saves_by_game(*places))
