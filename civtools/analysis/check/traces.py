"""What is no fault, but tells something about the game."""

from collections.abc import Iterator

from civtools.analysis.history.history import Teller
from civtools.analysis.history.wars import past_wars
from civtools.common.wording import join_and, pluralize
from civtools.rules.counters import cached, fresh_counts
from civtools.save import Save
from civtools.validation.finding import Finding


def verify_counters(save: Save) -> Iterator[Finding]:
    """Note the cached counters that differ from a fresh count."""
    for civ in save.civs:
        if not civ.active:
            continue
        counters = (key for key, value in fresh_counts(civ).items() if cached(civ, key) != value)
        stale = dict.fromkeys(name for name, _ in counters)
        if stale:
            message = f"{civ.title}: stale {join_and(stale)}, until their next turn"
            yield Finding("stale-counters", ("civs", civ.slot), message)


def verify_origins(save: Save) -> Iterator[Finding]:
    """Note the civs that were born in a civil war."""
    heirs = [civ for civ in save.civs.nations if civ.active and civ.inherited_advances]
    if not heirs:
        return
    wars = {war.rebels: war for war in past_wars(save)}
    for civ in heirs:
        message = (
            f"The {civ.title} know {pluralize(len(civ.inherited_advances), 'advance')} with no "
            "source, so they were born in a civil war, "
        )
        war = wars.get(civ.slot)
        if war is None:
            message += "unless they were edited: nothing else shows one"
        elif war.loyalists is None:
            message += "but the save does not show from whom"
        else:
            parent = Teller(save).people(war.loyalists, war.entry).name
            message += f"most likely from the {parent}: {join_and(war.signs[1:])}"
        yield Finding("past-civil-war", ("civs", civ.slot, "advance_source"), message)
