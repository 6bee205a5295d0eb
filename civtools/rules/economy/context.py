"""The facts that every part of a city's economy depends on."""

from functools import cached_property

from civformats.sve import UNIT_TYPES
from civtools.common.errors import OutOfRangeError
from civtools.model.ids import Building, Domain, Government, UnitId, Wonder
from civtools.model.save import City, Unit
from civtools.model.tables import LARGEST_SIZE
from civtools.rules.wonders import owns, working_site

_AQUEDUCT_SIZE = 10
_MAX_DISTANCE = 32


class CityContext:
    """A city with its owner, government, wonders and units."""

    def __init__(self, city: City) -> None:
        self.city, self.save, self.size = city, city.save, city.size
        self.civ = city.save.civs[city.owner]
        self.government = self.civ.government
        self.is_human = self.civ.is_human
        self.buildings = set(city.buildings)
        if not 1 <= self.size <= LARGEST_SIZE:
            raise OutOfRangeError(f"{city.title} has an invalid size ({self.size})")
        if not city.position.on_map:
            raise OutOfRangeError(f"{city.title} is at {city.position}, which is off the map")
        if self.government not in list(Government):
            raise OutOfRangeError(
                f"the {self.civ.title} have an unknown government ({self.government})"
            )

    @property
    def is_despotic(self) -> bool:
        """Whether the government is Anarchy or Despotism."""
        return self.government <= Government.DESPOTISM

    @property
    def is_representative(self) -> bool:
        """Whether the government is a Republic or a Democracy."""
        return self.government >= Government.REPUBLIC

    @property
    def needs_aqueduct(self) -> bool:
        """Whether it needs an Aqueduct to grow."""
        return self.size >= _AQUEDUCT_SIZE and Building.AQUEDUCT not in self.buildings

    def has_here(self, wonder: Wonder) -> bool:
        """Return whether a wonder is in this city and still in effect."""
        return working_site(self.save, wonder) == self.city

    def owns(self, wonder: Wonder) -> bool:
        """Return whether the city's owner has a wonder that is still in effect."""
        return owns(self.civ, wonder)

    def has_on_continent(self, wonder: Wonder) -> bool:
        """Return whether the owner has a wonder in effect on this city's continent."""
        site = working_site(self.save, wonder)
        return bool(site and self.owns(wonder) and site.tile.continent == self.city.tile.continent)

    @cached_property
    def capital_distance(self) -> int:
        """The distance to the capital that corruption depends on."""
        if self.government == Government.COMMUNISM:
            return 10
        capitals = (city.position for city in self.civ.capitals)
        return min([_MAX_DISTANCE, *map(self.city.position.distance, capitals)])

    @cached_property
    def units(self) -> list[Unit]:
        """The units that the city supports. Diplomats and Caravans cost nothing."""
        at_home = self.civ.units.having("home", self.city.slot)
        if invalid := next((unit for unit in at_home if not 0 <= unit.type < UNIT_TYPES), None):
            raise OutOfRangeError(f"a unit has an unknown type ({invalid.type})")
        return [unit for unit in at_home if unit.type < UnitId.DIPLOMAT]

    @cached_property
    def support(self) -> int:
        """The shields that its units cost.

        From Monarchy on, the defenders packed into the city's record are still free, up to its
        size.
        """
        units, packed = len(self.units), len(self.city.packed_defenders)
        if self.is_despotic:
            return max(units + packed - self.size, 0)
        return units + max(packed - self.size, 0)

    @cached_property
    def eaten(self) -> int:
        """The food that its citizens and its Settlers eat."""
        settlers = sum(unit.type == UnitId.SETTLERS for unit in self.units)
        return 2 * self.size + settlers * (1 if self.is_despotic else 2)

    @cached_property
    def away(self) -> list[Unit]:
        """The units that cause unhappiness under a Republic or a Democracy."""
        armed = (unit for unit in self.units if unit.stats.attack)
        return [
            each
            for each in armed
            if each.moves_on(Domain.AIR) or each.position != self.city.position
        ]

    @property
    def has_clean_power(self) -> bool:
        """Whether it has a source of power that reduces pollution."""
        has_plant = bool({Building.HYDRO_PLANT, Building.NUCLEAR_PLANT} & self.buildings)
        return has_plant or self.has_on_continent(Wonder.HOOVER_DAM)
