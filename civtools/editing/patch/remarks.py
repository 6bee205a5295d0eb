"""What follows from an edit that the game takes, but that may not do what was meant."""

from collections.abc import Iterator

from civtools.common.wording import join_some
from civtools.model.calendar import last_year, start_of_single_years, year_of, year_text
from civtools.model.prerequisites import lineage
from civtools.model.save import Civ
from civtools.rules.counters import SINGLE_COUNTERS
from civtools.save import Save
from civtools.validation.hazards import verify_pollution

_RECOUNTED = (*SINGLE_COUNTERS, "rank")


def clock_remarks(before: Save, after: Save) -> Iterator[str]:
    """Say what a new turn, year or difficulty brings. The game steps turn and year apart."""
    old = before.game
    new = after.game
    if old.turn != new.turn or old.year != new.year:
        expected = year_of(new.turn, start_of_single_years(new.turn, new.year))
        if expected != new.year:
            yield (
                f"Turn {new.turn} is {year_text(expected)} by the game's calendar, "
                f"and the year is {year_text(new.year)}. "
                "The game steps each by itself, and dates its log by the turn."
            )
    if old.difficulty != new.difficulty:
        end = last_year(new.difficulty)
        if new.year < end:
            yield f"At this difficulty, the game ends in {year_text(end)}."
        for finding in verify_pollution(after):
            yield f"{finding.message}."


def gaps_in_knowledge(before: Save, after: Save) -> Iterator[str]:
    """Say which advances a civ has been given without those that lead to them."""
    for civ, was in zip(after.civs.nations, before.civs.nations, strict=True):
        if civ.advances.bits == was.advances.bits:
            continue
        for advance in sorted(set(civ.advances) - set(was.advances)):
            missing = [each.title for each in reversed(lineage(advance)) if not civ.knows(each)]
            if missing:
                yield (
                    f"The {civ.title} get {advance.title} without its prerequisites: "
                    f"they lack {join_some(missing, 3)}."
                )


def overwritten(civ: Civ, field: str) -> Iterator[str]:
    """Say when the game will put a value of its own into a civ's field."""
    if field in _RECOUNTED:
        yield f"The game counts the {civ.possessive} {field} afresh each turn."
    elif field in ("tax_rate", "science_rate", "luxury_rate") and not civ.is_human:
        yield f"The computer sets the {civ.possessive} rates anew each turn."
    elif field == "government" and not civ.is_human:
        yield f"The computer thinks the {civ.possessive} government over every 8 turns."
