"""Audit rules for advances and research."""

from collections import Counter

from civformats.history import Kind
from civformats.sve import ADVANCES
from civtools.analysis.audit.context import AuditContext, known_advances
from civtools.analysis.audit.rule import Need, Rules, Violations
from civtools.common.wording import join_and, join_some, pluralize
from civtools.model import tables
from civtools.model.ids import Advance, Wonder
from civtools.model.prerequisites import PREREQUISITES, with_prerequisites
from civtools.model.save import Civ
from civtools.rules.advances import first_to_learn, missing_prerequisites

RULES = Rules[AuditContext]()
# A start gives at most 5 advances, and those are not recorded.
_MOST_UNRECORDED = 8


@RULES.impossible(Need.COMPLETE_LOG)
def advance_log(context: AuditContext) -> Violations:
    """Find discoveries on which the event log and the list of discoverers disagree."""
    save = context.save
    entries = context.log.of_kind[Kind.ADVANCE]
    logged = Counter((entry.fields.advance, entry.fields.civ) for entry in entries)
    discovered = filter(context.is_discovered, range(ADVANCES))
    recorded = Counter((advance, first_to_learn(save, advance)) for advance in discovered)
    for advance, civ in recorded - logged:
        yield (
            f"game.discoverer.{advance}",
            f"The {save.civs.title_of(civ)} are recorded as discoverers of {_name(advance)}, "
            "but the event log has no such discovery.",
        )
    for advance, civ in logged - recorded:
        yield (
            "history",
            f"The event log says that the {save.civs.title_of(civ)} discovered {_name(advance)}, "
            "but the list of discoverers does not.",
            [advance],
        )


@RULES.impossible(Need.NO_LIBRARY_BUG)
def advance_undiscovered(context: AuditContext) -> Violations:
    """Find known advances that nobody discovered, and that cannot be starting advances."""
    for civ in context.save.civs.nations:
        undiscovered = [
            advance
            for advance in known_advances(civ)
            if not context.is_discovered(advance)
            and (
                advance not in PREREQUISITES or len(with_prerequisites(advance)) > _MOST_UNRECORDED
            )
        ]
        if undiscovered:
            yield (
                f"civs.{civ.slot}.advances",
                f"The {civ.title} know {join_some(map(_name, undiscovered))}, "
                "which the save does not record as discovered by any civ.",
                # Rebels inherit advances, so it does not matter which AI civ has them.
                [(advance, civ.is_human) for advance in undiscovered],
            )


@RULES.impossible(Need.NO_LIBRARY_BUG)
def advance_prerequisite(context: AuditContext) -> Violations:
    """Find advances that a civ researched without their prerequisites."""
    for civ in context.save.civs.nations:
        if civ.is_human and not context.log.human_was_never_rebels:
            continue
        for advance in known_advances(civ):
            missing = missing_prerequisites(civ, advance)
            if missing and civ.advance_source[advance] == tables.OWN_RESEARCH:
                yield (
                    f"civs.{civ.slot}.advances.{int(advance)}",
                    f"The {civ.title} researched {_name(advance)} without knowing "
                    f"{join_and(map(_name, missing))}.",
                )


@RULES.impossible(Need.NO_LIBRARY_BUG)
def advance_source(context: AuditContext) -> Violations:
    """Find advances whose recorded source is impossible."""
    for civ in context.save.civs.nations:
        by_flaw: dict[str, list[int]] = {}
        for advance in known_advances(civ):
            if flaw := _flaw_in_source(context, civ, advance):
                by_flaw.setdefault(flaw, []).append(advance)
        for flaw, advances in by_flaw.items():
            yield (
                f"civs.{civ.slot}.advance_source",
                f"The save says that the {civ.title} got {join_some(map(_name, advances))} {flaw}.",
                [(advance, civ.slot) for advance in advances],
            )


def _flaw_in_source(context: AuditContext, civ: Civ, advance: int) -> str | None:
    save, log = context.save, context.log
    source = civ.advance_source[advance]
    if source == tables.FROM_LIBRARY and save.wonders[Wonder.GREAT_LIBRARY] == tables.NONE:
        return "from the Great Library, which nobody has built"
    if source in (tables.NO_SOURCE, civ.slot):
        is_first_of_its_slot = log.human_was_never_rebels if civ.is_human else log.has_no_losses
        if is_first_of_its_slot:
            return (
                "without a source. That happens only to rebels and respawned civs, "
                "and the event log shows that they are neither"
            )
        return None
    teacher = save.civs.get(source)
    if teacher and not teacher.is_barbarian and not teacher.knows(advance) and log.has_no_losses:
        return f"from the {teacher.title}, who do not have that knowledge"
    return None


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def advance_count(context: AuditContext) -> Violations:
    """Find an advance count that does not match the player's advances. It sets research costs."""
    human = context.human
    known = known_advances(human)
    uncounted = 1 + len(known) + context.game.future_techs - human.advance_count
    teachers = {civ.slot for civ in context.save.civs.nations if civ is not human}
    taught = sum(human.advance_source[advance] in teachers for advance in known)
    from_the_start = _starting_advances(context)
    facts = (
        f"The {human.title} know {pluralize(len(known), 'advance')}, "
        f"but the game's advance count is {human.advance_count}"
    )
    path = f"civs.{human.slot}.advance_count"
    if uncounted > _MOST_UNRECORDED + taught:
        lowest = human.advance_count + uncounted - _MOST_UNRECORDED - taught
        message = f"{facts}. In normal play it would be at least {lowest}."
        yield path, message, {"too low": lowest - human.advance_count}
    elif uncounted < len(from_the_start) and not human.knows(Advance.FUSION_POWER):
        highest = human.advance_count + uncounted - len(from_the_start)
        reason = ", because it omits starting advances" if from_the_start else ""
        message = f"{facts}. In normal play it would be at most {highest}{reason}."
        yield path, message, {"too high": human.advance_count - highest}


def _starting_advances(context: AuditContext) -> set[int]:
    """Return the advances that the player must have received in turn 0, which are not counted."""
    human = context.human
    given: set[int] = set()
    for advance in known_advances(human):
        if context.is_discovered(advance):
            continue
        given.add(advance)
        if human.advance_source[advance] == tables.OWN_RESEARCH:
            given.update(with_prerequisites(advance))
    return given


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def research_early(context: AuditContext) -> Violations:
    """Find research that the science advisor could not have offered."""
    researching = context.game.researching
    if missing := missing_prerequisites(context.human, researching):
        yield (
            "game.researching",
            f"The {context.human.title} are researching {_name(researching)} "
            f"without knowing {join_and(map(_name, missing))}.",
            [researching],
        )


def _name(advance: int) -> str:
    return tables.ADVANCES.get(advance, f"advance {advance}")
