"""The Civil war panels: the forecast for each capital, a replay in steps, and past wars."""

from contextlib import suppress
from typing import NamedTuple

from civtools.analysis import palette
from civtools.analysis.forecast.forecast import Forecast, forecast
from civtools.analysis.forecast.view import (
    attack_fields,
    capitals_table,
    ranks_table,
    slots_table,
    stale_table,
)
from civtools.analysis.history.history import Narrator
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.analysis.replay.outcomes import Outcome, outcomes, successor_of
from civtools.analysis.replay.replay import Capture, Orders, replay, take_city, with_odds
from civtools.analysis.replay.view import (
    capture_headline,
    capture_warnings,
    outcomes_table,
    spoils_fields,
)
from civtools.analysis.report.groups import layer_for
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.maps.viewer.types import Split, World
from civtools.maps.viewer.world import world_of
from civtools.model.geometry import Position
from civtools.model.ids import Building
from civtools.model.lookup import city_in_use
from civtools.model.save import City
from civtools.output.document import Fields, plain_text
from civtools.rules.events import CivDestroyed, Event, PalaceOrdered
from civtools.rules.simulation import Simulation
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.panel import Panel

_PAST_WAR_STEPS = ("Before the war", "The capital is captured", "The cities break away")
_AFTER_PAST_WAR = len(_PAST_WAR_STEPS) - 1


class Side(NamedTuple):
    """What one civ has after a capture."""

    role: str
    name: str
    color: str
    cities: list[City]
    gold: int
    units: int
    note: str = ""


def _sides(capture: Capture) -> list[Side]:
    """Return the civ that lost the city, and the rebels if there is a civil war."""

    def side(role: str, slot: int) -> Side:
        civ = capture.after.civs[slot]
        color = palette.css(palette.of_civ(slot))
        return Side(role, civ.title, color, list(civ.cities), civ.treasury, len(civ.units))

    owner = capture.staged.owner
    loser = side("Defender" if capture.rebels is None else "Loyalists", owner.slot)
    if capture.first(CivDestroyed):
        note = f"Destroyed, and replaced by {successor_of(capture) or 'nobody'}."
        loser = Side(loser.role, owner.name, loser.color, [], 0, 0, note)
    elif ordered := capture.first(PalaceOrdered):
        loser = loser._replace(note=f"{ordered.city} starts to build a Palace.")
    return [loser] if capture.rebels is None else [loser, side("Rebels", capture.rebels)]


def _predicted_sides(save: Save, capital: Forecast) -> list[Side]:
    """Return the sides of the civil war that a forecast predicts, if there is one."""
    with suppress(CivError):
        if capital.now.splits:
            loyalists, *rebels = _sides(replay(save, capital.city.slot).main)
            tribes = join_and(capital.now.tribes, "or")
            return [loyalists, *(side._replace(name=tribes) for side in rebels)]
    return []


def capitals_panel(game: OpenGame, city: int | None = None) -> Panel:
    """Show what the capture of one capital would cause. The default is one that would split."""
    narrator = Narrator(game.save)
    wars = [
        str(narrator.war(war)) for war in game.cached("past wars", lambda: past_wars(game.save))
    ]
    try:
        capitals = game.cached("forecast", lambda: forecast(game.save))
    except CivError as error:
        return Panel("Civil war", render("capitals.html", past_wars=wars, error=error))
    if not capitals:
        return Panel("Civil war", render("capitals.html", past_wars=wars, error=None, capitals=[]))

    requested = [each for each in capitals if each.city.slot == city]
    splitting = [each for each in capitals if each.now.splits]
    capital = (requested or splitting or capitals)[0]
    answers = [plain_text(answer) for _, _, answer, *_ in capitals_table(capitals).rows]
    html = render(
        "capitals.html",
        past_wars=wars,
        capitals=list(zip(capitals, answers, strict=True)),
        selected=capital,
        error=None,
        sides=_predicted_sides(game.save, capital),
        attack=[Fields(list(attack_fields(capital)))],
        standings=[
            stale_table(capital),
            ranks_table(capitals.standings),
            slots_table(capitals.standings),
        ],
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
    game: OpenGame,
    city: int,
    by: int | None = None,
    seed: int = 0,
    step: int | None = None,
    owner: int | None = None,
) -> Panel:
    """Show the capture of a `city` after a `step`, or at its end. Step 0 is the game before it.

    `owner` is the civ that had the city when this panel was first shown.
    """
    save = game.save
    target = city_in_use(save, city)
    if owner not in (None, target.owner):
        raise CivError(f"{target.title} has already changed hands")
    title = f"The capture of {target.title}"
    rivals = {civ.slot: civ.title for civ in save.civs if civ.in_play and civ.slot != target.owner}
    attacker = _attacker(save, rivals, by)
    here = {"name": "replay", "city": city, "by": attacker, "seed": seed, "owner": target.owner}
    try:
        capture, snapshots = game.cached(
            ("replay", city, attacker, seed), lambda: _record(save, city, attacker, seed)
        )
        possible = game.cached(("outcomes", city, attacker), lambda: outcomes(save, city, attacker))
    except CivError as error:
        return Panel(title, render("replay.html", here=here, rivals=rivals, error=error))

    # Among equally likely outcomes, the default seed's comes first.
    ordered = sorted(possible.outcomes, key=lambda each: (-round(each.chance, 6), each.seed != 0))
    titles = ["Before", *(each.title for each in capture.steps), "After"]
    last = len(titles) - 1
    here["step"] = step = last if step is None else min(max(step, 0), last)
    current = capture.steps[step - 1] if 0 < step < last else None
    html = render(
        "replay.html",
        here=here,
        rivals=rivals,
        error=None,
        capture=capture,
        summary=[capture_headline(capture), *capture_warnings(capture)],
        obstacles=join_and(capture.obstacles),
        sides=_sides(capture),
        spoils=[spoils_fields(capture)],
        titles=titles,
        step=current,
        outcome=next((each for each in ordered if each.seed == seed), None),
        outcomes=ordered,
        outcome_table=[outcomes_table(possible)],
        next_seed=_next_seed(ordered, seed),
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
    capture = with_odds(take_city(save, simulation, Orders(city, attacker)))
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
        signs=past.signs,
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
    # Of the capitals at that time, only the one that was lost is known.
    lost = war.capital_loss.position if war.capital_loss and step == 0 else None
    for city in earlier.cities:
        city.buildings.discard(Building.PALACE)
        if city.position == lost:
            city.buildings.add(Building.PALACE)
    return {**world_of(earlier, open_game=save, with_riots=False), "units": []}
