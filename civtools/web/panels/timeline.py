"""The Timeline panel: the saves of the open game in their order, or the log of a single one."""

from pathlib import Path

from civtools.analysis.timeline.timeline import Timeline
from civtools.common.errors import CivError
from civtools.common.results import cell_text
from civtools.jobs.list import list_saves
from civtools.jobs.timeline import timeline
from civtools.render.viewer.types import World
from civtools.render.viewer.world import moment_of, world_of
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block, SliderBlock


def timeline_panel(game: OpenGame, moment: int = -1, paths: str = "") -> Panel:
    """Show one `moment`, with the values of some `paths`. A negative one counts from the end."""
    path_box = blocks.text_box("Paths to follow", "paths", paths)
    try:
        story = game.cached(("timeline", game.file, paths), lambda: _timeline_of(game, paths))
    except CivError as error:
        return Panel("Timeline", [path_box, blocks.text(f"{error.cause}.", "error")])

    if moment < 0:
        moment += len(story.frames)
    moment = max(0, min(moment, len(story.frames) - 1))
    frame = story.frames[moment]
    content: list[Block] = [_date_slider(story, moment), *map(blocks.text, frame.events)]

    world: World
    if len(story.saves) == 1:
        bare_world = game.cached("bare world", lambda: world_of(story.world))
        world = {**bare_world, **moment_of(frame)}
        note = "This plays the save's log. Given more saves, it plays those."
        content.append(blocks.text(note, "soft"))
    else:
        previous = story.saves[max(moment - 1, 0)]
        world = world_of(story.saves[moment], previous, open_game=game.save)
        values = story.rows[moment].values
        rows = [(path, cell_text(values[path])) for path in story.columns]
        content += [blocks.table((), rows), path_box]

    for file, cause in story.skipped.items():
        content.append(blocks.text(f"Left out {Path(file).name}: {cause}.", "warning"))
    return Panel("Timeline", content, world=world)


def _timeline_of(game: OpenGame, paths: str) -> Timeline:
    own_file = str(game.catalog.path(game.file))
    rows = list_saves(*game.catalog.files().values())
    own_game = next(row.game for row in rows if row.file == own_file)
    # An unreadable file belongs to no game. It goes along, to be named as left out.
    files = [Path(row.file) for row in rows if row.game in (own_game, None)]
    return timeline(files, *paths.split())


def _date_slider(story: Timeline, moment: int) -> SliderBlock:
    dates = [frame.date for frame in story.frames]
    return {"type": "slider", "text": "Date", "param": "moment", "value": moment, "options": dates}
