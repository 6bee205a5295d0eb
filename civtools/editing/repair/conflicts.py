"""Which findings a repair must leave, because the fields that it would go by are in doubt."""

from collections import defaultdict
from collections.abc import Iterator

from civtools.editing.repair.garbled import is_garbled
from civtools.model.geometry import Position
from civtools.model.save import City, Unit
from civtools.save import Save
from civtools.validation.finding import Finding

_LOST_SECTOR_CODES = ("sector-blank", "sector-overwritten")
_RING_CODES = ("ring-broken", "ring-mixed")
_STACK_CODES = (*_RING_CODES, "ghost-flag", "missing-flag")
# Each of these shows one field of a city or a unit to be wrong, whatever the others hold.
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

_WORKS_AND_NUMBERS = ("works-terrain", "continent-numbers")
# By code: the codes whose mends go by the fields that it puts in doubt.
_CASTS_DOUBT_ON = {
    "map-mismatch": (
        "unit-home",
        "city-route",
        "city-owner",
        "city-position",
        "city-workers",
        "city-specialists",
        *_WORKS_AND_NUMBERS,
    ),
    "terrain-overwritten": _WORKS_AND_NUMBERS,
    "tile-range": ("works-terrain",),
    "continent-numbers": ("works-terrain",),
    "history-broken": ("tribe-mask",),
    "history-range": ("tribe-mask", "history-broken"),
    "city-size": ("counter-mismatch",),
    "advance-mismatch": ("destroyed-library",),
    "human-range": ("human-mask",),
    "human-mask": ("human-lost",),
    "city-mark": ("active-mask",),
}


class Doubts:
    """One save's findings, sorted by the records and civs that they cast doubt on."""

    def __init__(self, save: Save, findings: list[Finding]) -> None:
        self._save = save
        self._doubted_codes: set[str] = set()
        self._wrong_fields: dict[City | Unit, set[str]] = defaultdict(set)
        self._unit_findings: dict[int, list[Finding]] = defaultdict(list)
        for finding in findings:
            self._doubted_codes.update(_CASTS_DOUBT_ON.get(finding.code, ()))
            if finding.code in _OWN_FIELD_CODES:
                for record in _records_of(finding, save):
                    self._wrong_fields[record].add(finding.code)
            for slot in _civs_concerned(finding, save):
                self._unit_findings[slot].append(finding)

    def hold_back(self, finding: Finding) -> bool:
        """Tell whether something else may be the real fault behind a finding."""
        if comes_of_a_lost_sector(finding) or finding.code in self._doubted_codes:
            return True
        if finding.cause:
            # Another program left it so, and nothing was overwritten.
            return False
        if self.is_in_a_garbled_record(finding):
            return True
        return finding.code in _STACK_CODES and self._may_be_a_misplaced_unit(finding)

    def is_in_a_garbled_record(self, finding: Finding) -> bool:
        """Tell whether the city or unit of a finding is wrong in more than that one field."""
        for record in _records_of(finding, self._save):
            if self._wrong_fields[record] - {finding.code}:
                return True
            if is_garbled(record):
                return True
        return False

    def _may_be_a_misplaced_unit(self, finding: Finding) -> bool:
        """One wrong link or flag gives one finding. A unit in the wrong place gives two or more."""
        save = self._save
        return any(
            _may_share_a_cause(finding, other, save)
            for slot in _civs_concerned(finding, save)
            for other in self._unit_findings[slot]
            if other is not finding
        )


def comes_of_a_lost_sector(finding: Finding) -> bool:
    """Tell whether a finding is a lost sector, or may come of one."""
    return (finding.cause or finding).code in _LOST_SECTOR_CODES


def _records_of(finding: Finding, save: Save) -> list[City | Unit]:
    """Find the city or the units that a mend of this finding would vouch for."""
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
    """Tell whether one misplaced unit could be behind two findings on the same civ's units."""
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
    if finding.code in (*_RING_CODES, "unit-type", "unit-position"):
        yield int(finding.address[1])
    elif finding.code == "ghost-flag":
        yield save.tiles[str(finding.address[1])].occupier_slot
    elif finding.code == "missing-flag":
        place = Position.parse(str(finding.address[1]))
        yield from (civ.slot for civ in save.civs if civ.units.at(place))


def _holds_a_linked_stack(save: Save, place: Position) -> bool:
    """Tell whether a link between two units shows that both belong on a tile that they know."""
    for civ in save.civs:
        links = {unit.slot: unit.next for unit in civ.units.at(place)}
        if any(target in links and target != slot for slot, target in links.items()):
            return civ.slot in save.tiles[place].explored
    return False


def _places(finding: Finding, save: Save) -> set[Position]:
    """Give the tile of a finding, and for a ring also the tile that it leads to."""
    if finding.code not in _RING_CODES:
        return {Position.parse(str(finding.address[1]))}
    _, civ, _, slot, _ = finding.address
    units = save.civs[civ].units
    places = {units[slot].position}
    if finding.code == "ring-mixed":
        places.add(units[units[slot].next].position)
    return places
