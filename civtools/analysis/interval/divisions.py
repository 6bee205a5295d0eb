"""The ways in which a civil war can have divided a civ.

The rules decide it, but by the cities' sizes at that moment, which neither save need have.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from civtools.analysis.interval.realms import Realms
from civtools.rules.civil_war import weigh_continents
from civtools.save import Save

Line = Literal["continents", "distance", "unknown"]


class Division(NamedTuple):
    """Along what line a civ split, and which towns went to the rebels."""

    line: Line
    went: tuple[int, ...]


class Divider:
    """Divides the civ of a falling town."""

    def __init__(self, realms: Realms, falling: int, world: Save) -> None:
        self._realms, self._world = realms, world
        self._loyalists = loyalists = realms.owners[falling]
        self._own = realms.towns_of(loyalists)
        self._capital = realms.capital_of(loyalists, falling)
        far = [town for town in self._own if self._distance(town) > 1]
        self._farthest_first = sorted(far, key=self._distance, reverse=True)

    def by_the_rules(self) -> Division:
        """Divide as the game does, by the sizes that the towns most likely had."""
        sizes, population = self._realms.sizes, self._realms.population[self._loyalists]
        if self._world.has_map:
            people: Counter[int] = Counter()
            for town in self._own:
                people[self._continent(town)] += sizes[town]
            weighed = weigh_continents(people, self._continent(self._capital))
            if weighed.taken:
                return self._of_continents(set(weighed.going))
        count = moved = 0
        while 3 * moved < population and count < len(self._farthest_first):
            moved += sizes[self._farthest_first[count]]
            count += 1
        return self._of_farthest(count)

    def with_other_sizes(self, lost: set[int]) -> Iterator[Division]:
        """Go through what the rules give for any sizes. The `lost` towns were seen to go."""
        for count in range(1, len(self._farthest_first) + 1):
            yield self._of_farthest(count)
        if self._world.has_map:
            continents = {self._continent(town) for town in lost}
            if continents and self._continent(self._capital) not in continents:
                yield self._of_continents(continents)

    def with_a_stray_pick(self, towns: Iterable[int]) -> Iterator[Division]:
        """With no city far from the capital, the game reads stray memory, and any town can go."""
        if not self._farthest_first:
            yield from (Division("distance", (town,)) for town in towns)

    def _of_farthest(self, count: int) -> Division:
        farthest = self._farthest_first[:count]
        went = tuple(town for town in self._own if town in farthest)
        if not self._world.has_map:
            # Without the continents, it cannot be told which rule gave these towns.
            return Division("unknown", went)
        return Division("distance", went)

    def _of_continents(self, going: set[int]) -> Division:
        went = tuple(town for town in self._own if self._continent(town) in going)
        return Division("continents", went)

    def _distance(self, town: int) -> int:
        towns = self._realms.towns
        return towns[self._capital].position.distance(towns[town].position)

    def _continent(self, town: int) -> int:
        place = self._realms.towns[town].position
        if not place.on_map:
            return 0
        return self._world.tiles[place].continent
