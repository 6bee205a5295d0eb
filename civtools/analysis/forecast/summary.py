"""The sentences of a forecast that are also part of its JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from civtools.analysis.forecast.outlook import Outlook
from civtools.analysis.odds import describe_reach
from civtools.analysis.replay.summary import chance_of_winning
from civtools.common.wording import join_and, pluralize

if TYPE_CHECKING:
    from civtools.analysis.forecast.forecast import Forecast

NO_REBELS = "no rebels can start in the free slot"


def story_sentences(forecast: Forecast) -> Iterator[str]:
    """Yield what the capture of a capital would cause, and the player's chance to capture it."""
    now = forecast.now
    opening = f"If {forecast.city} fell now, the {forecast.civ} would"
    if now.splits:
        yield f"{opening} split in a civil war."
        yield from _rebel_sentences(now)
    else:
        yield f"{opening} not split: {join_and(now.obstacles) or NO_REBELS}."
    if now.new_palace:
        yield f"{now.new_palace} would start to build a Palace."
    if forecast.changes_next_turn:
        yield f"Next turn the answer changes: {forecast.next_turn.verdict}."
    if forecast.attacker:
        reach = describe_reach(forecast.distance or 0, forecast.is_overseas)
        yield f"Your nearest unit, {forecast.attacker.name}, is {reach}."
        if forecast.odds:
            yield f"It has a {chance_of_winning(forecast.odds)}."
        else:
            yield f"{forecast.city} is undefended."


def _rebel_sentences(prediction: Outlook) -> Iterator[str]:
    if prediction.slot.is_human:
        yield "You would become the rebels."
    share = gold_and_units(prediction)
    if prediction.cities:
        share = f"{join_and(prediction.cities)}, with {share}"
    yield f"The {join_and(prediction.tribes, 'or the')} would take {share}."


def gold_and_units(prediction: Outlook) -> str:
    """Describe the rebels' gold, and their units if those could be predicted."""
    gold = f"{prediction.gold:,} gold"
    return gold if prediction.damage else f"{gold} and {pluralize(len(prediction.units), 'unit')}"


def warning_sentences(prediction: Outlook) -> Iterator[str]:
    """Yield warnings about damage, undefined behavior and a civ that is in the rebels' slot."""
    slot = prediction.slot
    if prediction.damage:
        yield f"The units cannot be predicted, because the save is damaged: {prediction.damage}."
    yield from prediction.notes
    if slot.is_human:
        yield "The rebel slot is yours: in a civil war, you become the rebels and keep your units."
    elif slot.has_cities:
        yield (
            f"The rebel slot holds the {slot.civ}: "
            "in a civil war, they become the rebels, keep their cities and lose their units."
        )
    elif slot.alive:
        yield f"The rebel slot holds a living civ, the {slot.civ}: a civil war would wipe them out."
