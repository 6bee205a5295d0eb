"""All that the dice can make of a capture, and how likely each result is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from math import prod
from typing import Any, NamedTuple

from civtools.analysis.replay.replay import Capture, take_city
from civtools.common.results import as_text, fields_of
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.names import Named
from civtools.model.save import City, Civ
from civtools.rules import events
from civtools.rules.simulation import RandomChoice, Ruleset, Simulation, require_ruleset
from civtools.rules.spawn import TRIES, sites, tries_needed
from civtools.save import Save, SaveLike, opened

# The dice have this many states, so a smaller chance is none.
_DICE_STATES = 2**32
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
        """Give the outcomes, and what varies within them, as JSON data."""
        return fields_of(self)

    def __str__(self) -> str:
        lines = [_outcome_line(outcome) for outcome in self.outcomes]
        if self.varies:
            lines.append(f"Not told apart: {join_and(self.varies)}.")
        return as_text(*lines)


def _outcome_line(outcome: Outcome) -> str:
    line = f"{outcome.chance:6.1%}  {outcome.text}"
    if outcome.seed is None:
        return f"{line} No seed was found."
    return f"{line} Seed {outcome.seed}."


def list_outcomes(
    before: Save,
    city: Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    steal: int | str | None = None,
    rules: Ruleset = "game",
) -> Outcomes:
    """List the results that a capture can have, the likeliest first."""
    require_ruleset(rules)

    def run(simulation: Simulation) -> Capture:
        return take_city(before, simulation, city, by, unit, steal)

    chances: dict[str, float] = defaultdict(float)
    for text, chance in _branches(run, before, rules, script=()):
        chances[text] += chance

    seeds: dict[str, int] = {}
    left_to_chance: set[str] = set()
    for seed in _SEEDS:
        simulation = Simulation(before.copy(), seed, rules)
        seeds.setdefault(describe_outcome(run(simulation)), seed)
        left_to_chance.update(simulation.left_to_chance)
        if all(text in seeds for text in chances):
            break

    outcomes = [Outcome(chance, text, seeds.get(text)) for text, chance in chances.items()]
    outcomes.sort(key=lambda outcome: outcome.chance, reverse=True)
    varies = [luck.value for luck in (RandomChoice.ADVANCES, RandomChoice.SITE) if luck.value in left_to_chance]
    return Outcomes(outcomes, varies)


def _branches(
    run: Callable[[Simulation], Capture], before: Save, rules: Ruleset, script: tuple[bool, ...]
) -> Iterator[tuple[str, float]]:
    """Give the text and the chance of each result whose answers start with the script.

    The script is played, and then each way to leave it for a "no" at one later question.
    """
    simulation = _ScriptedPlay(before.copy(), rules, script)
    text = describe_outcome(run(simulation))
    chance = prod(simulation.chances)
    if _is_possible(chance):
        yield text, chance
    for index in range(len(script), len(simulation.answers)):
        chance_of_no = 1 - simulation.chances[index]
        if _is_possible(chance_of_no):
            yield from _branches(run, before, rules, (*simulation.answers[:index], False))


def _is_possible(chance: float) -> bool:
    return chance * _DICE_STATES >= 1


class _ScriptedPlay(Simulation):
    """A play that takes what a player would notice from a script, and says "yes" beyond it."""

    def __init__(self, save: Save, account: Ruleset, script: tuple[bool, ...]) -> None:
        super().__init__(save, account=account)
        self._script = iter(script)
        self._sites: dict[int, Position] = {}
        # The answers so far, and the chance of each.
        self.answers: list[bool] = []
        self.chances: list[float] = []

    def _answer(self, chance_of_yes: float) -> bool:
        answer = next(self._script, True)
        self.answers.append(answer)
        if answer:
            self.chances.append(chance_of_yes)
        else:
            self.chances.append(1 - chance_of_yes)
        return answer

    def draws_first_tribe(self, rebels: Civ) -> bool:
        return self._answer(0.5)

    def spares_odd_buildings(self, city: City) -> bool:
        return self._answer(0.5)

    def draw_site(self, civ: Civ) -> Position:
        if civ.slot not in self._sites:
            self._sites[civ.slot] = self._best_or_worst_site()
        return self._sites[civ.slot]

    def _best_or_worst_site(self) -> Position:
        """Ask once whether the search for a site succeeds, and pick a tile that makes it so."""
        tries = {tile.position: tries_needed(tile) for tile in sites(self.save)}
        if self._answer(_chance_of_a_site(list(tries.values()))):
            return min(tries, key=lambda place: tries[place])
        return max(tries, key=lambda place: tries[place])


def _chance_of_a_site(tries_by_tile: list[int]) -> float:
    """Work out the chance that any try draws a tile which is good enough by then."""
    newly_good = Counter(tries_by_tile)
    good_tiles = 0
    chance_of_none = 1.0
    for attempt in range(1, TRIES):
        good_tiles += newly_good[attempt]
        chance_of_none *= 1 - good_tiles / len(tries_by_tile)
    return 1 - chance_of_none


def describe_outcome(result: Capture) -> str:
    """Put into words all that a player would notice of a capture's luck."""
    sentences = [result.headline]
    for event in result.events:
        if isinstance(event, events.Sacked):
            buildings = result.after.cities[event.city.slot].buildings
            kept = join_and(tables.BUILDINGS[building] for building in buildings)
            sentences.append(f"{event.city} keeps {kept or 'no building'}.")
        elif isinstance(event, events.Spawned) and not event.for_rebels:
            sequel = "nobody follows them"
            if event.site:
                sequel = f"the {event.civ} start in their place"
            sentences.append(f"The {result.staged.owner} are destroyed, and {sequel}.")
    return " ".join(sentences)


def outcomes(
    save: SaveLike,
    city: Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    steal: int | str | None = None,
    rules: Ruleset = "game",
) -> Outcomes:
    """List the results that a capture can have, likeliest first, each with a seed that gives it."""
    with opened(save) as own:
        return list_outcomes(own, city, by, unit=unit, steal=steal, rules=rules)
