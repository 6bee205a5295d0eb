from collections.abc import Iterable
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from civtools.common.errors import CivError
from civtools.common.wording import counted, printable
from civtools.jobs import inspect as overview
from civtools.jobs.check.check import check
from civtools.jobs.diff.saves import diff_saves
from civtools.jobs.forecast import Forecast, forecast
from civtools.jobs.history import history
from civtools.jobs.map import Scene, left_edge_around
from civtools.jobs.replay.replay import Replay
from civtools.jobs.report.sidebar import Group, diff_groups, replay_groups
from civtools.model.geometry import Position
from civtools.model.save import Save
from civtools.render.page.graph import power_graph
from civtools.render.page.marks import changed_cities, civ_look, map_marks


def save_page(save: Save) -> str:
    game = overview.game(save)
    summary = f"Turn {game['turn']}, {game['difficulty']}. The human plays the {game['human']}."
    return _render(f"{_name(save)}: {game['date']}", summary, [Scene(save)], [], [])


def comparison_page(old: Save, new: Save) -> str:
    diff, later = diff_saves(old, new), Scene(new)
    summary = "They are the same." if diff.equal else f"{counted(len(diff.changes), 'change')}."
    scenes = [Scene(old, left=later.left), later]
    return _render(f"From {_name(old)} to {_name(new)}", summary, scenes, diff_groups(diff), [])


def replay_page(result: Replay) -> str:
    empire = [city.position for city in result.before.civs[result.staged.owner.slot].cities]
    scenes = [Scene(save, left=left_edge_around(empire)) for save in (result.before, result.after)]
    title = f"The fall of {result.staged.city}, {overview.game(result.before)['date']}"
    return _render(title, result.headline, scenes, replay_groups(result), empire)


def _name(save: Save) -> str:
    return save.path.name if save.path else "Saved game"


def _forecast(save: Save) -> tuple[list[Forecast], str]:
    try:
        return forecast(save), ""
    except CivError as error:
        return [], f"There is no forecast: {error}."


def _view(scene: Scene, other: Save | None) -> dict[str, Any]:
    save = scene.save
    capitals, refusal = _forecast(save)
    relations = overview.diplomacy(save)
    return {
        "game": overview.game(save),
        "map": map_marks(scene, other),
        "look": partial(civ_look, scene),
        "civs": overview.civs(save),
        "cities": overview.cities(save),
        "changed": changed_cities(save, other),
        "nations": {row["civ_slot"]: row["civ"] for row in relations},
        "relations": {(row["civ_slot"], row["toward_slot"]): row for row in relations},
        "graph": power_graph(save),
        "history": history(save),
        "forecast": capitals,
        "no_forecast": refusal,
        "findings": check(save),
    }


def _places(positions: Iterable[Position]) -> str:
    return " ".join(str(position) for position in positions if position.on_map)


def _plain_text(value: object) -> object:
    """A browser would drop a name's control characters without a trace."""
    return printable(value) if type(value) is str else value


def _render(
    title: str, summary: str, scenes: list[Scene], groups: list[Group], focus: list[Position]
) -> str:
    others = [scene.save for scene in reversed(scenes)] if scenes[1:] else [None]
    views = [_view(scene, other) for scene, other in zip(scenes, others, strict=True)]
    environment = Environment(
        loader=PackageLoader("civtools.render.page", ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_plain_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["places"] = _places
    return environment.get_template("report.html").render(
        title=title, summary=summary, views=views, groups=groups, focus=focus, left=scenes[0].left
    )
