"""The Civil war panels: the forecast for each capital, a replay in steps, and past wars."""

from civtools.analysis.forecast.forecast import forecast
from civtools.analysis.forecast.standings import SHORT_RANK_HEADINGS, rank_rows
from civtools.analysis.history.history import Teller
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.analysis.replay.outcomes import Outcome, outcomes
from civtools.analysis.replay.replay import Capture, take_city, with_odds
from civtools.analysis.report.sidebar import Item, step_item
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.maps.viewer.types import Split, World
from civtools.maps.viewer.world import world_of
from civtools.model.geometry import Position
from civtools.model.lookup import city_in_use
from civtools.output.document import Details, Notice, Paragraph, Table, Text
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
    teller = Teller(game.save)
    wars = [str(teller.war(war)) for war in past_wars(game.save)]
    if not capitals:
        html = render(
            "capitals.html", past_wars=wars, capitals=[], summary=[Paragraph(str(capitals))]
        )
        return Panel("Civil war", html)

    requested = [each for each in capitals if each.city.slot == city]
    splitting = [each for each in capitals if each.now.splits]
    capital = (requested or splitting or capitals)[0]
    ranks: list[list[Text]] = [[row.name, *row.figures] for row in rank_rows(capitals.standings)]
    html = render(
        "capitals.html",
        past_wars=wars,
        capitals=[(each.city, each.civ.slot, each.headline) for each in capitals],
        selected=capital.city.slot,
        summary=[Paragraph(capital.story), *map(Notice, capital.warnings)],
        edits=list(capital.edits),
        cost_of_edits=[Notice(capital.cost_of_edits)] if capital.edits else [],
        reasons=[Details("Why, and what would change it", map(Paragraph, capital.details))],
        ranks=[Table(SHORT_RANK_HEADINGS, ranks)],
    )
    position = capital.city.position
    split: Split = {"capital": position, "rebels": [each.position for each in capital.now.cities]}
    return Panel(
        "Civil war",
        html,
        lit=[position],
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
        possible = game.cached(
            ("outcomes", city, attacker), lambda: outcomes(save, city, attacker).outcomes
        )
    except CivError as error:
        return Panel(title, render("replay.html", here=here, rivals=rivals, error=error))

    titles = ["Before", *(each.title for each in capture.steps), "After"]
    last = len(titles) - 1
    here["step"] = step = last if step is None else min(max(step, 0), last)
    item = Item("", [], [target.position])
    rebels = capture.after.cities.having("owner", capture.rebels) if capture.rebels else []
    split: Split | None = {"capital": target.position, "rebels": [each.position for each in rebels]}
    if 0 < step < last:
        split, item = None, step_item(capture.steps[step - 1])
    html = render(
        "replay.html",
        here=here,
        rivals=rivals,
        error=None,
        summary=[Paragraph(capture.story)],
        text_to_copy=capture.story,
        titles=titles,
        step=None if split else map(Paragraph, item.lines),
        outcome=[
            Details(f"This outcome has a {each.chance:.0%} chance", [Paragraph(each.text)])
            for each in possible
            if each.seed == seed
        ],
        next_seed=_next_seed(possible, seed),
    )
    world = world_of(snapshots[step], save, open_game=save, with_riots=False)
    return Panel(title, html, item.places, item.layer, world, split=split, address=here)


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
    text = str(Teller(game.save).war(past))
    evidence = f"The game does not log civil wars. Evidence for this one: {join_and(past.signs)}."
    html = render(
        "past_war.html",
        here=here,
        titles=_PAST_WAR_STEPS,
        summary=[Paragraph(text)],
        text_to_copy=text,
        evidence=[Paragraph(evidence, "muted")],
    )
    split: Split | None = None
    places = list(past.gone)
    if past.fall:
        places.append(past.fall.position)
        if step == _AFTER_PAST_WAR:
            split = {"capital": past.fall.position, "rebels": list(past.gone)}
    world = _world_at(game.save, past, step)
    return Panel("A past civil war", html, places, world=world, split=split, address=here)


def _world_at(save: Save, war: PastWar, step: int) -> World:
    owners: dict[Position, int | None]
    owners = dict.fromkeys(war.gone, war.rebels if step == _AFTER_PAST_WAR else war.loyalists)
    if war.fall:
        side = war.fall.winner if step else war.fall.loser
        owners[war.fall.position] = side.slot if side else None
    earlier = save.copy()
    for position, owner in owners.items():
        city = earlier.cities.at(position)
        if city is not None and owner is not None:
            city.owner = owner
    return {**world_of(earlier, open_game=save, with_riots=False), "units": []}
