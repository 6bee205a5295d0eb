"""The Timeline panel: the saves of the open game in order, or the event log of a single save."""

from collections.abc import Hashable
from contextlib import suppress

from civtools.analysis.listing import is_same_game, progress_of
from civtools.analysis.timeline.timeline import Timeline, timeline_of_saves
from civtools.analysis.timeline.view import skipped_notices, value_table
from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.maps.page.timeline import charts_of
from civtools.maps.viewer.types import World
from civtools.maps.viewer.world import moment_of, world_of
from civtools.model.paths.tree import Root
from civtools.save import Save, load_quietly
from civtools.storage.names import suffix_of
from civtools.web.catalog import is_dropped
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.panel import Panel

_MAX_WORDS_IN_PATH = 6


def timeline_panel(game: OpenGame, moment: int = -1, paths: str = "") -> Panel:
    """Show one `moment`, with the values of some `paths`. A negative one counts from the end."""
    error = None
    try:
        result = timeline_of(game, paths)
    except CivError as refusal:
        error, result = refusal, timeline_of(game)

    if moment < 0:
        moment += len(result.frames)
    moment = max(0, min(moment, len(result.frames) - 1))
    saves = list(_cached_saves(game)[0].values())
    is_single_save = len(saves) == 1
    html = render(
        "timeline.html",
        error=error,
        paths=paths,
        is_single_save=is_single_save,
        moment=moment,
        frames=result.frames,
        charts=charts_of(result),
        skipped=skipped_notices(result.skipped),
        values=[value_table(result)],
    )
    world: World
    if is_single_save:
        terrain = game.cached("timeline world", lambda: world_of(result.world))
        world = {**terrain, **moment_of(result.frames[moment])}
    else:
        previous = saves[max(moment - 1, 0)]
        world = world_of(saves[moment], previous, open_game=game.save, with_riots=False)
    return Panel("Timeline", html, world=world)


def timeline_of(game: OpenGame, paths: str = "") -> Timeline:
    """Return the timeline of the open game, with its edits, and of the other saves of that game."""
    saves, skipped = _cached_saves(game)
    columns = _split_paths(paths, list(saves.values()))
    return game.cached(
        ("timeline", _state_of_files(game), paths),
        lambda: timeline_of_saves(saves, columns, skipped),
    )


def _state_of_files(game: OpenGame) -> Hashable:
    return tuple(game.catalog.files()), tuple(game.catalog.stamps().values())


def _cached_saves(game: OpenGame) -> tuple[dict[str, Save], dict[str, str]]:
    return game.cached(("timeline saves", _state_of_files(game)), lambda: _saves_of_game(game))


def _saves_of_game(game: OpenGame) -> tuple[dict[str, Save], dict[str, str]]:
    """Return a game's saves in order, and the reason for each file that cannot be read, by key."""
    keys = {file: key for key, file in game.catalog.files().items() if suffix_of(file.name)}
    saves, skipped = {}, {}
    for file, key in keys.items():
        try:
            save = load_quietly(file)
        except CivError as error:
            skipped[key] = error.cause
            continue
        if key == game.file:
            saves[key] = game.save
        elif is_dropped(key) and save in (game.stored, *saves.values()):
            # A save that was added twice has only one frame.
            continue
        elif is_same_game(game.save, save):
            saves[key] = save
    saves[game.file] = game.save
    return dict(sorted(saves.items(), key=lambda item: progress_of(item[1]))), skipped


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
