"""The Timeline panel: the saves of the open game in their order, or the log of a single one."""

from contextlib import suppress
from pathlib import Path

from civtools.analysis.listing import sorted_by_game
from civtools.analysis.timeline.timeline import Timeline, timeline
from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.common.results import cell_text
from civtools.maps.viewer.types import World
from civtools.maps.viewer.world import moment_of, world_of
from civtools.model.paths.tree import Root
from civtools.save import Save
from civtools.storage.names import suffix_of
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.charts import timeline_charts
from civtools.web.protocol_blocks import Block, SliderBlock

_MOST_WORDS_IN_A_PATH = 6


def timeline_panel(game: OpenGame, moment: int = -1, paths: str = "") -> Panel:
    """Show one `moment`, with the values of some `paths`. A negative one counts from the end."""
    path_box = blocks.technical(blocks.text_box("Paths to follow", "paths", paths))
    try:
        story = timeline_of(game, paths)
    except CivError as error:
        return Panel("Timeline", [path_box, blocks.text(f"{error.cause}.", "error")])

    if moment < 0:
        moment += len(story.frames)
    moment = max(0, min(moment, len(story.frames) - 1))
    frame = story.frames[moment]
    content: list[Block] = [_date_slider(story, moment), *timeline_charts(story, moment)]
    if frame.events:
        content += [blocks.heading("What happened"), *map(blocks.text, frame.events)]

    world: World
    if len(story.saves) == 1:
        bare_world = game.cached("bare world", lambda: world_of(story.world))
        world = {**bare_world, **moment_of(frame)}
        note = "This plays the save's log. Given more saves, it plays those."
        content.append(blocks.text(note, "soft"))
    else:
        previous = story.saves[max(moment - 1, 0)]
        world = world_of(story.saves[moment], previous, open_game=game.save, with_riots=False)
        values = story.rows[moment].values
        rows = [(path, cell_text(values[path])) for path in story.columns]
        content += [blocks.technical(blocks.table((), rows)), path_box]

    for file, cause in story.skipped.items():
        content.append(blocks.text(f"Left out {Path(file).name}: {cause}.", "warning"))
    return Panel("Timeline", content, world=world)


def timeline_of(game: OpenGame, paths: str = "") -> Timeline:
    """Follow the open game through its saves, anew whenever one is added or written."""
    files = game.catalog.files()
    state = (game.file, tuple(files), tuple(game.catalog.stamps().values()))
    own_files = game.cached(("timeline files", state), lambda: _files_of_game(game))
    plain = game.cached(("timeline", state), lambda: timeline(own_files))
    if not paths.strip():
        return plain
    columns = _split_paths(paths, plain.saves)
    return game.cached(("timeline", state, paths), lambda: timeline(own_files, *columns))


def _files_of_game(game: OpenGame) -> list[Path]:
    own_file = game.catalog.path(game.file)
    files = dict.fromkeys([*game.catalog.files().values(), own_file])
    rows = [found.row for found in sorted_by_game(files)]
    own_game = next(row.game for row in rows if row.file == str(own_file))
    # An unreadable save belongs to no game. It goes along, to be named as left out.
    wanted = (Path(row.file) for row in rows if row.game in (own_game, None))
    return [file for file in wanted if suffix_of(file.name)]


def _split_paths(text: str, saves: list[Save]) -> list[str]:
    """Split a line into paths at its spaces, but not at one within a name, as in New York."""
    words = text.split()
    paths = []
    while words:
        lengths = range(1, min(len(words), _MOST_WORDS_IN_A_PATH) + 1)
        whole = (length for length in lengths if _leads_somewhere(" ".join(words[:length]), saves))
        length = next(whole, 1)
        paths.append(" ".join(words[:length]))
        del words[:length]
    return paths


def _leads_somewhere(path: str, saves: list[Save]) -> bool:
    for save in saves:
        with suppress(CivError):
            return bool(Root(save).select(split_path(path)))
    return False


def _date_slider(story: Timeline, moment: int) -> SliderBlock:
    dates = [frame.date for frame in story.frames]
    return {"type": "slider", "text": "Date", "param": "moment", "value": moment, "options": dates}
