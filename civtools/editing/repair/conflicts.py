"""Which findings are unsafe to repair, and why a finding was not repaired."""

from collections import defaultdict
from collections.abc import Iterator

from civtools.model.geometry import Position
from civtools.model.save import City, Unit
from civtools.model.tables import NO_ORDER, NONE
from civtools.save import Save
from civtools.validation.finding import Finding

_LOST_SECTOR_CODES = ("sector-blank", "sector-overwritten")
_LINK_CODES = ("ring-broken", "ring-mixed")
_STACK_CODES = (*_LINK_CODES, "ghost-flag", "missing-flag")
# Each of these proves that one field of a city or a unit is wrong, regardless of the others.
_OWN_FIELD_CODES = (
    "unit-type",
    "unit-position",
    "unit-home",
    "city-position",
    "city-owner",
    "city-size",
    "city-production",
    "city-garrison",
    "city-route",
)

# For each code, the findings that block its fix because the fix depends on their fields.
BLOCKED_BY = {
    "unit-home": {"map-mismatch"},
    "city-route": {"map-mismatch"},
    "city-owner": {"map-mismatch"},
    "city-position": {"map-mismatch"},
    "city-workers": {"map-mismatch"},
    "city-specialists": {"map-mismatch"},
    "continent-numbers": {"map-mismatch", "terrain-overwritten"},
    "works-terrain": {"map-mismatch", "terrain-overwritten", "tile-range", "continent-numbers"},
    "tribe-mask": {"history-broken", "history-range"},
    "history-broken": {"history-range"},
    "counter-mismatch": {"city-size"},
    "destroyed-library": {"advance-mismatch"},
    "human-mask": {"human-range"},
    "human-lost": {"human-mask"},
    "active-mask": {"city-mark"},
}

_BUILDING_BITS = 24
_UNUSED_WORKER_BITS = 0x1F << 21
# Far more than a city stores in normal play.
_MOST_FOOD_OR_SHIELDS = 2000
_HEADINGS = (*range(9), NO_ORDER)

_UNIT_MAY_BE_WRONG = "a unit's type or position may be the real fault"
_OWNER_UNKNOWN = "nothing else shows who owns the city"
_SLOT_MAY_BE_WRONG = "the city's slot may be the real fault"
_SIZE_MAY_BE_WRONG = "the city's size may be the real fault"
_PLACE_OR_TERRAIN = "either its position or the terrain is wrong"
_NEEDS_EARLIER_SAVE = "only an earlier save of this game can show what was there"
_NEEDS_A_COPY = "only an undamaged copy of this save can restore it"
_NO_ROOM = "making room would delete something"

_REASONS = {
    "unreadable": "only another copy of the MAP can repair this",
    "text-mode": f"{_NEEDS_A_COPY}; transfer the files again, in binary mode or in a zip",
    "bytes-shifted": _NEEDS_A_COPY,
    "library-overflow": "those fields are lost; repair an earlier save and continue from there",
    "turn-year": "the event log does not show which is right, or the change may be intentional",
    "advance-mismatch": "the sources and the count do not agree on what the civ knew",
    "name-blank": _NEEDS_EARLIER_SAVE,
    "turn-zero": "the game was played, and the turn cannot be derived from its year",
    "human-lost": "the player needs a city, Settlers or another civ",
    "human-mask": "the player's slot may be the real fault; choose the player's civ again",
    "never-ends": "it may be intentional, and the game is still playable",
    "map-mismatch": "only the right MAP can repair this",
    "city-without-tile": "either the city's position or the map is wrong",
    "tile-without-city": "either a city is missing or the map is wrong",
    "city-owner": _OWNER_UNKNOWN,
    "city-mark": _OWNER_UNKNOWN,
    "active-mask": _OWNER_UNKNOWN,
    "city-unexplored": "the city's owner, or other explored tiles, may be the real fault",
    "history-broken": "entries may have been damaged, and truncating the log would hide that",
    "unit-home": _SLOT_MAY_BE_WRONG,
    "city-route": _SLOT_MAY_BE_WRONG,
    "ring-broken": _UNIT_MAY_BE_WRONG,
    "ring-mixed": _UNIT_MAY_BE_WRONG,
    "ghost-flag": _UNIT_MAY_BE_WRONG,
    "missing-flag": _UNIT_MAY_BE_WRONG,
    "tile-range": _NEEDS_EARLIER_SAVE,
    "terrain-overwritten": _NEEDS_EARLIER_SAVE,
    "unit-type-range": _NEEDS_EARLIER_SAVE,
    "continent-numbers": "the terrain may be the real fault; if it is correct, survey the world",
    "works-terrain": "the terrain may be the real fault",
    "city-at-sea": _PLACE_OR_TERRAIN,
    "unit-adrift": _PLACE_OR_TERRAIN,
    "city-workers": _SIZE_MAY_BE_WRONG,
    "city-specialists": _SIZE_MAY_BE_WRONG,
    "city-name": "the other name is not recorded; rename one of the cities",
    "civ-tribe": "the civ's names match neither of the slot's two tribes",
    "tribe-mask": "the tribe may be the real fault",
    "destroyed-twice": "either entry may be the true one",
    "spaceship-empty": "either the parts are lost, or it was never launched",
    "wonder-site": "the save does not show which city had it, if any",
    "barbarian-library": "this is a result of normal play; give the city to another civ to be safe",
    "endless-pollution": "this is a result of normal play; lower the difficulty to be safe",
    "units-full": _NO_ROOM,
    "cities-full": _NO_ROOM,
    "history-full": _NO_ROOM,
}


class Conflicts:
    """One save's findings, indexed by the codes, records and civs that they make unreliable."""

    def __init__(self, save: Save, findings: list[Finding]) -> None:
        self._save = save
        self._codes = {finding.code for finding in findings}
        self._wrong_fields: dict[City | Unit, set[str]] = defaultdict(set)
        self._unit_findings: dict[int, list[Finding]] = defaultdict(list)
        for finding in findings:
            if finding.code in _OWN_FIELD_CODES:
                for record in _records_of(finding, save):
                    self._wrong_fields[record].add(finding.code)
            for slot in _civs_concerned(finding, save):
                self._unit_findings[slot].append(finding)

    def is_unsafe(self, finding: Finding) -> bool:
        """Return whether a finding may be a symptom of another fault, which a fix would hide."""
        if is_from_lost_sector(finding) or self._codes & BLOCKED_BY.get(finding.code, set()):
            return True
        if finding.cause:
            # Another program wrote it this way, and nothing was overwritten.
            return False
        if self.is_in_a_garbled_record(finding):
            return True
        return finding.code in _STACK_CODES and self._may_be_a_misplaced_unit(finding)

    def is_in_a_garbled_record(self, finding: Finding) -> bool:
        """Return whether a finding's city or unit has other wrong fields too."""
        for record in _records_of(finding, self._save):
            if self._wrong_fields[record] - {finding.code}:
                return True
            if _is_garbled(record):
                return True
        return False

    def _may_be_a_misplaced_unit(self, finding: Finding) -> bool:
        """Return whether a finding may be caused by a unit that has the wrong position.

        One wrong link or flag gives one finding, but a misplaced unit gives two or more.
        """
        save = self._save
        return any(
            _may_share_a_cause(finding, other, save)
            for slot in _civs_concerned(finding, save)
            for other in self._unit_findings[slot]
            if other is not finding
        )


def is_from_lost_sector(finding: Finding) -> bool:
    """Return whether a finding is a lost sector, or may be caused by one."""
    return (finding.cause or finding).code in _LOST_SECTOR_CODES


def _records_of(finding: Finding, save: Save) -> list[City | Unit]:
    """Return the city or the units that must be intact for a finding to be fixed."""
    match finding.address:
        case ("cities", int(slot), *_):
            return [save.cities[slot]]
        case ("civs", int(civ), "units", int(slot), "next"):
            units = save.civs[civ].units
            return [*units.at(units[slot].position)]
        case ("civs", int(civ), "units", int(slot), *_):
            return [save.civs[civ].units[slot]]
        case ("tiles", str(place), *_) if finding.code == "missing-flag":
            return [unit for civ in save.civs for unit in civ.units.at(Position.parse(place))]
        case ("tiles", str(place), *_) if finding.code in ("city-mark", "city-without-tile"):
            city = save.cities.at(Position.parse(place))
            if city:
                return [city]
    return []


def _may_share_a_cause(finding: Finding, other: Finding, save: Save) -> bool:
    """Return whether one misplaced unit could cause two findings about the same civ's units."""
    codes = {finding.code, other.code}
    if other.code in ("unit-type", "unit-position"):
        return True
    if "ghost-flag" in codes:
        return len(codes) == 2
    if codes == {"missing-flag"} or (finding.by_game and other.by_game):
        return False
    shared = _places(finding, save) & _places(other, save)
    if "missing-flag" in codes:
        return not all(_holds_a_linked_stack(save, place) for place in shared)
    return bool(shared)


def _civs_concerned(finding: Finding, save: Save) -> Iterator[int]:
    if finding.code in (*_LINK_CODES, "unit-type", "unit-position"):
        yield int(finding.address[1])
    elif finding.code == "ghost-flag":
        yield save.tiles[str(finding.address[1])].occupier_slot
    elif finding.code == "missing-flag":
        place = Position.parse(str(finding.address[1]))
        yield from (civ.slot for civ in save.civs if civ.units.at(place))


def _holds_a_linked_stack(save: Save, place: Position) -> bool:
    """Return whether two units on a tile are linked, and their civ has explored the tile."""
    for civ in save.civs:
        links = {unit.slot: unit.next for unit in civ.units.at(place)}
        if any(target in links and target != slot for slot, target in links.items()):
            return civ.slot in save.tiles[place].explored
    return False


def _places(finding: Finding, save: Save) -> set[Position]:
    """Return the tile of a finding, and for a wrong link also the tile that it leads to."""
    if finding.code not in _LINK_CODES:
        return {Position.parse(str(finding.address[1]))}
    _, civ, _, slot, _ = finding.address
    units = save.civs[civ].units
    places = {units[slot].position}
    if finding.code == "ring-mixed":
        places.add(units[units[slot].next].position)
    return places


def _is_garbled(record: City | Unit) -> bool:
    """Return whether a city or a unit has a value that the game never writes.

    Such a value is too weak to be a finding. But it suggests that the whole record was overwritten,
    and repairing one field would hide that.
    """
    if isinstance(record, City):
        return _is_garbled_city(record)
    return _is_garbled_unit(record)


def _is_garbled_city(city: City) -> bool:
    routes = [route for route in city.routes if route != NONE]
    return bool(
        city.buildings.bits >> _BUILDING_BITS
        or city.workers.bits & _UNUSED_WORKER_BITS
        or max(abs(city.food), abs(city.shields)) > _MOST_FOOD_OR_SHIELDS
        or city.slot in routes
        or len(set(routes)) < len(routes)
    )


def _is_garbled_unit(unit: Unit) -> bool:
    first_city = unit.save.cities.get(0)
    has_foreign_first_city = first_city is not None and first_city.owner != unit.civ.slot
    has_zeroed_links = (unit.next, unit.home) == (0, 0)
    is_zeroed = has_zeroed_links and (unit.position == (0, 0) or has_foreign_first_city)
    return is_zeroed or unit.heading not in _HEADINGS


def reason_for(finding: Finding, conflicts: Conflicts) -> str:
    """Return why one of a save's findings was not repaired."""
    if is_from_lost_sector(finding):
        return "those bytes are lost, and only an undamaged copy of this save has them all"
    if finding.code in _REASONS and conflicts.is_in_a_garbled_record(finding):
        return "more of that city or unit looks overwritten, and repairing one field would hide it"
    return _REASONS.get(finding.code, "the correct value cannot be determined")
