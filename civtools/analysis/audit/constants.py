"""The rules on what no two saves of one game can differ in."""

from civformats.sve import HEIGHT
from civtools.analysis.audit.rule import Need, Objections, Rules
from civtools.analysis.audit.sequel import Sequel
from civtools.analysis.audit.world import differing_places
from civtools.common.wording import join_and, join_some, pluralize
from civtools.model.stock_units import StockUnit
from civtools.rules.turn.settlers import CHANGEABLE_TERRAIN

RULES = Rules[Sequel]()
_SETTINGS = {
    "map_seed": "The map's seed",
    "difficulty": "The difficulty",
    "opponents": "The number of rivals",
    "human": "The human's slot",
}


@RULES.impossible(Need.EARLIER)
def setting_changed(sequel: Sequel) -> Objections:
    """Find a change in what is chosen before the game starts."""
    for field, subject in _SETTINGS.items():
        was, now = getattr(sequel.old.game, field), getattr(sequel.new.game, field)
        if was != now:
            yield (
                f"game.{field}",
                f"{subject} is {getattr(now, 'title', now)}, and was {getattr(was, 'title', was)} "
                "in the earlier save. Play never changes it.",
            )
    for old_type, new_type in zip(sequel.old.unit_types, sequel.new.unit_types, strict=True):
        changed = [
            field
            for field in StockUnit._fields
            if getattr(old_type, field) != getattr(new_type, field)
        ]
        if changed:
            yield (
                f"unit_types.{new_type.slot}",
                f"The unit type {new_type.name} differs from the earlier save's in "
                f"{join_and(changed)}. Play never changes that.",
            )


@RULES.impossible(Need.EARLIER, Need.MAP)
def terrain_changed(sequel: Sequel) -> Objections:
    """Find terrain that changed as neither Settlers nor the climate change it."""
    unexplained = []
    for place in differing_places(sequel.old, sequel.new, "terrain"):
        was, now = sequel.old.tiles[place], sequel.new.tiles[place]
        is_touched = was.is_touched or now.is_touched
        if not is_touched or {was.terrain, now.terrain} - CHANGEABLE_TERRAIN:
            unexplained.append((place, f"{place} from {was.terrain.title} to {now.terrain.title}"))
    if unexplained:
        first_place, _ = unexplained[0]
        yield (
            f"tiles.{first_place}.terrain",
            f"Since the earlier save, terrain has changed on {pluralize(len(unexplained), 'tile')} "
            f"that play did not change: {join_some((text for _, text in unexplained), 3)}.",
        )
    rescored = differing_places(sequel.old, sequel.new, "site_score")
    if inner := [place for place in rescored if 2 <= place.y < HEIGHT - 2]:
        yield (
            f"tiles.{inner[0]}.site_score",
            f"The scores of {pluralize(len(inner), 'city site')} differ from the earlier save's, "
            f"first at {inner[0]}. The game scores its sites once, in 4000 BC.",
        )
