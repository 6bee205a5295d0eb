"""Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from civtools.checking.check import check as check
    from civtools.checking.findings import Finding as Finding
    from civtools.chronicle import history as history
    from civtools.diffing.changes import Change as Change
    from civtools.diffing.changes import Diff as Diff
    from civtools.diffing.compare import diff as diff
    from civtools.editing.patch import patch as patch
    from civtools.editing.session import Edited as Edited
    from civtools.editing.whole import free_slot as free_slot
    from civtools.editing.whole import recount as recount
    from civtools.editing.whole import redraw_view as redraw_view
    from civtools.errors import CivError as CivError
    from civtools.exporting.export import export_json as export_json
    from civtools.exporting.importer import import_json as import_json
    from civtools.forecasting import forecast as forecast
    from civtools.model.pair import load as load
    from civtools.model.save import Save as Save
    from civtools.model.tree import get as get
    from civtools.repairing import repair as repair
    from civtools.replaying.replay import Replay as Replay
    from civtools.replaying.replay import replay as replay
    from civtools.sync.monitor import DesyncError as DesyncError
    from civtools.sync.monitor import SyncMonitor as SyncMonitor

# Each is imported when it is first used, so that a command loads only what it needs.
_MODULES = {
    "checking.check": ["check"],
    "checking.findings": ["Finding"],
    "chronicle": ["history"],
    "diffing.changes": ["Change", "Diff"],
    "diffing.compare": ["diff"],
    "editing.patch": ["patch"],
    "editing.session": ["Edited"],
    "editing.whole": ["free_slot", "recount", "redraw_view"],
    "errors": ["CivError"],
    "exporting.export": ["export_json"],
    "exporting.importer": ["import_json"],
    "forecasting": ["forecast"],
    "model.pair": ["load"],
    "model.save": ["Save"],
    "model.tree": ["get"],
    "repairing": ["repair"],
    "replaying.replay": ["Replay", "replay"],
    "sync.monitor": ["DesyncError", "SyncMonitor"],
}


def __dir__() -> list[str]:
    return sorted(name for names in _MODULES.values() for name in names)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"civtools.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'civtools' has no attribute {name!r}")
