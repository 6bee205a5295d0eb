"""A save's contents as tables."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from civtools.analysis.inspect.rows import (
    SECTIONS,
    AdvancesRow,
    CityRow,
    CivRow,
    EconomyRow,
    GameRow,
    RelationRow,
    Section,
    SpaceshipRow,
    UnitRow,
    WonderRow,
    rows_json,
)
from civtools.common.naming import fold, unknown_name
from civtools.common.results import as_text, plain, table_lines
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.lookup import civ_or_city
from civtools.model.names import Names
from civtools.model.save import City, Civ, Save, Unit
from civtools.model.spaceship import Spaceship

if TYPE_CHECKING:
    from civtools.rules.economy.economy import Figures


def inspect_subject(
    save: Save, section: str | None = None, subject: str | None = None
) -> Inspection:
    """Tabulate a save for a section and a subject, which may be given in either order."""
    sections = {str(name): name for name in SECTIONS}
    if section is None or fold(section) in sections:
        about = None if subject is None else civ_or_city(save, subject)
        return Inspection(save, sections.get(fold(section or "")), about)
    about = civ_or_city(save, section, also=SECTIONS)
    if subject and fold(subject) not in sections:
        raise unknown_name("section", subject, SECTIONS)
    default: Section = "cities" if isinstance(about, City) else "civs"
    return Inspection(save, sections.get(fold(subject or ""), default), about)


class Inspection:
    """The tables of one save, each worked out when it is first read."""

    def __init__(
        self, save: Save, section: Section | None = None, subject: Civ | City | None = None
    ) -> None:
        self.save, self.section, self.subject = save, section, subject
        self._names = Names(save)

    @property
    def rows(self) -> list[Any]:
        """The section that was asked for, as far as it is about the subject."""
        if self.section == "economy":
            self.save.require_map()
        return list(filter(self._is_about_subject, getattr(self, self.section or "civs")))

    def _is_about_subject(self, row: Any) -> bool:
        subject = self.subject
        if subject is None:
            return True
        if isinstance(subject, City):
            match row:
                case CityRow():
                    return row.slot == subject.slot
                case UnitRow():
                    return row.position == subject.position or row.home == subject.title
                case WonderRow():
                    return self.save.wonders[row.wonder] == subject.slot
        slot = subject.owner if isinstance(subject, City) else subject.slot
        if isinstance(row, WonderRow):
            return row.owner == self.save.civs.title_of(slot)
        return bool(slot == getattr(row, "owner_slot", getattr(row, "civ_slot", row[0])))

    @property
    def headline(self) -> str:
        game, name = self.game, f"{self.save.path.name}: " if self.save.path else ""
        return f"{name}{game.date}, turn {game.turn}, {game.difficulty}"

    def to_json(self) -> dict[str, Any]:
        return {"game": plain(self.game), self.section or "civs": rows_json(self.rows)}

    def __str__(self) -> str:
        return as_text(self.headline, *table_lines(self.rows))

    def _name(self, meaning: str, number: int) -> str:
        return self._names[meaning].names.get(number) or f"{number}?"

    @cached_property
    def _playing(self) -> list[Civ]:
        return [civ for civ in self.save.civs if civ.in_play]

    @cached_property
    def game(self) -> GameRow:
        game = self.save.game
        return GameRow(
            date=year_text(game.year),
            year=game.year,
            turn=game.turn,
            difficulty=self._name("difficulty", game.difficulty),
            human=self.save.civs.title_of(game.human),
            human_slot=game.human,
            edition=game.edition,
            has_map=game.has_map,
            map_is_damaged=self.save.damaged_map is not None,
        )

    @cached_property
    def civs(self) -> list[CivRow]:
        return [self._civ(civ, civ.cities) for civ in self._playing]

    def _civ(self, civ: Civ, cities: list[City]) -> CivRow:
        return CivRow(
            slot=civ.slot,
            name=civ.title,
            leader=civ.leader,
            color=civ.color,
            human=civ.is_human,
            rank=civ.rank,
            cities=len(cities),
            population=sum(city.size for city in cities),
            units=len(civ.units),
            advances=len(civ.advances),
            treasury=civ.treasury,
            government=self._name("government", civ.government),
            capital=", ".join(city.title for city in cities if city.has_palace),
            start_x=civ.start_x,
            vendettas=[other.title for other in civ.vendettas],
        )

    @cached_property
    def cities(self) -> list[CityRow]:
        return [
            CityRow(
                slot=city.slot,
                name=city.title,
                owner=self.save.civs.title_of(city.owner),
                owner_slot=city.owner,
                position=city.position,
                size=city.size,
                capital=city.has_palace,
                production=self._name("production", city.production),
                buildings=[tables.BUILDINGS[building] for building in city.buildings],
                disorder=city.disorder,
                **self._main_figures(city),
            )
            for city in sorted(self.save.cities, key=lambda city: city.owner)
        ]

    def _main_figures(self, city: City) -> dict[str, Any]:
        sums = self._figures[city.slot]
        names = ("food_surplus", "shield_surplus", "trade", "turns_to_grow", "turns_to_finish")
        shown = {name: getattr(sums, name) for name in names if sums}
        return shown | ({"disorder_due": sums.disorder} if sums else {})

    @cached_property
    def _figures(self) -> dict[int, Figures | None]:
        from civtools.rules.economy.economy import figures_of

        return {city.slot: figures_of(city) for city in self.save.cities}

    @cached_property
    def economy(self) -> list[EconomyRow]:
        return [self._economy(civ) for civ in self._playing if not civ.is_barbarian]

    def _economy(self, civ: Civ) -> EconomyRow:
        cities = [self._figures[city.slot] for city in civ.cities]
        totals = {
            name: sum(getattr(sums, name) for sums in cities)
            for name in EconomyRow._field_defaults
            if all(cities)
        }
        rates = civ.tax_rate, civ.luxury_rate, civ.science_rate
        return EconomyRow(civ.title, civ.slot, civ.treasury, *rates, **totals)

    @cached_property
    def spaceships(self) -> list[SpaceshipRow]:
        return [
            SpaceshipRow(
                civ.title,
                civ.slot,
                *ship,
                civ.spaceship_launch if ship.is_launched else None,
                civ.spaceship_arrival if ship.is_launched else None,
            )
            for civ in self.save.civs.nations
            if civ.in_play and ((ship := Spaceship.of(civ)).is_launched or ship.has_parts)
        ]

    @cached_property
    def units(self) -> list[UnitRow]:
        rows = [self._unit(unit) for unit in self.save.units]
        rows += [row for city in self.save.cities for row in self._packed_defenders(city)]
        return sorted(rows, key=lambda row: row.civ_slot)

    def _unit(self, unit: Unit) -> UnitRow:
        return UnitRow(
            civ=unit.civ.title,
            civ_slot=unit.civ.slot,
            slot=unit.slot,
            type=unit.title,
            position=unit.position,
            home=self._name("city_or_none", unit.home),
            status=[flag for flag in ("veteran", "fortified", "sentry") if getattr(unit, flag)]
            + ([self._name("work", unit.work)] if unit.work else []),
            path=f"civs.{unit.civ.slot}.units.{unit.slot}",
        )

    def _packed_defenders(self, city: City) -> list[UnitRow]:
        return [
            UnitRow(
                civ=self.save.civs.title_of(city.owner),
                civ_slot=city.owner,
                slot=None,
                type=self.save.unit_types.title_of(packed & tables.GARRISON_TYPE),
                position=city.position,
                home=city.title,
                status=[*["veteran"] * bool(packed & tables.GARRISON_VETERAN), "packed"],
                path=f"cities.{city.slot}.garrison.{index}",
            )
            for index, packed in enumerate(city.garrison)
            if packed != tables.NO_GARRISON
        ]

    @cached_property
    def diplomacy(self) -> list[RelationRow]:
        nations = [civ for civ in self._playing if not civ.is_barbarian]
        return [
            RelationRow(a.title, a.slot, b.title, b.slot, each.state, each.vendetta, each.embassy)
            for a in nations
            for b in nations
            if b is not a and (each := a.diplomacy[b.slot])
        ]

    @cached_property
    def advances(self) -> list[AdvancesRow]:
        return [
            AdvancesRow(civ.title, civ.slot, sorted(tables.ADVANCES[each] for each in civ.advances))
            for civ in self._playing
            if not civ.is_barbarian
        ]

    @cached_property
    def wonders(self) -> list[WonderRow]:
        rows = []
        for wonder, name in tables.WONDERS.items():
            if (site := self.save.wonders[wonder]) != tables.NONE:
                city = self.save.cities.get(site)
                owner = self.save.civs.title_of(city.owner) if city else None
                rows.append(WonderRow(name, self._name("wonder_site", site), owner))
        return rows
