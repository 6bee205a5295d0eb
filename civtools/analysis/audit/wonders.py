"""The rules on wonders and spaceships."""

from collections import Counter

from civformats.history import Kind
from civtools.analysis.audit.evidence import Evidence
from civtools.analysis.audit.rule import Need, Objections, Rules
from civtools.model import tables
from civtools.model.ids import Wonder

RULES = Rules[Evidence]()


@RULES.impossible(Need.WHOLE_LOG)
def wonder_log(evidence: Evidence) -> Objections:
    """Find wonders that the log and the list of wonders disagree on."""
    sites = evidence.save.wonders
    logged = Counter(entry.fields.wonder for entry in evidence.log.of_kind[Kind.WONDER])
    built = Counter(wonder for wonder in tables.WONDERS if sites[wonder] != tables.NONE)
    for wonder in built - logged:
        yield (
            f"wonders.{wonder}",
            f"The wonder {_name(wonder)} counts as built, "
            "but the game's log has nobody building it.",
            [wonder],
        )
    for wonder in logged - built:
        yield (
            "history",
            f"The game's log has a building of {_name(wonder)} "
            "that its list of wonders does not have.",
            [wonder],
        )


@RULES.impossible(Need.STEADY)
def wonder_moved(evidence: Evidence) -> Objections:
    """Find wonders that stand in a city where they cannot have been built."""
    save, human = evidence.save, evidence.game.human
    for entry in evidence.log.of_kind[Kind.WONDER]:
        wonder, builder = entry.fields.wonder, entry.fields.civ
        city = save.cities.get(save.wonders[wonder]) if wonder in tables.WONDERS else None
        if city is None or city.position not in evidence.log.cities:
            continue
        logged = evidence.log.cities[city.position]
        holder = logged.holder_at(entry)
        facts = (
            f"The wonder {_name(wonder)} stands in {city.title}. By the game's log, the "
            f"{save.civs.title_of(builder)} built it in {evidence.date(entry.turn)}"
        )
        if logged.founding.number > entry.number:
            yield f"wonders.{wonder}", f"{facts}, before that city was founded."
        elif (builder == human) != (holder == human):
            yield (
                f"wonders.{wonder}",
                f"{facts}, when the {save.civs.title_of(holder)} held the city.",
            )


@RULES.impossible()
def spaceship_early(evidence: Evidence) -> Objections:
    """Find spaceships from before the space race."""
    if evidence.save.wonders[Wonder.APOLLO_PROGRAM] != tables.NONE:
        return
    for civ in evidence.save.civs.nations:
        if any(part != tables.NO_PART for row in civ.spaceship for part in row):
            yield (
                f"civs.{civ.slot}.spaceship",
                f"The {civ.title} have parts of a spaceship, "
                "but nobody has built the Apollo Program.",
            )


def _name(wonder: int) -> str:
    return tables.WONDERS.get(wonder, f"number {wonder}")
