"""The panel that replays a capture step by step."""

from civtools.analysis.replay.outcomes import Outcome
from civtools.analysis.replay.replay import take_city, with_odds
from civtools.analysis.report.sidebar import Item, step_item
from civtools.common.errors import CivError
from civtools.jobs.replay import outcomes
from civtools.model.lookup import city_in_use
from civtools.model.save import Save
from civtools.render.viewer.world import world_of
from civtools.rules.events import Event
from civtools.rules.play import Play
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_addresses import ReplayAddress
from civtools.web.protocol_blocks import Block


class _PlayWithSnapshots(Play):
    """A play that keeps a copy of the save as it stood after each event."""

    def __init__(self, save: Save, seed: int) -> None:
        super().__init__(save, seed)
        self.snapshots: list[Save] = []

    def tell(self, event: Event) -> None:
        """Record an event, and take a snapshot."""
        super().tell(event)
        self.snapshots.append(self.save.copy())


def replay_panel(
    game: OpenGame, city: int, by: int | None = None, seed: int = 0, step: int = 0
) -> Panel:
    """Show one `step` of the capture of a `city`, with the world as it stands after that step."""
    save = game.save
    target = city_in_use(save, city)
    title = f"The fall of {target.title}"
    rivals = {civ.slot: civ.title for civ in save.civs if civ.in_play and civ.slot != target.owner}
    attacker = _attacker(save, rivals, by)
    attacker_choice = blocks.choice("Attacker", "by", attacker, rivals)

    play = _PlayWithSnapshots(save.copy(), seed)
    try:
        capture = with_odds(take_city(save, play, city, attacker, unit=None, steal=None))
        possible = game.cached(
            ("outcomes", city, attacker), lambda: outcomes(save, city, attacker).outcomes
        )
    except CivError as error:
        refusal = blocks.text(f"It cannot be replayed: {error.cause}.", "error")
        return Panel(title, [attacker_choice, refusal])

    items = [step_item(each) for each in capture.steps]
    step = min(max(step, 0), len(items) - 1)
    item = items[step]
    here: ReplayAddress = {
        "name": "replay",
        "city": city,
        "by": attacker,
        "seed": seed,
        "step": step,
    }
    content: list[Block] = [
        attacker_choice,
        _step_controls(here, items),
        blocks.heading(f"Step {step + 1} of {len(items)}: {item.title}"),
        *map(blocks.text, item.lines),
        blocks.heading("The outcome"),
        blocks.text(_outcome_text(possible, seed) or capture.headline),
        _outcome_buttons(here, possible),
    ]
    world = world_of(play.snapshots[step], save, open_game=save)
    return Panel(title, content, item.places, item.layer, world)


def _attacker(save: Save, rivals: dict[int, str], wanted: int | None) -> int:
    """Pick the slot of the attacker: the wanted one, or else the human, or else the last."""
    if wanted in rivals:
        return wanted
    if save.game.human in rivals:
        return save.game.human
    return max(rivals, default=0)


def _step_controls(here: ReplayAddress, items: list[Item]) -> Block:
    step = here["step"]
    back: ReplayAddress = {**here, "step": max(step - 1, 0)}
    forward: ReplayAddress = {**here, "step": min(step + 1, len(items) - 1)}
    titles = {index: item.title for index, item in enumerate(items)}
    return blocks.row(
        blocks.button("◀ Back", back),
        blocks.button("Next ▶", forward),
        blocks.choice("", "step", step, titles),
    )


def _outcome_text(possible: list[Outcome], seed: int) -> str | None:
    for outcome in possible:
        if outcome.seed == seed:
            return f"{outcome.text} Its chance is {outcome.chance:.0%}."
    return None


def _outcome_buttons(here: ReplayAddress, possible: list[Outcome]) -> Block:
    keep = ("replay", here["city"], here["by"], here["seed"])
    buttons: list[Block] = [blocks.action("Keep this result", keep, then={"name": "capitals"})]
    next_seed = _next_seed(possible, here["seed"])
    if next_seed != here["seed"]:
        another: ReplayAddress = {**here, "seed": next_seed}
        buttons.append(blocks.button("Another outcome", another))
    buttons.append(blocks.button("Leave it", {"name": "capitals"}))
    return blocks.row(*buttons)


def _next_seed(possible: list[Outcome], seed: int) -> int:
    """Give the seed of the outcome after this one. After the last comes the first."""
    seeds = [outcome.seed for outcome in possible if outcome.seed is not None]
    if seed not in seeds:
        return seeds[0]
    return seeds[(seeds.index(seed) + 1) % len(seeds)]
