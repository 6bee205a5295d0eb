"""The rule on gold, bulbs, food and shields."""

from collections.abc import Iterator

from civtools.analysis.audit.evidence import Evidence
from civtools.analysis.audit.rule import Objections, Rules

RULES = Rules[Evidence]()


@RULES.unusual()
def store_high(evidence: Evidence) -> Objections:
    """Find more in a store than played games were seen to hold."""
    for path, facts, amount, most in _stores(evidence):
        if amount > most:
            yield path, f"{facts}, and play was not seen to pass {most:,}."


def _stores(evidence: Evidence) -> Iterator[tuple[str, str, int, int]]:
    """List each store's path, its contents in words and as a number, and its usual limit."""
    save = evidence.save
    for civ in save.civs.nations:
        path, gold, bulbs = f"civs.{civ.slot}", civ.treasury, civ.bulbs
        yield f"{path}.treasury", f"The {civ.title} have {gold:,} gold", gold, 30000
        # The limit depends on the count of advances, which the bug overwrites.
        if not evidence.hit_library_bug:
            most_bulbs = 80 * civ.advance_count + 1000
            yield f"{path}.bulbs", f"The {civ.title} have {bulbs:,} bulbs", bulbs, most_bulbs
    for city in save.cities:
        path, food, shields = f"cities.{city.slot}", city.food, city.shields
        yield f"{path}.food", f"{city.title} has {food:,} food", food, 32 * city.size + 160
        yield f"{path}.shields", f"{city.title} has {shields:,} shields", shields, 1500
