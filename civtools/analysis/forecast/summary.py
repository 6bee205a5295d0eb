"""The sentences of a forecast that are also part of its JSON."""

from collections.abc import Iterator

from civtools.analysis.forecast.prediction import SplitPrediction
from civtools.analysis.odds import describe_reach
from civtools.analysis.replay.summary import chance_of_winning
from civtools.common.wording import join_and, pluralize
from civtools.rules.events import CityRef, CivRef, Duel, UnitRef

NO_REBELS = "no rebels can start in the free slot"


def outcome_sentences(
    city: CityRef, civ: CivRef, now: SplitPrediction, next_turn: SplitPrediction
) -> Iterator[str]:
    """Yield what the capture of a capital would cause."""
    opening = f"If {city} fell now, the {civ} would"
    if now.splits:
        yield f"{opening} split in a civil war."
        yield from _rebel_sentences(now)
    else:
        yield f"{opening} not split: {join_and(now.obstacles) or NO_REBELS}."
    if now.new_palace:
        yield f"{now.new_palace} would start to build a Palace."
    if next_turn.verdict != now.verdict:
        yield f"Next turn the answer changes: {next_turn.verdict}."


def attack_sentences(
    city: CityRef, unit: UnitRef, odds: list[Duel], is_overseas: bool
) -> Iterator[str]:
    """Yield how far away the player's nearest unit is, and its chance to win."""
    reach = describe_reach(city.position.distance(unit.position), is_overseas)
    yield f"Your nearest unit, {unit.name}, is {reach}."
    yield f"It has a {chance_of_winning(odds)}." if odds else f"{city} is undefended."


def _rebel_sentences(prediction: SplitPrediction) -> Iterator[str]:
    if prediction.slot.is_human:
        yield "You would become the rebels."
    share = gold_and_units(prediction)
    if prediction.cities:
        share = f"{join_and(prediction.cities)}, with {share}"
    yield f"The {join_and(prediction.tribes, 'or the')} would take {share}."


def gold_and_units(prediction: SplitPrediction) -> str:
    """Describe the rebels' gold, and their units if those could be predicted."""
    gold = f"{prediction.gold:,} gold"
    return gold if prediction.damage else f"{gold} and {pluralize(len(prediction.units), 'unit')}"


def warning_sentences(prediction: SplitPrediction) -> Iterator[str]:
    """Yield warnings about damage, undefined behavior and a civ that is in the rebels' slot."""
    slot = prediction.slot
    if prediction.damage:
        yield f"The units cannot be predicted, because the save is damaged: {prediction.damage}."
    yield from prediction.notes
    if slot.fails:
        yield "The rebel slot is yours: a civil war fails, and the Windows game marks you as dead."
    elif slot.is_human:
        yield "The rebel slot is yours: in a civil war, you become the rebels and keep your units."
    elif slot.has_cities:
        yield (
            f"The rebel slot holds the {slot.civ}: "
            "in a civil war, they become the rebels, keep their cities and lose their units."
        )
    elif slot.alive:
        yield f"The rebel slot holds a living civ, the {slot.civ}: a civil war would wipe them out."
