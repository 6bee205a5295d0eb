"""Who held each city by the log alone, which knows nothing of civil wars."""

from typing import NamedTuple

from civformats.history import Entry, Kind
from civformats.sve import CIV_SLOTS
from civtools.model.geometry import Position
from civtools.rules.log import is_city_loss, is_full
from civtools.save import Save


class Life(NamedTuple):
    """One people's time in a civ slot. `start` is the first entry after the slot's last ending."""

    slot: int
    start: int


class Handover(NamedTuple):
    """An entry in which a city is founded, taken or destroyed.

    `previous` is the entry that gave it to its `loser`. A founding has neither.
    """

    entry: int
    turn: int
    name_id: int
    position: Position
    winner: Life | None
    loser: Life | None
    previous: int | None


class Ledger:
    """A save's log, read as the lives of its slots and the handovers of its cities."""

    def __init__(self, save: Save) -> None:
        self.entries, self.is_full = save.history, is_full(save)
        self.present_lives = [Life(slot, 0) for slot in range(CIV_SLOTS)]
        # For each life that has ended: the entry in which it did.
        self.ends: dict[Life, int] = {}
        self.handovers: list[Handover] = []
        self.falls: list[Handover] = []
        # For each tile: the last handover there.
        self.latest: dict[Position, Handover] = {}
        for index, entry in enumerate(self.entries):
            if entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
                self._read_handover(index, entry)
            elif entry.kind is Kind.CIV_DESTROYED and (slot := entry.fields().civ) < CIV_SLOTS:
                self.ends[self.present_lives[slot]] = index
                self.present_lives[slot] = Life(slot, index + 1)

    def _read_handover(self, index: int, entry: Entry) -> None:
        fields = entry.fields()
        place = Position(fields.x, fields.y)
        winner = loser = previous = None
        if fields.civ < CIV_SLOTS:
            winner = self.present_lives[fields.civ]
        if is_city_loss(entry) and place in self.latest:
            loser, previous = self.latest[place].winner, self.latest[place].entry
        handover = Handover(index, entry.turn, fields.name_id, place, winner, loser, previous)
        self.latest[place] = handover
        self.handovers.append(handover)
        if is_city_loss(entry):
            self.falls.append(handover)

    def is_living(self, life: Life, entry: int) -> bool:
        """Tell whether a life had begun and not yet ended at an entry."""
        return life.start <= entry <= self.ends.get(life, len(self.entries))

    def had_a_counted_city(self, life: Life, entry: int, turn: int) -> bool:
        """Tell whether a life had held a city for so long that its counters must have shown it."""
        lost = {fall.previous for fall in self.falls if fall.entry < entry}
        return any(
            each.winner == life and each.turn < turn - 1 and each.entry not in lost
            for each in self.handovers
        )

    def may_be_capital(self, fall: Handover, life: Life) -> bool:
        """A civ's first city keeps its Palace until it falls."""
        first = next((each for each in self.handovers if each.winner == life), None)
        if first is None or first.loser is not None:
            return True
        return any(each.previous == first.entry for each in self.falls if each.entry <= fall.entry)
