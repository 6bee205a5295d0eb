"""Checking a game, comparing it with another save, and following it through time."""

from collections.abc import Iterable
from pathlib import Path

from civtools.analysis.check.finding import Finding
from civtools.analysis.check.groups import grouped
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.report.sidebar import Group, diff_groups, explanation_groups
from civtools.analysis.timeline.timeline import Timeline
from civtools.common.errors import CivError
from civtools.common.results import cell_text
from civtools.jobs.check import check as find_faults
from civtools.jobs.explain import explain
from civtools.jobs.list import list_saves
from civtools.jobs.repair import repair
from civtools.jobs.timeline import timeline as follow
from civtools.model.calendar import year_text
from civtools.model.geometry import Position, rectangle
from civtools.model.loading import load_quietly
from civtools.render.viewer.world import moment_of, world_of
from civtools.web.catalog import is_dropped, title_of
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks as b
from civtools.web.panels.blocks import Block, Panel

_MOST_LINES = 300


def check(game: OpenGame) -> Panel:
    findings, repaired = find_faults(game.save), repair(game.save)
    blocks = [b.text(findings.summary)]
    if repaired.mended:
        blocks.append(b.row(b.action(f"Repair {len(repaired.mended)} of them", "repair")))
    for group in grouped(findings.notable):
        members = [group.lead, *group.others]
        places = [place for finding in members for place in _places(game, finding)]
        words = f"{group.severity.title()}: {group.lead.message}."
        blocks.append(b.spot(words, places, group.severity))
        blocks += [b.text(line, "soft") for line in group.lines]
        if reason := repaired.reason_for(group):
            blocks.append(b.text(f"It cannot be repaired: {reason}.", "soft"))
    return Panel("Check", blocks)


def _rest(count: int) -> list[Block]:
    return [b.text(f"… and {count - _MOST_LINES:,} more", "soft")] * (count > _MOST_LINES)


def _places(game: OpenGame, finding: Finding) -> list[Position]:
    match finding.address:
        case ("tiles", str(area), *_):
            corners = [Position.parse(each) for each in area.split(":")]
            return rectangle(corners[0], corners[-1])
        case ("cities", int(slot), *_):
            return [game.save.cities[slot].position]
        case ("civs", int(civ), "units", int(slot), *_):
            return [game.save.civs[civ].units[slot].position]
    return []


def folds_of(groups: Iterable[Group], opened: int) -> list[Block]:
    folds = []
    for index, (title, items) in enumerate(groups):
        lines = [b.spot(line, item.places) for item in items[:_MOST_LINES] for line in item.lines]
        fold = b.fold(title, lines + _rest(len(items)), is_open=index < opened)
        folds.append(fold | {"note": str(len(items))})
    return folds


def compare(game: OpenGame, other: str = "") -> Panel:
    files = game.shelf.files()
    options = {"": "Choose a save"}
    options |= {key: title_of(key) + " (dropped)" * is_dropped(key) for key in files}
    top = [
        b.choice("Compare with", "other", other, options),
        b.row({"type": "browse"}, b.button("Timeline", "timeline")),
    ]
    if not other:
        return Panel("Compare", top)
    second = load_quietly(game.shelf.path(other))
    old, new = sorted((second, game.save), key=lambda save: (save.game.turn, len(save.history)))
    diff = diff_saves(old, new)
    names = (
        f"{'this game' if each is game.save else title_of(other)} ({year_text(each.game.year)})"
        for each in (old, new)
    )
    top.append(b.heading("From {} to {}".format(*names)))
    try:
        told = explain(old, new)
        top.append(b.text(told.headline))
        groups = explanation_groups(told) if told.captures or told.destroyed else []
    except CivError as error:
        top.append(b.text(f"Nothing can be explained: {error.cause}.", "warning"))
        groups = []
    folds = folds_of([*groups, *diff_groups(diff)], opened=1)
    return Panel("Compare", [*top, *folds], world=world_of(new, old, open_game=game.save))


def _story(game: OpenGame, paths: str) -> Timeline:
    own, rows = str(game.shelf.path(game.file)), list_saves(*game.shelf.files().values())
    name = next(row.game for row in rows if row.file == own)
    return follow([Path(row.file) for row in rows if row.game in (name, None)], *paths.split())


def timeline(game: OpenGame, moment: int = -1, paths: str = "") -> Panel:
    picker = b.choice("Paths to follow", "paths", paths)
    try:
        story = game.remembered(("timeline", game.file, paths), lambda: _story(game, paths))
    except CivError as error:
        return Panel("Timeline", [picker, b.text(f"{error.cause}.", "error")])
    moment = range(len(story.frames))[min(moment, len(story.frames) - 1)]
    frame, is_log = story.frames[moment], len(story.saves) == 1
    dates = [each.date for each in story.frames]
    slider = {
        "type": "slider",
        "text": "Date",
        "param": "moment",
        "value": moment,
        "options": dates,
    }
    values = (
        (path, cell_text(story.rows[0 if is_log else moment].values[path]))
        for path in story.columns
    )
    if is_log:
        world = game.remembered("bare world", lambda: world_of(story.world)) | moment_of(frame)
        rest = [b.text("This plays the save's log. Given more saves, it plays those.", "soft")]
    else:
        world = world_of(story.saves[moment], story.saves[max(moment - 1, 0)], open_game=game.save)
        rest = [b.table((), values), picker]
    skipped = (
        b.text(f"Left out {Path(file).name}: {why}.", "warning")
        for file, why in story.skipped.items()
    )
    return Panel("Timeline", [slider, *map(b.text, frame.events), *rest, *skipped], world=world)
