"""A turn under way: the save, and what has happened so far."""

from typing import Literal, NamedTuple

from civtools.model.save import City, SaveData
from civtools.rules.simulation import Simulation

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
