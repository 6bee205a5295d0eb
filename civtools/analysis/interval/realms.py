"""Who holds which town at one moment between two saves."""

from civformats.sve import CITY_SLOTS, CIV_SLOTS
from civtools.analysis.interval.deeds import Deed
from civtools.analysis.interval.evidence import Evidence


class Realms:
    """The towns' owners, sizes and Palaces, and the civs' fields that a civil war goes by.

    It starts as the old save has it, and follows the deeds. Towns go by their index.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self.towns = evidence, evidence.towns
        old = evidence.old
        cities = {
            index: old.cities[town.slot_before]
            for index, town in enumerate(self.towns)
            if town.slot_before is not None
        }
        self.owners = {index: city.owner for index, city in cities.items()}
        self.sizes = {index: city.size for index, city in cities.items()}
        self.palaces = {index for index, city in cities.items() if city.has_palace}
        self.start_x = [civ.start_x for civ in old.civs]
        # The game's cached counters, which it refreshes only at the start of a civ's move.
        self.population = [civ.population for civ in old.civs]
        self.city_count = [civ.city_count for civ in old.civs]
        # Moves are counted through all turns. A save is made in the human's.
        self.move = old.game.turn * CIV_SLOTS + old.game.human
        self.last_counted = [self.move] * CIV_SLOTS

    def towns_of(self, civ: int) -> list[int]:
        """List a civ's towns in the order of their slots, by which the game breaks ties."""
        own = [town for town, owner in self.owners.items() if owner == civ]
        return sorted(own, key=self._slot_of)

    def _slot_of(self, index: int) -> int:
        town = self.towns[index]
        for slot in (town.slot_before, town.slot_after):
            if slot is not None:
                return slot
        return CITY_SLOTS

    def capital_of(self, civ: int, falling: int) -> int:
        """Find the town that a civil war measures from. A civ can have several Palaces."""
        seats = [town for town in self.towns_of(civ) if town in self.palaces or town == falling]
        capital = seats[0]
        for seat in seats[1:]:
            if self.towns[seat].position.x == self.start_x[civ]:
                capital = seat
        return capital

    def wait_for(self, number: int) -> None:
        """Let each civ whose move has begun by the deed of that number run its cities."""
        evidence = self._evidence
        deed = evidence.deeds[number]
        if evidence.old.game.turn == evidence.new.game.turn or deed.kind == "ended":
            return
        move = evidence.turn_of(deed) * CIV_SLOTS + (deed.civ or 0)
        for begun in range(max(self.move, move - CIV_SLOTS) + 1, move + 1):
            civ = begun % CIV_SLOTS
            own = self.towns_of(civ)
            for town in own:
                # A fall shrinks a town, so its later size says little of the time before.
                if not evidence.falls_from(town, number):
                    self.sizes[town] = evidence.final_sizes.get(town, self.sizes[town])
            self.population[civ] = sum(self.sizes[town] for town in own)
            self.city_count[civ] = len(own)
            self.last_counted[civ] = begun
        self.move = max(self.move, move)

    def apply(self, deed: Deed) -> None:
        """Let a founding, a fall or a civ's end take place."""
        if deed.kind == "ended" and deed.civ is not None:
            self.city_count[deed.civ] = 0
            return
        self.palaces.discard(deed.town)
        if deed.kind == "destroyed" or deed.civ is None:
            self.owners.pop(deed.town, None)
            return
        if deed.kind == "founded" and not self.towns_of(deed.civ):
            self.palaces.add(deed.town)
        self.owners[deed.town] = deed.civ
        self.sizes[deed.town] = max(self.sizes.get(deed.town, 0) - 1, 1)

    def split(self, falling: int, rebels: int, went: tuple[int, ...]) -> None:
        """Hand towns to the rebels, and give each side a new Palace."""
        loyalists = self.owners[falling]
        capital = self.capital_of(loyalists, falling)
        for town in went:
            self.owners[town] = rebels
            self.population[rebels] += self.sizes[town]
        # The game does not clear the rebels' population first.
        self.population[loyalists] -= self.population[rebels]
        self._build_palace(rebels, self.towns_of(rebels))
        self._build_palace(
            loyalists, [each for each in self.towns_of(loyalists) if each != capital]
        )

    def _build_palace(self, civ: int, choices: list[int]) -> None:
        places = {town: self.towns[town].position for town in choices}
        if choices:
            seat = min(choices, key=lambda town: sum(map(places[town].distance, places.values())))
            self.palaces.add(seat)
            self.start_x[civ] = places[seat].x
