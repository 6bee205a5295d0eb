"""The `timeline` function: one game through all its saves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from civtools.analysis.listing import SaveRow, find_files, outline_saves
from civtools.analysis.scene import Scene
from civtools.analysis.timeline.frames import Frame, frames_of_log, with_lives
from civtools.analysis.timeline.snapshots import Snapshot, Source, open_source, snapshots_of
from civtools.common.errors import CivError, FileName, UnknownNameError
from civtools.common.processes import Tracker
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.output.result import Result
from civtools.save import Save

# The paths that are followed by default, with their column titles.
DEFAULT_COLUMNS = {
    "human.city_count": "Cities",
    "human.population": "Population",
    "human.advance_count": "Advances",
    "human.treasury": "Gold",
}


class TimelineRow(NamedTuple):
    """One save, with the events since the previous one. A path that it lacks has the value None."""

    file: str
    turn: int
    year: int
    values: dict[str, Any]
    events: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Timeline(Result):
    """A game's saves in order. `skipped` has the reason for each file that could not be read.

    Only two saves are kept, for drawing: the `first` and the `last` that have a MAP, if any has.
    """

    _snapshots: list[Snapshot]
    rows: list[TimelineRow]
    skipped: dict[str, str]
    first: Save
    last: Save

    @property
    def columns(self) -> list[str]:
        """The paths that each row has a value for."""
        return list(self.rows[0].values)

    @property
    def title(self) -> str:
        """The player's civ, and the years covered."""
        return title_of(self._snapshots[-1].human_title, self.frames[0].date, self.frames[-1].date)

    @cached_property
    def frames(self) -> list[Frame]:
        """The moments to draw: one for each save. For a single save, they come from its log."""
        if len(self._snapshots) == 1:
            return frames_of_log(self.first)
        lives: Counter[int] = Counter()
        frames = []
        for snapshot in self._snapshots:
            lives.update(snapshot.renewed_civs)
            frames.append(with_lives(snapshot.frame, lives))
        return frames

    def human_in(self, row: int) -> tuple[str, int]:
        """Return the name and the slot of the player's civ in a row."""
        return self._snapshots[row].human_title, self._snapshots[row].human

    def stretches(self, column: str) -> list[list[int]]:
        """Return the runs of rows in which a column refers to the same civ, city or unit."""
        stretches = [[0]]
        for index, snapshot in enumerate(self._snapshots[1:], start=1):
            if column not in snapshot.continued:
                stretches.append([])
            stretches[-1].append(index)
        return stretches

    @property
    def world(self) -> Save:
        """The earliest terrain, without improvements or huts, which change over time."""
        world = self.first.copy()
        for layer in ("works", "works2"):
            world.tiles.set_layer(layer, bytes(len(world.tiles)))
        # The barbarians' bit means that a hut is gone.
        for tile in world.tiles:
            tile.explored.add(tables.BARBARIANS)
        return world

    @property
    def left(self) -> int:
        """The column at the map's left edge."""
        return Scene(self.last).left

    @property
    def table(self) -> list[list[Any]]:
        """The lines of the CSV file: a header, and one for each save."""
        table: list[list[Any]] = [["file", "turn", "year", *self.columns, "events"]]
        for row in self.rows:
            events = "; ".join(row.events)
            table.append([row.file, row.turn, row.year, *row.values.values(), events])
        return table

    def to_json(self) -> dict[str, Any]:
        """Return the rows and the skipped files as JSON data."""
        return {"rows": to_jsonable(self.rows), "skipped": self.skipped}


def title_of(human: str, start: str, end: str) -> str:
    """Return the title of a timeline between two dates."""
    return f"The game of the {human}, {start if start == end else f'{start} to {end}'}"


class GameFiles(NamedTuple):
    """The saves of one game in order, and the reason for each file that could not be read."""

    rows: list[SaveRow]
    skipped: dict[str, str]

    @property
    def sources(self) -> dict[str, Source]:
        """The saves, by file name."""
        return {row.file: Path(row.file) for row in self.rows}


def timeline(
    place: FileName | list[Path],
    *paths: str,
    game: str | int | None = None,
    processes: int = 1,
    track: Tracker | None = None,
) -> Timeline:
    """Follow one game through the saves in a folder, a zip or a list, reading some paths in each.

    If there are several games, `game` selects one by its number or name in `list_saves`.
    """
    files = files_of_game(place if isinstance(place, list) else [place], game, processes)
    return timeline_of_saves(files.sources, paths, files.skipped, processes, track)


def files_of_game(places: Sequence[FileName], game: str | int | None, processes: int) -> GameFiles:
    """Find the saves of one game."""
    rows = outline_saves(find_files(places), processes)
    readable = [row for row in rows if row.game]
    if not readable:
        raise CivError(rows[0].state, "bad-format", file=rows[0].file)
    chosen = _choose_game(readable, game, places[0])
    skipped = {row.file: row.state for row in rows if not row.game}
    return GameFiles([row for row in readable if row.game == chosen], skipped)


def timeline_of_saves(
    sources: Mapping[str, Source],
    paths: Sequence[str],
    skipped: dict[str, str],
    processes: int = 1,
    track: Tracker | None = None,
) -> Timeline:
    """Return the timeline of one game's saves, given in order by file name."""
    paths = paths or list(DEFAULT_COLUMNS)
    snapshots = list(snapshots_of(sources, paths, processes, track))
    columns: dict[str, list[Any]] = {}
    for path in paths:
        columns.update(_columns(snapshots, path))
    rows = [
        TimelineRow(
            each.file,
            each.frame.turn,
            each.year,
            {name: cells[index] for name, cells in columns.items()},
            each.frame.events,
        )
        for index, each in enumerate(snapshots)
    ]
    # Without a MAP, drawing reports that the first save lacks it.
    drawn = [each.file for each in snapshots if each.has_map] or [snapshots[0].file]
    ends = {file: open_source(sources[file]) for file in {drawn[0], drawn[-1]}}
    return Timeline(snapshots, rows, skipped, ends[drawn[0]], ends[drawn[-1]])


def _choose_game(rows: Sequence[SaveRow], game: str | int | None, place: FileName) -> str:
    """Return the game with a number or a name from the listing, or else the only one."""
    civs_by_game = {str(row.game): row.civ for row in rows}
    games_by_number = {str(number): name for number, name in enumerate(civs_by_game, start=1)}
    choices = join_and(
        f"{number} (the {civs_by_game[name]})" for number, name in games_by_number.items()
    )
    if game is not None:
        return _game_called(str(game), games_by_number, choices)
    if len(civs_by_game) > 1:
        cause = f"found {pluralize(len(civs_by_game), 'game')}: {choices}"
        raise CivError(cause, "several-games", file=place)
    return str(rows[0].game)


def _game_called(word: str, games_by_number: dict[str, str], choices: str) -> str:
    """Return the game that a number, `#number` or name stands for. A name is a number too."""
    numbers = [
        number for number, name in games_by_number.items() if word in (name, number, f"#{number}")
    ]
    if not numbers:
        raise UnknownNameError(f"there is no game {word[:80]!r}; the games are {choices}")
    if len(numbers) > 1:
        options = join_and((f"'#{number}'" for number in numbers), "or")
        cause = f"{word} is the number of one game and the name of another"
        raise CivError(cause, "several-games", hint=f"write {options}")
    return games_by_number[numbers[0]]


def _columns(snapshots: Sequence[Snapshot], path: str) -> dict[str, list[Any]]:
    """Return the columns of a path. Some saves may lack it, as before a city's founding."""
    columns: dict[str, list[Any]] = {}
    errors = []
    for index, snapshot in enumerate(snapshots):
        values = snapshot.values[path]
        if isinstance(values, CivError):
            errors.append(values)
            continue
        for name, value in values.items():
            if name not in columns:
                columns[name] = [None] * len(snapshots)
            columns[name][index] = value
    if len(errors) == len(snapshots):
        raise errors[-1]
    return columns
