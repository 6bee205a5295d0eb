"""The game's world generator. One seed and four settings decide every tile."""

from civtools.rules.world.climate import apply_climate, apply_temperature, erode, lay_poles
from civtools.rules.world.draft import Draft, WorldSettings
from civtools.rules.world.land import raise_land
from civtools.rules.world.rivers import run_rivers

STAGES = (raise_land, apply_temperature, apply_climate, erode, run_rivers, lay_poles)


def generate(seed: int, settings: WorldSettings) -> Draft:
    """Make a world. Its dice are left where the game goes on to place the civs."""
    draft = Draft(seed)
    for stage in STAGES:
        stage(draft, settings)
    return draft
