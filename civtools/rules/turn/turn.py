"""A turn under way: the save, and what has happened so far."""

from typing import Literal, NamedTuple

from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Government, Wonder
from civtools.model.save import City, Civ, SaveData
from civtools.rules.endings import can_survive
from civtools.rules.simulation import Simulation
from civtools.rules.wonders import owns

MOST_GOLD = 30000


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
    """One thing that happens, in a `city` (by its slot) or to the civ as a whole.

    `subject` names what it is about, such as a unit or an advance. `amount` is the size, the gold
    or the like that goes with it.
    """

    kind: EventKind
    city: int | None
    subject: str
    amount: int


class Turn:
    """The human's turn at work on a save. No dice are rolled, and the other civs stand still."""

    def __init__(self, save: SaveData) -> None:
        self.save = save
        self.human = save.human
        self.simulation = Simulation(save)
        self.events: list[TurnEvent] = []
        # What research costs extra while a rival leads. No save holds it.
        self.surcharge = 0

    def emit(
        self, kind: EventKind, city: City | None = None, subject: str = "", amount: int = 0
    ) -> None:
        """Note that something has happened."""
        slot = city.slot if city else None
        self.events.append(TurnEvent(kind, slot, subject, amount))


def resume(saved: SaveData) -> Turn:
    """Load a copy of a save as the game does, or refuse one that the human cannot play."""
    saved.require_map()
    _require_playable(saved.human)
    turn = Turn(saved.copy())
    cut_treasury(turn.human)
    _end_anarchy(turn)
    turn.human.city_count = len(turn.human.cities)
    if turn.save.game.year > 0:
        turn.save.game.add("peace_turns", 1)
    return turn


def _require_playable(human: Civ) -> None:
    if human.is_barbarian:
        raise CivError("the human plays the barbarians, whose cities follow other rules")
    if human.save.game.turn == 0:
        raise CivError("it is at turn 0, so the game starts afresh on loading", "damaged-save")
    if not human.active:
        cause = f"the {human.title} are marked as dead, so the human never gets a turn"
        raise CivError(cause, "damaged-save")
    if not can_survive(human):
        cause = f"the {human.title} have no city and no Settlers, so the game is lost on loading"
        raise CivError(cause, "damaged-save")


def cut_treasury(civ: Civ) -> None:
    """Take away the gold that the game does not let a civ keep."""
    civ.treasury = min(civ.treasury, MOST_GOLD)


def _end_anarchy(turn: Turn) -> None:
    human = turn.human
    if human.government != Government.ANARCHY:
        return
    if turn.save.game.turn % 4:
        is_over = owns(human, Wonder.PYRAMIDS)
    else:
        # The game keeps "the revolution has only just begun" as an alliance with the barbarians.
        revolution = human.diplomacy[tables.BARBARIANS]
        is_over = not revolution.alliance
        revolution.alliance = False
    if is_over:
        # The game asks the player.
        human.government = Government.DESPOTISM
        turn.emit("anarchy_ends")
