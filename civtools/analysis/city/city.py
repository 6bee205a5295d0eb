"""The city screen."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from civtools.analysis.city.cures import find_cures
from civtools.common.errors import refusing_damage
from civtools.common.results import as_text, table_lines
from civtools.common.wording import counted, listed, tallied
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Government
from civtools.model.lookup import city_in_use
from civtools.model.names import Named, Names
from civtools.model.prices import CITY_TILES, GROUNDS, Yields
from civtools.model.save import Save
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.land import Obstacle, Plot
from civtools.rules.economy.mood import empire_unrest
from civtools.rules.economy.workers import SEATS


class CityTile(NamedTuple):
    """One of a city's 21 tiles, at `offset` from it."""

    offset: tuple[int, int]
    position: Position
    terrain: str
    yields: Yields
    worked: bool
    obstacle: Obstacle | None


def city_screen(save: Save, name: Named) -> CityScreen:
    """Work out the screen of a city, which is given by its name or slot."""
    save.require_map()
    found = city_in_use(save, name)
    with refusing_damage():
        return CityScreen(Economy(found))


class CityScreen:
    """A city's `figures`, with the tiles and the stages of mood that they come from."""

    def __init__(self, economy: Economy) -> None:
        self._economy, self.city = economy, economy.city
        self.figures, self.stages = economy.figures, economy.stages

    @property
    def headline(self) -> str:
        city, civ = self.city, self._economy.setting.civ
        role = "capital" if city.has_palace else "city"
        owner = f"{civ.title} ({Government(civ.government).title})"
        return f"{city.title}, {role} of the {owner}: size {city.size}, at {city.position}"

    @property
    def tiles(self) -> list[CityTile]:
        worked = self._economy.staff.worked
        return [
            CityTile(
                offset,
                plot.position,
                self._terrain(plot),
                plot.yields,
                index in worked,
                plot.obstacle,
            )
            for index, (offset, plot) in enumerate(
                zip(CITY_TILES, self._economy.plots, strict=True)
            )
        ]

    def _terrain(self, plot: Plot) -> str:
        """A special resource stands for its terrain, as in the game."""
        if not plot.position.on_map:
            return "Off the edge"
        tile = self.city.save.tiles[plot.position]
        return (tile.special and GROUNDS[tile.terrain].resource) or tables.TERRAIN[tile.terrain]

    @property
    def accounts(self) -> dict[str, str]:
        """What it makes and spends, in a line per subject."""
        sums, city, economy = self.figures, self.city, self._economy
        making = Names(city.save)["production"].names[city.production]
        routes = f" ({economy.trade.from_routes} from routes)" * bool(economy.trade.from_routes)
        seats = tallied(seat.title for seat in economy.staff.seats)
        lines = {
            "Food": f"{sums.food}, less {economy.setting.eaten} eaten: {sums.food_surplus:+}. "
            f"{city.food} of {sums.food_box} in store; {self._growth}.",
            "Shields": f"{sums.shields}, less {sums.support} for units: {sums.shield_surplus:+}. "
            f"{making} has {city.shields} of {sums.cost}; {self._completion}.",
            "Trade": f"{sums.trade}{routes}, less {sums.corruption} corruption. "
            f"It makes {sums.tax} tax, {sums.luxuries} luxuries and {sums.science} science.",
            "Income": f"{sums.gold} gold, less {sums.upkeep} upkeep. Research gets {sums.bulbs}.",
            "Pollution": f"{sums.pollution}, with a chance of {sums.pollution_percent}% a turn."
            * bool(sums.pollution or sums.pollution_percent),
            "Specialists": seats + ", and more who have no effect" * (sums.specialists > SEATS),
            "Buildings": ", ".join(tables.BUILDINGS[each] for each in city.buildings),
            "Wonders": ", ".join(
                name for key, name in tables.WONDERS.items() if city.save.wonders[key] == city.slot
            ),
        }
        return {subject: line for subject, line in lines.items() if line}

    @property
    def _growth(self) -> str:
        sums = self.figures
        if sums.celebration_growth:
            return "it grows at once, as it celebrates"
        if sums.turns_to_grow:
            return f"it grows in {counted(sums.turns_to_grow, 'turn')}"
        if self.city.food < 0 or sums.food_surplus < 0:
            return "it is starving"
        return "it needs an Aqueduct to grow" if self._economy.is_cramped else "it does not grow"

    @property
    def _completion(self) -> str:
        turns = self.figures.turns_to_finish
        return f"ready in {counted(turns, 'turn')}" if turns else "it makes no headway"

    @cached_property
    def cures(self) -> list[str]:
        """The smallest changes that would each end its disorder."""
        is_curable = self.figures.disorder and not self._economy.setting.civ.is_barbarian
        return find_cures(self.city) if is_curable else []

    @property
    def verdict(self) -> list[str]:
        """Its mood in sentences: the cause of any disorder, the cures, and what the save says."""
        sums = self.figures
        if not sums.disorder:
            return ["It celebrates." if sums.celebrating else "It is calm.", *self._disagreements()]
        ways = listed(self.cures, "or")
        cure = f"To end it, {ways}." if ways else "No single small change ends it."
        cause = (
            f"It is in disorder: {sums.unhappy} unhappy against {sums.happy} happy. {self._cause}"
        )
        return [cause, cure, *self._disagreements()]

    @property
    def _cause(self) -> str:
        first, _, before_units, units, _ = self.stages
        if units.unhappy > before_units.unhappy:
            return f"Its {units.causes[0]} upset {units.unhappy - before_units.unhappy} more."
        return f"Of its {self.city.size} citizens, only {', and '.join(first.causes)}."

    def _disagreements(self) -> Iterator[str]:
        for flag, state in (("disorder", "in disorder"), ("celebrating", "celebrating")):
            saved = getattr(self.city, flag)
            if saved != getattr(self.figures, flag):
                yield (
                    f"The save has it as {'' if saved else 'not '}{state}. That flag dates from "
                    "its last turn, and rates, government, size and units can have changed since."
                )
        if (
            self.figures.disorder
            and not self.city.disorder
            and empire_unrest(self._economy.setting) > 0
        ):
            yield "Or the game is version 474.01, in which the number of cities upsets nobody."

    def to_json(self) -> dict[str, Any]:
        return self.figures._asdict()

    def __str__(self) -> str:
        accounts = (f"{subject}: {line}" for subject, line in self.accounts.items())
        return as_text(self.headline, *accounts, *table_lines(self.stages), *self.verdict)
