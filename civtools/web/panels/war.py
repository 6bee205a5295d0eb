"""Which capitals would split their civs, and a capture step by step."""

from civtools.analysis.forecast.forecast import Forecast
from civtools.analysis.replay.replay import take_city, with_odds
from civtools.analysis.report.sidebar import step_item
from civtools.common.errors import CivError
from civtools.jobs.forecast import forecast
from civtools.jobs.replay import outcomes
from civtools.model.lookup import city_in_use
from civtools.model.save import Save
from civtools.render.viewer.world import world_of
from civtools.rules.events import Event
from civtools.rules.play import Play
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks as b
from civtools.web.panels.blocks import Block, Panel


def capitals(game: OpenGame) -> Panel:
    found = forecast(game.save)
    scores = ((each.name, *each[3:9]) for each in found.standings if each.alive)
    head = ("Civ", "Rank", "Score", "Gold", "People", "Adv.", "Units")
    ranks = b.fold(
        "Rank scores", [b.table(head, scores), b.text("Rank 7 is the strongest.", "soft")]
    )
    lead = "A computer civ can split when its capital falls." if found else str(found)
    return Panel("Civil war", [b.text(lead, "soft"), *map(_capital, found), ranks])


def _capital(each: Forecast) -> Block:
    conditions = (b.text(f"{'✓' if c.met else '✗'} {c.text}", "soft") for c in each.now.conditions)
    buttons = [b.button("Replay its fall", "replay", city=each.city.slot)]
    buttons += [b.action("Make it split", "patch", *each.edits)] * bool(each.edits)
    going = [city.position for city in each.now.cities]
    details = [b.spot(line, going if index == 0 else ()) for index, line in enumerate(each.details)]
    warnings = (b.text(warning, "warning") for warning in each.warnings)
    blocks = [b.row(*buttons), *conditions, *details, *warnings]
    title = f"{each.city} ({each.civ})"
    return b.fold(title, blocks, is_open=each.now.splits) | {"note": each.now.verdict}


class _Filmed(Play):
    """Keeps the save as it stood after each event."""

    def __init__(self, save: Save, seed: int) -> None:
        super().__init__(save, seed)
        self.stills: list[Save] = []

    def tell(self, event: Event) -> None:
        super().tell(event)
        self.stills.append(self.save.copy())


def replay(game: OpenGame, city: int, by: int | None = None, seed: int = 0, step: int = 0) -> Panel:
    save, target = game.save, city_in_use(game.save, city)
    rivals = {civ.slot: civ.title for civ in save.civs if civ.in_play and civ.slot != target.owner}
    by = (
        by
        if by in rivals
        else save.game.human
        if save.game.human in rivals
        else max(rivals, default=0)
    )
    attacker, play = b.choice("Attacker", "by", by, rivals), _Filmed(save.copy(), seed)
    title = f"The fall of {target.title}"
    try:
        capture = with_odds(take_city(save, play, city, by, None, None))
        seeds = game.remembered(("outcomes", city, by), lambda: outcomes(save, city, by).outcomes)
    except CivError as error:
        return Panel(title, [attacker, b.text(f"It cannot be replayed: {error.cause}.", "error")])
    items = list(map(step_item, capture.steps))
    step = min(max(step, 0), len(items) - 1)

    def go(words: str, **changes: int) -> Block:
        return b.button(
            words, "replay", **{"city": city, "by": by, "seed": seed, "step": step, **changes}
        )

    order = [each.seed for each in seeds if each.seed is not None]
    other = order[(order.index(seed) + 1 if seed in order else 0) % len(order)]
    outcome = next((each for each in seeds if each.seed == seed), None)
    return Panel(
        title,
        [
            attacker,
            b.row(
                go("◀ Back", step=max(step - 1, 0)),
                go("Next ▶", step=min(step + 1, len(items) - 1)),
                b.choice("", "step", step, {index: item.title for index, item in enumerate(items)}),
            ),
            b.heading(f"Step {step + 1} of {len(items)}: {items[step].title}"),
            *map(b.text, items[step].lines),
            b.heading("The outcome"),
            b.text(
                f"{outcome.text} Its chance is {outcome.chance:.0%}."
                if outcome
                else capture.headline
            ),
            b.row(
                b.action("Keep this result", "replay", city, by, seed, then={"name": "capitals"}),
                *[go("Another outcome", seed=other)] * (other != seed),
                b.button("Leave it", "capitals"),
            ),
        ],
        items[step].places,
        items[step].layer,
        world_of(play.stills[step], save, open_game=save),
    )
