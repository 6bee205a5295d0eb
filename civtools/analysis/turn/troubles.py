"""The cities that a scenario's author should check before anyone plays it."""

from civtools.analysis.turn.news import News, news_of
from civtools.common.errors import refusing_damage
from civtools.rules.economy.economy import figures_of
from civtools.rules.turn.end_of_turn import play_next_turn
from civtools.save import Save

_FOOD_EVENTS = ("destroyed", "starves", "food_runs_out")


def troubles_of(save: Save) -> list[News]:
    """Return the bad news of the player's next turn, and every other city that starves or riots."""
    with refusing_damage():
        turn, _ = play_next_turn(save)
    troubles = [news for news in news_of(turn.events, save) if news.is_trouble]
    already_starving = {news.city for news in troubles if news.kind in _FOOD_EVENTS}
    for city in save.cities:
        figures = figures_of(city)
        if figures is None:
            continue
        name = f"{city.title} ({save.civs.title_of(city.owner)})"
        if figures.disorder and city.owner != save.game.human:
            troubles.append(News("riots", city.slot, True, f"{name} will be in disorder."))
        if figures.food_surplus < 0 and city.slot not in already_starving:
            text = f"{name} is {-figures.food_surplus} food short each turn."
            troubles.append(News("food_runs_out", city.slot, True, text))
    return troubles
