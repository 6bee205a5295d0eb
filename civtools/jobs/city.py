"""`city`: why a city does what it does."""

from civtools.analysis.city.city import CityScreen, city_screen
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Named


def city(save: SaveLike, name: Named) -> CityScreen:
    """Work out a city's food, shields, trade and mood, as the game does on the city's turn."""
    with opened(save) as own:
        return city_screen(own, name)
