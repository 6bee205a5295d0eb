"""The city screen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from civtools.analysis.city.cures import Cure, find_cures
from civtools.common.errors import damage_errors
from civtools.common.wording import join_and, join_counts, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Specialist
from civtools.model.lookup import city_in_use
from civtools.model.names import Named
from civtools.model.prices import CITY_TILES, TERRAIN_STATS, Yields
from civtools.model.save import City
from civtools.output.result import Result
from civtools.rules.economy.economy import Economy, Figures
from civtools.rules.economy.happiness import Stage, empire_unrest
from civtools.rules.economy.land import Obstacle, Plot
from civtools.rules.economy.production import price_to_buy, product_name
from civtools.rules.economy.workers import MAX_ACTIVE_SPECIALISTS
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

    @property
    def cures(self) -> list[str]:
        """The smallest changes that would each end its disorder, as text."""
        return [cure.text for cure in self.cures_with_edits]

    @cached_property
    def cures_with_edits(self) -> list[Cure]:
        """The same as `cures`, with the edits that apply each one."""
        if not self.figures.disorder or self.economy.context.civ.is_barbarian:
            return []
        return find_cures(self.city)

    def to_json(self) -> dict[str, Any]:
        """Return the figures, as `city --json` prints them."""
        return {**self.figures._asdict(), "price": self.price}

    # Only the editor still uses the members below. `view.py` replaces them.

    @property
    def accounts(self) -> dict[str, str]:
        """What it makes and spends, in a line per subject. Subjects with nothing are left out."""
        lines = {
            "Food": self._food_line(),
            "Shields": self._shields_line(),
            "Trade": self._trade_line(),
            "Income": self._income_line(),
            "Pollution": self._pollution_line(),
            "Specialists": self._specialists_line(),
            "Buildings": ", ".join(tables.BUILDINGS[each] for each in self.city.buildings),
            "Wonders": self._wonders_line(),
        }
        return {subject: line for subject, line in lines.items() if line}

    def _food_line(self) -> str:
        sums = self.figures
        return (
            f"{sums.food}, less {self.economy.context.eaten} eaten: {sums.food_surplus:+}. "
            f"{self.city.food} of {sums.food_box} in store; {self._growth}."
        )

    def _shields_line(self) -> str:
        sums = self.figures
        line = (
            f"{sums.shields}, less {sums.support} for units: {sums.shield_surplus:+}. "
            f"{product_name(self.city)} has {self.city.shields} of {sums.cost}; {self._completion}."
        )
        if self.price:
            line += f" To buy it costs {self.price:,} gold."
        return line

    def _trade_line(self) -> str:
        sums = self.figures
        trade = str(sums.trade)
        if from_routes := self.economy.trade.from_routes:
            trade += f" ({from_routes} from routes)"
        return (
            f"{trade}, less {sums.corruption} corruption. "
            f"It makes {sums.tax} tax, {sums.luxuries} luxuries and {sums.science} science."
        )

    def _income_line(self) -> str:
        sums = self.figures
        return f"{sums.gold} gold, less {sums.upkeep} upkeep. Research gets {sums.bulbs}."

    def _pollution_line(self) -> str:
        sums = self.figures
        if not (sums.pollution or sums.pollution_percent):
            return ""
        return f"{sums.pollution}, with a chance of {sums.pollution_percent}% a turn."

    def _specialists_line(self) -> str:
        line = join_counts(seat.title for seat in self.economy.assignment.specialist_types)
        if self.figures.specialists > MAX_ACTIVE_SPECIALISTS:
            line += ", and more who have no effect"
        return line

    def _wonders_line(self) -> str:
        built_in = self.city.save.wonders
        names = [name for key, name in tables.WONDERS.items() if built_in[key] == self.city.slot]
        return ", ".join(names)

    @property
    def _growth(self) -> str:
        sums = self.figures
        if sums.celebration_growth:
            return "it grows at once, as it celebrates"
        if sums.turns_to_grow:
            return f"it grows in {pluralize(sums.turns_to_grow, 'turn')}"
        if self.city.food < 0 or sums.food_surplus < 0:
            return "it is starving"
        if self.economy.context.needs_aqueduct:
            return "it needs an Aqueduct to grow"
        return "it does not grow"

    @property
    def _completion(self) -> str:
        if turns := self.figures.turns_to_finish:
            return f"ready in {pluralize(turns, 'turn')}"
        return "it makes no headway"

    @property
    def verdict(self) -> list[str]:
        """Its mood in sentences: the cause of any disorder, the cures, and what the save says."""
        return [*self._mood_lines(), *self._disagreements()]

    def _mood_lines(self) -> Iterator[str]:
        sums = self.figures
        if sums.disorder:
            balance = f"{sums.unhappy} unhappy against {sums.happy} happy"
            yield f"It is in disorder: {balance}. {self._cause}"
            if self.cures:
                yield f"To end it, {join_and(self.cures, 'or')}."
            else:
                yield "No single small change ends it."
        elif sums.celebrating:
            yield "It celebrates."
        else:
            yield "It is calm."

    @property
    def _cause(self) -> str:
        at_first, _luxuries, before_units, with_units, _wonders = self.stages
        upset_by_units = with_units.unhappy - before_units.unhappy
        if upset_by_units > 0:
            return f"Its {with_units.causes[0]} upset {upset_by_units} more."
        return f"Of its {self.city.size} citizens, only {', and '.join(at_first.causes)}."

    def _disagreements(self) -> Iterator[str]:
        """Say how its mood has changed since its last turn, of which the save has the flags."""
        city, figures = self.city, self.figures
        if city.disorder and not figures.disorder:
            yield "It was in disorder last turn, and will be calm next turn."
        if figures.disorder and not city.disorder:
            yield "It was calm last turn, and will riot next turn."
        if city.celebrating and not figures.celebrating:
            yield "It celebrated last turn, and will stop next turn."
        if figures.celebrating and not city.celebrating:
            yield "The celebration starts next turn."
        is_disorder_new = self.figures.disorder and not self.city.disorder
        if is_disorder_new and empire_unrest(self.economy.context) > 0:
            yield "Or the game is version 474.01, in which the number of cities upsets nobody."


def city(save: SaveLike, name: Named) -> CityScreen:
    """Return a city's food, shields, trade and mood, as the game computes them on its next turn."""
    with opened(save) as own:
        return city_screen(own, name)
