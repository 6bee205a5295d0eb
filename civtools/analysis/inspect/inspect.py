"""A save's contents as tables, optionally narrowed to one civ or city."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from civtools.analysis.inspect.columns import Column, Entry, TableDefinition
from civtools.analysis.inspect.rows import (
    AdvancesRow,
    CityRow,
    CivRow,
    EconomyRow,
    GameRow,
    RelationRow,
    SpaceshipRow,
    UnitRow,
    UnitTypeRow,
    WonderRow,
    game_row,
    rows_json,
)
from civtools.analysis.inspect.sections import CONTENTS, SECTIONS, Section
from civtools.analysis.inspect.tables import TABLES, UNITS, table_of_rows
from civtools.analysis.sites import Site, best_free_sites
from civtools.analysis.turn.research import Research, ResearchRow, research_of
from civtools.analysis.turn.score import Score, ScoreRow, score_of
from civtools.analysis.world import ChangedTile, World, world_of
from civtools.common.errors import CivError, damage_errors
from civtools.common.name_match import normalize_name, unknown_name
from civtools.common.results import to_jsonable
from civtools.model.lookup import civ_or_city
from civtools.model.save import City, Civ
from civtools.output.result import Result
from civtools.save import Save, SaveLike, opened


@dataclass(frozen=True, eq=False)
class Inspection(Result):
    """The tables of one save. Each is calculated when it is first read.

    `section`, `subject` and `sort` select what `rows`, `to_json` and the document contain.
    """

    save: Save
    section: Section | None = None
    subject: Civ | City | None = None
    sort: str | None = None

    @cached_property
    def table(self) -> TableDefinition:
        """The definition of the selected section's table."""
        match self.section:
            case "score":
                return table_of_rows("Score", "part", ScoreRow, lambda: self.score.rows)
            case "research":
                return table_of_rows("Research", "city", ResearchRow, lambda: self.research.rows)
            case "world":
                return table_of_rows("Changed tiles", "tile", ChangedTile, lambda: self.world.rows)
            case "sites":
                return table_of_rows("Free city sites", "free city site", Site, lambda: self.sites)
        return TABLES[self.section or "civs"]

    @property
    def sort_column(self) -> Column | None:
        """The column that `sort` names."""
        return None if self.sort is None else self.table.find(self.sort)

    @cached_property
    def entries(self) -> list[Entry]:
        """The selected section's entries, narrowed to the subject and sorted."""
        if self.section == "economy":
            self.save.require_map()
        if self.section is None or self.section in CONTENTS:
            entries = self.entries_of(self.section or "civs")
        else:
            entries = self.table.entries(self.save)
        if column := self.sort_column:
            return column.sort(entries, descending=str(self.sort).strip().startswith("-"))
        return entries

    @property
    def rows(self) -> list[Any]:
        """The selected section's rows, narrowed to the subject and sorted."""
        return self.table.rows(self.entries)

    @property
    def findings(self) -> Score | Research | World | None:
        """The selected section, if it is a result of its own rather than just a table."""
        match self.section:
            case "score":
                return self.score
            case "research":
                return self.research
            case "world":
                return self.world
        return None

    @property
    def is_whole_civ(self) -> bool:
        """Whether a civ was selected without a section, so that all sections are shown for it."""
        return self.section is None and isinstance(self.subject, Civ)

    def entries_of(self, section: Section) -> list[Entry]:
        """Return the entries of a section in `CONTENTS` that concern the subject."""
        entries = TABLES[section].entries(self.save)
        return [entry for entry in entries if self._concerns_subject(section, entry)]

    def _concerns_subject(self, section: Section, entry: Entry) -> bool:
        subject = self.subject
        if not isinstance(subject, City):
            return subject is None or entry.civ == subject.slot
        match section:
            case "cities":
                return bool(entry.record.slot == subject.slot)
            case "units":
                is_home = UNITS["home"].value(entry) == subject.title
                return is_home or entry.position == subject.position
            case "wonders":
                return bool(entry.record.site == subject.slot)
        return entry.civ == subject.owner

    def to_json(self) -> dict[str, Any]:
        """Return the game's facts and the selected rows as JSON data."""
        document: dict[str, Any] = {"game": to_jsonable(self.game)}
        if self.findings:
            return document | self.findings.to_json()
        for section in CONTENTS if self.is_whole_civ else ():
            document[section] = rows_json(TABLES[section].rows(self.entries_of(section)))
        return document | {self.section or "civs": rows_json(self.rows)}

    def _all_rows(self, section: Section) -> list[Any]:
        return TABLES[section].rows(TABLES[section].entries(self.save))

    @cached_property
    def game(self) -> GameRow:
        """The facts of the game as a whole."""
        return game_row(self.save)

    @cached_property
    def civs(self) -> list[CivRow]:
        """The civs in play, including the barbarians."""
        return self._all_rows("civs")

    @cached_property
    def cities(self) -> list[CityRow]:
        """The cities, by owner."""
        return self._all_rows("cities")

    @cached_property
    def economy(self) -> list[EconomyRow]:
        """Each civ's rates, and the totals of its cities."""
        return self._all_rows("economy")

    @cached_property
    def spaceships(self) -> list[SpaceshipRow]:
        """The spaceships that are launched or have at least one part."""
        return self._all_rows("spaceships")

    @cached_property
    def units(self) -> list[UnitRow]:
        """The units by civ, including the defenders that are packed into cities."""
        return self._all_rows("units")

    @cached_property
    def unit_types(self) -> list[UnitTypeRow]:
        """The rules of each unit type, and which of them differ from the standard game."""
        return self._all_rows("unit_types")

    @cached_property
    def diplomacy(self) -> list[RelationRow]:
        """Each civ's relation to each other civ."""
        return self._all_rows("diplomacy")

    @cached_property
    def advances(self) -> list[AdvancesRow]:
        """The advances that each civ knows."""
        return self._all_rows("advances")

    @cached_property
    def wonders(self) -> list[WonderRow]:
        """The wonders that were built, including destroyed ones."""
        return self._all_rows("wonders")

    @cached_property
    def score(self) -> Score:
        """The player's Civilization Score."""
        return score_of(self.save)

    @cached_property
    def research(self) -> Research:
        """The player's progress toward the next advance."""
        return research_of(self.save)

    @cached_property
    def world(self) -> World:
        """The world as it was in 4000 BC, and what has changed since."""
        return world_of(self.save)

    @cached_property
    def sites(self) -> list[Site]:
        """The five best free city sites."""
        with damage_errors():
            return best_free_sites(self.save)


def inspect(
    save: SaveLike,
    section: str | None = None,
    subject: str | None = None,
    *,
    sort: str | None = None,
) -> Inspection:
    """Return a save's contents as tables.

    The result has every section as an attribute, and `section` selects the one that it prints.
    `subject` narrows that to a civ or a city; the two may be given in either order. `sort` names
    the column to sort by, with a leading `-` for descending order.
    """
    if section is not None and _find_section(section) is None:
        section, subject = subject, section
    with opened(save) as own:
        found = None if subject is None else civ_or_city(own, subject, also=SECTIONS)
        selected = _find_section(section)
        if section and selected is None:
            raise unknown_name("section", section, SECTIONS)
        if selected is None and isinstance(found, City):
            selected = "cities"
        if found is not None:
            _check_subject(selected, found)
        inspection = Inspection(own, selected, found, sort)
        if selected or sort:
            # Calculate the rows inside `opened`, so that an error names the file.
            _ = inspection.rows
        return inspection


def _find_section(word: str | None) -> Section | None:
    return next(
        (each for each in SECTIONS if word and normalize_name(word) == normalize_name(each)), None
    )


def _check_subject(section: Section | None, subject: Civ | City) -> None:
    if section in ("score", "research") and not (isinstance(subject, Civ) and subject.is_human):
        cause = f"{section} is available only for the player's civ, not for {subject.title}"
        raise CivError(cause, "bad-argument")
    if section == "unit_types":
        cause = f"all civs share the unit types, so they cannot be narrowed to {subject.title}"
        raise CivError(cause, "bad-argument")
    if section in ("world", "sites"):
        cause = f"{section} covers the whole map, so it cannot be narrowed to {subject.title}"
        raise CivError(cause, "bad-argument")
