"""The `timeline` function: one game through all its saves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from civtools.analysis.audit.audit import impossible_between
from civtools.analysis.history.news import news_between
from civtools.analysis.identity import Identity
from civtools.analysis.listing import SaveRow, saves_by_game
from civtools.analysis.scene import Scene
from civtools.analysis.timeline.frames import Frame, frames_of_log, frames_of_saves
from civtools.common.errors import CivError, FileName, MissingMapError, UnknownNameError
from civtools.common.path_syntax import split_path
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.paths.groups import is_plural
from civtools.model.paths.tree import Root, value_at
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
    """A game's saves in order. `skipped` has the reason for each file that could not be read."""

    saves: list[Save]
    rows: list[TimelineRow]
    skipped: dict[str, str]

    @property
    def columns(self) -> list[str]:
        """The paths that each row has a value for."""
        return list(self.rows[0].values)

    @property
    def title(self) -> str:
        """The player's civ, and the years covered."""
        last = self.saves[-1]
        human = last.civs.title_of(last.game.human)
        start = self.frames[0].date
        end = self.frames[-1].date
        if start == end:
            return f"The game of the {human}, {start}"
        return f"The game of the {human}, {start} to {end}"

    @cached_property
    def frames(self) -> list[Frame]:
        """The moments to draw: one for each save. For a single save, they come from its log."""
        if len(self.saves) == 1:
            return frames_of_log(self.saves[0])
        return frames_of_saves(self.saves, [row.events for row in self.rows])

    def stretches(self, column: str) -> list[list[int]]:
        """Return the runs of rows in which a column refers to the same civ, city or unit."""
        stretches = [[0]]
        for index, (old, new) in enumerate(pairwise(self.saves), start=1):
            if not _is_same_record(column, old, new):
                stretches.append([])
            stretches[-1].append(index)
        return stretches

    @property
    def world(self) -> Save:
        """The earliest terrain, without improvements or huts, which change over time."""
        world = self._saves_to_draw()[0].copy()
        for layer in ("works", "works2"):
            world.tiles.set_layer(layer, bytes(len(world.tiles)))
        # The barbarians' bit means that a hut is gone.
        for tile in world.tiles:
            tile.explored.add(tables.BARBARIANS)
        return world

    @property
    def left(self) -> int:
        """The column at the map's left edge."""
        return Scene(self._saves_to_draw()[-1]).left

    def _saves_to_draw(self) -> list[Save]:
        """Return the saves that have a MAP, or else the first, so that drawing reports it."""
        with_map = [save for save in self.saves if save.has_map]
        if not with_map:
            return [self.saves[0]]
        return with_map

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


def timeline(place: FileName | list[Path], *paths: str, game: str | int | None = None) -> Timeline:
    """Follow one game through the saves in a folder, a zip or a list, reading some paths in each.

    If there are several games, `game` selects one by its number or name in `list_saves`.
    """
    places: Sequence[FileName] = place if isinstance(place, list) else [place]
    readable: dict[SaveRow, Save] = {}
    skipped = {}
    for found in saves_by_game(*places):
        if found.save is None:
            skipped[found.row.file] = found.row.state
        else:
            readable[found.row] = found.save
    if not readable:
        first_file = next(iter(skipped))
        raise CivError(skipped[first_file], "bad-format", file=first_file)

    chosen = _choose_game(list(readable), game, places[0])
    by_file = {row.file: save for row, save in readable.items() if row.game == chosen}
    return timeline_of_saves(by_file, paths, skipped)


def timeline_of_saves(
    saves_by_file: dict[str, Save], paths: Sequence[str], skipped: dict[str, str]
) -> Timeline:
    """Return the timeline of one game's saves, which are already open and in order."""
    rows = _rows(saves_by_file, paths or list(DEFAULT_COLUMNS))
    return Timeline(list(saves_by_file.values()), rows, skipped)


def _rows(saves_by_file: dict[str, Save], paths: Sequence[str]) -> list[TimelineRow]:
    saves = list(saves_by_file.values())
    columns: dict[str, list[Any]] = {}
    for path in paths:
        columns.update(_columns(saves, path))
    rows = []
    previous = saves[0]
    for index, (file, save) in enumerate(saves_by_file.items()):
        values = {name: cells[index] for name, cells in columns.items()}
        events = _events_between(previous, save)
        rows.append(TimelineRow(file, save.game.turn, save.game.year, values, events))
        previous = save
    return rows


def _events_between(old: Save, new: Save) -> list[str]:
    """Return the major events in order. Within a turn, the end of a civ comes last."""
    events = news_between(old, new)
    in_order = sorted(events, key=lambda event: (event.turn, event.kind == "civ_destroyed"))
    lines = [str(event) for event in in_order]
    if old is not new:
        lines += [f"Impossible in play: {each.message}" for each in impossible_between(old, new)]
    return lines


def _is_same_record(path: str, old: Save, new: Save) -> bool:
    steps = split_path(path)
    try:
        old_address = Root(old).select(steps)[0].address
        new_address = Root(new).select(steps)[0].address
    except (UnknownNameError, MissingMapError, IndexError):
        return False
    return old_address == new_address and Identity(old, new).is_same_record(old_address)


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


def _columns(saves: list[Save], path: str) -> dict[str, list[Any]]:
    """Read a path in each save. One with `*` gives a column for each match.

    A path may be missing from some saves, as a city's is before its founding.
    """
    columns: dict[str, list[Any]] = {}
    errors = []
    for index, save in enumerate(saves):
        try:
            values = _values_by_path(save, path)
        except (UnknownNameError, MissingMapError) as error:
            errors.append(error)
            continue
        for name, value in values.items():
            cells = columns.setdefault(name, [None] * len(saves))
            cells[index] = value
    if len(errors) == len(saves):
        raise errors[-1]
    return columns


def _values_by_path(save: Save, path: str) -> dict[str, Any]:
    value = value_at(save, path)
    if is_plural(split_path(path)):
        return dict(value)
    return {path: value}
