"""The saves in folders and zips, grouped by game."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from civformats.history import read_entries
from civtools.analysis.check.findings import Findings
from civtools.analysis.inspect.columns import plain_cell, sorted_by_value
from civtools.analysis.inspect.rows import game_row
from civtools.analysis.list_columns import column_value, split_columns, without_errors
from civtools.common.errors import CivError, FileName
from civtools.common.processes import Tracker, map_saves
from civtools.common.results import fields_of
from civtools.common.wording import pluralize, shorten_names
from civtools.model.calendar import year_text
from civtools.output.document import Document, Headline, Notice, Span, Table, Text, code
from civtools.output.result import Result, view
from civtools.output.text import LiveDocument, LiveTable
from civtools.save import Save, SaveLike, load_quietly, load_variables, own_copy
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
    """Saves by game, and within a game by turn, unless another order was asked for.

    columns: the names of the added columns.
    values: for each file, its value in each added column. It is None if the save has none.
    """

    def __init__(
        self,
        rows: Iterable[SaveRow] = (),
        columns: Sequence[str] = (),
        values: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self.values = values or {}

    def cells_of(self, row: SaveRow) -> list[Text]:
        """Return a save's cells in the added columns."""
        return [plain_cell(self.values[row.file][column]) for column in self.columns]

    def to_json(self) -> dict[str, Any]:
        """Return the rows as JSON data."""
        return {
            "saves": [
                fields_of(row) | ({"values": self.values[row.file]} if self.columns else {})
                for row in self
            ]
        }


@view
def _listing(saves: Listing) -> Document:
    layout = _Layout(saves)
    yield layout.headline
    yield layout.table
    yield from _unread_notices(saves)


def live_listing(
    places: Sequence[FileName], processes: int, track: Tracker | None = None
) -> LiveDocument:
    """Yield the listing of some places, with each row as soon as its save is checked."""
    drafts = outline_saves(find_files(places), processes)
    layout = _Layout(Listing(drafts))
    readable = [row for row in drafts if row.game]
    unread = [row for row in drafts if not row.game]

    def cells() -> Iterator[list[Text]]:
        for row, _ in map_saves(partial(_summarize, (), None), readable, processes, track):
            if row.game:
                yield layout.cells(row)
            else:
                unread.append(row)

    yield layout.headline
    yield LiveTable(layout.table, cells())
    yield from _unread_notices(unread)


class _Layout:
    """The parts of a listing's document, which abbreviates file names and numbers the games."""

    def __init__(self, saves: Listing) -> None:
        self._saves = saves
        files = [row.file for row in saves]
        folder, names = shorten_names(files)
        self._names = dict(zip(files, names, strict=True))
        games = dict.fromkeys(row.game for row in saves if row.game)
        self._numbers = {game: number for number, game in enumerate(games, start=1)}

        titles = ["Game", "Civ", "Year", "Turn", "Level"]
        if saves.columns:
            added = (each.title() if each.isalpha() else each for each in saves.columns)
            titles = ["Civ", "Year", *added]
        rows = [self.cells(row) for row in saves if row.game]
        self.table = Table(("File", *titles, "State"), rows)
        count = f"{pluralize(len(rows), 'save')} of {pluralize(len(games), 'game')}"
        place: Text = [" in ", code(folder)] if folder.parts else ""
        self.headline = Headline([count if rows else "No readable saves", place])

    def cells(self, row: SaveRow) -> list[Text]:
        year = year_text(row.year or 0)
        middle: list[Text] = [self._numbers[str(row.game)], row.civ, year, row.turn, row.difficulty]
        if self._saves.columns:
            middle = [row.civ, year, *self._saves.cells_of(row)]
        state = Span(row.state_label, "" if row.sound else "error")
        return [code(self._names[row.file]), *middle, state]


def _unread_notices(rows: Iterable[SaveRow]) -> Document:
    for row in rows:
        if not row.game:
            yield Notice([code(row.file), f" was not read: {row.state}."], "error")


class FoundSave(NamedTuple):
    """A file's row, with its save if it could be read."""

    row: SaveRow
    save: Save | None


class _GameId(NamedTuple):
    """A save has no game ID, but its map seed and the first entry of its log never change."""

    seed: int
    first_entry: bytes | None

    @classmethod
    def of(cls, save: Save) -> _GameId:
        entries = read_entries(save.history_bytes)
        return cls(save.game.map_seed, next((entry.data for entry in entries), None))


class _Outline(NamedTuple):
    """What decides a file's place in a listing. Its row has no `game` until all files are read."""

    row: SaveRow
    game_id: _GameId | None = None
    progress: tuple[int, int] = (0, 0)


def outline_saves(files: Sequence[Path], processes: int = 1) -> list[SaveRow]:
    """Return the rows of some files, sorted by game and turn, with unreadable files last.

    This is quick, because it does not check the saves. A readable one has an empty `state`.
    """
    outlines = list(map_saves(_outline, files, processes))
    names = _game_names([each.game_id for each in outlines if each.game_id])
    by_game: dict[str, list[_Outline]] = defaultdict(list)
    for each in outlines:
        if each.game_id:
            by_game[names[each.game_id]].append(each)
    rows = [
        each.row._replace(game=name)
        for name, game in by_game.items()
        for each in sorted(game, key=lambda each: each.progress)
    ]
    return [*rows, *(each.row for each in outlines if not each.game_id)]


def _outline(file: Path) -> _Outline:
    try:
        save = load_variables(file)
    except CivError as error:
        return _Outline(_unreadable_row(file, error))
    return _Outline(_unchecked_row(file, save), _GameId.of(save), progress_of(save))


def sorted_by_game(files: Iterable[Path]) -> list[FoundSave]:
    """Open and check some files of any kind, in the order of a listing."""
    return [_open(draft) for draft in outline_saves(list(files))]


def _open(draft: SaveRow) -> FoundSave:
    """Complete a row. All of it is read again, because the game may have saved since."""
    if not draft.game:
        return FoundSave(draft, None)
    file = Path(draft.file)
    try:
        save = load_quietly(file)
    except CivError as error:
        return FoundSave(_unreadable_row(file, error), None)
    return FoundSave(_row(file, save)._replace(game=draft.game), save)


def progress_of(save: Save) -> tuple[int, int]:
    """Return a key that sorts a game's saves. Within a turn, a longer log means a later save."""
    return save.game.turn, len(save.history)


def find_files(places: Sequence[FileName]) -> list[Path]:
    """Return the saves in some places, or else in the current folder, without duplicates."""
    places = places or (".",)
    files: list[Path] = []
    for place in places:
        files += saves_in_argument(Path(place), is_alone=len(places) == 1)
    if not files:
        raise no_saves_in(Path(places[0]))
    return list(dict.fromkeys(files))


def _game_names(ids: Iterable[_GameId]) -> dict[_GameId, str]:
    """Name each game by its seed. Further games with that seed get `-2`, `-3` and so on."""
    names = {}
    counts: Counter[int] = Counter()
    for each in dict.fromkeys(ids):
        counts[each.seed] += each.first_entry is not None
        is_first = each.first_entry is None or counts[each.seed] == 1
        names[each] = str(each.seed) if is_first else f"{each.seed}-{counts[each.seed]}"
    return names


def is_same_game(first: Save, second: Save) -> bool:
    """Return whether a listing would put two saves in the same game."""
    return len(set(_game_names(map(_GameId.of, (first, second))).values())) == 1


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


def _row(file: Path, save: Save) -> SaveRow:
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
    return _unchecked_row(file, save)._replace(sound=not errors, state=state)


def _unchecked_row(file: Path, save: Save) -> SaveRow:
    facts = game_row(save)
    return SaveRow(
        file=str(file),
        game=None,
        turn=facts.turn,
        year=facts.year,
        civ=facts.human,
        difficulty=facts.difficulty,
        sound=False,
        state="",
    )


def list_saves(
    *places: FileName,
    columns: Sequence[str] = (),
    sort: Sequence[str] = (),
    earlier: SaveLike | None = None,
    processes: int = 1,
    track: Tracker | None = None,
) -> Listing:
    """Return the saves in some files, folders and zips, or by default in the current folder.

    `columns` adds paths, or `score`, `rating`, `population`, `cities` and `audit`. The audit covers
    the changes since an `earlier` save, if there is one. `sort` names columns, with a leading `-`
    for descending order. `track` can wrap the results, given their number, in a progress bar.
    """
    order = [(each.startswith("-"), each.removeprefix("-")) for each in split_columns(sort)]
    sorted_by = [column for _, column in order if column not in SaveRow._fields]
    added = list(dict.fromkeys([*split_columns(columns), *sorted_by]))
    if earlier is not None and "audit" not in added:
        raise CivError("an earlier save is used only by the column audit", "bad-argument")
    summarize = partial(_summarize, added, own_copy(earlier))
    drafts = outline_saves(find_files(places), processes)
    summaries = dict(map_saves(summarize, drafts, processes, track))
    values = without_errors(added, {row.file: cells for row, cells in summaries.items()})
    rows = list(summaries)
    for is_descending, column in reversed(order):
        cells = {row: (row._asdict() | values[row.file])[column] for row in rows}
        rows = sorted_by_value(cells, is_descending)
    return Listing(rows, added, values)


def _summarize(
    columns: Sequence[str], earlier: Save | None, draft: SaveRow
) -> tuple[SaveRow, dict[str, Any]]:
    """Return a save's row, and its values in the added columns."""
    row, save = _open(draft)
    if save is None:
        return row, {}
    return row, {each: column_value(save, each, earlier) for each in columns}
