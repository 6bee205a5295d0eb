"""The rules on the human's government, treaties and embassies."""

from civformats.history import Kind
from civtools.analysis.audit.evidence import Evidence
from civtools.analysis.audit.rule import Need, Objections, Rules
from civtools.model.ids import Difficulty, Government, UnitId
from civtools.model.save import Civ

RULES = Rules[Evidence]()


@RULES.impossible(Need.STEADY)
def government_log(evidence: Evidence) -> Objections:
    """Find a government that the human never chose."""
    human = evidence.human
    revolutions = evidence.log.by_human(Kind.GOVERNMENT)
    logged = Government.DESPOTISM
    record = "the game's log has no revolution of theirs"
    if revolutions:
        logged = Government.of(revolutions[-1].fields.government)
        date = evidence.date(revolutions[-1].turn)
        record = f"by the game's log, their last revolution, in {date}, brought {logged.title}"
    if human.government not in (Government.ANARCHY, logged):
        yield (
            f"civs.{human.slot}.government",
            f"The {human.possessive} government is {human.government.title}, but {record}.",
            [human.government],
        )


@RULES.impossible(Need.STEADY, Need.NO_LIBRARY_BUG)
def peace_log(evidence: Evidence) -> Objections:
    """Find a peace that the human never made."""
    human = evidence.human
    treaties = [divmod(entry.fields.sides, 16) for entry in evidence.log.of_kind[Kind.PEACE]]
    for rival in _rivals(evidence):
        is_logged = {human.slot, rival.slot} in map(set, treaties)
        if human.diplomacy[rival.slot].peace and not is_logged:
            yield (
                f"civs.{human.slot}.diplomacy.{rival.slot}.peace",
                f"The {human.title} are at peace with the {rival.title}, "
                "but the game's log has no treaty between them.",
            )


@RULES.impossible(Need.STEADY, Need.NO_LIBRARY_BUG)
def embassy_early(evidence: Evidence) -> Objections:
    """Find embassies that no Diplomat can have set up. On Chieftain they need none."""
    human = evidence.human
    if evidence.game.difficulty <= Difficulty.CHIEFTAIN or evidence.could_have(UnitId.DIPLOMAT):
        return
    for rival in _rivals(evidence):
        if human.diplomacy[rival.slot].embassy:
            yield (
                f"civs.{human.slot}.diplomacy.{rival.slot}.embassy",
                f"The {human.title} have an embassy with the {rival.title}, "
                "but they can never have had a Diplomat.",
            )


def _rivals(evidence: Evidence) -> list[Civ]:
    return [civ for civ in evidence.save.civs.nations if not civ.is_human]
