"""Which save is which."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from civformats.history import read_entries
from civtools.analysis.check.findings import Findings
from civtools.analysis.inspect.sections import game_row
from civtools.common.errors import CivError, FileName
from civtools.common.results import as_text, fields_of, table_lines
from civtools.common.wording import pluralize
from civtools.save import Save, load_quietly
from civtools.storage.discovery import no_saves_in, saves_in_argument
from civtools.validation.verify import find_faults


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
        """Give the rows as JSON data."""
        return {"saves": [fields_of(row) for row in self]}

    def __str__(self) -> str:
        return as_text(*table_lines(self))


class FoundSave(NamedTuple):
    """A file's row, with its save if it could be read."""

    row: SaveRow
    save: Save | None


def saves_by_game(*places: FileName) -> list[FoundSave]:
    """Open the saves of some places, sorted by game and turn. Unreadable files come last."""
    return sorted_by_game(_find_files(places or (".",)))


def sorted_by_game(files: Iterable[Path]) -> list[FoundSave]:
    """Do as `saves_by_game` for files that have been found already, which may be of any kind."""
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
    """Return how far a game has come. Within one turn, the longer log is the later."""
    return save.game.turn, len(save.history)


def _find_files(places: Sequence[FileName]) -> list[Path]:
    """List the saves of some places, each once."""
    files: list[Path] = []
    for place in places:
        files += saves_in_argument(Path(place), is_alone=len(places) == 1)
    if not files:
        raise no_saves_in(Path(places[0]))
    return list(dict.fromkeys(files))


class _GameNames:
    """Gives the saves of one game the same name.

    A save names no game. But its map seed never changes, nor the first entry of its log.
    """

    def __init__(self, saves: Iterable[Save]) -> None:
        self._first_entries_by_seed: dict[int, list[bytes]] = defaultdict(list)
        for save in saves:
            known = self._first_entries_by_seed[save.game.map_seed]
            entry = _first_log_entry(save)
            if entry is not None and entry not in known:
                known.append(entry)

    def name_of(self, save: Save) -> str:
        """Name a game by its seed. Further games with that seed get `-2`, `-3` and so on."""
        seed = save.game.map_seed
        entry = _first_log_entry(save)
        if entry is None:
            return str(seed)
        number = self._first_entries_by_seed[seed].index(entry) + 1
        if number == 1:
            return str(seed)
        return f"{seed}-{number}"


def is_same_game(first: Save, second: Save) -> bool:
    """Tell whether two saves are of one game, as a listing does."""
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
    errors = findings.counted_as("error")
    warnings = findings.counted_as("warning")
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
    """Tell which save is which, in files, folders and zips. By default, in the working folder."""
    return Listing(row for row, _ in saves_by_game(*places))
