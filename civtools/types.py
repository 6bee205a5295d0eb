"""The types of the parts of results, such as a row or an event."""

from civtools.analysis.audit.rule import AuditFinding
from civtools.analysis.check.findings import CheckedSave
from civtools.analysis.city.city import Caravan, CityTile
from civtools.analysis.city.cures import Cure
from civtools.analysis.diff.folders import ComparedSave
from civtools.analysis.explain.claims import Claim, ExplainedLoss
from civtools.analysis.explain.mismatch import Mismatch
from civtools.analysis.forecast.forecast import Stale
from civtools.analysis.hex import Labelled
from civtools.analysis.history.history import CivilWarFacts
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
)
from civtools.analysis.listing import SaveRow
from civtools.analysis.reference.fields import Dimension, FieldRow
from civtools.analysis.report.groups import Group, Item
from civtools.analysis.report.report import Chapter
from civtools.analysis.sites import Site
from civtools.analysis.timeline.frames import Frame, FrameCity
from civtools.analysis.timeline.timeline import TimelineRow
from civtools.analysis.turn.news import News
from civtools.analysis.turn.next_turn import CityNextTurn
from civtools.analysis.turn.problems import Budget, FoodDeficit, StalledProduction
from civtools.analysis.turn.research import Research, ResearchRow
from civtools.analysis.turn.score import Score, ScoreRow
from civtools.analysis.world import ChangedTile, World
from civtools.changes.diff import DiffEvent
from civtools.desync.comparison import Coverage, Explained, Growth, PairDiff, Skipped
from civtools.desync.formats.document import Document
from civtools.desync.journal.records import Note
from civtools.editing.convert import ChangedName
from civtools.editing.new.started import Start, Surroundings
from civtools.editing.patch.batch import PatchedSave
from civtools.editing.patch.edits import Edit
from civtools.editing.sheets.sheet import Sheet
from civtools.editing.sweep.sweep import SweepRow
from civtools.model.prices import Yields
from civtools.model.save import Units
from civtools.output.result import Result
from civtools.rules.assault import AssaultChances
from civtools.rules.economy.economy import Figures
from civtools.rules.economy.happiness import Stage
from civtools.rules.events import (
    AdvanceTaken,
    CargoLost,
    CitiesHandedOver,
    CityRef,
    CivDestroyed,
    CivRef,
    Condition,
    Contact,
    ContinentSums,
    ContinentsWeighed,
    Disorder,
    Duel,
    Ending,
    GarrisonUnpacked,
    GoldShared,
    Inherited,
    LibraryGrant,
    NewCapital,
    PalaceOrdered,
    Plundered,
    Razed,
    RebelSlot,
    Revolt,
    Sacked,
    SlotCounters,
    SpaceshipScrapped,
    Spawned,
    Staged,
    TribeChosen,
    Trigger,
    Undefined,
    UnitRef,
    UnitsDisbanded,
    UnitsSorted,
    Vendetta,
)
from civtools.rules.fight import Factor, Fight
from civtools.rules.turn.risks import Risk
from civtools.rules.turn.score import ScoreParts
from civtools.rules.world.draft import WorldSettings

__all__ = [
    "AdvanceTaken",
    "AdvancesRow",
    "AssaultChances",
    "AuditFinding",
    "Budget",
    "Caravan",
    "CargoLost",
    "ChangedName",
    "ChangedTile",
    "Chapter",
    "CheckedSave",
    "CitiesHandedOver",
    "CityNextTurn",
    "CityRef",
    "CityRow",
    "CityTile",
    "CivDestroyed",
    "CivRef",
    "CivRow",
    "CivilWarFacts",
    "Claim",
    "ComparedSave",
    "Condition",
    "Contact",
    "ContinentSums",
    "ContinentsWeighed",
    "Coverage",
    "Cure",
    "DiffEvent",
    "Dimension",
    "Disorder",
    "Document",
    "Duel",
    "EconomyRow",
    "Edit",
    "Ending",
    "Explained",
    "ExplainedLoss",
    "Factor",
    "FieldRow",
    "Fight",
    "Figures",
    "FoodDeficit",
    "Frame",
    "FrameCity",
    "GameRow",
    "GarrisonUnpacked",
    "GoldShared",
    "Group",
    "Growth",
    "Inherited",
    "Item",
    "Labelled",
    "LibraryGrant",
    "Mismatch",
    "NewCapital",
    "News",
    "Note",
    "PairDiff",
    "PalaceOrdered",
    "PatchedSave",
    "Plundered",
    "Razed",
    "RebelSlot",
    "RelationRow",
    "Research",
    "ResearchRow",
    "Result",
    "Revolt",
    "Risk",
    "Sacked",
    "SaveRow",
    "Score",
    "ScoreParts",
    "ScoreRow",
    "Sheet",
    "Site",
    "Skipped",
    "SlotCounters",
    "SpaceshipRow",
    "SpaceshipScrapped",
    "Spawned",
    "Stage",
    "Staged",
    "Stale",
    "StalledProduction",
    "Start",
    "Surroundings",
    "SweepRow",
    "TimelineRow",
    "TribeChosen",
    "Trigger",
    "Undefined",
    "UnitRef",
    "UnitRow",
    "UnitTypeRow",
    "Units",
    "UnitsDisbanded",
    "UnitsSorted",
    "Vendetta",
    "WonderRow",
    "World",
    "WorldSettings",
    "Yields",
]
