"""All that a page tells about a save, about two, or about a replay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from civtools.analysis.check.check import check_save
from civtools.analysis.check.findings import Findings
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.forecast.forecast import Forecasts, forecast_capitals
from civtools.analysis.history.history import History, read_history
from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.rows import rows_json
from civtools.analysis.inspect.sections import CONTENTS
from civtools.analysis.replay.replay import Replay
from civtools.analysis.report.sidebar import Group, diff_groups, explanation_groups, replay_groups
from civtools.analysis.scene import Scene, left_edge_around
from civtools.common.errors import CivError
from civtools.common.results import as_text, fields_of, to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.save import Save, SaveLike, opened


class Chapter(NamedTuple):
    """One game of a report. Where damage allows no forecast, `no_forecast` says why."""

    scene: Scene
    tables: Inspection
    history: History
    forecast: Forecasts
    no_forecast: str
    findings: Findings

    def to_json(self) -> dict[str, Any]:
        """Give the game's facts, its tables, its map, and what the three analyses found."""
        document = {"game": to_jsonable(self.tables.game)}
        for name in CONTENTS:
            document[name] = rows_json(getattr(self.tables, name))
        document["map"] = self.scene.to_json()
        for part in (self.history, self.forecast, self.findings):
            document.update(part.to_json())
        return document


class Report(NamedTuple):
    """One game, or one before and one after with the `groups` of what happened between them."""

    title: str
    summary: str
    chapters: list[Chapter]
    groups: Sequence[Group] = ()
    focus: Sequence[Position] = ()

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data."""
        return fields_of(self)

    def __str__(self) -> str:
        tables = [str(chapter.tables) for chapter in self.chapters]
        return "\n".join([as_text(self.title, self.summary), *tables])


def report_on_save(save: Save) -> Report:
    """Gather a report on one save."""
    game = Inspection(save).game
    summary = f"Turn {game.turn}, {game.difficulty}. The human plays the {game.human}."
    return Report(f"{_name(save)}: {game.date}", summary, [_chapter(Scene(save))])


def report_on_step(old: Save, new: Save) -> Report:
    """Gather a report on two saves, and on what differs between them."""
    later = Scene(new)
    diff = diff_saves(old, new)
    summary = f"{pluralize(len(diff.changes), 'change')}."
    if diff.equal:
        summary = "They are the same."
    chapters = [_chapter(Scene(old, left=later.left)), _chapter(later)]
    title = f"From {_name_and_year(old)} to {_name_and_year(new)}"
    return Report(title, summary, chapters, diff_groups(diff))


def report_on_explanation(explanation: Explanation) -> Report:
    """Gather a report on two saves that starts with what fell between them."""
    step = report_on_step(explanation.before, explanation.after)
    groups = [*explanation_groups(explanation), *step.groups]
    focus = [each.position for each in explanation.captures if each.position.on_map]
    return step._replace(summary=explanation.headline, groups=groups, focus=focus)


def report_on_replay(result: Replay) -> Report:
    """Gather a report on the game before and after a replay, with its steps."""
    main = result.main
    empire = [city.position for city in main.before.civs[main.staged.owner.slot].cities]
    scenes = [Scene(save, left=left_edge_around(empire)) for save in (result.before, result.after)]
    fallen = join_and(each.staged.city for each in result.captures)
    title = f"The fall of {fallen}, {year_text(result.before.game.year)}"
    return Report(title, result.story, [*map(_chapter, scenes)], replay_groups(result), empire)


def _name(save: Save) -> str:
    if save.path:
        return save.path.name
    return "Saved game"


def _name_and_year(save: Save) -> str:
    return f"{_name(save)} ({year_text(save.game.year)})"


def _chapter(scene: Scene) -> Chapter:
    save = scene.save
    refusal = ""
    try:
        capitals = forecast_capitals(save)
    except CivError as error:
        capitals = Forecasts()
        refusal = f"There is no forecast: {error.cause}."
    return Chapter(scene, Inspection(save), read_history(save), capitals, refusal, check_save(save))


def report(save: SaveLike | Replay | Explanation, other: SaveLike | None = None) -> Report:
    """Gather a report on one save, the step from it to `other`, a replay or an explanation."""
    if isinstance(save, Replay):
        return report_on_replay(save)
    if isinstance(save, Explanation):
        return report_on_explanation(save)
    with opened(save) as old:
        old.require_map()
    if other is None:
        return report_on_save(old)
    with opened(other) as new:
        new.require_map()
    return report_on_step(old, new)
