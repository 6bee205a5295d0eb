"""The Timeline panel: the saves of the open game in order, or the event log of a single save."""

from contextlib import suppress
from pathlib import Path

from civtools.analysis.listing import sorted_by_game
from civtools.analysis.timeline.timeline import Timeline, timeline
from civtools.analysis.timeline.view import skipped_notices, value_table
from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.maps.viewer.types import World
from civtools.maps.viewer.world import moment_of, world_of
from civtools.model.paths.tree import Root
from civtools.save import Save
from civtools.storage.names import suffix_of
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.charts import timeline_charts
from civtools.web.panels.panel import Panel

_MAX_WORDS_IN_PATH = 6


def timeline_panel(game: OpenGame, moment: int = -1, paths: str = "") -> Panel:
    """Show one `moment`, with the values of some `paths`. A negative one counts from the end."""
    try:
        result = timeline_of(game, paths)
    except CivError as error:
        html = render("timeline.html", error=error, paths=paths, is_single_save=False, values=[])
        return Panel("Timeline", html)

    if moment < 0:
        moment += len(result.frames)
    moment = max(0, min(moment, len(result.frames) - 1))
    is_single_save = len(result.saves) == 1
    html = render(
        "timeline.html",
        error=None,
        paths=paths,
        is_single_save=is_single_save,
        moment=moment,
        dates=[frame.date for frame in result.frames],
        charts=timeline_charts(result, moment),
        events=result.frames[moment].events,
        skipped=skipped_notices(result),
        values=[value_table(result)],
    )
    world: World
    if is_single_save:
        terrain = game.cached("timeline world", lambda: world_of(result.world))
        world = {**terrain, **moment_of(result.frames[moment])}
    else:
        previous = result.saves[max(moment - 1, 0)]
        world = world_of(result.saves[moment], previous, open_game=game.save, with_riots=False)
    return Panel("Timeline", html, world=world)


def timeline_of(game: OpenGame, paths: str = "") -> Timeline:
    """Return the timeline of the open game's saves. It is rebuilt if one is added or written."""
    files = game.catalog.files()
    state = (game.file, tuple(files), tuple(game.catalog.stamps().values()))
    own_files = game.cached(("timeline files", state), lambda: _files_of_game(game))
    default = game.cached(("timeline", state), lambda: timeline(own_files))
    if not paths.strip():
        return default
    columns = _split_paths(paths, default.saves)
    return game.cached(("timeline", state, paths), lambda: timeline(own_files, *columns))


def _files_of_game(game: OpenGame) -> list[Path]:
    own_file = game.catalog.path(game.file)
    files = dict.fromkeys([*game.catalog.files().values(), own_file])
    rows = [found.row for found in sorted_by_game(files)]
    own_game = next(row.game for row in rows if row.file == str(own_file))
    # An unreadable save belongs to no game. It is included so that it is reported as skipped.
    wanted = (Path(row.file) for row in rows if row.game in (own_game, None))
    return [file for file in wanted if suffix_of(file.name)]


def _split_paths(text: str, saves: list[Save]) -> list[str]:
    """Split a line into paths at its spaces, except those within a name such as New York."""
    words = text.split()
    paths = []
    while words:
        lengths = range(1, min(len(words), _MAX_WORDS_IN_PATH) + 1)
        whole = (length for length in lengths if _is_path(" ".join(words[:length]), saves))
        length = next(whole, 1)
        paths.append(" ".join(words[:length]))
        del words[:length]
    return paths


def _is_path(path: str, saves: list[Save]) -> bool:
    for save in saves:
        with suppress(CivError):
            return bool(Root(save).select(split_path(path)))
    return False
