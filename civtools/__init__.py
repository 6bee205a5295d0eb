"""Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991).

Each command is one function here, under the command's name.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from civtools.analysis.audit.audit import Audit as Audit
    from civtools.analysis.audit.folders import Audits as Audits
    from civtools.analysis.check.finding import Finding as Finding
    from civtools.analysis.check.findings import Findings as Findings
    from civtools.analysis.city.city import CityScreen as CityScreen
    from civtools.analysis.explain.explanation import Explanation as Explanation
    from civtools.analysis.forecast.forecast import Forecast as Forecast
    from civtools.analysis.forecast.forecast import Forecasts as Forecasts
    from civtools.analysis.forecast.outlook import Outlook as Outlook
    from civtools.analysis.hex import HexDump as HexDump
    from civtools.analysis.history.history import Happening as Happening
    from civtools.analysis.history.history import History as History
    from civtools.analysis.inspect.inspect import Inspection as Inspection
    from civtools.analysis.listing import Listing as Listing
    from civtools.analysis.odds import Odds as Odds
    from civtools.analysis.replay.outcomes import Outcome as Outcome
    from civtools.analysis.replay.outcomes import Outcomes as Outcomes
    from civtools.analysis.replay.replay import Capture as Capture
    from civtools.analysis.replay.replay import Replay as Replay
    from civtools.analysis.replay.story import Step as Step
    from civtools.analysis.report.report import Report as Report
    from civtools.analysis.scene import Scene as Scene
    from civtools.analysis.timeline.timeline import Timeline as Timeline
    from civtools.analysis.turn.next_turn import NextTurn as NextTurn
    from civtools.cli.main import main as main
    from civtools.common.changes import Change as Change
    from civtools.common.changes import Diff as Diff
    from civtools.common.changes import Hint as Hint
    from civtools.common.errors import CivError as CivError
    from civtools.common.files import Written as Written
    from civtools.desync.comparison import Comparison as Comparison
    from civtools.desync.formats.document_state import DocumentState as DocumentState
    from civtools.desync.formats.registry import register_format as register_format
    from civtools.editing.new.started import Started as Started
    from civtools.editing.patch.edits import read_edits as read_edits
    from civtools.editing.repair.repair import Repaired as Repaired
    from civtools.editing.session import Edited as Edited
    from civtools.editing.sheets.writing import to_csv as to_csv
    from civtools.editing.verbs import *  # noqa: F403
    from civtools.jobs.audit import audit as audit
    from civtools.jobs.audit import audit_all as audit_all
    from civtools.jobs.check import check as check
    from civtools.jobs.city import city as city
    from civtools.jobs.diff import diff as diff
    from civtools.jobs.explain import explain as explain
    from civtools.jobs.export import export_json as export_json
    from civtools.jobs.forecast import forecast as forecast
    from civtools.jobs.get import get as get
    from civtools.jobs.hex import hex as hex
    from civtools.jobs.history import history as history
    from civtools.jobs.import_ import import_json as import_json
    from civtools.jobs.inspect import inspect as inspect
    from civtools.jobs.list import list_saves as list_saves
    from civtools.jobs.map import map as map
    from civtools.jobs.new import new as new
    from civtools.jobs.next import next_turn as next_turn
    from civtools.jobs.odds import odds as odds
    from civtools.jobs.patch import patch as patch
    from civtools.jobs.recount import recount as recount
    from civtools.jobs.repair import repair as repair
    from civtools.jobs.replay import outcomes as outcomes
    from civtools.jobs.replay import replay as replay
    from civtools.jobs.report import report as report
    from civtools.jobs.samples import samples as samples
    from civtools.jobs.sync.checksum import Checksum as Checksum
    from civtools.jobs.sync.checksum import sync_checksum as sync_checksum
    from civtools.jobs.sync.compare import sync_bundle as sync_bundle
    from civtools.jobs.sync.compare import sync_compare as sync_compare
    from civtools.jobs.sync.determinism import assert_deterministic as assert_deterministic
    from civtools.jobs.sync.journals import Pruned as Pruned
    from civtools.jobs.sync.journals import Recorded as Recorded
    from civtools.jobs.sync.journals import SyncLog as SyncLog
    from civtools.jobs.sync.journals import sync_log as sync_log
    from civtools.jobs.sync.journals import sync_prune as sync_prune
    from civtools.jobs.sync.journals import sync_record as sync_record
    from civtools.jobs.sync.monitor import DesyncError as DesyncError
    from civtools.jobs.sync.monitor import SyncMonitor as SyncMonitor
    from civtools.jobs.sync.noise import Noise as Noise
    from civtools.jobs.sync.noise import sync_noise as sync_noise
    from civtools.jobs.sync.runs import sync_test as sync_test
    from civtools.jobs.sync.watch import sync_watch as sync_watch
    from civtools.jobs.textconv import textconv as textconv
    from civtools.jobs.timeline import timeline as timeline
    from civtools.jobs.undo import Undone as Undone
    from civtools.jobs.undo import undo as undo
    from civtools.model.geometry import Position as Position
    from civtools.model.ids import Advance as Advance
    from civtools.model.ids import Building as Building
    from civtools.model.ids import Difficulty as Difficulty
    from civtools.model.ids import Domain as Domain
    from civtools.model.ids import Government as Government
    from civtools.model.ids import Specialist as Specialist
    from civtools.model.ids import Terrain as Terrain
    from civtools.model.ids import UnitId as UnitId
    from civtools.model.ids import Wonder as Wonder
    from civtools.model.loading import DamagedMapWarning as DamagedMapWarning
    from civtools.model.loading import load as load
    from civtools.model.save import City as City
    from civtools.model.save import Civ as Civ
    from civtools.model.save import Save as Save
    from civtools.model.save import Tile as Tile
    from civtools.model.save import Unit as Unit
    from civtools.model.unit import UnitType as UnitType
    from civtools.render.markdown import to_markdown as to_markdown
    from civtools.render.page.page import to_html as to_html
    from civtools.render.page.timeline import timeline_to_html as timeline_to_html
    from civtools.render.pictures.lapse import to_gif as to_gif
    from civtools.render.pictures.paintable import to_paintable_png as to_paintable_png
    from civtools.render.pictures.poster import to_png as to_png
    from civtools.result_parts import *  # noqa: F403
    from civtools.web.server import open_editor as open_editor
    from civtools.web.standalone import standalone_editor as standalone_editor

# Each is imported when it is first used, so that a command loads only what it needs.
_MODULES = {
    "analysis.audit.audit": ["Audit"],
    "analysis.audit.folders": ["Audits"],
    "analysis.check.finding": ["Finding"],
    "analysis.check.findings": ["Findings"],
    "analysis.city.city": ["CityScreen"],
    "analysis.explain.explanation": ["Explanation"],
    "analysis.forecast.forecast": ["Forecast", "Forecasts"],
    "analysis.forecast.outlook": ["Outlook"],
    "analysis.hex": ["HexDump"],
    "analysis.history.history": ["Happening", "History"],
    "analysis.inspect.inspect": ["Inspection"],
    "analysis.listing": ["Listing"],
    "analysis.odds": ["Odds"],
    "analysis.replay.outcomes": ["Outcome", "Outcomes"],
    "analysis.replay.replay": ["Capture", "Replay"],
    "analysis.replay.story": ["Step"],
    "analysis.report.report": ["Report"],
    "analysis.scene": ["Scene"],
    "analysis.timeline.timeline": ["Timeline"],
    "analysis.turn.next_turn": ["NextTurn"],
    "cli.main": ["main"],
    "common.changes": ["Change", "Diff", "Hint"],
    "common.errors": ["CivError"],
    "common.files": ["Written"],
    "desync.comparison": ["Comparison"],
    "desync.formats.document_state": ["DocumentState"],
    "desync.formats.registry": ["register_format"],
    "editing.new.started": ["Started"],
    "editing.patch.edits": ["read_edits"],
    "editing.repair.repair": ["Repaired"],
    "editing.session": ["Edited"],
    "editing.sheets.writing": ["to_csv"],
    "jobs.audit": ["audit", "audit_all"],
    "jobs.check": ["check"],
    "jobs.city": ["city"],
    "jobs.diff": ["diff"],
    "jobs.explain": ["explain"],
    "jobs.export": ["export_json"],
    "jobs.forecast": ["forecast"],
    "jobs.get": ["get"],
    "jobs.hex": ["hex"],
    "jobs.history": ["history"],
    "jobs.import_": ["import_json"],
    "jobs.inspect": ["inspect"],
    "jobs.list": ["list_saves"],
    "jobs.map": ["map"],
    "jobs.new": ["new"],
    "jobs.next": ["next_turn"],
    "jobs.odds": ["odds"],
    "jobs.patch": ["patch"],
    "jobs.recount": ["recount"],
    "jobs.repair": ["repair"],
    "jobs.replay": ["outcomes", "replay"],
    "jobs.report": ["report"],
    "jobs.samples": ["samples"],
    "jobs.sync.checksum": ["Checksum", "sync_checksum"],
    "jobs.sync.compare": ["sync_bundle", "sync_compare"],
    "jobs.sync.determinism": ["assert_deterministic"],
    "jobs.sync.journals": [
        "Pruned",
        "Recorded",
        "SyncLog",
        "sync_log",
        "sync_prune",
        "sync_record",
    ],
    "jobs.sync.monitor": ["DesyncError", "SyncMonitor"],
    "jobs.sync.noise": ["Noise", "sync_noise"],
    "jobs.sync.runs": ["sync_test"],
    "jobs.sync.watch": ["sync_watch"],
    "jobs.textconv": ["textconv"],
    "jobs.timeline": ["timeline"],
    "jobs.undo": ["Undone", "undo"],
    "model.geometry": ["Position"],
    "model.ids": [
        "Advance",
        "Building",
        "Difficulty",
        "Domain",
        "Government",
        "Specialist",
        "Terrain",
        "UnitId",
        "Wonder",
    ],
    "model.loading": ["DamagedMapWarning", "load"],
    "model.save": ["City", "Civ", "Save", "Tile", "Unit"],
    "model.unit": ["UnitType"],
    "render.markdown": ["to_markdown"],
    "render.page.page": ["to_html"],
    "render.page.timeline": ["timeline_to_html"],
    "render.pictures.lapse": ["to_gif"],
    "render.pictures.paintable": ["to_paintable_png"],
    "render.pictures.poster": ["to_png"],
    "web.server": ["open_editor"],
    "web.standalone": ["standalone_editor"],
}


def _edits() -> dict[str, object]:
    """Give the calls that the table of edits makes, by their names."""
    verbs = import_module("civtools.editing.verbs").VERBS
    return {name.replace("-", "_"): verb.call for name, verb in verbs.items()}


def _result_parts() -> dict[str, object]:
    """Give the types that results are made of, by their names."""
    module = import_module("civtools.result_parts")
    return {name: getattr(module, name) for name in module.__all__}


def __dir__() -> list[str]:
    listed = [name for names in _MODULES.values() for name in names]
    return sorted([*listed, *_edits(), *_result_parts()])


def _look_up(name: str) -> object:
    if name == "__all__":
        # A star import leaves out the names that would hide Python's own, or a script's.
        return [each for each in __dir__() if each not in ("hex", "map", "main")]
    if name == "__version__":
        return import_module("importlib.metadata").version("civtools")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"civtools.{module}"), name)
    if name[:1].islower() and name in _edits():
        return _edits()[name]
    if name[:1].isupper() and name in _result_parts():
        return _result_parts()[name]
    raise AttributeError(f"module 'civtools' has no attribute {name!r}")


if TYPE_CHECKING:
    __version__: str
else:
    # Hidden from type checkers, which would take any misspelt name for an object.
    def __getattr__(name: str) -> object:
        globals()[name] = _look_up(name)
        return globals()[name]
