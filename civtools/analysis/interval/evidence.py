"""What two saves show for certain. Every hypothesis on the time between them is held against it."""

from civtools.analysis.identity import Identity
from civtools.analysis.interval.deeds import Deed, read_deeds
from civtools.rules.log import is_full


class Evidence:
    """The towns and deeds between two saves, and how the new save has them. Towns go by index."""

    def __init__(self, identity: Identity) -> None:
        self.old, self.new = identity.old, identity.new
        self.towns, self.deeds = read_deeds(identity)
        # Continents never change, so either save's map will do.
        self.world = self.new if self.new.has_map else self.old
        self.human = self.new.game.human
        self.is_log_full = is_full(self.new)
        cities = {
            index: self.new.cities[town.slot_after]
            for index, town in enumerate(self.towns)
            if town.slot_after is not None
        }
        self.final_owners = {index: city.owner for index, city in cities.items()}
        self.final_sizes = {index: city.size for index, city in cities.items()}
        self.final_palaces = {index for index, city in cities.items() if city.has_palace}
        # For each town that falls: the number of the last deed in which it does.
        self.last_falls = {
            deed.town: number for number, deed in enumerate(self.deeds) if deed.is_fall
        }
        # For each slot that rebels have taken: the turn of their war, if they still show it.
        self.rebels = {
            civ.slot: identity.turn_of_rebellion(civ.slot)
            for civ in self.new.civs.nations
            if identity.has_become_rebels(civ.slot)
        }
        self.enemies = {
            slot: [civ.slot for civ in self.new.civs[slot].vendettas] for slot in self.rebels
        }
        # By slot: what a civ knew at the start, if it was the same civ until its end.
        self._old_advances = {
            civ.slot: civ.advances.bits
            for civ in self.old.civs.nations
            if civ.cities and civ.slot not in self.rebels
        }

    def could_inherit(self, rebels: int, parent: int | None) -> bool:
        """Return whether rebels know all that a civ knew, as they would if they broke from it."""
        known = self._old_advances.get(parent or 0, 0)
        return known & self.new.civs[rebels].advances.bits == known

    def turn_of(self, deed: Deed) -> int:
        """Give a deed's turn. One that the log lacks counts as the latest."""
        if deed.turn is None:
            return self.new.game.turn
        return deed.turn

    def falls_from(self, town: int, number: int) -> bool:
        """Tell whether a town falls in the deed of that number, or in a later one."""
        return self.last_falls.get(town, -1) >= number

    def ends_after(self, civ: int, number: int) -> bool:
        """Tell whether a civ slot ends after the deed of that number."""
        return any((deed.kind, deed.civ) == ("ended", civ) for deed in self.deeds[number:])
