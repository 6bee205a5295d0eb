"""The facts of one save that many rules of the audit go by."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from civformats.history import Kind, readable_length
from civformats.sve import CIV_SLOTS, UNIT_TYPES
from civtools.analysis.audit.log import Log, LoggedCity
from civtools.analysis.audit.rule import Need
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.calendar import start_of_single_years, year_of, year_text
from civtools.model.ids import Advance, UnitId, Wonder
from civtools.model.save import City, Civ
from civtools.model.stock_units import STOCK_UNITS
from civtools.rules.discovery import first_to_learn
from civtools.rules.economy.production import product_of
from civtools.rules.great_library import has_overflowed
from civtools.save import Save

# A civ starts with these, or finds them in huts.
FREE_TYPES = frozenset({UnitId.SETTLERS, UnitId.LEGION, UnitId.CAVALRY})
# The barbarians get these without building them.
RAIDER_TYPES = frozenset(
    {
        UnitId.LEGION,
        UnitId.MUSKETEERS,
        UnitId.CAVALRY,
        UnitId.KNIGHTS,
        UnitId.CANNON,
        UnitId.CHARIOT,
        UnitId.SAIL,
        UnitId.FRIGATE,
        UnitId.DIPLOMAT,
    }
)
_BUILT_BIT = 8


class Evidence:
    """A save with its log. It refuses a save that is too damaged to judge.

    What the player already had in the `start` save counts as legitimate.
    """

    def __init__(self, save: Save, start: Save | None = None) -> None:
        if damage := next(_damage_in(save), None):
            raise CivError(f"the save is damaged: {damage}", "damaged-save", file=save.path)
        self.save = save
        self.game = save.game
        self.human = save.human
        self.log = Log(save)
        self._start = start

    @cached_property
    def met_needs(self) -> set[Need]:
        """What it has of the things that rules can need."""
        has_terrain = self.save.has_map and {*self.save.tiles.layer("terrain")} <= {*tables.TERRAIN}
        facts = {
            Need.WHOLE_LOG: self.log.is_whole,
            Need.STEADY: self.log.is_steady,
            Need.MAP: has_terrain,
            Need.NO_LIBRARY_BUG: not self.hit_library_bug,
        }
        return {need for need, is_met in facts.items() if is_met}

    @cached_property
    def hit_library_bug(self) -> bool:
        """Whether the Great Library bug has struck, after play destroyed or lost the Library."""
        if not has_overflowed(self.save):
            return False
        site = self.save.wonders[Wonder.GREAT_LIBRARY]
        captors = {entry.fields.civ for entry in self.log.of_kind[Kind.CITY_CAPTURED]}
        could_be_barbarian = tables.BARBARIANS in captors or not self.log.is_whole
        return site == tables.WONDER_DESTROYED or (site != tables.NONE and could_be_barbarian)

    def date(self, turn: int) -> str:
        """Write the year of a turn of this game."""
        return year_text(year_of(turn, start_of_single_years(self.game.turn, self.game.year)))

    def is_discovered(self, advance: int) -> bool:
        """Tell whether the game has on record that somebody discovered an advance."""
        return first_to_learn(self.save, advance) != 0

    def is_built(self, unit_type: int) -> bool:
        """Tell whether the game has on record that somebody built a type of unit."""
        return bool(self.game.discoverer[int(unit_type)] & _BUILT_BIT)

    def was_available(self, advance: int) -> bool:
        """Return whether somebody discovered an advance, or knew it in the start save."""
        civs = self._start.civs.nations if self._start else []
        return self.is_discovered(advance) or any(civ.knows(advance) for civ in civs)

    def could_have(self, unit_type: int) -> bool:
        """Return whether the player can have had a unit of some type."""
        return unit_type in self._starting_army or self.could_gain(unit_type)

    @cached_property
    def _starting_army(self) -> Counter[int]:
        return army(self._start.human) if self._start else Counter()

    def could_gain(self, unit_type: int) -> bool:
        """Return whether play can have given the player a new unit of some type."""
        cities = self._start.human.cities if self._start else []
        if unit_type in FREE_TYPES or any(city.production == unit_type for city in cities):
            return True
        needed = STOCK_UNITS[unit_type].requires
        if self.is_built(unit_type) and (needed == tables.NONE or self.human.knows(needed)):
            return True
        return self._has_loot and (self.is_built(unit_type) or unit_type in RAIDER_TYPES)

    @cached_property
    def _has_loot(self) -> bool:
        """Whether the human can have taken a rival's units, by a bribe or with a city."""
        can_bribe = self.is_built(UnitId.DIPLOMAT) and self.human.knows(Advance.WRITING)
        can_bribe = can_bribe or UnitId.DIPLOMAT in self._starting_army
        return can_bribe or bool(self.log.by_human(Kind.CITY_CAPTURED))

    def logged_cities(self) -> Iterator[tuple[City, LoggedCity]]:
        """Pair each city with the one that the log has on its tile, where it has one."""
        for city in self.save.cities:
            if city.position in self.log.cities:
                yield city, self.log.cities[city.position]


def known_advances(civ: Civ) -> list[int]:
    """List the advances that a civ knows."""
    return [advance for advance in civ.advances if civ.knows(advance)]


def army(civ: Civ) -> Counter[int]:
    """Count a civ's units by type, with the defenders that are packed into its cities."""
    types = Counter(int(unit.type) for unit in civ.units)
    for city in civ.cities:
        types.update(packed & tables.GARRISON_TYPE for packed in city.packed_defenders)
    return types


def _damage_in(save: Save) -> Iterator[str]:
    """Find what would lead a rule to a slot, a tile or a type that does not exist."""
    if readable_length(save.history_bytes) != save.game.history_length:
        yield "its log cannot be read"
    if not 0 <= save.game.human < CIV_SLOTS:
        yield f"the human plays slot {save.game.human}, and there is none"
    for city in save.cities:
        if not city.position.on_map or save.civs.get(city.owner) is None:
            yield f"the place or the owner of {city.title} does not exist"
        try:
            product_of(city)
        except CivError:
            yield f"{city.title} is building something that does not exist"
    for civ in save.civs:
        if any(not 0 <= unit_type < UNIT_TYPES for unit_type in army(civ)):
            yield f"the {civ.title} have a unit of a type that does not exist"
    for wonder, name in tables.WONDERS.items():
        if not tables.NONE <= save.wonders[wonder] <= tables.WONDER_DESTROYED:
            yield f"{name} stands in a city slot that does not exist"
