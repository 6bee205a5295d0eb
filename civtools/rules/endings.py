"""The conditions that end a game or eliminate a civ."""

from civtools.model.calendar import last_year, year_after
from civtools.model.ids import UnitId
from civtools.model.save import Civ, SaveData
from civtools.rules.spawn import OTHER_TRIBE, start_obstacle

# The barbarians build no spaceship, so the game reuses their bit as the game-over flag.
_GAME_OVER_FLAG = "building_0"


def can_survive(civ: Civ) -> bool:
    """Return whether a civ has a city or Settlers. Other units do not keep it in the game."""
    return bool(civ.cities or civ.units.having("type", UnitId.SETTLERS))


def has_ended(save: SaveData) -> bool:
    """Return whether the game is over and the player chose to continue."""
    return _GAME_OVER_FLAG in save.game.spaceship_flags


def civs_in_flight(save: SaveData) -> list[Civ]:
    """Return the civs that have launched a spaceship."""
    flags = save.game.spaceship_flags
    return [civ for civ in save.civs.nations if f"launched_{civ.slot}" in flags]


def next_year(save: SaveData) -> int:
    """Return the year of the next turn."""
    return year_after(save.game.year, is_space_race=bool(civs_in_flight(save)))


def is_last_turn(save: SaveData) -> bool:
    """Return whether the game reaches its final year at the end of this turn."""
    return next_year(save) == last_year(save.game.difficulty)


def rivals_of_human(save: SaveData) -> list[Civ]:
    """Return the computer civs that are alive."""
    return [civ for civ in save.civs.nations if civ.active and not civ.is_human]


def is_about_to_be_conquered(save: SaveData) -> bool:
    """Return whether every rival will be destroyed next turn, with no tribe to replace it."""
    rivals = rivals_of_human(save)
    return bool(rivals) and all(
        not can_survive(civ) and start_obstacle(civ, civ.tribe ^ OTHER_TRIBE) for civ in rivals
    )
