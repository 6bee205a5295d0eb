"""Damage that is within a field's range, but contradicts other fields.

The limits are wide. Play leaves counters out of date, and players change single values on purpose.
"""

from collections.abc import Iterator

from civformats.sve import CITY_SLOTS, HEIGHT, UNIT_SLOTS, WIDTH
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.calendar import turn_at_year, year_text
from civtools.model.save import Civ, SaveData
from civtools.rules.counters import SINGLE_COUNTERS, fresh_counts
from civtools.rules.great_library import has_overflowed
from civtools.validation.finding import Finding

# The findings that result from the fields that another program does not maintain.
CODES_OF_OTHER_WRITERS = frozenset(
    {
        "civ-tribe",
        "tribe-mask",
        "missing-flag",
        "city-mark",
        "city-workers",
        "city-specialists",
        "continent-numbers",
    }
)

_SUSPICIOUS_TURN_GAP, _IMPOSSIBLE_TURN_GAP = 100, 1000
# A new civ has an advance count of 1, so this is the lowest count that proves several advances.
_FEWEST_ADVANCES = 3
# For each counter, an actual count so high that the cached one cannot have been 0 a turn ago.
_NEVER_ZERO_FROM = {"city_count": 4, "unit_count": 4, "population": 6, "military_power": 8}
_HIGHEST_COUNTS = {
    "city_count": CITY_SLOTS,
    "unit_count": UNIT_SLOTS,
    "settler_count": UNIT_SLOTS,
    "land_count": (WIDTH // 4) * (HEIGHT // 4 + 1),
}


def lacks_starting_fields(save: SaveData) -> bool:
    """Return whether two fields that the game always sets at the start are empty."""
    return not save.game.rule_flags and not any(any(civ.advance_source) for civ in save.civs)


def is_by_another_program(save: SaveData) -> bool:
    """Return whether a save lacks its starting fields for a reason other than lost sectors."""
    if not lacks_starting_fields(save):
        return False
    # Two blank sectors empty the same fields, and the science rates too, but leave the graph.
    has_rates = any(civ.science_rate for civ in save.civs)
    return has_rates or not any(map(any, save.game.power_graph))


def verify_writer(save: SaveData) -> Iterator[Finding]:
    """Note a save that another program wrote."""
    if is_by_another_program(save):
        message = (
            "Another program wrote this save, most likely the remake CivOne: "
            "fields that the DOS game always sets are empty"
        )
        yield Finding("other-writer", ("game", "rule_flags"), message)


def verify_calendar(save: SaveData) -> Iterator[Finding]:
    """Find a turn that is far from the year's."""
    turn, year = save.game.turn, save.game.year
    expected = turn_at_year(year)
    gap = abs(turn - expected)
    message = f"It is turn {turn:,}, but {year_text(year)} is turn {expected:,}"
    if turn < 0 or gap > _IMPOSSIBLE_TURN_GAP:
        yield Finding("turn-year", ("game", "turn"), message)
    elif turn and gap > _SUSPICIOUS_TURN_GAP and _log_ends_near(save, expected):
        yield Finding("turn-year", ("game", "turn"), message, grade="warning")


def _log_ends_near(save: SaveData, turn: int) -> bool:
    return any(0 <= turn - entry.turn <= _SUSPICIOUS_TURN_GAP for entry in save.history[-1:])


def verify_advances(save: SaveData) -> Iterator[Finding]:
    """Find civs that lack most of the advances that their count and sources record."""
    if lacks_starting_fields(save) or has_overflowed(save):
        return
    civs = _living_nations(save)
    if (
        civs[1:]
        and not any(civ.advance_count for civ in civs)
        and all(civ.advances for civ in civs)
    ):
        message = "advance_count is 0 for every civ, although they all know advances"
        yield Finding("advance-mismatch", ("civs", civs[0].slot, "advance_count"), message)
    for civ in civs:
        known, recorded = set(civ.advances), recorded_advances(civ)
        has_lost_all = not known and civ.advance_count >= _FEWEST_ADVANCES
        has_lost_most = len(recorded - known) >= max(len(known), _FEWEST_ADVANCES)
        if has_lost_all or has_lost_most or civ.advance_count < 0:
            message = (
                f"The {civ.title} know {pluralize(len(known), 'advance')}, but their advance "
                f"count is {civ.advance_count:,} and {len(recorded)} have a recorded source"
            )
            yield Finding("advance-mismatch", ("civs", civ.slot, "advances"), message)


def recorded_advances(civ: Civ) -> set[int]:
    """Return the advances for which a civ has a source."""
    return {each for each, source in enumerate(civ.advance_source) if source != tables.NO_SOURCE}


def verify_names(save: SaveData) -> Iterator[Finding]:
    """Find erased names of civs and cities."""
    for civ in (save.civs[tables.BARBARIANS], *_living_nations(save)):
        blank = [field for field in tables.CIV_NAME_FIELDS if not getattr(civ, field)]
        # The player types their own names, and can leave some empty.
        if blank and (not civ.is_human or len(blank) == len(tables.CIV_NAME_FIELDS)):
            message = f"Civ {civ.slot} has no {join_and(blank, 'or')}"
            yield Finding("name-blank", ("civs", civ.slot, blank[0]), message)
    start, table, _ = save.edition.layout.members["city_names"]
    size = table.item.size
    erased = [
        index
        for index, offset in enumerate(range(start, start + table.size, size))
        if save.sve.count(0, offset, offset + size) == size
    ]
    if save.is_windows:
        # Only the DOS game is known to pad an unused name.
        erased = [index for index in erased if save.cities.having("name_id", index)]
    if erased:
        message = f"The table of city names has {pluralize(len(erased), 'erased name')}"
        yield Finding("name-blank", ("city_names", erased[0]), message)


def verify_unit_types(save: SaveData) -> Iterator[Finding]:
    """Find unit types that cost nothing and cannot move. A mod may set one of the two to 0."""
    for stats in save.unit_types:
        if stats.cost == stats.moves == 0:
            message = f"{save.unit_types.title_of(stats.slot)} has a cost of 0 and 0 moves"
            yield Finding("unit-type-range", ("unit_types", stats.slot, "cost"), message)


def verify_treasuries(save: SaveData) -> Iterator[Finding]:
    """Find treasuries that are negative, or that only make sense with their bytes swapped."""
    civs = [civ for civ in _living_nations(save) if civ.treasury]
    swapped = [civ for civ in civs if civ.treasury % 0x10000 > 4 * swap_bytes(civ.treasury)]
    in_debt = [civ for civ in civs if civ.treasury < 0]
    fewest = 2 if in_debt else 3
    if len({civ.treasury for civ in swapped}) >= fewest and 2 * len(swapped) > len(civs):
        first = swapped[0]
        message = (
            f"The treasuries have their bytes swapped: the {first.title} have "
            f"{first.treasury:,} gold instead of {swap_bytes(first.treasury):,}"
        )
        yield Finding("treasury-swapped", ("civs", first.slot, "treasury"), message)
        return
    for civ in in_debt:
        message = f"The {civ.title} have {civ.treasury:,} gold"
        finding = Finding("treasury-negative", ("civs", civ.slot, "treasury"), message)
        # Plunder can take one treasury past 32,767, where it wraps around.
        yield finding._replace(grade="error") if in_debt[1:] else finding


def swap_bytes(number: int) -> int:
    """Return a 16-bit number with its two bytes exchanged, unsigned."""
    return int.from_bytes(number.to_bytes(2, "little", signed=True), "big")


def verify_counters(save: SaveData) -> Iterator[Finding]:
    """Find counters that are impossibly high, or zero for every civ."""
    civs = _living_nations(save)
    for counter, highest in _HIGHEST_COUNTS.items():
        for civ in civs:
            if (value := getattr(civ, counter)) > highest:
                message = f"The {civ.possessive} {counter} is {value:,}, but the limit is {highest}"
                yield Finding("counter-mismatch", ("civs", civ.slot, counter), message)
    if len(civs) < 2 or lacks_starting_fields(save):
        return
    if not any(getattr(civ, counter) for civ in civs for counter in SINGLE_COUNTERS):
        message = "All city and unit counters are 0"
        yield Finding("counter-mismatch", ("civs", civs[0].slot, "city_count"), message)
        return
    for counter, enough in _NEVER_ZERO_FROM.items():
        if any(getattr(civ, counter) for civ in civs):
            continue
        if sum(fresh_counts(civ)[counter, None] >= enough for civ in civs) >= 2:
            message = f"{counter} is 0 for every civ, although they have cities or units"
            yield Finding("counter-mismatch", ("civs", civs[0].slot, counter), message)


def _living_nations(save: SaveData) -> list[Civ]:
    return [civ for civ in save.civs.nations if civ.active]


VERIFIERS = (
    verify_calendar,
    verify_advances,
    verify_names,
    verify_unit_types,
    verify_treasuries,
    verify_counters,
)
