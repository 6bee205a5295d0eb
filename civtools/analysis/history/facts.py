"""What the saves show for certain. Every hypothesis about civil wars is scored against this."""

from itertools import accumulate

from civformats.history import Kind, slots_in
from civformats.sve import CIV_SLOTS
from civtools.analysis.history.ownership import Event, OwnershipLog
from civtools.model.save import Civ
from civtools.rules.civil_war import AUDIENCE_AGE


class ObservedFacts:
    """The rebels in the last save of a period, and the state of its cities.

    Cities are indexes into `log.cities`, and events are indexes into `log.events`.
    """

    def __init__(self, log: OwnershipLog) -> None:
        self.log, self.events, self.human = log, log.events, log.new.game.human
        old, new = log.old, log.new
        # Continents never change, so either save's map will do.
        self.world = new if new.has_map else old or new
        # Whether a civ can have gained or lost cities that are not among the events.
        self.has_gaps = log.is_full or (old is None and len(log.new_records) < len(new.cities))
        # With a full log and no earlier save, the cities' final state proves nothing.
        records = {} if log.is_full and old is None else log.new_records
        self.final_owners = {index: city.owner for index, city in records.items()}
        self.final_palaces = {index for index, city in records.items() if city.has_palace}
        self.final_sizes = {index: city.size for index, city in log.new_records.items()}

        # For each slot that rebels have taken: the turn of their war, if they still show it.
        self.rebels = self._find_rebels()
        self.vendettas = {slot: self._original_vendettas(new.civs[slot]) for slot in self.rebels}
        if old is None and log.is_full:
            for _ in self.rebels:
                log.add_unknown_loss()
        # What each civ knew at the start, unless rebels have taken its slot since.
        self._old_advances = {
            civ.slot: civ.advances.bits
            for civ in (old.civs.nations if old else ())
            if civ.cities and civ.slot not in self.rebels
        }
        numbered = list(enumerate(self.events))
        self.last_losses = {event.city: index for index, event in numbered if event.is_loss}
        self._last_endings = {e.civ: index for index, e in numbered if e.kind == "ended"}
        # Moves are numbered through all turns. A save is made during the player's move.
        self.first_move = old.game.turn * CIV_SLOTS + old.game.human if old else 0
        # The move in which each event happens.
        self.moves = list(accumulate(map(self._move_of, self.events), max, initial=self.first_move))
        del self.moves[0]

    def _find_rebels(self) -> dict[int, int | None]:
        log, identity = self.log, self.log.identity
        if identity:
            slots = filter(identity.has_become_rebels, range(1, CIV_SLOTS))
            return {slot: identity.turn_of_rebellion(slot) for slot in slots}
        rebels = {}
        for civ in log.new.civs.nations:
            turn = self._audience_date(civ)
            if civ.active and (civ.inherited_advances or (turn and self._has_unlogged_city(civ))):
                rebels[civ.slot] = turn
        return rebels

    def _audience_date(self, civ: Civ) -> int | None:
        """Return the turn of a loss at which a civil war would have set a civ's last audience."""
        turn = civ.last_audience + AUDIENCE_AGE
        has_loss = any(event.turn == turn and event.is_loss for event in self.events)
        return turn if has_loss and civ.last_audience != -1 else None

    def _has_unlogged_city(self, civ: Civ) -> bool:
        logged = self.log.logged_owners
        return any(civ.slot == owner != logged[city] for city, owner in self.final_owners.items())

    def _original_vendettas(self, rebels: Civ) -> set[int]:
        """Return the vendettas that rebels can have been born with. A broken treaty starts one."""
        enemies = {civ.slot for civ in rebels.vendettas}
        for entry in reversed(self.log.new.history[self.log.first_entry :] if enemies else ()):
            if entry.kind is Kind.CIV_DESTROYED and entry.fields().civ == rebels.slot:
                break
            if entry.kind in (Kind.WAR, Kind.PEACE) and rebels.slot in slots_in(entry):
                enemies.difference_update(slots_in(entry))
        return enemies

    def _move_of(self, event: Event) -> int:
        if self.log.is_one_turn or event.kind == "ended":
            return self.first_move
        turn = self.log.new.game.turn if event.turn is None else event.turn
        return turn * CIV_SLOTS + (event.civ or 0)

    def could_inherit(self, rebels: int, parent: int) -> bool:
        """Return whether rebels know all that a civ knew, as they would if they broke from it."""
        known = self._old_advances.get(parent, 0)
        return known & self.log.new.civs[rebels].advances.bits == known

    def is_lost_later(self, city: int, event: int) -> bool:
        """Return whether a city is lost in an event, or after it."""
        return self.last_losses.get(city, -1) >= event

    def ends_later(self, civ: int, event: int) -> bool:
        """Return whether a civ in a slot is destroyed after an event."""
        return self._last_endings.get(civ, -1) >= event
