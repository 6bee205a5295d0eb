"""Converting between turns and years."""

import re

from civtools.common.errors import UnknownNameError
from civtools.common.name_match import as_integer

# (first turn, its year, years per turn)
_ERAS = ((0, -4000, 20), (250, 1000, 10), (300, 1500, 5), (350, 1750, 2))
_LAST_ERA_TURN = 400


def year_of(turn: int, single_years_from: int = _LAST_ERA_TURN) -> int:
    """Return the year of a turn."""
    if turn > single_years_from:
        return year_of(single_years_from) + turn - single_years_from
    first, year, step = next((era for era in reversed(_ERAS) if era[0] <= turn), _ERAS[0])
    return year + (turn - first) * step or 1


def turn_at_year(year: int) -> int:
    """Return the last turn that is not later than a year, in the standard calendar."""
    last_era_year = year_of(_LAST_ERA_TURN)
    if year > last_era_year:
        return _LAST_ERA_TURN + year - last_era_year
    first, start, step = next((era for era in reversed(_ERAS) if era[1] <= year), _ERAS[0])
    return first + (year - start) // step


def turn_of(year: int) -> int | None:
    """Return the turn of a year in the standard calendar, or None if no turn has that year."""
    turn = turn_at_year(year)
    return turn if turn >= 0 and year_of(turn) == year else None


def year_after(year: int, is_space_race: bool) -> int:
    """Return the next turn's year. Launching a spaceship ends the 2-year turns early."""
    if year >= year_of(_LAST_ERA_TURN):
        return year + 1
    step = next((step for _, start, step in reversed(_ERAS) if start <= year), _ERAS[0][2])
    if is_space_race and step == 2:
        step = 1
    # There is no year 0: the game stores it as 1, but counts on from 0.
    if year == 1:
        return step
    return year + step or 1


def start_of_single_years(turn: int, year: int) -> int:
    """Return the turn from which each turn is one year.

    An early spaceship ends the 2-year turns early. The save's own date shows when that happened.
    """
    starts = range(_LAST_ERA_TURN, _ERAS[-1][0] - 1, -1)
    return next((start for start in starts if year_of(turn, start) == year), _LAST_ERA_TURN)


def year_text(year: int) -> str:
    """Format a year, such as `400 BC`."""
    return f"{-year} BC" if year < 0 else f"{year} AD"


def parse_year(text: str) -> int:
    """Parse `1000BC`, `1000 B.C.`, `AD 1500` or `-1000` into the stored number."""
    if (number := as_integer(text)) is not None:
        return number
    match = re.fullmatch(r"(\d{1,5})(bce?|ad|ce)|ad(\d{1,5})", re.sub(r"[\s.]", "", text).lower())
    if not match:
        raise UnknownNameError(f"{text[:80]!r} is not a year", hint="write 1000BC, 1500AD or -1000")
    return -int(match[1]) if (match[2] or "").startswith("bc") else int(match[1] or match[3])


def last_year(difficulty: int) -> int:
    """Return the year in which the game ends at a difficulty level."""
    return 2100 - 20 * difficulty
