"""Gathering the contents of a report on one save, two saves, a replay or an explanation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from civtools.analysis.check.check import check_save
from civtools.analysis.check.findings import Findings
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.forecast.forecast import Forecasts, forecast
from civtools.analysis.history.history import History, read_history
from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.rows import rows_json
from civtools.analysis.inspect.sections import CONTENTS
from civtools.analysis.replay.replay import Capture, Replay
from civtools.analysis.report.groups import (
    Group,
    diff_groups,
    explanation_groups,
    same_turn_captures,
    step_groups,
)
from civtools.analysis.scene import Scene, left_edge_around
from civtools.changes.diff import Diff
from civtools.common.errors import CivError
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.output.result import Result
from civtools.save import Save, SaveLike, opened


class Chapter(NamedTuple):
    """One game in a report. If damage prevents a forecast, `no_forecast` has the reason."""

    scene: Scene
    tables: Inspection
    history: History
    forecast: Forecasts
    no_forecast: str
    findings: Findings

    def to_json(self) -> dict[str, Any]:
        """Return the game's tables, map, history, forecast and findings as JSON data."""
        document = {"game": to_jsonable(self.tables.game)}
        for name in CONTENTS:
            document[name] = rows_json(getattr(self.tables, name))
        document["map"] = self.scene.to_json()
        for part in (self.history, self.forecast, self.findings):
            document.update(part.to_json())
        return document


@dataclass(frozen=True)
class Report(Result):
    """One game, or a game before and after some changes.

    focus: the tiles that the map shows first.
    explanation, captures, diff: what happened between two games, as far as it is known.
    """

    title: str
    summary: str
    chapters: list[Chapter]
    focus: Sequence[Position] = ()
    explanation: Explanation | None = None
    captures: Sequence[Capture] = ()
    diff: Diff | None = None

    @property
    def groups(self) -> list[Group]:
        """What happened between the two games, as lines of text with their tiles."""
        if self.explanation is None:
            groups = step_groups(self.captures)
        else:
            groups = explanation_groups(self.explanation)
        return groups if self.diff is None else groups + diff_groups(self.diff)

    def to_json(self) -> dict[str, Any]:
        """Return the report as JSON data."""
        keys = ("title", "summary", "chapters", "groups", "focus")
        return {key: to_jsonable(getattr(self, key)) for key in keys}


def report(save: SaveLike | Replay | Explanation, other: SaveLike | None = None) -> Report:
    """Return a report on a save, on its changes up to `other`, or on a replay or an explanation."""
    if isinstance(save, Replay):
        return _replay_report(save)
    if isinstance(save, Explanation):
        return _explanation_report(save)
    with opened(save) as old:
        old.require_map()
    if other is None:
        return _save_report(old)
    with opened(other) as new:
        new.require_map()
    return _diff_report(old, new)


def _save_report(save: Save) -> Report:
    chapter = _chapter(Scene(save))
    game = chapter.tables.game
    summary = f"Turn {game.turn} as the {game.human}, {game.difficulty} level."
    return Report(f"{_name(save)}: {game.date}", summary, [chapter])


def _diff_report(old: Save, new: Save) -> Report:
    later = Scene(new)
    diff = diff_saves(old, new)
    summary = "No changes." if diff.equal else f"{pluralize(len(diff.changes), 'change')}."
    chapters = [_chapter(Scene(old, left=later.left)), _chapter(later)]
    title = f"From {_name_and_year(old)} to {_name_and_year(new)}"
    return Report(title, summary, chapters, diff=diff)


def _explanation_report(explanation: Explanation) -> Report:
    return replace(
        _diff_report(explanation.before, explanation.after),
        summary=explanation.headline,
        focus=[each.position for each in explanation.captures if each.position.on_map],
        explanation=explanation,
        captures=same_turn_captures(explanation),
    )


def _replay_report(replay: Replay) -> Report:
    main = replay.main
    empire = [city.position for city in main.before.civs[main.staged.owner.slot].cities]
    left = left_edge_around(empire)
    chapters = [_chapter(Scene(save, left=left)) for save in (replay.before, replay.after)]
    cities = join_and(each.staged.city for each in replay.captures)
    title = f"The capture of {cities}, {year_text(replay.before.game.year)}"
    return Report(title, replay.story, chapters, empire, captures=replay.captures)


def _name(save: Save) -> str:
    return save.path.name if save.path else "Saved game"


def _name_and_year(save: Save) -> str:
    return f"{_name(save)} ({year_text(save.game.year)})"


def _chapter(scene: Scene) -> Chapter:
    save = scene.save
    try:
        forecasts, reason = forecast(save), ""
    except CivError as error:
        forecasts, reason = Forecasts(), f"Cannot make a forecast: {error.cause}"
    return Chapter(scene, Inspection(save), read_history(save), forecasts, reason, check_save(save))
