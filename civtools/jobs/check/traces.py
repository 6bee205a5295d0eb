"""What is no fault, but tells something about the game."""

from collections.abc import Iterator

from civtools.common.wording import counted, listed
from civtools.jobs.check.findings import Finding
from civtools.jobs.history.tribes import tribe_that_named
from civtools.model.save import Civ, Save
from civtools.rules.counters import cached, fresh_counts


def verify_counters(save: Save) -> Iterator[Finding]:
    for civ in save.civs:
        counts = fresh_counts(civ) if civ.active else {}
        stale = dict.fromkeys(key[0] for key, value in counts.items() if cached(civ, key) != value)
        if stale:
            message = f"{civ.title}: stale {listed(stale)}, until their next turn"
            yield Finding("stale-counters", ("civs", civ.slot), message)


def verify_origins(save: Save) -> Iterator[Finding]:
    for civ in save.civs.nations:
        if civ.active and (inherited := civ.inherited_advances):
            message = (
                f"The {civ.title} know {counted(len(inherited), 'advance')} with no source, "
                f"so they were born in a civil war, {_parentage(civ, inherited)}"
            )
            yield Finding("past-civil-war", ("civs", civ.slot, "advance_source"), message)


def _parentage(rebels: Civ, inherited: set[int]) -> str:
    namers = [tribe_that_named(city.name_id) for city in rebels.cities]

    def evidence(civ: Civ) -> tuple[bool, int, int]:
        vendetta = rebels.diplomacy[civ.slot].vendetta or civ.diplomacy[rebels.slot].vendetta
        return vendetta, namers.count(civ.tribe), -len(set(civ.advances) - inherited)

    able = [
        civ
        for civ in rebels.save.civs.nations
        if civ is not rebels and inherited <= set(civ.advances)
    ]
    if not able:
        return "unless they were edited: no other civ knows them all"
    parent = max(able, key=evidence)
    vendetta, cities, _ = evidence(parent)
    signs = ["they know all of those advances"]
    signs += [f"they named {cities} of the rebels' cities"] if cities else []
    signs += ["a vendetta lies between the two"] if vendetta else []
    return f"most likely from the {parent.title}: {listed(signs)}"
