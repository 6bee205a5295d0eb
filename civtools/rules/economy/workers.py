"""Which tiles a city works, and which citizens are specialists."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from civtools.model.ids import Specialist
from civtools.model.prices import CENTRE, Yields
from civtools.rules.arithmetic import clamp
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.land import NOTHING, Plot, foreign_civ_on

MAX_ACTIVE_SPECIALISTS = 8
_COUNT_SHIFT = 26


class Assignment(NamedTuple):
    """The jobs of a city's citizens.

    `specialist_types` lists the first eight specialists. Further ones have no effect.
    """

    worked: frozenset[int]
    harvest: Yields
    specialists: int
    specialist_types: list[Specialist]

    @property
    def workers_field(self) -> int:
        """The value of the city's `workers` field."""
        return sum(1 << index for index in self.worked) | self.specialists << _COUNT_SHIFT

    @property
    def specialists_field(self) -> int:
        """The value of the city's `specialists` field."""
        return sum(seat << 2 * index for index, seat in enumerate(self.specialist_types))


def assign_workers(context: CityContext, plots: Sequence[Plot]) -> Assignment:
    """Keep the saved workers where the game would, and place the rest by its rules."""
    city, placer = context.city, _WorkerPlacer(context, plots)
    wanted = city.specialist_count if context.is_human or city.disorder else 0
    kept = {index for index in city.workers if not plots[index].obstacle}
    if len(kept) <= context.size + 1 and not _reassigns_all(context, plots):
        placer.worked = kept
    if placer.idle not in (0, wanted):
        placer.worked |= {CENTRE} & {*placer.open()}
        placer.feed_the_city(wanted)
        placer.place_the_rest(wanted + (city.disorder and not context.is_human))
    saved = (Specialist(city.specialists >> 2 * seat & 3) for seat in range(MAX_ACTIVE_SPECIALISTS))
    specialist_types = [seat or Specialist.ENTERTAINER for seat in saved][: placer.idle]
    return Assignment(frozenset(placer.worked), placer.harvest, placer.idle, specialist_types)


def _reassigns_all(context: CityContext, plots: Sequence[Plot]) -> bool:
    """Return whether the AI reassigns all of a city's workers.

    It does so during disorder, and every fourth turn unless the player's units are near.
    """
    city, game = context.city, context.save.game
    is_near = any(foreign_civ_on(context, plot.position) == game.human for plot in plots)
    is_due = (city.slot + game.turn) % 4 == 0 and not is_near
    return not context.is_human and (city.disorder or is_due)


class _WorkerPlacer:
    """Places idle citizens on tiles, one at a time."""

    def __init__(self, context: CityContext, plots: Sequence[Plot]) -> None:
        self.context, self.plots = context, plots
        self.worked: set[int] = set()

    @property
    def idle(self) -> int:
        return self.context.size + 1 - len(self.worked)

    @property
    def harvest(self) -> Yields:
        worked = [self.plots[index].yields for index in self.worked]
        return Yields(*map(sum, zip(NOTHING, *worked, strict=True)))

    def open(self) -> dict[int, Yields]:
        free = ((index, plot) for index, plot in enumerate(self.plots) if not plot.obstacle)
        return {index: plot.yields for index, plot in free if index not in self.worked}

    def feed_the_city(self, wanted: int) -> None:
        size, eaten = self.context.size, self.context.eaten
        while self.idle > wanted and (size < 3 or self.harvest.food + self.idle // 2 < eaten):
            needs_a_shield = self.idle == 1 and not self.harvest.shields
            scores = {
                index: (food, 2 * shields + trade)
                for index, (food, shields, trade) in self.open().items()
                if shields or ((food or trade) and not needs_a_shield)
            }
            if not scores:
                return
            self.worked.add(max(scores, key=scores.__getitem__))

    def place_the_rest(self, wanted: int) -> None:
        context = self.context
        while self.idle > wanted:
            food, shields, trade = self.harvest
            weights = (
                16 // clamp(food - context.eaten, 1, 99),
                3 * context.size // clamp(shields - context.support, 1, 99),
                2 * context.size // clamp(trade, 1, 99),
            )
            scores = {index: sum(map(mul, weights, gives)) for index, gives in self.open().items()}
            if not any(scores.values()):
                return
            self.worked.add(max(scores, key=scores.__getitem__))
