"""The hypothesis on the time between two saves that fits both best."""

from typing import NamedTuple

from civtools.analysis.identity import Identity
from civtools.analysis.interval.candidates import SupposedWar
from civtools.analysis.interval.deeds import Town
from civtools.analysis.interval.divisions import Line
from civtools.analysis.interval.evidence import Evidence
from civtools.analysis.interval.hypotheses import Hypothesis
from civtools.model.geometry import Position
from civtools.save import Save

_MOST_WARS = 8
_HYPOTHESES_KEPT = 8
# In a damaged save nothing fits, and nothing could be ruled out for minutes.
_DEEDS_PER_ROUND = 10_000
# A hypothesis with so much more doubt than the best still fits about as well.
_AS_GOOD = 1


class CivilWar(NamedTuple):
    """A civil war between two saves. It is not `sure` where another fall fits about as well."""

    rebels: int
    line: Line
    went: list[Town]
    sure: bool


class Fall(NamedTuple):
    """A city that was captured or destroyed.

    `slot` is its slot in the old save, if it stood then. `by` and `owner` are None where the saves
    do not show them, and `entry` and `turn` where the log has no entry.
    """

    name: str
    position: Position
    slot: int | None
    owner: int | None
    by: int | None
    was_capital: bool
    razed: bool
    entry: int | None
    turn: int | None
    war: CivilWar | None

    @property
    def is_capture(self) -> bool:
        """Whether an enemy walked in. A city can also starve, or die in a fight at its gates."""
        return self.war is not None or not self.razed or self.by not in (None, self.owner)


class Interval(NamedTuple):
    """What happened between two saves. `unexplained` are the slots of rebels that no fall fits."""

    falls: list[Fall]
    unexplained: list[int]


def interval_between(old: Save, new: Save, identity: Identity | None = None) -> Interval:
    """Work out which cities fell between two saves of a game, and which civs split.

    The log has no entry for a civil war. So each that the rules allow is tried, and those are kept
    with which the cities' owners, the Palaces and the rebels' dates come out as in the new save.
    """
    evidence = Evidence(identity or Identity(old, new))
    towns, deeds = evidence.towns, evidence.deeds
    best, *others = _best_hypotheses(evidence)
    rivals = [hypothesis for hypothesis in others if hypothesis.doubt <= best.doubt + _AS_GOOD]
    wars = {war.deed: _told(war, towns, rivals) for war in best.wars}
    falls = []
    for number, loss in best.losses.items():
        deed = deeds[number]
        town = towns[deed.town]
        falls.append(
            Fall(
                name=town.name,
                position=town.position,
                slot=town.slot_before,
                owner=loss.owner,
                by=deed.civ,
                was_capital=loss.was_capital or number in wars,
                razed=deed.kind == "destroyed",
                entry=deed.entry,
                turn=deed.turn,
                war=wars.get(number),
            )
        )
    explained = {war.rebels for war in best.wars}
    return Interval(falls, [slot for slot in evidence.rebels if slot not in explained])


def _best_hypotheses(evidence: Evidence) -> list[Hypothesis]:
    """Add one war at a time to the most promising hypotheses. Return those kept, the best first."""
    latest = [Hypothesis(evidence, ())]
    kept = list(latest)
    most_tried = _DEEDS_PER_ROUND // (len(evidence.deeds) + 1)
    for _ in range(_MOST_WARS):
        least_doubt = min(hypothesis.doubt for hypothesis in kept)
        longer = [
            (*hypothesis.wars, war)
            for hypothesis in latest
            for war in Hypothesis(evidence, hypothesis.wars, looks_further=True).further_wars
            if hypothesis.doubt_of_wars + war.doubt <= least_doubt + _AS_GOOD
        ]
        longer.sort(key=lambda wars: sum(war.doubt for war in wars))
        latest = _most_promising([Hypothesis(evidence, wars) for wars in longer[:most_tried]])
        kept += latest
    return sorted(kept, key=lambda hypothesis: hypothesis.doubt)


def _most_promising(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Keep those that fit best, and those that follow the rules most closely.

    An early war can fit badly until the later ones are added.
    """
    by_fit = sorted(hypotheses, key=lambda hypothesis: hypothesis.doubt)
    by_rules = sorted(by_fit, key=lambda hypothesis: hypothesis.doubt_of_wars)
    return list(dict.fromkeys([*by_fit[:_HYPOTHESES_KEPT], *by_rules[:_HYPOTHESES_KEPT]]))


def _told(war: SupposedWar, towns: list[Town], rivals: list[Hypothesis]) -> CivilWar:
    is_sure = all(
        any((each.deed, each.rebels) == (war.deed, war.rebels) for each in rival.wars)
        for rival in rivals
    )
    went = [towns[town] for town in war.division.went]
    return CivilWar(war.rebels, war.division.line, went, is_sure)
