"""For each city that fell: whether it set off a civil war, why, and how sure that is."""

from typing import Literal, NamedTuple

from civtools.common.wording import listed
from civtools.jobs.explain.falls import Fall
from civtools.jobs.history.history import Happening
from civtools.jobs.replay.replay import Capture
from civtools.model.calendar import start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.save import Save
from civtools.rules.events import Split

Certainty = Literal["certain", "likely", "possible"]


class Claim(NamedTuple):
    certainty: Certainty
    text: str

    def __str__(self) -> str:
        return f"{self.text} ({self.certainty})"


class Verdict(NamedTuple):
    """One fall. `city` is its slot in the first save, if it stood then."""

    city: int | None
    name: str
    position: Position
    by: int
    turn: int | None
    capital: bool
    split: Split | Literal["unknown"] | None
    rebels: int | None
    claims: list[Claim]


def judge(
    fall: Fall, result: Capture | str, before: Save, after: Save, news: list[Happening]
) -> Verdict:
    """Judge a fall by its replay and, where turns have passed, by what the later save shows."""
    capture = result if isinstance(result, Capture) else None
    by = capture.staged.attacker.slot if capture else fall.by
    is_capital = bool(capture and capture.before.cities[capture.staged.city.slot].has_palace)
    split, rebels = (capture.split, capture.rebels) if capture else (None, None)
    verdict = Verdict(
        fall.slot, fall.name, fall.position, by, fall.turn, is_capital, split, rebels, []
    )
    if capture and before.game.turn == after.game.turn:
        return verdict._replace(claims=[Claim("certain", f"By the rules: {capture.headline}")])
    claims = [_fact(fall, after, news)]
    if isinstance(result, str):
        claims.append(Claim("certain", f"It cannot be replayed: {result}."))
    wars = (each for each in news if each.war and each.turn == fall.turn)
    war = next((each for each in wars if each.position == fall.position), None)
    if war and war.war:
        claims.append(Claim("likely", f"{war.text}."))
        line = split if rebels is not None else "unknown"
        return verdict._replace(capital=True, split=line, rebels=war.war.rebels, claims=claims)
    if capture and is_capital:
        claims += _why_no_war(capture, before, news, fall)
    return verdict._replace(split=split if rebels is None else None, rebels=None, claims=claims)


def _fact(fall: Fall, after: Save, news: list[Happening]) -> Claim:
    if fall.turn is None:
        return Claim(
            "likely", f"The {after.civs[fall.by].title} took {fall.name}, by its owner now."
        )
    told = (e for e in news if (e.turn, e.position) == (fall.turn, fall.position) and not e.war)
    entry = next((each for each in told if each.civs in ([], [fall.by])), None)
    year = year_of(fall.turn, start_of_single_years(after.game.turn, after.game.year))
    return Claim("certain", f"{entry or f'{year_text(year)}: {fall.name} falls'}.")


def _why_no_war(capture: Capture, before: Save, news: list[Happening], fall: Fall) -> list[Claim]:
    owner = capture.staged.owner
    lead = Claim("likely", f"It was the capital of the {owner}, and they did not split.")
    ends = (each for each in news if each.kind == "civ_destroyed")
    is_crowded = all(civ.cities for civ in before.civs.nations)
    if is_crowded and not any(each.turn <= (fall.turn or 0) for each in ends):
        why = "No civ slot was free for rebels: each had cities before, and none had ended by then."
        return [lead, Claim("certain", why)]
    if capture.rebels is not None:
        why = "The first save's counts would have split them, so a count or a rank had changed."
        return [lead, Claim("likely", why)]
    return [lead, Claim("possible", f"By the first save's counts, {listed(capture.obstacles)}.")]
