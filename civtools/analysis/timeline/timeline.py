"""One game through all its saves."""

from collections.abc import Sequence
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
from civtools.common.results import as_text, cell_text, to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.paths.groups import is_plural
from civtools.model.paths.tree import Root, value_at
from civtools.save import Save

USUAL_PATHS = ("human.city_count", "human.population", "human.advance_count", "human.treasury")


class TimelineRow(NamedTuple):
    """One save. A value is None where its path leads nowhere. `events` came since the last one."""

    file: str
    turn: int
    year: int
    values: dict[str, Any]
    events: list[str]


class Timeline:
    """A game's saves by turn. `skipped` has the files that could not be read, with the cause."""

    def __init__(self, saves: list[Save], rows: list[TimelineRow], skipped: dict[str, str]) -> None:
        self.saves = saves
        self.rows = rows
        self.skipped = skipped
        self.columns = list(rows[0].values)

    @property
    def title(self) -> str:
        """Whose game it is, and from when to when."""
        last = self.saves[-1]
        human = last.civs.title_of(last.game.human)
        start = self.frames[0].date
        end = self.frames[-1].date
        if start == end:
            return f"The game of the {human}, {start}"
        return f"The game of the {human}, {start} to {end}"

    @cached_property
    def frames(self) -> list[Frame]:
        """The moments to draw: one for each save. A lone save's log is played instead."""
        if len(self.saves) == 1:
            return frames_of_log(self.saves[0])
        return frames_of_saves(self.saves, [row.events for row in self.rows])

    def stretches(self, column: str) -> list[list[int]]:
        """Split the rows into the stretches over which a column follows one civ, city or unit."""
        stretches = [[0]]
        for index, (old, new) in enumerate(pairwise(self.saves), start=1):
            if not _leads_to_the_same_thing(column, old, new):
                stretches.append([])
            stretches[-1].append(index)
        return stretches

    @property
    def world(self) -> Save:
        """The earliest terrain, without works, which would belong to one moment alone."""
        world = self._saves_to_draw()[0].copy()
        for layer in ("works", "works2"):
            world.tiles.set_layer(layer, bytes(len(world.tiles)))
        # The barbarians' bit tells that a hut is gone.
        for tile in world.tiles:
            tile.explored.add(tables.BARBARIANS)
        return world

    @property
    def left(self) -> int:
        """The column at which to cut the map open."""
        return Scene(self._saves_to_draw()[-1]).left

    def _saves_to_draw(self) -> list[Save]:
        """List the saves that have a MAP. If none has, drawing the first one will say so."""
        with_map = [save for save in self.saves if save.has_map]
        if not with_map:
            return [self.saves[0]]
        return with_map

    @property
    def table(self) -> list[list[Any]]:
        """The header, and a line for each save."""
        table: list[list[Any]] = [["file", "turn", "year", *self.columns, "events"]]
        for row in self.rows:
            events = "; ".join(row.events)
            table.append([row.file, row.turn, row.year, *row.values.values(), events])
        return table

    def to_json(self) -> dict[str, Any]:
        """Give the rows and the skipped files as JSON data."""
        return {"rows": to_jsonable(self.rows), "skipped": self.skipped}

    def __str__(self) -> str:
        lines = [self.title]
        if len(self.rows) == 1:
            lines += [f"  {event}" for event in dated_events(self.frames)]
        for row in self.rows:
            lines += [f"  {event}" for event in row.events]
            lines.append(f"{Path(row.file).name}: {year_text(row.year)}, turn {row.turn}")
            lines += [f"    {path}: {cell_text(value)}" for path, value in row.values.items()]
        lines += [f"Left out {file}: {cause}" for file, cause in self.skipped.items()]
        return as_text(*lines)


def dated_events(frames: list[Frame]) -> list[str]:
    """List the events of some frames, each after its date."""
    events = []
    for frame in frames:
        events += [f"{frame.date}: {event}" for event in frame.events]
    return events


def follow_game(
    places: Sequence[FileName], paths: Sequence[str], game: str | int | None
) -> Timeline:
    """Follow one game through the saves of some places, with the values at some paths."""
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
    return Timeline(list(by_file.values()), _rows(by_file, paths or USUAL_PATHS), skipped)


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
    """Tell what happened, by turn. Within a turn, the end of a civ comes last."""
    events = news_between(old, new)
    in_order = sorted(events, key=lambda event: (event.turn, event.kind == "civ_destroyed"))
    lines = [str(event) for event in in_order]
    if old is not new:
        lines += [f"Impossible in play: {each.message}" for each in impossible_between(old, new)]
    return lines


def _leads_to_the_same_thing(path: str, old: Save, new: Save) -> bool:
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
        cause = f"it holds {pluralize(len(civs_by_game), 'game')}: {choices}"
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
        cause = f"{word} is the number of one game and the name of another; write {options}"
        raise CivError(cause, "several-games")
    return games_by_number[numbers[0]]


def _columns(saves: list[Save], path: str) -> dict[str, list[Any]]:
    """Read a path in each save. One with `*` gives a column for each match.

    A path may lead nowhere in some saves, as a city's does before its founding.
    """
    columns: dict[str, list[Any]] = {}
    refusals = []
    for index, save in enumerate(saves):
        try:
            values = _values_by_path(save, path)
        except (UnknownNameError, MissingMapError) as error:
            refusals.append(error)
            continue
        for name, value in values.items():
            cells = columns.setdefault(name, [None] * len(saves))
            cells[index] = value
    if len(refusals) == len(saves):
        raise refusals[-1]
    return columns


def _values_by_path(save: Save, path: str) -> dict[str, Any]:
    value = value_at(save, path)
    if is_plural(split_path(path)):
        return dict(value)
    return {path: value}


def timeline(place: FileName | list[Path], *paths: str, game: str | int | None = None) -> Timeline:
    """Follow one game through the saves in a folder, a zip or a list, with the values at paths.

    Where there are several games, `game` names one as `list_saves` does.
    """
    if isinstance(place, list):
        return follow_game(place, paths, game)
    return follow_game([place], paths, game)
