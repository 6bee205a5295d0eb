"""`inspect`: a save's contents as tables."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from civtools.common.naming import fold, unknown_name
from civtools.common.results import as_text, plain, table_lines
from civtools.jobs.inspect.rows import (
    SECTIONS,
    AdvancesRow,
    CityRow,
    CivRow,
    GameRow,
    RelationRow,
    Section,
    UnitRow,
    WonderRow,
    rows_json,
)
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.loading import SaveLike, opened
from civtools.model.lookup import civ_or_city
from civtools.model.names import Names
from civtools.model.save import City, Civ, Save


def inspect(save: SaveLike, section: str | None = None, subject: str | None = None) -> Inspection:
    """Tabulate a save. The result has every section; `section` picks the one that it prints.

    `subject` narrows that to a civ or a city. It may also stand in the section's place.
    """
    with opened(save) as own:
        sections = {str(name): name for name in SECTIONS}
        if section is None or fold(section) in sections:
            about = None if subject is None else civ_or_city(own, subject)
            return Inspection(own, sections.get(fold(section or "")), about)
        about = civ_or_city(own, section, also=SECTIONS)
        if subject and fold(subject) not in sections:
            raise unknown_name("section", subject, SECTIONS)
        default: Section = "cities" if isinstance(about, City) else "civs"
        return Inspection(own, sections.get(fold(subject or ""), default), about)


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
            )
            for city in sorted(self.save.cities, key=lambda city: city.owner)
        ]

    @cached_property
    def units(self) -> list[UnitRow]:
        return [
            UnitRow(
                civ=unit.civ.title,
                civ_slot=unit.civ.slot,
                slot=unit.slot,
                type=unit.title,
                position=unit.position,
                home=self._name("city_or_none", unit.home),
                status=[flag for flag in ("veteran", "fortified", "sentry") if getattr(unit, flag)]
                + ([self._name("work", unit.work)] if unit.work else []),
            )
            for unit in self.save.units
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
