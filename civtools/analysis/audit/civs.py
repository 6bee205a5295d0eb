"""Audit rules for governments, treaties, embassies and units."""

from collections import Counter

from civformats.history import Kind
from civformats.sve import ADVANCES
from civtools.analysis.audit.context import FREE_TYPES, RAIDER_TYPES, AuditContext, army
from civtools.analysis.audit.rule import Need, Rules, Violations
from civtools.model import tables
from civtools.model.ids import Difficulty, Government, UnitId
from civtools.model.save import Civ
from civtools.model.stock_units import STOCK_UNITS

RULES = Rules[AuditContext]()


@RULES.impossible(Need.NEVER_REBELS)
def government_log(context: AuditContext) -> Violations:
    """Find a government that the player never chose."""
    human = context.human
    revolutions = context.log.by_human(Kind.GOVERNMENT)
    logged = Government.DESPOTISM
    record = "the event log has no revolution for them"
    if revolutions:
        logged = Government.of(revolutions[-1].fields.government)
        date = context.date(revolutions[-1].turn)
        record = f"their last logged revolution, in {date}, chose {logged.title}"
    if human.government not in (Government.ANARCHY, logged):
        yield (
            f"civs.{human.slot}.government",
            f"The {human.possessive} government is {human.government.title}, but {record}.",
            [human.government],
        )


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def peace_log(context: AuditContext) -> Violations:
    """Find a peace treaty that the player never signed."""
    human = context.human
    treaties = [divmod(entry.fields.sides, 16) for entry in context.log.of_kind[Kind.PEACE]]
    for rival in _rivals(context):
        is_logged = {human.slot, rival.slot} in map(set, treaties)
        if human.diplomacy[rival.slot].peace and not is_logged:
            yield (
                f"civs.{human.slot}.diplomacy.{rival.slot}.peace",
                f"The {human.title} are at peace with the {rival.title}, "
                "but the event log has no treaty between them.",
            )


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def embassy_early(context: AuditContext) -> Violations:
    """Find embassies that no Diplomat could have established. Chieftain level needs none."""
    human = context.human
    if context.game.difficulty <= Difficulty.CHIEFTAIN or context.could_have(UnitId.DIPLOMAT):
        return
    for rival in _rivals(context):
        if human.diplomacy[rival.slot].embassy:
            yield (
                f"civs.{human.slot}.diplomacy.{rival.slot}.embassy",
                f"The {human.title} have an embassy with the {rival.title}, "
                "but they could never have had a Diplomat.",
            )


def _rivals(context: AuditContext) -> list[Civ]:
    return [civ for civ in context.save.civs.nations if not civ.is_human]


@RULES.impossible(Need.COMPLETE_LOG)
def unit_log(context: AuditContext) -> Violations:
    """Find unit types on which the event log and the list of built types disagree."""
    name_of = context.save.unit_types.title_of
    logged = Counter(entry.fields.unit_type for entry in context.log.of_kind[Kind.FIRST_UNIT])
    built = Counter(filter(context.is_built, range(ADVANCES)))
    for unit_type in built - logged:
        yield (
            f"game.discoverer.{unit_type}",
            f"The unit type {name_of(unit_type)} is marked as built, "
            "but the event log does not say who built the first one.",
        )
    for unit_type in logged - built:
        yield (
            "history",
            f"The event log says that a {name_of(unit_type)} was built, "
            "but the unit type is not marked as built.",
            [unit_type],
        )


@RULES.impossible()
def unit_unbuilt(context: AuditContext) -> Violations:
    """Find units of a type that nobody has built, and that huts and barbarians cannot supply."""
    for civ in context.save.civs:
        for unit_type, count in army(civ).items():
            if not (context.is_built(unit_type) or unit_type in FREE_TYPES | RAIDER_TYPES):
                yield (
                    f"civs.{civ.slot}.units",
                    f"The {civ.title} have {count} {context.save.unit_types.title_of(unit_type)}, "
                    "but according to the save, no civ has ever built one.",
                    {unit_type: count},
                )


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def unit_origin(context: AuditContext) -> Violations:
    """Find units that the player could not have built, found, bribed or captured."""
    human = context.human
    for unit_type, count in army(human).items():
        if context.could_gain(unit_type):
            continue
        reason = "nobody has built one"
        needed = STOCK_UNITS[unit_type].requires
        if needed != tables.NONE and not human.knows(needed):
            reason = f"they do not know {tables.ADVANCES[needed]}"
        yield (
            f"civs.{human.slot}.units",
            f"The {human.title} have {count} {context.save.unit_types.title_of(unit_type)}, "
            f"but {reason}, and no hut, bribe or conquest could have supplied one.",
            {unit_type: count},
        )


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def unit_tally(context: AuditContext) -> Violations:
    """Find a unit count above the player's actual units. Only a bribed unit counts twice."""
    human = context.human
    if context.could_have(UnitId.DIPLOMAT):
        return
    present = Counter(int(unit.type) for unit in human.units)
    for unit_type, tally in enumerate(human.units_active):
        if tally > present[unit_type]:
            yield (
                f"civs.{human.slot}.units_active.{unit_type}",
                f"The game has counted {tally} {context.save.unit_types.title_of(unit_type)} for "
                f"the {human.title}, but they have {present[unit_type]}.",
            )


@RULES.unusual()
def moves_high(context: AuditContext) -> Violations:
    """Find units of the player's with more moves than their type and a wonder allow."""
    for unit in context.human.units:
        if unit.moves > 3 * unit.stats.moves + 3:
            yield (
                f"civs.{unit.civ.slot}.units.{unit.slot}.moves",
                f"The {unit.title} at {unit.position} has {unit.moves / 3:.3g} moves left, "
                f"but its type has only {unit.stats.moves}.",
            )
