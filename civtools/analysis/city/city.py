"""The city screen."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from civtools.analysis.city.cures import Cure, find_cures, grows_into_disorder
from civtools.common.errors import OutOfRangeError, damage_errors
from civtools.common.results import to_jsonable
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Specialist
from civtools.model.lookup import city_in_use
from civtools.model.names import Named
from civtools.model.prices import CITY_TILES, TERRAIN_STATS, Yields
from civtools.model.save import City
from civtools.output.result import Result
from civtools.rules.caravans import can_trade, caravan_bonus, routes_after
from civtools.rules.diplomats import incite_price
from civtools.rules.economy.economy import Economy, Figures
from civtools.rules.economy.happiness import Stage
from civtools.rules.economy.land import Obstacle, Plot
from civtools.rules.economy.production import price_to_buy
from civtools.save import Save, SaveLike, opened

# The offsets of a city's tiles along either axis.
_OFFSETS = range(-2, 3)


class CityTile(NamedTuple):
    """One of a city's 21 tiles, at `offset` from it."""

    offset: tuple[int, int]
    position: Position
    terrain: str
    yields: Yields
    worked: bool
    obstacle: Obstacle | None

    @property
    def is_centre(self) -> bool:
        """Whether this is the city's own tile."""
        return self.offset == (0, 0)

    @property
    def name(self) -> str:
        """The tile's label on the city screen."""
        if self.is_centre:
            return "City"
        return self.terrain


class Caravan(NamedTuple):
    """What a Caravan earns in the city in slot `city`: `bonus` gold, and as many bulbs.

    can_trade: whether the game offers a route there. It does not for a civ's own nearby cities.
    routes: the home city's trade routes afterwards, as city slots.
    """

    city: int
    name: str
    bonus: int
    can_trade: bool
    routes: list[int]


def city_screen(save: Save, name: Named) -> CityScreen:
    """Return the screen of a city, given by name or slot, without copying the save."""
    save.require_map()
    found = city_in_use(save, name)
    with damage_errors():
        economy = Economy(found)
    return CityScreen(found, economy.figures, economy.stages, economy)


@dataclass(frozen=True)
class CityScreen(Result):
    """A city's `figures`, with the tiles and the happiness `stages` that they come from."""

    city: City
    figures: Figures
    stages: list[Stage]
    economy: Economy = field(repr=False, compare=False)

    @property
    def price(self) -> int | None:
        """The gold that buys its production, or None if the player cannot buy it."""
        if not self.economy.context.is_human:
            return None
        return price_to_buy(self.city, self.figures.cost)

    @property
    def incite_price(self) -> int | None:
        """The gold for which a Diplomat can incite a revolt, or None for a capital."""
        return incite_price(self.city)

    @cached_property
    def caravans(self) -> list[Caravan]:
        """What a Caravan from here earns in each other city that is not damaged, the best first."""
        home, found = self.city, []
        for target in home.save.cities:
            with suppress(OutOfRangeError):
                if target.slot != home.slot:
                    figures = caravan_bonus(home, target), can_trade(home, target)
                    found.append(
                        Caravan(target.slot, target.title, *figures, routes_after(home, target))
                    )
        return sorted(found, key=lambda each: (not each.can_trade, -each.bonus))

    @property
    def tiles(self) -> list[CityTile]:
        """The city's 21 tiles, in the game's order."""
        tiles = []
        for index, plot in enumerate(self.economy.plots):
            tile = CityTile(
                offset=CITY_TILES[index],
                position=plot.position,
                terrain=self._terrain(plot),
                yields=plot.yields,
                worked=index in self.economy.assignment.worked,
                obstacle=plot.obstacle,
            )
            tiles.append(tile)
        return tiles

    @property
    def grid(self) -> list[list[CityTile | None]]:
        """The tiles as they lie on the map, in five rows of five. The corners are None."""
        by_offset = {tile.offset: tile for tile in self.tiles}
        rows = []
        for dy in _OFFSETS:
            rows.append([by_offset.get((dx, dy)) for dx in _OFFSETS])
        return rows

    @property
    def specialists(self) -> list[Specialist]:
        """The first eight specialists. Further ones have no effect."""
        return self.economy.assignment.specialist_types

    def _terrain(self, plot: Plot) -> str:
        """Return the name of a tile's terrain, or of its special resource, as the game does."""
        if not plot.position.on_map:
            return "Off the edge"
        tile = self.city.save.tiles[plot.position]
        if tile.special and (resource := TERRAIN_STATS[tile.terrain].resource):
            return resource
        return tables.TERRAIN[tile.terrain]

    @cached_property
    def grows_into_disorder(self) -> bool:
        """Whether it is calm at its present size, but grows next turn and is then in disorder."""
        return not self.figures.disorder and grows_into_disorder(self.economy)

    @property
    def cures(self) -> list[str]:
        """The smallest changes that would each end its disorder, as text."""
        return [cure.text for cure in self.cures_with_edits]

    @cached_property
    def cures_with_edits(self) -> list[Cure]:
        """The same as `cures`, with the edits that apply each one."""
        is_unhappy = self.figures.disorder or self.grows_into_disorder
        if not is_unhappy or self.economy.context.civ.is_barbarian:
            return []
        return find_cures(self.city)

    def to_json(self) -> dict[str, Any]:
        """Return the figures, as `city --json` prints them."""
        prices = {"price": self.price, "incite_price": self.incite_price}
        return {**self.figures._asdict(), **prices, "caravans": to_jsonable(self.caravans)}


def city(save: SaveLike, name: Named) -> CityScreen:
    """Return a city's food, shields, trade and mood, as the game computes them on its next turn."""
    with opened(save) as own:
        return city_screen(own, name)
