"""`forecast`: which capitals would split their civs."""

from civtools.analysis.forecast.forecast import Forecasts, forecast_capitals
from civtools.model.loading import SaveLike, opened


def forecast(save: SaveLike, subject: str | int | None = None) -> Forecasts:
    """Tell for each Palace that the human does not own whether its fall would split its civ.

    `subject` narrows that to one civ's capitals, or to one city, capital or not.
    """
    with opened(save) as own:
        return forecast_capitals(own, subject)
