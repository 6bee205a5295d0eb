"""The Civil war tab's experiments: a chain of captures, and a chart of one varied field."""

from collections.abc import Iterable
from typing import NamedTuple

from civformats.sve import WIDTH
from civtools.analysis.replay.replay import replay
from civtools.analysis.replay.view import chain_summary
from civtools.common.errors import CivError
from civtools.editing.sweep.sweep import Sweep, SweepRow, sweep
from civtools.editing.sweep.view import SPLIT_LABELS, Wording, merged_table, sweep_headline
from civtools.maps.viewer.world import world_of
from civtools.model.lookup import city_in_use
from civtools.model.save import City
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.panel import Panel

# More bars than this cannot be told apart, and take too long in a browser.
_MOST_BARS = 100


def chain_panel(game: OpenGame, city: int) -> Panel:
    """Show what happens if the player captures a capital, and then each new one, in one turn."""
    title = "Capture each new capital"
    back = {"name": "capitals", "city": city}
    try:
        result = game.cached(("chain", city), lambda: replay(game.save, city, repeat=True))
    except CivError as error:
        return Panel(title, render("chain.html", error=error, back=back))
    step = ["replay", city, game.save.game.human, 0, "repeat"]
    html = render("chain.html", error=None, back=back, summary=chain_summary(result), step=step)
    places = [capture.staged.city.position for capture in result.captures]
    world = world_of(result.after, game.save, open_game=game.save, with_riots=False)
    return Panel(title, html, places, world=world)


class _Bar(NamedTuple):
    """One value's likeliest kind of split, and the expected number of rebel cities."""

    label: str
    split: str
    cities: float


def _suggestions(capital: City) -> dict[str, str]:
    """Return the label of each experiment that the panel offers, by its `PATH=VALUES`."""
    civ = capital.save.civs[capital.owner]
    others = [city for city in civ.cities if city.slot != capital.slot]
    step = max(civ.population, 0) // 20 + 1
    return {
        **{f"cities.{city.slot}.size=1..20": f"The size of {city.title}" for city in others},
        f"civs.{civ.slot}.population=0..{40 * step}:{step}": "Their stored population",
        f"civs.{civ.slot}.city_count=0..10": "Their stored city count",
        f"civs.{civ.slot}.rank=0..7": "Their rank",
        f"civs.{civ.slot}.start_x=0..{WIDTH - 1}": "Their start column",
    }


def sweep_panel(game: OpenGame, city: int, vary: str = "") -> Panel:
    """Chart the capture of a capital for each value of one field. `vary` is `PATH=VALUES`."""
    capital = city_in_use(game.save, city)
    suggestions = _suggestions(capital)
    vary = vary or next(iter(suggestions))
    values: dict[str, object] = {"error": None}
    try:
        result = game.cached(("sweep", city, vary), lambda: _sweep(game, city, vary))
        bars = _bars(result)
        values |= {
            "headline": [sweep_headline(result)],
            "table": [merged_table(result)],
            "bars": bars,
            "highest": max(max(bar.cities for bar in bars), 1),
            "ends": [row.values[result.paths[0]] for row in (result.rows[0], result.rows[-1])],
            "splits": {
                split: label
                for split, label in SPLIT_LABELS.items()
                if any(bar.split == split for bar in bars)
            },
        }
    except CivError as error:
        values["error"] = error
    choices = suggestions if vary in suggestions else {vary: "Another field"} | suggestions
    html = render("sweep.html", city=city, vary=vary, choices=choices, **values)
    return Panel(f"What decides the capture of {capital.title}", html, [capital.position])


def _sweep(game: OpenGame, city: int, vary: str) -> Sweep:
    def limited(rows: Iterable[SweepRow], total: int) -> Iterable[SweepRow]:
        if total > _MOST_BARS:
            raise CivError(f"the chart can show at most {_MOST_BARS} values", "too-large")
        return rows

    return sweep(game.save, city, [vary], track=limited)


def _bars(result: Sweep) -> list[_Bar]:
    bars = []
    for row in result.rows:
        (value,) = row.values.values()
        wording = Wording.of(row)
        label = f"{value}: {wording.cities or 'no city goes'}"
        bars.append(
            _Bar(label, max(row.split, key=row.split.__getitem__), sum(row.cities.values()))
        )
    return bars
