"""For each lost city: whether it caused a civil war, why, and how certain that is."""

from typing import Any, Literal, NamedTuple

from civtools.analysis.explain.force_outcome import NO_FREE_SLOT
from civtools.analysis.explain.revolts import revolt_signs
from civtools.analysis.history.news import PairNarrator
from civtools.analysis.history.wars import CityLoss
from civtools.analysis.replay.replay import Capture
from civtools.common.results import fields_of
from civtools.common.wording import join_and
from civtools.model.geometry import Position
from civtools.rules import events
from civtools.rules.events import Split

Certainty = Literal["certain", "likely", "possible"]


class Claim(NamedTuple):
    """A sentence about what happened, and how certain it is."""

    certainty: Certainty
    text: str

    def __str__(self) -> str:
        return f"{self.text} ({self.certainty})"


class ExplainedLoss(NamedTuple):
    """A city that was captured or destroyed, and what followed.

    `city` is its slot in the first save, if it existed then. `by` took it from `owner`; either is
    None if the saves do not show it. `went` names the cities that the `rebels` took. `revolt` is
    true if a Diplomat bought it, or likely did.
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
    revolt: bool = False

    def to_json(self) -> dict[str, Any]:
        """Return the fields as JSON data, with `owner` under the key `from`."""
        fields = fields_of(self)
        fields["from"] = fields.pop("owner")
        return {**fields, "splits": self.rebels is not None}


def explain_by_replay(loss: CityLoss, capture: Capture) -> ExplainedLoss:
    """Explain a capture in the first save's turn, where the rules determine all that follows."""
    staged = capture.staged
    handovers = (each for each in capture.events if isinstance(each, events.CitiesHandedOver))
    went = sorted(city for handover in handovers for city in handover.cities)
    return ExplainedLoss(
        city=loss.slot,
        name=loss.name,
        position=loss.position,
        by=staged.attacker.slot,
        turn=loss.turn,
        capital=capture.before.cities[staged.city.slot].has_palace,
        split=capture.split,
        rebels=capture.rebels,
        claims=[Claim("certain", capture.headline)],
        owner=staged.owner.slot,
        razed=not capture.after.cities[staged.city.slot].in_use,
        went=[city.name for city in went],
        revolt=staged.is_revolt,
    )


def explain_by_traces(
    loss: CityLoss, narrator: PairNarrator, obstacles: list[str] | None
) -> ExplainedLoss:
    """Explain a loss from what the second save shows.

    `obstacles` are the reasons why the first save's counters would not have caused a civil war,
    or None if they do not apply.
    """
    claims = _what_happened(loss, narrator)
    split: Split | Literal["unknown"] | None = None
    rebels, went = None, []
    if war := next((war for war in narrator.found.wars if war.capital_loss == loss), None):
        split, rebels, went = war.rule, war.rebels, list(war.cities_taken.values())
        claims.append(Claim("likely" if war.is_sure else "possible", f"{narrator.war(war).text}."))
    elif loss.was_capital and loss.owner is not None and loss.is_capture:
        if obstacles == [NO_FREE_SLOT]:
            split = "failed"
        claims += _why_no_war(loss, loss.owner, narrator, obstacles)
    signs = []
    if loss.slot is not None and loss.by == narrator.save.game.human and not loss.razed:
        signs = revolt_signs(narrator.old.cities[loss.slot], narrator.save)
    if len(signs) > 1:
        certainty: Certainty = "likely" if len(signs) > 2 else "possible"
        claims.append(Claim(certainty, f"A Diplomat bought it in a revolt: {join_and(signs)}."))
    return ExplainedLoss(
        city=loss.slot,
        name=loss.name,
        position=loss.position,
        by=loss.by,
        turn=loss.turn,
        capital=loss.was_capital,
        split=split,
        rebels=rebels,
        claims=claims,
        owner=loss.owner,
        razed=loss.razed,
        went=went,
        revolt=len(signs) > 2,
    )


def _what_happened(loss: CityLoss, narrator: PairNarrator) -> list[Claim]:
    by = None
    if loss.by is not None:
        by = narrator.civ_name(loss.by, narrator.index_of(loss)).name
    if loss.entry is None or loss.turn is None:
        if by is None:
            return [
                Claim("certain", f"{loss.name} is gone. The log is full, so it does not say how.")
            ]
        verb = "destroyed" if loss.razed else "captured"
        return [Claim("likely", f"The {by} {verb} {loss.name}, judging by its last owner.")]
    if not loss.razed:
        return [Claim("certain", f"{narrator.entry(loss.entry)}.")]
    date = narrator.entry(loss.entry).date
    logged = Claim("certain", f"{date}: {loss.name} destroyed.")
    if by is None:
        return [logged, Claim("certain", "The saves do not show whether an enemy razed it.")]
    if not loss.is_capture:
        end = "No enemy entered it: it lost its last citizen to famine, Settlers or an attack."
        return [logged, Claim("likely", end)]
    return [logged, Claim("likely", f"The {by} razed it.")]


def _why_no_war(
    loss: CityLoss, owner: int, narrator: PairNarrator, obstacles: list[str] | None
) -> list[Claim]:
    found, new = narrator.found, narrator.save
    lead = f"It was the capital of the {narrator.civ_name(owner, narrator.index_of(loss)).name}"
    if found.unexplained and owner != new.game.human:
        newcomers = join_and(new.civs[slot].title for slot in found.unexplained)
        text = f"{lead}. The {newcomers} have appeared as rebels, and may have come from them."
        return [Claim("possible", text)]
    if found.wars or narrator.has_new_civ:
        verdict = Claim("likely", f"{lead}. Its loss did not create a new civ.")
    else:
        verdict = Claim("likely", f"{lead}, and they did not split.")
    if owner == new.game.human:
        return [verdict, Claim("certain", "The player's civ never splits.")]
    if _was_every_slot_taken(loss, narrator):
        why = "No civ slot was free for rebels: all had cities, and none had been destroyed yet."
        return [verdict, Claim("certain", why)]
    if obstacles is None:
        return [verdict]
    if not obstacles:
        why = (
            "They would have split in the first save, so a city count or a rank must have changed."
        )
        return [verdict, Claim("likely", why)]
    return [verdict, Claim("possible", f"In the first save, {join_and(obstacles)}.")]


def _was_every_slot_taken(loss: CityLoss, narrator: PairNarrator) -> bool:
    """Return whether every civ in the first save still had a city at the time of a loss."""
    if loss.entry is None:
        return False
    earlier = [each for each in narrator.found.losses if narrator.index_of(each) < loss.entry]
    for civ in narrator.old.civs.nations:
        has_changed = any(change < loss.entry for change in narrator.changes_of_civ(civ.slot))
        losses = sum(each.owner == civ.slot for each in earlier)
        if has_changed or not civ.city_count or losses >= len(civ.cities):
            return False
    return True
