"""One game through all its saves."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from civtools.analysis.history.history import Happening
from civtools.analysis.history.news import news_between
from civtools.analysis.identity import Identity
from civtools.analysis.listing import SaveRow, saves_by_game
from civtools.analysis.scene import Scene
from civtools.analysis.timeline.frames import Frame, frames_of_log, frames_of_saves
from civtools.common.errors import CivError, FileName, MissingMapError, UnknownNameError
from civtools.common.naming import unknown_name
from civtools.common.path_syntax import is_plural, split_path
from civtools.common.results import as_text, cell_text, plain
from civtools.common.wording import counted, listed
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.save import Save
from civtools.paths.tree import Root, value_at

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
        self.saves, self.rows, self.skipped = saves, rows, skipped
        self.columns = list(rows[0].values)

    @property
    def title(self) -> str:
        last = self.saves[-1]
        dates = listed(dict.fromkeys(self.frames[end].date for end in (0, -1)), "to")
        return f"The game of the {last.civs.title_of(last.game.human)}, {dates}"

    @cached_property
    def frames(self) -> list[Frame]:
        """One for each save. A lone save's log is played instead."""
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
        world = next((save for save in self.saves if save.has_map), self.saves[0]).copy()
        for layer in ("works", "works2"):
            world.tiles.set_layer(layer, bytes(len(world.tiles)))
        for tile in world.tiles:
            tile.explored.add(tables.BARBARIANS)
        return world

    @property
    def left(self) -> int:
        """The column at which to cut the map open."""
        return Scene(next((s for s in reversed(self.saves) if s.has_map), self.saves[0])).left

    @property
    def table(self) -> list[list[Any]]:
        """The header, and a line for each save."""
        lines = ([*row[:3], *row.values.values(), "; ".join(row.events)] for row in self.rows)
        return [["file", "turn", "year", *self.columns, "events"], *lines]

    def to_json(self) -> dict[str, Any]:
        return {"rows": plain(self.rows), "skipped": self.skipped}

    def __str__(self) -> str:
        lines = [self.title]
        for row in self.rows:
            lines += [f"  {event}" for event in row.events]
            lines.append(f"{Path(row.file).name}: {year_text(row.year)}, turn {row.turn}")
            lines += [f"    {path}: {cell_text(value)}" for path, value in row.values.items()]
        if len(self.rows) == 1:
            lines[1:1] = (f"  {f.date}: {event}" for f in self.frames for event in f.events)
        return as_text(*lines, *(f"Left out {file}: {why}" for file, why in self.skipped.items()))


def follow_game(
    places: Sequence[FileName], paths: Sequence[str], game: str | int | None
) -> Timeline:
    """Follow one game through the saves of some places, with the values at some paths."""
    found = saves_by_game(*places)
    skipped = {row.file: row.state for row, save in found if save is None}
    if len(skipped) == len(found):
        raise CivError(found[0][0].state, "bad-format", file=found[0][0].file)
    chosen = _choose_game([row for row, save in found if save], game, places[0])
    own = [(row.file, save) for row, save in found if save and row.game == chosen]
    saves = [save for _, save in own]
    columns = {
        name: cells for path in paths or USUAL_PATHS for name, cells in _columns(saves, path)
    }
    rows = [
        TimelineRow(
            file,
            save.game.turn,
            save.game.year,
            {name: cells[index] for name, cells in columns.items()},
            [str(each) for each in _news(saves[max(index - 1, 0)], save)],
        )
        for index, (file, save) in enumerate(own)
    ]
    return Timeline(saves, rows, skipped)


def _news(old: Save, new: Save) -> list[Happening]:
    return sorted(
        news_between(old, new), key=lambda each: (each.turn, each.kind == "civ_destroyed")
    )


def _leads_to_the_same_thing(path: str, old: Save, new: Save) -> bool:
    try:
        was, now = (Root(save).select(split_path(path))[0].address for save in (old, new))
    except (UnknownNameError, MissingMapError, IndexError):
        return False
    return was == now and Identity(old, new).is_same_record(was)


def _choose_game(rows: Sequence[SaveRow], game: str | int | None, place: FileName) -> str | None:
    games = {row.game: row for row in rows}
    if game is not None and str(game) not in games:
        raise unknown_name("game", str(game), filter(None, games))
    if game is None and len(games) > 1:
        names = listed(f"{name} (the {row.civ})" for name, row in games.items())
        cause = f"it holds {counted(len(games), 'game')}: {names}"
        raise CivError(cause, "several-games", file=place)
    return rows[0].game if game is None else str(game)


def _columns(saves: list[Save], path: str) -> list[tuple[str, list[Any]]]:
    """A path may lead nowhere in some saves, as a city's does before its founding."""
    found: list[dict[str, Any]] = []
    refusals = []
    for save in saves:
        try:
            value = value_at(save, path)
            found.append(value if is_plural(split_path(path)) else {path: value})
        except (UnknownNameError, MissingMapError) as error:
            found.append({})
            refusals.append(error)
    if len(refusals) == len(saves):
        raise refusals[-1]
    names = dict.fromkeys(name for values in found for name in values)
    return [(name, [values.get(name) for values in found]) for name in names]
