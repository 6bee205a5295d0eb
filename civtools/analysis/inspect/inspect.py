"""A save's contents as tables, narrowed to one civ or city on request."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from civtools.analysis.inspect import sections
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
from civtools.model.lookup import civ_or_city
from civtools.model.save import City, Civ, Save


def inspect_subject(
    save: Save, section: str | None = None, subject: str | None = None
) -> Inspection:
    """Tabulate a save for a section and a subject, which may be given in either order."""
    if section is not None and _find_section(section) is None:
        return _inspect_subject_first(save, subject=section, section=subject)
    if subject is None:
        return Inspection(save, _find_section(section))
    return Inspection(save, _find_section(section), civ_or_city(save, subject))


def _inspect_subject_first(save: Save, subject: str, section: str | None) -> Inspection:
    found = civ_or_city(save, subject, also=SECTIONS)
    if section:
        known_section = _find_section(section)
        if known_section is None:
            raise unknown_name("section", section, SECTIONS)
        return Inspection(save, known_section, found)
    if isinstance(found, City):
        return Inspection(save, "cities", found)
    return Inspection(save, "civs", found)


def _find_section(word: str | None) -> Section | None:
    for section in SECTIONS:
        if word and fold(word) == section:
            return section
    return None


class Inspection:
    """The tables of one save, each worked out when it is first read."""

    def __init__(
        self, save: Save, section: Section | None = None, subject: Civ | City | None = None
    ) -> None:
        self.save = save
        self.section = section
        self.subject = subject

    @property
    def rows(self) -> list[Any]:
        """The section that was asked for, as far as it is about the subject."""
        if self.section == "economy":
            self.save.require_map()
        rows = getattr(self, self.section or "civs")
        if self.subject is None:
            return list(rows)
        if isinstance(self.subject, City):
            return [row for row in rows if self._is_about_city(row, self.subject)]
        return [row for row in rows if self._is_about_civ(row, self.subject.slot)]

    def _is_about_city(self, row: Any, city: City) -> bool:
        match row:
            case CityRow():
                return row.slot == city.slot
            case UnitRow():
                return row.position == city.position or row.home == city.title
            case WonderRow():
                return self.save.wonders[row.wonder] == city.slot
        return self._is_about_civ(row, city.owner)

    def _is_about_civ(self, row: Any, slot: int) -> bool:
        match row:
            case CivRow():
                return row.slot == slot
            case CityRow():
                return row.owner_slot == slot
            case WonderRow():
                return row.owner == self.save.civs.title_of(slot)
        return bool(row.civ_slot == slot)

    @property
    def headline(self) -> str:
        """One line with the file's name, the date and the difficulty."""
        facts = f"{self.game.date}, turn {self.game.turn}, {self.game.difficulty}"
        if self.save.path:
            return f"{self.save.path.name}: {facts}"
        return facts

    def to_json(self) -> dict[str, Any]:
        """Give the game's facts and the section's rows as JSON data."""
        return {"game": plain(self.game), self.section or "civs": rows_json(self.rows)}

    def __str__(self) -> str:
        return as_text(self.headline, *table_lines(self.rows))

    @cached_property
    def game(self) -> GameRow:
        """The facts of the game as a whole."""
        return sections.game_row(self.save)

    @cached_property
    def civs(self) -> list[CivRow]:
        """The civs in play, with the barbarians."""
        return sections.civ_rows(self.save)

    @cached_property
    def cities(self) -> list[CityRow]:
        """The cities, by owner."""
        return sections.city_rows(self.save)

    @cached_property
    def economy(self) -> list[EconomyRow]:
        """Each civ's rates, and the sums of its cities."""
        return sections.economy_rows(self.save)

    @cached_property
    def spaceships(self) -> list[SpaceshipRow]:
        """The spaceships that are launched or have a part."""
        return sections.spaceship_rows(self.save)

    @cached_property
    def units(self) -> list[UnitRow]:
        """The units by civ, with the defenders that are packed into cities."""
        return sections.unit_rows(self.save)

    @cached_property
    def diplomacy(self) -> list[RelationRow]:
        """How each civ regards each other one."""
        return sections.relation_rows(self.save)

    @cached_property
    def advances(self) -> list[AdvancesRow]:
        """The advances that each civ knows."""
        return sections.advances_rows(self.save)

    @cached_property
    def wonders(self) -> list[WonderRow]:
        """The wonders that were built."""
        return sections.wonder_rows(self.save)
