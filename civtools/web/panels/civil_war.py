"""The Civil war panels: the forecast for each capital, a replay in steps, and past wars."""

from dataclasses import replace

from civtools.analysis.forecast.forecast import forecast
from civtools.analysis.forecast.view import (
    capital_document,
    capitals_table,
    ranks_table,
    slots_table,
)
from civtools.analysis.history.history import Narrator
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.analysis.replay.outcomes import Outcome, outcomes
from civtools.analysis.replay.replay import Capture, take_city, with_odds
from civtools.analysis.replay.view import capture_summary, outcomes_table
from civtools.analysis.report.groups import layer_for
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.maps.viewer.types import Split, World
from civtools.maps.viewer.world import world_of
from civtools.model.geometry import Position
from civtools.model.lookup import city_in_use
from civtools.output.document import plain_text
from civtools.rules.events import Event
from civtools.rules.simulation import Simulation
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.panel import Panel

_PAST_WAR_STEPS = ("Before the war", "The capital is captured", "The cities break away")
_AFTER_PAST_WAR = len(_PAST_WAR_STEPS) - 1


def capitals_panel(game: OpenGame, city: int | None = None) -> Panel:
    """Show what the capture of one capital would cause. The default is one that would split."""
    capitals = game.cached("forecast", lambda: forecast(game.save))
    narrator = Narrator(game.save)
    wars = [str(narrator.war(war)) for war in past_wars(game.save)]
    if not capitals:
        html = render("capitals.html", past_wars=wars, capitals=[], summary=capitals.to_document())
        return Panel("Civil war", html)

    requested = [each for each in capitals if each.city.slot == city]
    splitting = [each for each in capitals if each.now.splits]
    capital = (requested or splitting or capitals)[0]
    answers = [plain_text(answer) for _, _, answer, *_ in capitals_table(capitals).rows]
    html = render(
        "capitals.html",
        past_wars=wars,
        capitals=list(zip(capitals, answers, strict=True)),
        selected=capital,
        # A button takes the place of the edits that force a split.
        summary=capital_document(replace(capital, edits=[])),
        standings=[ranks_table(capitals.standings), slots_table(capitals.standings)],
    )
    position = capital.city.position
    split: Split = {"capital": position, "rebels": [each.position for each in capital.now.cities]}
    return Panel(
        "Civil war",
        html,
        highlighted=[position],
        split=split if capital.now.splits else None,
        address={"name": "capitals", "city": capital.city.slot},
    )


class _RecordingSimulation(Simulation):
    """A simulation that keeps a copy of the save after each event."""

    save: Save

    def __init__(self, save: Save, seed: int) -> None:
        super().__init__(save, seed)
        self.snapshots: list[Save] = []

    def emit(self, event: Event) -> None:
        """Record an event, and take a snapshot."""
        super().emit(event)
        self.snapshots.append(self.save.copy())


def replay_panel(
    game: OpenGame, city: int, by: int | None = None, seed: int = 0, step: int | None = None
) -> Panel:
    """Show the capture of a `city` after a `step`, or at its end. Step 0 is the game before it."""
    save = game.save
    target = city_in_use(save, city)
    title = f"The fall of {target.title}"
    rivals = {civ.slot: civ.title for civ in save.civs if civ.in_play and civ.slot != target.owner}
    attacker = _attacker(save, rivals, by)
    here = {"name": "replay", "city": city, "by": attacker, "seed": seed}
    try:
        capture, snapshots = game.cached(
            ("replay", city, attacker, seed), lambda: _record(save, city, attacker, seed)
        )
        possible = game.cached(("outcomes", city, attacker), lambda: outcomes(save, city, attacker))
    except CivError as error:
        return Panel(title, render("replay.html", here=here, rivals=rivals, error=error))

    titles = ["Before", *(each.title for each in capture.steps), "After"]
    last = len(titles) - 1
    here["step"] = step = last if step is None else min(max(step, 0), last)
    current = capture.steps[step - 1] if 0 < step < last else None
    html = render(
        "replay.html",
        here=here,
        rivals=rivals,
        error=None,
        summary=capture_summary(capture),
        text_to_copy=capture.story,
        titles=titles,
        step=current,
        outcome=next((each for each in possible.outcomes if each.seed == seed), None),
        outcomes=[outcomes_table(possible)],
        next_seed=_next_seed(possible.outcomes, seed),
    )
    world = world_of(snapshots[step], save, open_game=save, with_riots=False)
    if current:
        return Panel(title, html, current.places, layer_for(current), world, address=here)
    rebels = capture.after.cities.having("owner", capture.rebels) if capture.rebels else []
    split: Split = {"capital": target.position, "rebels": [each.position for each in rebels]}
    return Panel(title, html, [target.position], world=world, split=split, address=here)


def _record(save: Save, city: int, attacker: int, seed: int) -> tuple[Capture, list[Save]]:
    """Replay a capture. Also return the game before it, after each step, and at the end."""
    simulation = _RecordingSimulation(save.copy(), seed)
    capture = with_odds(take_city(save, simulation, city, attacker, unit=None, steal=None))
    return capture, [save, *simulation.snapshots, capture.after]


def _attacker(save: Save, rivals: dict[int, str], requested: int | None) -> int:
    """Return the attacker's slot: the requested civ, or else the player, or else the last civ."""
    if requested in rivals:
        return requested
    if save.game.human in rivals:
        return save.game.human
    return max(rivals, default=0)


def _next_seed(possible: list[Outcome], seed: int) -> int:
    """Return the seed of the next outcome. The first follows the last."""
    seeds = [outcome.seed for outcome in possible if outcome.seed is not None]
    if seed not in seeds:
        return seeds[0]
    return seeds[(seeds.index(seed) + 1) % len(seeds)]


def past_war_panel(game: OpenGame, war: int, step: int = _AFTER_PAST_WAR) -> Panel:
    """Show one `step` of a past war on the current map. Wars are numbered from 0."""
    wars = game.cached("past wars", lambda: past_wars(game.save))
    if not 0 <= war < len(wars):
        raise CivError("this save has no record of that war")
    past = wars[war]
    here = {"name": "past_war", "war": war, "step": step}
    html = render(
        "past_war.html",
        here=here,
        titles=_PAST_WAR_STEPS,
        description=str(Narrator(game.save).war(past)),
        evidence=join_and(past.signs),
    )
    split: Split | None = None
    places = list(past.cities_taken)
    if past.capital_loss:
        places.append(past.capital_loss.position)
        if step == _AFTER_PAST_WAR:
            split = {"capital": past.capital_loss.position, "rebels": list(past.cities_taken)}
    world = _world_at(game.save, past, step)
    return Panel("A past civil war", html, places, world=world, split=split, address=here)


def _world_at(save: Save, war: PastWar, step: int) -> World:
    owners: dict[Position, int | None]
    owners = dict.fromkeys(
        war.cities_taken, war.rebels if step == _AFTER_PAST_WAR else war.loyalists
    )
    if war.capital_loss:
        loss = war.capital_loss
        owners[loss.position] = loss.by if step else loss.owner
    earlier = save.copy()
    for position, owner in owners.items():
        city = earlier.cities.at(position)
        if city is not None and owner is not None:
            city.owner = owner
    return {**world_of(earlier, open_game=save, with_riots=False), "units": []}
