"""The cities that a scenario's maker should look at before anyone plays it."""

from civtools.analysis.turn.news import News
from civtools.analysis.turn.next_turn import forecast_turn
from civtools.rules.economy.economy import figures_of
from civtools.save import Save

_ABOUT_FOOD = ("destroyed", "starves", "food_runs_out")


def troubles_of(save: Save) -> list[News]:
    """List the troubles of the human's next turn, and each other city that starves or riots."""
    troubles = [news for news in forecast_turn(save).news if news.is_trouble]
    told_of_food = {news.city for news in troubles if news.kind in _ABOUT_FOOD}
    for city in save.cities:
        figures = figures_of(city)
        if figures is None:
            continue
        name = f"{city.title} ({save.civs.title_of(city.owner)})"
        if figures.disorder and city.owner != save.game.human:
            troubles.append(News("riots", city.slot, True, f"{name} will be in disorder."))
        if figures.food_surplus < 0 and city.slot not in told_of_food:
            text = f"{name} is {-figures.food_surplus} food short each turn."
            troubles.append(News("food_runs_out", city.slot, True, text))
    return troubles
