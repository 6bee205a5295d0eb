"""For each city that fell: whether it set off a civil war, why, and how sure that is."""

from typing import Any, Literal, NamedTuple

from civtools.analysis.explain.force_outcome import NO_FREE_SLOT
from civtools.analysis.history.news import IntervalTeller
from civtools.analysis.interval.interval import Fall
from civtools.analysis.replay.replay import Capture
from civtools.common.results import fields_of
from civtools.common.wording import join_and
from civtools.model.calendar import year_of, year_text
from civtools.model.geometry import Position
from civtools.rules import events
from civtools.rules.events import Split

Certainty = Literal["certain", "likely", "possible"]


class Claim(NamedTuple):
    """One sentence on what happened, and how sure it is."""

    certainty: Certainty
    text: str

    def __str__(self) -> str:
        return f"{self.text} ({self.certainty})"


class Verdict(NamedTuple):
    """One city's fall.

    `city` is its slot in the first save, if it stood then. `by` took it from `owner`; each is None
    where the saves do not show it. `went` names the cities that went to the `rebels`.
    """

    city: int | None
    name: str
    position: Position
    by: int | None
    turn: int | None
    capital: bool
    split: Split | Literal["unknown"] | None
    rebels: int | None
    claims: list[Claim]
    owner: int | None
    razed: bool
    went: list[str]

    def to_json(self) -> dict[str, Any]:
        fields = fields_of(self)
        fields["from"] = fields.pop("owner")
        return {**fields, "splits": self.rebels is not None}


def judge_by_replay(fall: Fall, capture: Capture) -> Verdict:
    """Judge a fall within the first save's turn, where the rules say all that follows."""
    staged = capture.staged
    handovers = (each for each in capture.events if isinstance(each, events.CitiesHandedOver))
    went = sorted(city for handover in handovers for city in handover.cities)
    return Verdict(
        city=fall.slot,
        name=fall.name,
        position=fall.position,
        by=staged.attacker.slot,
        turn=fall.turn,
        capital=capture.before.cities[staged.city.slot].has_palace,
        split=capture.split,
        rebels=capture.rebels,
        claims=[Claim("certain", f"By the rules: {capture.headline}")],
        owner=staged.owner.slot,
        razed=not capture.after.cities[staged.city.slot].in_use,
        went=[city.name for city in went],
    )


def judge_by_traces(fall: Fall, teller: IntervalTeller, obstacles: list[str] | None) -> Verdict:
    """Judge a fall by what the second save shows.

    `obstacles` kept the first save's counts from a civil war. They are None where it has none.
    """
    claims = _what_happened(fall, teller)
    split: Split | Literal["unknown"] | None = None
    rebels, went = None, []
    if fall.war:
        split, rebels = fall.war.line, fall.war.rebels
        went = [town.name for town in fall.war.went]
        certainty: Certainty = "likely" if fall.war.sure else "possible"
        claims.append(Claim(certainty, f"{teller.war_at(fall).text}."))
    elif fall.was_capital and fall.owner is not None and fall.is_capture:
        if obstacles == [NO_FREE_SLOT]:
            split = "failed"
        claims += _why_no_war(fall, fall.owner, teller, obstacles)
    return Verdict(
        city=fall.slot,
        name=fall.name,
        position=fall.position,
        by=fall.by,
        turn=fall.turn,
        capital=fall.was_capital,
        split=split,
        rebels=rebels,
        claims=claims,
        owner=fall.owner,
        razed=fall.razed,
        went=went,
    )


def _what_happened(fall: Fall, teller: IntervalTeller) -> list[Claim]:
    by = None
    if fall.by is not None:
        by = teller.people(fall.by, teller.index_of(fall)).name
    if fall.entry is None or fall.turn is None:
        if by is None:
            return [Claim("certain", f"{fall.name} is gone, and the log is too full to tell how.")]
        deed = "destroyed" if fall.razed else "took"
        return [Claim("likely", f"The {by} {deed} {fall.name}, by its last owner.")]
    if not fall.razed:
        return [Claim("certain", f"{teller.entry(fall.entry)}.")]
    date = year_text(year_of(fall.turn, teller.single_years))
    logged = Claim("certain", f"{date}: {fall.name} destroyed.")
    if by is None:
        return [logged, Claim("certain", "The saves do not show whether an enemy razed it.")]
    if not fall.is_capture:
        end = "No enemy entered it: it lost its last citizen to hunger, Settlers or an attack."
        return [logged, Claim("likely", end)]
    return [logged, Claim("likely", f"The {by} razed it.")]


def _why_no_war(
    fall: Fall, owner: int, teller: IntervalTeller, obstacles: list[str] | None
) -> list[Claim]:
    interval, new = teller.interval, teller.save
    lead = f"It was the capital of the {teller.people(owner, teller.index_of(fall)).name}"
    if interval.unexplained and owner != new.game.human:
        newcomers = join_and(new.civs[slot].title for slot in interval.unexplained)
        doubt = f"{lead}. The {newcomers} have appeared as rebels, and may have come from them."
        return [Claim("possible", doubt)]
    if any(each.war for each in interval.falls) or teller.has_a_new_civ:
        verdict = Claim("likely", f"{lead}. No new civ came of this fall.")
    else:
        verdict = Claim("likely", f"{lead}, and they did not split.")
    if owner == new.game.human:
        return [verdict, Claim("certain", "The human's civ never splits.")]
    if _was_every_slot_taken(fall, teller):
        why = "No civ slot was free for rebels: each had cities before, and none had ended by then."
        return [verdict, Claim("certain", why)]
    if obstacles is None:
        return [verdict]
    if not obstacles:
        why = "The first save's counts would have split them, so a count or a rank had changed."
        return [verdict, Claim("likely", why)]
    return [verdict, Claim("possible", f"By the first save's counts, {join_and(obstacles)}.")]


def _was_every_slot_taken(fall: Fall, teller: IntervalTeller) -> bool:
    """Tell whether each civ of the first save had lived on until a fall, and kept a city."""
    if fall.entry is None:
        return False
    earlier = [each for each in teller.interval.falls if teller.index_of(each) < fall.entry]
    for civ in teller.old.civs.nations:
        has_changed = any(change < fall.entry for change in teller.changes_of_people(civ.slot))
        losses = sum(each.owner == civ.slot for each in earlier)
        if has_changed or not civ.city_count or losses >= len(civ.cities):
            return False
    return True
