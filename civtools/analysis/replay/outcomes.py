"""The possible outcomes of a capture, and the probability of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

from civtools.analysis.replay.replay import Capture, take_city
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.names import Named
from civtools.model.save import City, Civ
from civtools.output.result import Result
from civtools.rules import events
from civtools.rules.simulation import RandomChoice, Ruleset, Simulation, require_ruleset
from civtools.rules.spawn import TRIES, sites, tries_needed
from civtools.save import Save, SaveLike, opened

# The random generator has this many states, so a smaller chance than one in these is impossible.
_GENERATOR_STATES = 2**32
# Small seeds all give the same first roll.
_SEEDS = range(0, 200 * 7919, 7919)


class Outcome(NamedTuple):
    """One possible result.

    seed: a seed that replays it, or None if it is too rare for one to be found.
    rebels: the rebels' name, or None without a civil war.
    buildings: those that the city keeps, or None if it is destroyed.
    successor: the tribe that replaces the city's owner, if that is destroyed and replaced.
    """

    chance: float
    text: str
    seed: int | None
    rebels: str | None
    buildings: list[str] | None
    successor: str | None


@dataclass(frozen=True)
class Outcomes(Result):
    """The results that a player can distinguish, most likely first.

    varies: what can still differ within one outcome.
    likeliest: a capture with the first outcome.
    """

    outcomes: list[Outcome]
    varies: list[str]
    likeliest: Capture

    def to_json(self) -> dict[str, Any]:
        """Return the outcomes, and what varies within them, as JSON data."""
        listed = [
            {"chance": each.chance, "text": each.text, "seed": each.seed} for each in self.outcomes
        ]
        return {"outcomes": listed, "varies": self.varies}


def outcomes(
    save: SaveLike,
    city: Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    steal: int | str | None = None,
    rules: Ruleset = "game",
) -> Outcomes:
    """Return the possible results of a capture, most likely first, each with a seed for it."""
    with opened(save) as before:
        require_ruleset(rules)

        def run(simulation: Simulation) -> Capture:
            return take_city(before, simulation, city, by, unit, steal)

        chances: dict[str, float] = defaultdict(float)
        examples: dict[str, Capture] = {}
        for capture, chance in _branches(run, before, rules, script=()):
            text = describe_outcome(capture)
            chances[text] += chance
            examples.setdefault(text, capture)

        seeds: dict[str, int] = {}
        left_to_chance: set[str] = set()
        for seed in _SEEDS:
            simulation = Simulation(before.copy(), seed, rules)
            seeds.setdefault(describe_outcome(run(simulation)), seed)
            left_to_chance.update(simulation.left_to_chance)
            if all(text in seeds for text in chances):
                break

    found = []
    for text in sorted(chances, key=chances.__getitem__, reverse=True):
        found.append(_outcome(examples[text], chances[text], text, seeds.get(text)))
    minor = (RandomChoice.ADVANCES.value, RandomChoice.SITE.value)
    varies = [choice for choice in minor if choice in left_to_chance]
    return Outcomes(found, varies, examples[found[0].text])


def _outcome(capture: Capture, chance: float, text: str, seed: int | None) -> Outcome:
    chosen = capture.first(events.TribeChosen)
    rebels = chosen.rebels.name if chosen else None
    return Outcome(chance, text, seed, rebels, buildings_kept(capture), successor_of(capture))


def buildings_kept(capture: Capture) -> list[str] | None:
    """Return the buildings that survive a capture, or None if the city does not."""
    if not capture.first(events.Sacked):
        return None
    city = capture.after.cities[capture.staged.city.slot]
    return [tables.BUILDINGS[building] for building in city.buildings]


def successor_of(capture: Capture) -> str | None:
    """Return the tribe that starts in the slot of a civ that a capture destroyed, if any."""
    for event in capture.events:
        if isinstance(event, events.Spawned) and event.site and not event.for_rebels:
            return event.civ.name
    return None


def describe_outcome(capture: Capture) -> str:
    """Describe every random result of a capture that a player would notice."""
    sentences = [capture.headline]
    if (kept := buildings_kept(capture)) is not None:
        sentences.append(f"{capture.staged.city} keeps {join_and(kept) or 'no buildings'}.")
    if capture.first(events.CivDestroyed):
        successor = successor_of(capture)
        sequel = f"the {successor} replace them" if successor else "nobody replaces them"
        sentences.append(f"The {capture.staged.owner} are destroyed, and {sequel}.")
    return " ".join(sentences)


def _branches(
    run: Callable[[Simulation], Capture], before: Save, rules: Ruleset, script: tuple[bool, ...]
) -> Iterator[tuple[Capture, float]]:
    """Yield each capture whose random decisions start with `script`, with its chance.

    This runs the script, and then recurses with a "no" for each later decision in turn.
    """
    simulation = _ScriptedSimulation(before.copy(), rules, script)
    capture = run(simulation)
    chance = prod(simulation.chances)
    if _is_possible(chance):
        yield capture, chance
    for index in range(len(script), len(simulation.answers)):
        chance_of_no = 1 - simulation.chances[index]
        if _is_possible(chance_of_no):
            yield from _branches(run, before, rules, (*simulation.answers[:index], False))


def _is_possible(chance: float) -> bool:
    return chance * _GENERATOR_STATES >= 1


class _ScriptedSimulation(Simulation):
    """A simulation that takes each visible random decision from a script, then answers "yes"."""

    def __init__(self, save: Save, rules: Ruleset, script: tuple[bool, ...]) -> None:
        super().__init__(save, 0, rules)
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
        """Decide once whether the search for a site succeeds, and return a matching tile."""
        tries = {tile.position: tries_needed(tile) for tile in sites(self.save)}
        if self._answer(_chance_of_a_site(list(tries.values()))):
            return min(tries, key=lambda place: tries[place])
        return max(tries, key=lambda place: tries[place])


def _chance_of_a_site(tries_by_tile: list[int]) -> float:
    """Return the chance that some try draws a tile that is acceptable on that try."""
    newly_good = Counter(tries_by_tile)
    good_tiles = 0
    chance_of_none = 1.0
    for attempt in range(1, TRIES):
        good_tiles += newly_good[attempt]
        chance_of_none *= 1 - good_tiles / len(tries_by_tile)
    return 1 - chance_of_none
