"""The panel that replays a capture step by step."""

from civtools.analysis.replay.outcomes import Outcome, outcomes
from civtools.analysis.replay.replay import Capture, take_city, with_odds
from civtools.analysis.report.sidebar import Item, step_item
from civtools.common.errors import CivError
from civtools.maps.viewer.types import Split
from civtools.maps.viewer.world import world_of
from civtools.model.lookup import city_in_use
from civtools.rules.events import Event
from civtools.rules.simulation import Simulation
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.story import story_controls
from civtools.web.protocol_addresses import ReplayAddress
from civtools.web.protocol_blocks import Block


class _PlayWithSnapshots(Simulation):
    """A play that keeps a copy of the save as it stood after each event."""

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
    """Tell the capture of a `city`, with the world as it stands after a `step`, or after all."""
    save = game.save
    target = city_in_use(save, city)
    title = f"The fall of {target.title}"
    rivals = {civ.slot: civ.title for civ in save.civs if civ.in_play and civ.slot != target.owner}
    attacker = _attacker(save, rivals, by)
    attacker_choice = blocks.choice("Attacker", "by", attacker, rivals)
    try:
        capture, snapshots = game.cached(
            ("replay", city, attacker, seed), lambda: _played(save, city, attacker, seed)
        )
        possible = game.cached(
            ("outcomes", city, attacker), lambda: outcomes(save, city, attacker).outcomes
        )
    except CivError as error:
        refusal = blocks.text(f"It cannot be replayed: {error.cause}.", "error")
        return Panel(title, [attacker_choice, refusal])

    steps = capture.steps
    titles = ["Before", *(each.title for each in steps), "After"]
    last = len(titles) - 1
    step = last if step is None else min(max(step, 0), last)
    here: ReplayAddress = {
        "name": "replay",
        "city": city,
        "by": attacker,
        "seed": seed,
        "step": step,
    }
    content = story_controls(capture.story, here, titles)
    item = Item("", [], [target.position])
    rebels = capture.after.cities.having("owner", capture.rebels) if capture.rebels else []
    split: Split | None = {"capital": target.position, "rebels": [each.position for each in rebels]}
    if 0 < step < last:
        split = None
        item = step_item(steps[step - 1])
        content.append(blocks.heading(f"Step {step} of {len(steps)}: {steps[step - 1].title}"))
        content += map(blocks.text, item.lines)
    content += [
        blocks.heading("The outcome"),
        attacker_choice,
        *_this_outcome(possible, seed),
        _outcome_buttons(here, possible),
        blocks.row({"type": "export", "text": "Make a page of this war", "kind": "report"}),
    ]
    world = world_of(snapshots[step], save, open_game=save, with_riots=False)
    return Panel(title, content, item.places, item.layer, world, split=split, address=here)


def _played(save: Save, city: int, attacker: int, seed: int) -> tuple[Capture, list[Save]]:
    """Replay a capture. Also give the game before it, after each step, and in the end."""
    play = _PlayWithSnapshots(save.copy(), seed)
    capture = with_odds(take_city(save, play, city, attacker, unit=None, steal=None))
    return capture, [save, *play.snapshots, capture.after]


def _attacker(save: Save, rivals: dict[int, str], wanted: int | None) -> int:
    """Pick the slot of the attacker: the wanted one, or else the human, or else the last."""
    if wanted in rivals:
        return wanted
    if save.game.human in rivals:
        return save.game.human
    return max(rivals, default=0)


def _this_outcome(possible: list[Outcome], seed: int) -> list[Block]:
    return [
        blocks.fold(f"This one has a chance of {each.chance:.0%}", [blocks.text(each.text, "soft")])
        for each in possible
        if each.seed == seed
    ]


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
