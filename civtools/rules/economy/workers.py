"""Which tiles a city works, and who is left to be a specialist."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from civtools.model.ids import Specialist
from civtools.model.prices import CENTRE, Yields
from civtools.rules.arithmetic import clamp
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.land import NOTHING, Plot, stranger_on

SEATS = 8
_COUNT_SHIFT = 26


class Staff(NamedTuple):
    """`seats` are the first eight specialists, and the only ones who have an effect."""

    worked: frozenset[int]
    harvest: Yields
    specialists: int
    seats: list[Specialist]

    @property
    def workers_field(self) -> int:
        return sum(1 << index for index in self.worked) | self.specialists << _COUNT_SHIFT

    @property
    def specialists_field(self) -> int:
        return sum(seat << 2 * index for index, seat in enumerate(self.seats))


def assign_workers(setting: CityContext, plots: Sequence[Plot]) -> Staff:
    """Keep the saved workers where the game would, and place the rest as it does."""
    city, foreman = setting.city, _Foreman(setting, plots)
    wanted = city.specialist_count if setting.is_human or city.disorder else 0
    kept = {index for index in city.workers if not plots[index].obstacle}
    if len(kept) <= setting.size + 1 and not _starts_afresh(setting, plots):
        foreman.worked = kept
    if foreman.idle not in (0, wanted):
        foreman.worked |= {CENTRE} & {*foreman.open()}
        foreman.feed_the_city(wanted)
        foreman.place_the_rest(wanted + (city.disorder and not setting.is_human))
    saved = (Specialist(city.specialists >> 2 * seat & 3) for seat in range(SEATS))
    seats = [seat or Specialist.ENTERTAINER for seat in saved][: foreman.idle]
    return Staff(frozenset(foreman.worked), foreman.harvest, foreman.idle, seats)


def _starts_afresh(setting: CityContext, plots: Sequence[Plot]) -> bool:
    """The computer thinks a city over every fourth turn, unless the human's units are near."""
    city, game = setting.city, setting.save.game
    is_near = any(stranger_on(setting, plot.position) == game.human for plot in plots)
    is_due = (city.slot + game.turn) % 4 == 0 and not is_near
    return not setting.is_human and (city.disorder or is_due)


class _Foreman:
    def __init__(self, setting: CityContext, plots: Sequence[Plot]) -> None:
        self.setting, self.plots = setting, plots
        self.worked: set[int] = set()

    @property
    def idle(self) -> int:
        return self.setting.size + 1 - len(self.worked)

    @property
    def harvest(self) -> Yields:
        worked = [self.plots[index].yields for index in self.worked]
        return Yields(*map(sum, zip(NOTHING, *worked, strict=True)))

    def open(self) -> dict[int, Yields]:
        free = ((index, plot) for index, plot in enumerate(self.plots) if not plot.obstacle)
        return {index: plot.yields for index, plot in free if index not in self.worked}

    def feed_the_city(self, wanted: int) -> None:
        size, eaten = self.setting.size, self.setting.eaten
        while self.idle > wanted and (size < 3 or self.harvest.food + self.idle // 2 < eaten):
            needs_a_shield = self.idle == 1 and not self.harvest.shields
            merits = {
                index: (food, 2 * shields + trade)
                for index, (food, shields, trade) in self.open().items()
                if shields or ((food or trade) and not needs_a_shield)
            }
            if not merits:
                return
            self.worked.add(max(merits, key=merits.__getitem__))

    def place_the_rest(self, wanted: int) -> None:
        setting = self.setting
        while self.idle > wanted:
            food, shields, trade = self.harvest
            weights = (
                16 // clamp(food - setting.eaten, 1, 99),
                3 * setting.size // clamp(shields - setting.support, 1, 99),
                2 * setting.size // clamp(trade, 1, 99),
            )
            merits = {index: sum(map(mul, weights, gives)) for index, gives in self.open().items()}
            if not any(merits.values()):
                return
            self.worked.add(max(merits, key=merits.__getitem__))
