"""Notes: facts about a game that are not faults."""

from collections.abc import Iterator

from civtools.analysis.history.history import Narrator
from civtools.analysis.history.wars import past_wars
from civtools.common.wording import join_and, pluralize
from civtools.rules.counters import stale_counters
from civtools.save import Save
from civtools.validation.finding import Finding


def verify_counters(save: Save) -> Iterator[Finding]:
    """Note the cached counters that differ from a fresh count."""
    for civ in save.civs:
        if civ.active and (stale := stale_counters(civ)):
            message = f"Out of date until the {civ.possessive} next turn: {join_and(stale)}"
            yield Finding("stale-counters", ("civs", civ.slot), message)


def verify_origins(save: Save) -> Iterator[Finding]:
    """Note the civs that began as the rebels in a civil war."""
    heirs = [civ for civ in save.civs.nations if civ.active and civ.inherited_advances]
    if not heirs:
        return
    wars = {war.rebels: war for war in past_wars(save)}
    for civ in heirs:
        message = (
            f"The {civ.title} know {pluralize(len(civ.inherited_advances), 'advance')} with no "
            "source, so they began as rebels in a civil war, "
        )
        war = wars.get(civ.slot)
        if war is None:
            message += "unless the save was edited. There is no other sign of one"
        elif war.loyalists is None:
            message += "but the save does not show which civ they split from"
        else:
            parent = Narrator(save).civ_name(war.loyalists, war.entry).name
            message += (
                f"most likely splitting from the {parent}. Evidence: {join_and(war.signs[1:])}"
            )
        yield Finding("past-civil-war", ("civs", civ.slot, "advance_source"), message)
