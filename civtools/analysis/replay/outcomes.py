"""The possible outcomes of a capture, and the probability of each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.replay.replay import Capture, Chain, Orders, PerCity, RevoltKind, take_city
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.names import Named
from civtools.model.save import City, Civ
from civtools.output.result import Result
from civtools.rules import events
from civtools.rules.simulation import RandomChoice, Ruleset, Simulation, require_ruleset
from civtools.rules.spawn import TRIES, sites, tries_needed
from civtools.save import Save, SaveLike, opened

T = TypeVar("T")

# The random generator has this many states, so a smaller chance than one in these is impossible.
_GENERATOR_STATES = 2**32
# Small seeds all give the same first roll.
_SEEDS = range(0, 200 * 7919, 7919)


class Outcome(NamedTuple):
    """One possible result.

    seed: one seed that replays it, or None if it needs several or is too rare for one to be found.
    seeds: a seed for each capture, or none if it is that rare.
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
    seeds: Sequence[int] = ()


@dataclass(frozen=True)
class Outcomes(Result):
    """The results that a player can distinguish, most likely first.

    varies: what can still differ within one outcome.
    likeliest: the first capture of the first outcome.
    is_chain: whether there are several captures. Outcomes then differ only in how the turn ends.
    """

    outcomes: list[Outcome]
    varies: list[str]
    likeliest: Capture
    is_chain: bool = False

    def to_json(self) -> dict[str, Any]:
        """Return the outcomes, and what varies within them, as JSON data."""
        listed = [
            {"chance": each.chance, "text": each.text, "seed": each.seed, "seeds": list(each.seeds)}
            for each in self.outcomes
        ]
        return {"outcomes": listed, "varies": self.varies}


class _Path(NamedTuple):
    """Some captures, their chance, and the seed of each. A rare capture may have no seed."""

    captures: tuple[Capture, ...] = ()
    chance: float = 1.0
    seeds: tuple[int | None, ...] = ()


def outcomes(
    save: SaveLike,
    city: PerCity[Named],
    by: PerCity[Named] = "human",
    *,
    unit: PerCity[int | str | None] = None,
    steal: PerCity[int | str | None] = None,
    rules: Ruleset = "game",
    repeat: bool = False,
    revolt: RevoltKind | None = None,
) -> Outcomes:
    """Return the possible results of `replay`, most likely first, each with seeds for it."""
    with opened(save) as before:
        require_ruleset(rules)
        chain = Chain(city, repeat, {"by": by, "unit": unit, "steal": steal, "revolt": revolt})
        search = _Search(before, chain, rules)
        paths = sorted(search.finished_paths(), key=lambda path: -path.chance)
    minor = [RandomChoice.ADVANCES, RandomChoice.SITE]
    if not chain.is_single:
        minor.insert(0, RandomChoice.BUILDINGS)
    varies: list[str] = [choice.value for choice in minor if choice.value in search.left_to_chance]
    found = [_outcome(path, search.describe(path.captures), chain.is_single) for path in paths]
    return Outcomes(found, varies, paths[0].captures[0], not chain.is_single)


class _Search:
    """Follows every branch of a chain, and after each capture merges those that look the same."""

    def __init__(self, before: Save, chain: Chain, rules: Ruleset) -> None:
        self._before, self._chain, self._rules = before, chain, rules
        self.left_to_chance: set[str] = set()

    def describe(self, captures: Sequence[Capture]) -> str:
        return describe_outcome(captures[0]) if self._chain.is_single else describe_chain(captures)

    def finished_paths(self) -> Iterator[_Path]:
        paths = [_Path()]
        while paths:
            merged: dict[str, _Path] = {}
            for path in paths:
                orders = self._chain.next_orders(path.captures)
                if orders is None:
                    yield path
                for text, longer in self._extend(path, orders).items() if orders else ():
                    known = merged.get(text, longer._replace(chance=0.0))
                    merged[text] = known._replace(chance=known.chance + longer.chance)
            paths = list(merged.values())

    def _extend(self, path: _Path, orders: Orders) -> dict[str, _Path]:
        """Return a path with each result of one more capture, by its description."""
        before = path.captures[-1].after if path.captures else self._before

        def run(simulation: Simulation) -> tuple[Capture, ...]:
            return (*path.captures, take_city(before, simulation, orders))

        found: dict[str, _Path] = {}
        for captures, chance in branches(run, before, self._rules):
            text = self.describe(captures)
            known = found.get(text, _Path(captures, 0.0, (*path.seeds, None)))
            found[text] = known._replace(chance=known.chance + path.chance * chance)
        for seed in _SEEDS:
            simulation = Simulation(before.copy(), seed, self._rules)
            captures = run(simulation)
            self.left_to_chance.update(simulation.left_to_chance)
            text = self.describe(captures)
            if text in found and found[text].seeds[-1] is None:
                found[text] = _Path(captures, found[text].chance, (*path.seeds, seed))
            if all(each.seeds[-1] is not None for each in found.values()):
                break
        return found


def _outcome(path: _Path, text: str, is_single: bool) -> Outcome:
    last = path.captures[-1]
    seeds = [] if None in path.seeds else [seed or 0 for seed in path.seeds]
    tribes = [each for capture in path.captures if (each := capture.first(events.TribeChosen))]
    return Outcome(
        chance=path.chance,
        text=text,
        seed=seeds[0] if len(set(seeds)) == 1 else None,
        rebels=tribes[-1].rebels.name if tribes else None,
        buildings=buildings_kept(last) if is_single else None,
        successor=successor_of(last),
        seeds=seeds,
    )


def final_holdings(captures: Sequence[Capture]) -> list[tuple[str, str]]:
    """Return the name of each loser and of the rebels, with their cities after the last capture."""
    by_slot: dict[int, tuple[str, str]] = {}
    for capture in captures:
        for slot in (capture.staged.owner.slot, capture.rebels):
            if slot is not None:
                civ = captures[-1].after.civs[slot]
                by_slot[slot] = civ.title, join_and(city.title for city in civ.cities) or "no city"
        if destroyed := capture.first(events.CivDestroyed):
            successor = successor_of(capture)
            fate = f"destroyed, and replaced by {f'the {successor}' if successor else 'nobody'}"
            by_slot[destroyed.civ.slot] = destroyed.civ.name, fate
    return list(by_slot.values())


def describe_chain(captures: Sequence[Capture]) -> str:
    """Describe how several captures end, as far as a player would notice."""
    wars = sum(capture.rebels is not None for capture in captures)
    counts = f"{pluralize(len(captures), 'capture')}, {pluralize(wars, 'civil war')}."
    return " ".join([counts, *(f"{name}: {fate}." for name, fate in final_holdings(captures))])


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


def branches(
    run: Callable[[Simulation], T], before: Save, rules: Ruleset, script: tuple[bool, ...] = ()
) -> Iterator[tuple[T, float]]:
    """Yield each result of `run` whose random decisions start with `script`, with its chance.

    This runs the script, and then recurses with a "no" for each later decision in turn.
    """
    simulation = _ScriptedSimulation(before.copy(), rules, script)
    result = run(simulation)
    chance = prod(simulation.chances)
    if _is_possible(chance):
        yield result, chance
    for index in range(len(script), len(simulation.answers)):
        chance_of_no = 1 - simulation.chances[index]
        if _is_possible(chance_of_no):
            yield from branches(run, before, rules, (*simulation.answers[:index], False))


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
