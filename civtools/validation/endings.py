"""Conditions that end the game on loading or after this turn, or that keep it from ending."""

from collections.abc import Iterator

from civtools.common.wording import pluralize
from civtools.model.calendar import last_year, year_text
from civtools.model.ids import Difficulty
from civtools.model.save import Civ, SaveData
from civtools.rules import endings
from civtools.validation.finding import Finding

_SOON = 10


def verify_playable(save: SaveData) -> Iterator[Finding]:
    """Find anything that ends the game before the player can move."""
    if save.game.turn == 0 and not save.is_windows:
        message = "It is turn 0, so loading this save starts a new game"
        yield Finding("turn-zero", ("game", "turn"), message)
    human = save.civs.get(save.game.human)
    if human is None:
        return
    if not endings.can_survive(human):
        message = (
            f"The player's {human.title} have no city and no Settlers, "
            "so the game is lost on loading"
        )
        yield Finding("human-lost", ("game", "human"), message)
    elif not human.active:
        message = f"The player's {human.title} are not marked as alive, so they never get a turn"
        yield Finding("human-lost", ("game", "active_mask", human.slot), message)


def verify_rivals(save: SaveData) -> Iterator[Finding]:
    """Find rivals that are about to be destroyed, and their effect on a conquest victory."""
    rivals = endings.rivals_of_human(save)
    for civ in rivals:
        if not endings.can_survive(civ):
            message = (
                f"The {civ.title} have no city and no Settlers. "
                "Most versions of the game destroy them in their next turn"
            )
            yield Finding("idle-civ", ("civs", civ.slot), message)
    if endings.has_ended(save):
        return
    if not rivals:
        message = "No rival is left, so the game cannot be won by conquest"
        yield Finding("never-ends", ("game", "active_mask"), message)
    elif endings.is_about_to_be_conquered(save):
        message = "No rival can survive or respawn, so the game is about to be won by conquest"
        yield Finding("game-ending", ("game", "active_mask"), message)


def verify_date(save: SaveData) -> Iterator[Finding]:
    """Find a game in its last turn, or past it."""
    game = save.game
    if endings.has_ended(save) or game.difficulty not in list(Difficulty):
        return
    end = last_year(game.difficulty)
    if game.year >= end:
        message = (
            f"It is {year_text(game.year)}, past the start of the final year, {year_text(end)}, "
            "so the game will not end by date"
        )
        yield Finding("never-ends", ("game", "year"), message)
    elif endings.is_last_turn(save):
        message = f"The game ends after this turn, in {year_text(end)}"
        yield Finding("game-ending", ("game", "year"), message)


def verify_landings(save: SaveData) -> Iterator[Finding]:
    """Find spaceships that are about to land, or never will."""
    if not endings.has_ended(save):
        for civ in endings.civs_in_flight(save):
            yield from _verify_landing(civ)


def _verify_landing(civ: Civ) -> Iterator[Finding]:
    address = ("civs", civ.slot, "spaceship_arrival")
    ship, date = f"The {civ.possessive} spaceship", year_text(civ.spaceship_arrival)
    years_left = civ.spaceship_arrival - civ.save.game.year
    if years_left <= 0:
        message = f"{ship} was due at the start of {date}, so it will never land"
        yield Finding("never-ends", address, message)
    elif civ.spaceship_arrival == endings.next_year(civ.save):
        message = f"{ship} arrives in {date}, so the game ends after this turn"
        yield Finding("spaceship-arriving", address, message)
    elif years_left <= _SOON:
        message = f"{ship} arrives in {pluralize(years_left, 'year')}, in {date}"
        yield Finding("spaceship-arriving", address, message)
