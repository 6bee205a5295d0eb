"""All that a page tells about a save, about two, or about a replay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from civtools.analysis.check.check import check_save
from civtools.analysis.check.findings import Findings
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.forecast.forecast import Forecasts, forecast_capitals
from civtools.analysis.history.history import History, tell_history
from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.rows import SECTIONS, rows_json
from civtools.analysis.replay.replay import Replay
from civtools.analysis.report.sidebar import Group, diff_groups, explanation_groups, replay_groups
from civtools.analysis.scene import Scene, left_edge_around
from civtools.common.errors import CivError
from civtools.common.results import as_text, fields_of, plain
from civtools.common.wording import counted, listed
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.save import Save


class Chapter(NamedTuple):
    """One game of a report. Where damage allows no forecast, `no_forecast` says why."""

    scene: Scene
    tables: Inspection
    history: History
    forecast: Forecasts
    no_forecast: str
    findings: Findings

    def to_json(self) -> dict[str, Any]:
        sections = {str(name): rows_json(getattr(self.tables, name)) for name in SECTIONS}
        parts = (self.history, self.forecast, self.findings)
        rest = {key: value for part in parts for key, value in part.to_json().items()}
        return {"game": plain(self.tables.game), **sections, "map": self.scene.to_json(), **rest}


class Report(NamedTuple):
    """One game, or one before and one after with the `groups` of what happened between them."""

    title: str
    summary: str
    chapters: list[Chapter]
    groups: Sequence[Group] = ()
    focus: Sequence[Position] = ()

    def to_json(self) -> dict[str, Any]:
        return fields_of(self)

    def __str__(self) -> str:
        return "\n".join(
            [as_text(self.title, self.summary), *(str(c.tables) for c in self.chapters)]
        )


def report_on_save(save: Save) -> Report:
    """Gather a report on one save."""
    game = Inspection(save).game
    summary = f"Turn {game.turn}, {game.difficulty}. The human plays the {game.human}."
    return Report(f"{_name(save)}: {game.date}", summary, [_chapter(Scene(save))])


def report_on_step(old: Save, new: Save) -> Report:
    """Gather a report on two saves, and on what differs between them."""
    later = Scene(new)
    diff = diff_saves(old, new)
    summary = "They are the same." if diff.equal else f"{counted(len(diff.changes), 'change')}."
    chapters = [_chapter(Scene(old, left=later.left)), _chapter(later)]
    start, end = (f"{_name(each)} ({year_text(each.game.year)})" for each in (old, new))
    return Report(f"From {start} to {end}", summary, chapters, diff_groups(diff))


def report_on_explanation(told: Explanation) -> Report:
    """Gather a report on two saves that starts with what fell between them."""
    step = report_on_step(told.before, told.after)
    groups = [*explanation_groups(told), *step.groups]
    focus = [each.position for each in told.captures if each.position.on_map]
    return step._replace(summary=told.headline, groups=groups, focus=focus)


def report_on_replay(result: Replay) -> Report:
    """Gather a report on the game before and after a replay, with its steps."""
    main = result.main
    empire = [city.position for city in main.before.civs[main.staged.owner.slot].cities]
    scenes = [Scene(save, left=left_edge_around(empire)) for save in (result.before, result.after)]
    fallen = listed(each.staged.city for each in result.captures)
    title = f"The fall of {fallen}, {year_text(result.before.game.year)}"
    return Report(title, result.headline, [*map(_chapter, scenes)], replay_groups(result), empire)


def _name(save: Save) -> str:
    return save.path.name if save.path else "Saved game"


def _chapter(scene: Scene) -> Chapter:
    save = scene.save
    try:
        capitals, refusal = forecast_capitals(save), ""
    except CivError as error:
        capitals, refusal = Forecasts(), f"There is no forecast: {error.cause}."
    return Chapter(scene, Inspection(save), tell_history(save), capitals, refusal, check_save(save))
