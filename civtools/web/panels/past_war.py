"""The panel of a civil war that has happened, as far as the save still shows it."""

from civtools.analysis.history.history import Narrator
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.maps.viewer.types import Split, World
from civtools.maps.viewer.world import world_of
from civtools.model.geometry import Position
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.story import story_controls
from civtools.web.protocol_addresses import PastWarAddress
from civtools.web.protocol_blocks import Block

_STEPS = ("Before the war", "The capital falls", "The cities break away")


def past_war_links(save: Save) -> list[Block]:
    """Make a link to each civil war that a save shows."""
    teller = Narrator(save)
    return [
        blocks.link(str(teller.war(war)), {"name": "past_war", "war": index}, tone="news")
        for index, war in enumerate(past_wars(save))
    ]


def past_war_panel(game: OpenGame, war: int, step: int = len(_STEPS) - 1) -> Panel:
    """Show one `step` of a past war, on today's map."""
    wars = game.cached("past wars", lambda: past_wars(game.save))
    if not 0 <= war < len(wars):
        raise CivError("this save shows no such war")
    past = wars[war]
    here: PastWarAddress = {"name": "past_war", "war": war, "step": step}
    content = story_controls(str(Narrator(game.save).war(past)), here, _STEPS)
    limit = "The map is today's. Only the owners of the war's cities are set back, where known."
    content += [
        blocks.text(
            f"The log has no entry for a civil war. The signs of this one: {join_and(past.signs)}.",
            "soft",
        ),
        blocks.text(limit, "soft"),
        blocks.row(blocks.button("All civil wars", {"name": "capitals"})),
    ]
    split: Split | None = None
    places = list(past.cities_taken)
    if past.capital_loss:
        places.append(past.capital_loss.position)
        if step == len(_STEPS) - 1:
            split = {"capital": past.capital_loss.position, "rebels": list(past.cities_taken)}
    world = _world_at(game.save, past, step)
    return Panel("A past civil war", content, places, world=world, split=split, address=here)


def _world_at(save: Save, war: PastWar, step: int) -> World:
    owners: dict[Position, int | None]
    owners = dict.fromkeys(
        war.cities_taken, war.rebels if step == len(_STEPS) - 1 else war.loyalists
    )
    if war.capital_loss:
        side = war.capital_loss.winner if step else war.capital_loss.loser
        owners[war.capital_loss.position] = side.slot if side else None
    then = save.copy()
    for place, owner in owners.items():
        city = then.cities.at(place)
        if city is not None and owner is not None:
            city.owner = owner
    return {**world_of(then, open_game=save, with_riots=False), "units": []}
