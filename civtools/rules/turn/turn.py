"""The state of a simulated turn, and what the game does when it loads a save."""

from typing import Literal, NamedTuple

from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Government, Wonder
from civtools.model.save import City, Civ, SaveData
from civtools.rules.endings import can_survive
from civtools.rules.simulation import Simulation
from civtools.rules.wonders import owns

MAX_GOLD = 30000


# Worst first.
EventKind = Literal[
    "game_ends",
    "library_bug",
    "destroyed",
    "starves",
    "democracy_falls",
    "riots",
    "still_riots",
    "disbands",
    "out_of_fuel",
    "must_land",
    "trireme_at_sea",
    "sells",
    "climate_warms",
    "food_runs_out",
    "no_unit_slot",
    "stuck",
    "waits",
    "needs_aqueduct",
    "bulbs_lost",
    "calms",
    "celebrates",
    "grows",
    "builds",
    "auto_builds",
    "work_done",
    "anarchy_ends",
    "discovers",
    "picks",
]


class TurnEvent(NamedTuple):
    """An event in a `city` (given by slot), or for the whole civ.

    `subject` names what it concerns, such as a unit or an advance. `amount` is its number, such as
    a size or a sum of gold.
    """

    kind: EventKind
    city: int | None
    subject: str
    amount: int


class Turn:
    """The player's turn in progress. There are no random rolls, and the other civs do not move."""

    def __init__(self, save: SaveData) -> None:
        self.save = save
        self.human = save.human
        self.simulation = Simulation(save)
        self.events: list[TurnEvent] = []
        # The extra cost of research while a civ is far ahead. Saves do not store it.
        self.surcharge = 0

    def emit(
        self, kind: EventKind, city: City | None = None, subject: str = "", amount: int = 0
    ) -> None:
        """Record an event."""
        slot = city.slot if city else None
        self.events.append(TurnEvent(kind, slot, subject, amount))


def resume(saved: SaveData) -> Turn:
    """Load a copy of a save as the game does. Raise `CivError` if it cannot be played.

    The game always resumes just after the player's cities have had their turn.
    """
    saved.require_map()
    _require_playable(saved.human)
    turn = Turn(saved.copy())
    cap_treasury(turn.human)
    _end_anarchy(turn)
    turn.human.city_count = len(turn.human.cities)
    if turn.save.game.year > 0:
        turn.save.game.add("peace_turns", 1)
    return turn


def _require_playable(human: Civ) -> None:
    if human.is_barbarian:
        raise CivError("cannot simulate the barbarians' turn: their cities follow different rules")
    if human.save.game.turn == 0 and not human.save.is_windows:
        cause = "the save is at turn 0, so loading it starts a new game"
        raise CivError(cause, "damaged-save")
    if not human.active:
        cause = f"the {human.title} are marked as dead, so the player never gets a turn"
        raise CivError(cause, "damaged-save")
    if not can_survive(human):
        cause = f"the {human.title} have no cities or Settlers, so they lose on loading"
        raise CivError(cause, "damaged-save")


def cap_treasury(civ: Civ) -> None:
    """Reduce a civ's treasury to the most that the game allows."""
    civ.treasury = min(civ.treasury, MAX_GOLD)


def _end_anarchy(turn: Turn) -> None:
    human = turn.human
    if human.government != Government.ANARCHY:
        return
    if turn.save.game.turn % 4:
        is_over = owns(human, Wonder.PYRAMIDS)
    else:
        # The game stores "the revolution has only just begun" as an alliance with the barbarians.
        revolution = human.diplomacy[tables.BARBARIANS]
        is_over = not revolution.alliance
        revolution.alliance = False
    if is_over:
        # The game asks the player.
        human.government = Government.DESPOTISM
        turn.emit("anarchy_ends")
