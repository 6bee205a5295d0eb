"""All that the dice can make of a capture, and how likely each result is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

from civtools.analysis.replay.replay import Capture, take_city
from civtools.common.results import as_text, fields_of
from civtools.common.wording import listed
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.names import Named
from civtools.model.save import City, Civ, Save
from civtools.rules import events
from civtools.rules.play import Account, Luck, Play, require_account
from civtools.rules.spawn import TRIES, sites, tries_needed

# The dice have this many states, so a smaller chance is none.
_STATES = 2**32
# Small seeds all give the same first roll.
_SEEDS = range(0, 200 * 7919, 7919)


class Outcome(NamedTuple):
    """One result. `seed` is None where it is too rare for one to be found."""

    chance: float
    text: str
    seed: int | None


class Outcomes(NamedTuple):
    """The results that a player would tell apart. What `varies` can differ within each."""

    outcomes: list[Outcome]
    varies: list[str]

    def to_json(self) -> dict[str, Any]:
        return fields_of(self)

    def __str__(self) -> str:
        lines = [
            f"{each.chance:6.1%}  {each.text} "
            + ("No seed was found." if each.seed is None else f"Seed {each.seed}.")
            for each in self.outcomes
        ]
        return as_text(*lines, *[f"Not told apart: {listed(self.varies)}."] * bool(self.varies))


def list_outcomes(
    before: Save,
    city: Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    steal: int | str | None = None,
    rules: Account = "game",
) -> Outcomes:
    """List the results that a capture can have, the likeliest first."""
    require_account(rules)

    def run(play: Play) -> Capture:
        return take_city(before, play, city, by, unit, steal)

    chances: dict[str, float] = defaultdict(float)
    for text, chance in _branches(run, before, rules, ()):
        chances[text] += chance
    seeds: dict[str, int] = {}
    luck: list[str] = []
    for seed in _SEEDS:
        play = Play(before.copy(), seed, rules)
        seeds.setdefault(_as_a_player_sees(run(play)), seed)
        luck += play.left_to_chance
        if seeds.keys() >= chances.keys():
            break
    found = [Outcome(chance, text, seeds.get(text)) for text, chance in chances.items()]
    varies = [each.value for each in (Luck.ADVANCES, Luck.SITE) if each.value in luck]
    return Outcomes(sorted(found, key=lambda each: -each.chance), varies)


def _branches(
    run: Callable[[Play], Capture], before: Save, rules: Account, script: tuple[bool, ...]
) -> Iterator[tuple[str, float]]:
    """Play the script, and then each way to leave it for a "no" at one later question."""
    play = _Scripted(before.copy(), rules, script)
    text, asked = _as_a_player_sees(run(play)), play.asked
    if (chance := prod(odds for _, odds in asked)) * _STATES >= 1:
        yield text, chance
    for index in range(len(script), len(asked)):
        if (1 - asked[index][1]) * _STATES >= 1:
            answers = (*(answer for answer, _ in asked[:index]), False)
            yield from _branches(run, before, rules, answers)


class _Scripted(Play):
    """Answers the questions that a player would notice from a script, and with "yes" beyond it."""

    def __init__(self, save: Save, account: Account, script: tuple[bool, ...]) -> None:
        super().__init__(save, account=account)
        self._script = script
        # Each answer with its chance.
        self.asked: list[tuple[bool, float]] = []
        self._sites: dict[int, Position] = {}

    def _answer(self, chance_of_yes: float) -> bool:
        answer = (*self._script, True)[min(len(self.asked), len(self._script))]
        self.asked.append((answer, chance_of_yes if answer else 1 - chance_of_yes))
        return answer

    def draws_first_tribe(self, rebels: Civ) -> bool:
        return self._answer(0.5)

    def spares_odd_buildings(self, city: City) -> bool:
        return self._answer(0.5)

    def draw_site(self, civ: Civ) -> Position:
        if civ.slot not in self._sites:
            needs = {tile.position: tries_needed(tile) for tile in sites(self.save)}
            opening = Counter(needs.values())
            fitting = accumulate(opening[tries] for tries in range(1, TRIES))
            is_found = self._answer(1 - prod(1 - count / len(needs) for count in fitting))
            self._sites[civ.slot] = (min if is_found else max)(needs, key=needs.__getitem__)
        return self._sites[civ.slot]


def _as_a_player_sees(result: Capture) -> str:
    sentences = [result.headline]
    for event in result.events:
        if isinstance(event, events.Sacked):
            left = (
                tables.BUILDINGS[each] for each in result.after.cities[event.city.slot].buildings
            )
            sentences.append(f"{event.city} keeps {listed(left) or 'no building'}.")
        elif isinstance(event, events.Spawned) and not event.for_rebels:
            heir = f"the {event.civ} start in their place" if event.site else "nobody follows them"
            sentences.append(f"The {result.staged.owner} are destroyed, and {heir}.")
    return " ".join(sentences)
