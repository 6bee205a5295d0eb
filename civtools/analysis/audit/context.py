"""The facts that audit rules use: about one save and its log, or about two saves of a game."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from civformats.history import NOBODY, Kind, readable_length
from civformats.sve import CIV_SLOTS, UNIT_TYPES
from civtools.analysis.audit.rule import Need
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.calendar import start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.ids import Advance, UnitId, Wonder
from civtools.model.save import City, Civ
from civtools.model.stock_units import STOCK_UNITS
from civtools.rules.advances import first_to_learn
from civtools.rules.economy.production import product_of
from civtools.rules.great_library import has_overflowed
from civtools.save import Save

# From this length on, the log may have dropped an entry.
_FULL = 4090
_LAST_OPENING_TURN = 10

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


class LogEntry(NamedTuple):
    """One log entry, with its index and the number of cities that the player had just before it."""

    number: int
    kind: Kind
    turn: int
    fields: Any
    humans_cities: int


@dataclass
class LoggedCity:
    """A city according to the log, with the entries for its founding and its captures."""

    founding: LogEntry
    captures: list[LogEntry] = field(default_factory=list)

    @property
    def holder(self) -> int:
        """The civ that last founded or captured it."""
        return int([self.founding, *self.captures][-1].fields.civ)

    def holder_at(self, entry: LogEntry) -> int:
        """Return the civ that owned it when an entry was written."""
        earlier = [capture for capture in self.captures if capture.number < entry.number]
        return int([self.founding, *earlier][-1].fields.civ)


class Log:
    """A save's event log, replayed from its first entry."""

    def __init__(self, save: Save) -> None:
        self._save = save
        self.entries: list[LogEntry] = []
        self.of_kind: dict[Kind, list[LogEntry]] = defaultdict(list)
        self.cities: dict[Position, LoggedCity] = {}
        self.has_city_loss = False
        self._humans_cities = 0
        for number, stored in enumerate(save.history):
            entry = LogEntry(number, stored.kind, stored.turn, stored.fields(), self._humans_cities)
            self.entries.append(entry)
            self.of_kind[entry.kind].append(entry)
            if entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
                self._follow_city(entry)

    def _follow_city(self, entry: LogEntry) -> None:
        place = Position(entry.fields.x, entry.fields.y)
        self._humans_cities -= self._is_humans(place)
        if entry.kind is Kind.CITY_CAPTURED:
            self.has_city_loss = True
            if place in self.cities:
                self.cities[place].captures.append(entry)
        elif entry.fields.civ == NOBODY:
            self.has_city_loss = True
            self.cities.pop(place, None)
        else:
            self.cities[place] = LoggedCity(entry)
        self._humans_cities += self._is_humans(place)

    def _is_humans(self, place: Position) -> bool:
        return place in self.cities and self.cities[place].holder == self._save.game.human

    def by_human(self, kind: Kind) -> list[LogEntry]:
        """Return the entries of one kind that name the player's civ."""
        return [entry for entry in self.of_kind[kind] if entry.fields.civ == self._save.game.human]

    @property
    def is_complete(self) -> bool:
        """Whether it had room for every entry."""
        return self._save.game.history_length < _FULL

    @property
    def has_no_losses(self) -> bool:
        """Whether it shows that no city was captured or destroyed, and no civ was destroyed."""
        return self.is_complete and not self.has_city_loss and not self.of_kind[Kind.CIV_DESTROYED]

    @property
    def human_was_never_rebels(self) -> bool:
        """Whether it shows that the player never became the rebels in a civil war.

        Only a civ with no city can become the rebels, and the change is not logged.
        """
        if not self.has_city_loss:
            return self.is_complete
        holdings = [(entry.turn, entry.humans_cities) for entry in self.entries]
        holdings.append((self._save.game.turn, self._humans_cities))
        was_homeless = any(turn > _LAST_OPENING_TURN and not cities for turn, cities in holdings)
        return self.is_complete and not was_homeless


class AuditContext:
    """A save and its log. Raises `CivError` for a save that is too damaged to audit.

    Anything that the player already had in the `start` save counts as legitimate.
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
        """The preconditions of rules that this save meets."""
        has_terrain = self.save.has_map and {*self.save.tiles.layer("terrain")} <= {*tables.TERRAIN}
        facts = {
            Need.COMPLETE_LOG: self.log.is_complete,
            Need.NEVER_REBELS: self.log.human_was_never_rebels,
            Need.MAP: has_terrain,
            Need.NO_LIBRARY_BUG: not self.hit_library_bug,
        }
        return {need for need, is_met in facts.items() if is_met}

    @cached_property
    def hit_library_bug(self) -> bool:
        """Whether the Great Library bug occurred after play destroyed or lost the Library."""
        if not has_overflowed(self.save):
            return False
        site = self.save.wonders[Wonder.GREAT_LIBRARY]
        captors = {entry.fields.civ for entry in self.log.of_kind[Kind.CITY_CAPTURED]}
        could_be_barbarian = tables.BARBARIANS in captors or not self.log.is_complete
        return site == tables.WONDER_DESTROYED or (site != tables.NONE and could_be_barbarian)

    def date(self, turn: int) -> str:
        """Return the year of a turn in this game, as text."""
        return year_text(year_of(turn, start_of_single_years(self.game.turn, self.game.year)))

    def is_discovered(self, advance: int) -> bool:
        """Return whether the save records that some civ discovered an advance."""
        return first_to_learn(self.save, advance) != 0

    def is_built(self, unit_type: int) -> bool:
        """Return whether the save records that some civ built a unit type."""
        return bool(self.game.discoverer[int(unit_type)] & _BUILT_BIT)

    def was_available(self, advance: int) -> bool:
        """Return whether somebody discovered an advance, or knew it in the start save."""
        civs = self._start.civs.nations if self._start else []
        return self.is_discovered(advance) or any(civ.knows(advance) for civ in civs)

    def could_have(self, unit_type: int) -> bool:
        """Return whether the player could ever have had a unit of some type."""
        return unit_type in self._starting_army or self.could_gain(unit_type)

    @cached_property
    def _starting_army(self) -> Counter[int]:
        return army(self._start.human) if self._start else Counter()

    def could_gain(self, unit_type: int) -> bool:
        """Return whether the player could have gained a new unit of some type in play."""
        cities = self._start.human.cities if self._start else []
        if unit_type in FREE_TYPES or any(city.production == unit_type for city in cities):
            return True
        needed = STOCK_UNITS[unit_type].requires
        if self.is_built(unit_type) and (needed == tables.NONE or self.human.knows(needed)):
            return True
        return self._has_loot and (self.is_built(unit_type) or unit_type in RAIDER_TYPES)

    @cached_property
    def _has_loot(self) -> bool:
        """Whether the player could have taken a rival's units, by a bribe or with a city."""
        can_bribe = self.is_built(UnitId.DIPLOMAT) and self.human.knows(Advance.WRITING)
        can_bribe = can_bribe or UnitId.DIPLOMAT in self._starting_army
        return can_bribe or bool(self.log.by_human(Kind.CITY_CAPTURED))

    def logged_cities(self) -> Iterator[tuple[City, LoggedCity]]:
        """Pair each city with the log's city on the same tile, if there is one."""
        for city in self.save.cities:
            if city.position in self.log.cities:
                yield city, self.log.cities[city.position]


def known_advances(civ: Civ) -> list[int]:
    """Return the advances that a civ knows."""
    return [advance for advance in civ.advances if civ.knows(advance)]


def army(civ: Civ) -> Counter[int]:
    """Count a civ's units by type, with the defenders that are packed into its cities."""
    types = Counter(int(unit.type) for unit in civ.units)
    for city in civ.cities:
        types.update(packed & tables.GARRISON_TYPE for packed in city.packed_defenders)
    return types


def _damage_in(save: Save) -> Iterator[str]:
    """Describe each reference to a slot, tile or type that does not exist."""
    if readable_length(save.history_bytes) != save.game.history_length:
        yield "its event log cannot be read"
    if not 0 <= save.game.human < CIV_SLOTS:
        yield f"the player's civ slot, {save.game.human}, does not exist"
    for city in save.cities:
        if not city.position.on_map or save.civs.get(city.owner) is None:
            yield f"{city.title} has an invalid position or owner"
        try:
            product_of(city)
        except CivError:
            yield f"{city.title} is building an unknown item"
    for civ in save.civs:
        if any(not 0 <= unit_type < UNIT_TYPES for unit_type in army(civ)):
            yield f"the {civ.title} have a unit of an unknown type"
    for wonder, name in tables.WONDERS.items():
        if not tables.NONE <= save.wonders[wonder] <= tables.WONDER_DESTROYED:
            yield f"{name} is in a city slot that does not exist"


class SavePair:
    """A save and an earlier one of the same game. Raises `CivError` if the games differ."""

    def __init__(self, earlier: AuditContext, later: AuditContext) -> None:
        self.earlier, self.later = earlier, later
        self.old, self.new = earlier.save, later.save
        old, new = earlier.game, later.game
        if old.map_seed != new.map_seed and old.continent_size != new.continent_size:
            raise CivError(
                "the earlier save is from another game", "bad-argument", file=self.old.path
            )
        # The number of times that cities were processed. An autosave is written before that step.
        self.turns = new.turn - old.turn
        if old.turn % 50 == 0:
            self.turns += 1

    @cached_property
    def divergence(self) -> str | None:
        """The first evidence that the saves are from different playthroughs, if there is any."""
        return next(self._divergences(), None)

    @property
    def descends(self) -> bool | None:
        """Whether the later save can continue the earlier. None if the player's civ differs."""
        if self.old.game.human != self.new.game.human:
            return None
        return self.divergence is None

    @cached_property
    def met_needs(self) -> set[Need]:
        """The preconditions of rules that the two saves meet."""
        met = {Need.EARLIER, *self.later.met_needs}
        if Need.MAP not in self.earlier.met_needs:
            met.discard(Need.MAP)
        if self.descends:
            met.add(Need.SAME_PLAYTHROUGH)
        return met

    def _divergences(self) -> Iterator[str]:
        old, new = self.old, self.new
        if new.game.turn < old.game.turn:
            yield f"this is turn {new.game.turn}, but the earlier save is turn {old.game.turn}"
        if not new.history_bytes.startswith(old.history_bytes):
            yield "their event logs differ"
        drawn = range(min(old.game.turn // 4, len(old.game.power_graph)))
        if any(old.game.power_graph[row] != new.game.power_graph[row] for row in drawn):
            yield "their power graphs differ"
        if any(_newly_marked(new, old, slot) for slot in (tables.BARBARIANS, new.game.human)):
            yield "some tiles are no longer explored or improved"
        has_kept_advances = all(map(new.human.knows, known_advances(old.human)))
        if not has_kept_advances and not self.later.hit_library_bug:
            yield "the player has lost an advance"
        losses = zip(old.human.units_lost, new.human.units_lost, strict=True)
        if any(now < was for was, now in losses):
            yield "the player's count of lost units has gone down"
        if self.turns == 0:
            yield from self._divergences_within_a_turn()

    def _divergences_within_a_turn(self) -> Iterator[str]:
        for was, now in self.same_cities():
            if was.owner == self.old.game.human and was.building_sold and not now.building_sold:
                yield f"{was.title} sold a building in the earlier save only"
        if self.old.history_bytes != self.new.history_bytes:
            return
        for civ in self.new.civs.nations:
            for unit in civ.units:
                was_there = self.old.civs[civ.slot].units[unit.slot]
                is_same = (was_there.type, was_there.position) == (unit.type, unit.position)
                if not is_same and not civ.is_human:
                    yield f"the {civ.title} moved differently"

    def same_cities(self) -> Iterator[tuple[City, City]]:
        """Pair the cities that have the same slot, tile and name in both saves."""
        for now in self.new.cities:
            was = self.old.cities.get(now.slot)
            if was and (was.position, was.name_id) == (now.position, now.name_id):
                yield was, now

    def new_by_human(self, kind: Kind) -> list[LogEntry]:
        """Return the player's log entries of one kind since the earlier save."""
        first = len(self.earlier.log.entries)
        return [entry for entry in self.later.log.by_human(kind) if entry.number >= first]

    @cached_property
    def own_cities(self) -> int:
        """The number of cities that the player owned at any time between the saves."""
        gained = self.new_by_human(Kind.CITY_FOUNDED) + self.new_by_human(Kind.CITY_CAPTURED)
        return len(self.old.human.cities) + len(gained)

    @cached_property
    def huts(self) -> int:
        """The most huts that could have been entered between the saves."""
        seed = self.new.game.map_seed
        return sum(
            4 * (x % 4) + y % 4 == (13 * (x // 4) + 11 * (y // 4) + seed + 8) % 32
            for x, y in _newly_marked(self.old, self.new, tables.BARBARIANS)
        )

    @cached_property
    def researched(self) -> int:
        """The number of the player's new advances that can only have come from research."""
        human = self.new.human
        own_sources = (tables.OWN_RESEARCH, human.slot, tables.NO_SOURCE)
        found = [
            advance
            for advance in known_advances(human)
            if not self.old.human.knows(advance) and human.advance_source[advance] in own_sources
        ]
        gifts = self.huts
        new_wonders = self.later.log.of_kind[Kind.WONDER][
            len(self.earlier.log.of_kind[Kind.WONDER]) :
        ]
        if any(entry.fields.wonder == Wonder.DARWINS_VOYAGE for entry in new_wonders):
            gifts += 2
        return len(found) - gifts


def _newly_marked(old: Save, new: Save, slot: int) -> set[Position]:
    """Return the tiles whose `explored` bit for a slot is set only in the new save."""
    was, now = (save.tiles.where("explored", lambda civs: civs >> slot & 1) for save in (old, new))
    return set(now) - set(was)
