"""A save's contents as tables, narrowed to one civ or city on request."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from civtools.analysis.inspect import sections
from civtools.analysis.inspect.names import SECTIONS, Section
from civtools.analysis.inspect.rows import (
    AdvancesRow,
    CityRow,
    CivRow,
    EconomyRow,
    GameRow,
    RelationRow,
    SpaceshipRow,
    UnitRow,
    WonderRow,
    rows_json,
)
from civtools.analysis.inspect.sorting import sort_rows
from civtools.analysis.sites import Site, best_free_sites
from civtools.analysis.turn.research import Research, research_of
from civtools.analysis.turn.score import Score, score_of
from civtools.analysis.world import World, world_of
from civtools.common.errors import CivError, refusing_damage
from civtools.common.naming import normalize_name, unknown_name
from civtools.common.results import as_text, table_lines, to_jsonable
from civtools.model.lookup import civ_or_city
from civtools.model.save import City, Civ
from civtools.save import Save, SaveLike, opened

# The sections that have something to say of one civ.
_OF_A_CIV: tuple[Section, ...] = (
    "civs",
    "economy",
    "cities",
    "units",
    "advances",
    "wonders",
    "diplomacy",
    "spaceships",
)


def inspect_subject(
    save: Save, section: str | None = None, subject: str | None = None, sort: str | None = None
) -> Inspection:
    """Tabulate a save for a section and a subject, which may be given in either order."""
    if section is not None and _find_section(section) is None:
        section, subject = subject, section
    found = None
    if subject is not None:
        found = civ_or_city(save, subject, also=SECTIONS)
    known_section = _find_section(section)
    if section and known_section is None:
        raise unknown_name("section", section, SECTIONS)
    if known_section is None and isinstance(found, City):
        known_section = "cities"
    _refuse_needless_subject(known_section, found)
    return Inspection(save, known_section, found, sort)


def _refuse_needless_subject(section: Section | None, subject: Civ | City | None) -> None:
    if subject is None:
        return
    if section in ("score", "research") and not (isinstance(subject, Civ) and subject.is_human):
        raise CivError(f"the game keeps the {section} of the human alone", "bad-argument")
    if section in ("world", "sites"):
        raise CivError(f"{section} is about the whole map, not {subject.title}", "bad-argument")


def _find_section(word: str | None) -> Section | None:
    for section in SECTIONS:
        if word and normalize_name(word) == section:
            return section
    return None


class Inspection:
    """The tables of one save, each worked out when it is first read."""

    def __init__(
        self,
        save: Save,
        section: Section | None = None,
        subject: Civ | City | None = None,
        sort: str | None = None,
    ) -> None:
        self.save = save
        self.section = section
        self.subject = subject
        self.sort = sort

    @property
    def rows(self) -> list[Any]:
        """The section that was asked for, as far as it is about the subject, and in order."""
        if self.section == "economy":
            self.save.require_map()
        section = self.section or "civs"
        rows = self.findings.rows if self.findings else self._rows_about_subject(section)
        if self.sort is None:
            return list(rows)
        return sort_rows(list(rows), section, self.sort)

    @property
    def findings(self) -> Score | Research | World | None:
        """The section that was asked for, if it is more than a table."""
        match self.section:
            case "score":
                return self.score
            case "research":
                return self.research
            case "world":
                return self.world
        return None

    @property
    def whole_civ(self) -> dict[Section, list[Any]]:
        """All the sections about the subject, if that is a civ and no section was asked for."""
        if self.section is not None or not isinstance(self.subject, Civ):
            return {}
        return {section: self._rows_about_subject(section) for section in _OF_A_CIV}

    def _rows_about_subject(self, section: Section) -> list[Any]:
        rows = getattr(self, section)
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
        if self.findings:
            return {"game": to_jsonable(self.game), **self.findings.to_json()}
        tables = {**self.whole_civ, self.section or "civs": self.rows}
        return {"game": to_jsonable(self.game)} | {
            name: rows_json(rows) for name, rows in tables.items()
        }

    def __str__(self) -> str:
        lines = self.findings.lines if self.findings else []
        return as_text(self.headline, *lines, *table_lines(self.rows))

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

    @cached_property
    def score(self) -> Score:
        """The human's Civilization Score."""
        return score_of(self.save)

    @cached_property
    def research(self) -> Research:
        """The human's next advance."""
        return research_of(self.save)

    @cached_property
    def world(self) -> World:
        """The world as it was in 4000 BC, and what has changed since."""
        return world_of(self.save)

    @cached_property
    def sites(self) -> list[Site]:
        """The five best free city sites."""
        with refusing_damage():
            return best_free_sites(self.save)


def inspect(
    save: SaveLike,
    section: str | None = None,
    subject: str | None = None,
    *,
    sort: str | None = None,
) -> Inspection:
    """Tabulate a save. The result has every section; `section` picks the one that it prints.

    `subject` narrows that to a civ or a city. It may also stand in the section's place. `sort`
    names the column to order the rows by, with `-` before it for a falling order.
    """
    with opened(save) as own:
        inspection = inspect_subject(own, section, subject, sort)
        if section or sort:
            # Work it out here, so that a refusal names the file.
            _ = inspection.rows
        return inspection
